"""A Tk form with a masked field and a button that shows only an icon. It logs what is saved."""

import json
import sys
import tkinter as tk
from pathlib import Path
from tkinter import font

root = tk.Tk()
root.title("Sign-up")
root.geometry("480x260+40+60")
font.nametofont("TkDefaultFont").configure(family="DejaVu Sans", size=-16)
font.nametofont("TkTextFont").configure(family="DejaVu Sans", size=-16)
members = tk.IntVar(value=41)


def save():
    with Path(sys.argv[1]).open("a", encoding="utf-8") as log:
        print(json.dumps([name.get(), password.get()]), file=log)
    members.set(members.get() + 1)
    name.delete(0, "end")
    password.delete(0, "end")


name, password = tk.Entry(root), tk.Entry(root, show="•")
for y, label, entry in ((20, "Name", name), (70, "Password", password)):
    tk.Label(root, text=label).place(x=20, y=y, height=32)
    entry.place(x=130, y=y, width=300, height=32)
icon = tk.PhotoImage(width=24, height=24)
for colour, box in (("#2050a0", (0, 0, 24, 24)), ("white", (4, 0, 18, 9)), ("#f0c040", (4, 14, 20, 24))):
    icon.put(colour, to=box)
tk.Button(root, image=icon, command=save).place(x=130, y=120, width=40, height=40)
tk.Label(root, text="Members").place(x=20, y=200)
tk.Label(root, textvariable=members).place(x=130, y=200)
root.mainloop()
