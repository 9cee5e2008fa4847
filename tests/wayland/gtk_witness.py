"""A GTK window of one colour that tells what input reached it. Debian's Python runs it; see `Witness`."""

import json
import sys

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402


class Witness:
    def __init__(self, title, size):
        GLib.set_prgname("witness")
        self.window = Gtk.Window(title=title, decorated=False)
        self.window.set_default_size(*size) if size else self.window.fullscreen()
        self.field = Gtk.TextView()
        self.field.get_settings().props.gtk_cursor_blink = False
        self.field.get_settings().props.gtk_error_bell = False
        self.style = Gtk.CssProvider()
        self.field.get_style_context().add_provider(self.style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
        self.paint("#2060c0")
        self.window.add(self.field)
        self.log, self.others = [], {}
        self.window.connect("key-press-event", self._key, "KeyPress")
        self.window.connect("key-release-event", self._key, "KeyRelease")
        self.field.connect("button-press-event", self._button, "ButtonPress")
        self.field.connect("button-release-event", self._button, "ButtonRelease")
        self.field.connect("scroll-event", self._scroll)
        self.window.show_all()

    def _key(self, _, event, kind):
        self.log.append([kind, Gdk.keyval_name(event.keyval)])

    def _button(self, _, event, kind):
        self.log.append([kind, event.button, int(event.x), int(event.y)])
        return True

    def _scroll(self, _, event):
        self.log.append(
            [
                "Scroll",
                int(event.delta_x > 0) - int(event.delta_x < 0),
                int(event.delta_y > 0) - int(event.delta_y < 0),
            ]
        )
        return True

    def events(self):
        return self.log

    def typed(self):
        return self.field.get_buffer().props.text

    def has_focus(self):
        return self.window.is_active()

    def is_focused(self):
        return bool(self.window.get_window().get_state() & Gdk.WindowState.FOCUSED)

    def size(self):
        return list(self.window.get_size())

    def paint(self, colour):
        self.style.load_from_data(
            f"* {{ background: {colour}; color: {colour}; caret-color: {colour}; }}".encode()
        )

    def flash(self, colours, milliseconds):
        for index, colour in enumerate(colours):
            GLib.timeout_add(index * milliseconds, self.paint, colour)

    def rename(self, title):
        self.window.set_title(title)

    def open(self, title, size):
        other = self.others[title] = Gtk.Window(title=title, decorated=False, transient_for=self.window)
        other.set_default_size(*size)
        other.show_all()

    def shut(self, title):
        self.others.pop(title).destroy()

    def answer(self, *_):
        if not (line := sys.stdin.readline()):
            return Gtk.main_quit()
        method, *arguments = json.loads(line)
        print(json.dumps({"value": getattr(self, method)(*arguments)}), flush=True)
        return True


if __name__ == "__main__":
    GLib.io_add_watch(
        0, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, Witness(*json.loads(sys.argv[1])).answer
    )
    Gtk.main()
