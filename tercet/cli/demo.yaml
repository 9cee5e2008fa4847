# What `tercet demo` runs. Each step that fails has a way out, so the plan ends as done.
world: desk
steps:
  - name: add one
    do: {click: {text: More}}
    expect: count == @count + 1

  - name: type a name
    do: {fill: {into: {field: Name}, text: Harbour Books}}

  - name: add one, with a target that fits two buttons
    do: {click: {role: button, row: Less}}
    expect: count == @count + 1
    otherwise:
      - {click: {role: button, right_of: Less}}

  - name: import, which says "Saved" and saves nothing
    do: {click: {text: Import}}
    expect: saved and records == @records + 1
    otherwise:
      - {press: ctrl+s}

  - name: send it somewhere
    choose:
      - name: submit, before the terms are accepted
        requires: agreed
        do: {click: {text: Submit}}
        expect: saved
        budget: {attempts: 1}
      - name: upload, which shows an error
        do: {click: {text: Upload}}
        expect: synced
        fails_if: failed
      - name: sync, which takes three seconds
        do: {click: {text: Sync}}
        expect: synced

  - name: add one while a menu covers the counter
    do:
      - {click: {text: Menu}}
      - {press: ctrl+up}
    expect: count == @count + 1
    clear: {press: escape}
