# Types a note into an empty Mousepad and saves it through the Save As dialog.
#   mousepad &
#   tercet run examples/mousepad.yaml --set path=/tmp/note.txt
window: mousepad
params:
  note: Grüße from Tercet, 5 €
  path: null
steps:
  - name: type the note
    do: {type: $note}
    expect: text_present("from Tercet")
  - name: open Save As
    do: {press: ctrl+shift+s}
    expect: window_present("Save As")
  - name: name the file
    window: Save As
    do: {fill: {into: {field: Name}, text: $path}}
  - name: save
    once: true
    do: {click: {text: Save}}
    # The title is the second witness: the dialog also closes when it is cancelled.
    expect: not window_present("Save As") and window_present($path)
