"""A plain Tk window that tells what input reached it. It runs on any platform, a JSON line for each call."""

import json
import queue
import sys
import threading
import time
import tkinter as tk

POLL_MS = 10


class Witness:
    def __init__(self, title, rect, colour, decorated, on_top):
        self.root = tk.Tk(className="witness")
        self.root.title(title)
        self.root.overrideredirect(not decorated)
        self.root.attributes("-topmost", on_top)
        self.place(*rect)
        self.field = tk.Text(self.root, background=colour, foreground=colour, borderwidth=0, insertwidth=0)
        self.field.configure(insertofftime=0)  # a blink redraws, though it shows nothing
        self.field.configure(highlightthickness=0, selectbackground=colour, selectforeground=colour)
        self.field.place(relwidth=1, relheight=1)
        self.field.focus_set()
        self.log = []
        self.others = {}
        self.doubled = []
        self.field.bind("<KeyPress>", self._pressed)
        self.field.bind("<KeyRelease>", lambda event: self.log.append(["KeyRelease", event.keysym]))
        for kind in ("ButtonPress", "ButtonRelease"):
            self.field.bind(f"<{kind}>", lambda e, kind=kind: self.log.append([kind, e.num, e.x, e.y]))
        self.field.bind("<MouseWheel>", lambda event: self.log.append(["MouseWheel", event.delta]))
        self.field.wait_visibility()

    def _pressed(self, event):
        # After a Unicode character Tk posts itself a key with that event's scan code. On Windows the code is
        # zero. Wine puts the character there, so that "Z" would be followed by the Z key.
        if event.keycode in self.doubled:
            self.doubled.remove(event.keycode)
            return "break"
        if sys.platform == "win32" and event.keysym == "??" and event.char:
            self.doubled.append(ord(event.char[0]))
        return self.log.append(["KeyPress", event.keysym])

    def events(self):
        return self.log

    def typed(self):
        return self.field.get("1.0", "end-1c")

    def rect(self):
        root = self.root
        return [root.winfo_rootx(), root.winfo_rooty(), root.winfo_width(), root.winfo_height()]

    def has_focus(self):
        return self.root.focus_get() is not None

    def place(self, x, y, width, height):
        self.root.geometry(f"{width}x{height}+{x}+{y}")

    def paint(self, colour):
        self.field.configure(background=colour, foreground=colour)

    def rename(self, title):
        self.root.title(title)

    def take_focus(self):
        self.root.lift()
        self.field.focus_force()

    def minimise(self):
        self.root.iconify()

    def restore(self):
        self.root.deiconify()

    def grab(self):
        self.root.grab_set_global()

    def open(self, title, rect, kind):
        """Opens a "dialog", a "menu" or a second "window"."""
        other = self.others[title] = tk.Toplevel(self.root, background="#ffff00")
        other.title(title)
        other.geometry("{2}x{3}+{0}+{1}".format(*rect))
        other.overrideredirect(kind == "menu")
        if kind == "dialog":
            other.transient(self.root)
        other.wait_visibility()
        other.lift()

    def shut(self, title):
        self.others.pop(title).destroy()

    def freeze(self, seconds):
        self.frozen_for = seconds  # from the moment that it has answered

    def serve(self):
        lines = queue.SimpleQueue()

        def read():
            for line in sys.stdin:
                lines.put(line)
            lines.put(None)

        def answer():
            while not lines.empty():
                if (line := lines.get()) is None:
                    return self.root.destroy()
                method, *arguments = json.loads(line)
                self.root.update()
                value = getattr(self, method)(*arguments)
                self.root.update()
                print(json.dumps({"value": value}), flush=True)
                time.sleep(vars(self).pop("frozen_for", 0))
            return self.root.after(POLL_MS, answer)

        threading.Thread(target=read, daemon=True).start()
        self.root.after(0, answer)
        self.root.mainloop()


if __name__ == "__main__":
    Witness(*json.loads(sys.argv[1])).serve()
