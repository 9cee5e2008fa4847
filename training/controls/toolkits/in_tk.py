"""Classic Tk widgets and ttk themes."""

import subprocess
import tkinter as tk
from tkinter import font, ttk

from training.controls.toolkits.content import FONTS, SIZE, coloured_icons, job, save_labels

THEMES = ["default", "default", "default", "default", "clam", "clam", "clam", "alt", "alt", "classic"]
ADDED = ["arc", "breeze", "equilux", "yaru", "plastik", "radiance", "clearlooks", "black", "winxpblue"]
folder, assets, rng, count = job()
ICONS = coloured_icons(assets)
root = tk.Tk()
root.tk.call("lappend", "auto_path", *map(str, sorted(assets.glob("usr/share/tcltk/ttkthemes/**/"))))
theme, style = rng.choice(THEMES + ADDED), ttk.Style()
if theme not in style.theme_names():
    root.tk.call("package", "require", f"ttk::theme::{theme}")
style.theme_use(theme)
CLASSIC = rng.chance(0.35)
kit = tk if CLASSIC else ttk
labelled, kept = [], []  # Tk forgets a variable or an image that Python no longer holds


def known(widget, role, **states):
    # Many of the added themes draw a disabled widget like any other, or leave out its tick.
    enabled = rng.chance(0.8) or (theme in ADDED and isinstance(widget, ttk.Widget))
    if not enabled:
        widget.configure(state="disabled")
    if enabled or not isinstance(widget, tk.Text):  # a disabled text looks like any other
        states["enabled"] = enabled
    labelled.append((widget, {"role": role, **states}))
    return widget


def entry(parent):
    text, masked = rng.value() if rng.chance(0.6) else "", rng.chance(0.12)
    widget = kit.Entry(parent, width=rng.randint(4, 26), show=rng.choice("*•") if masked else "")
    widget.insert(0, text)
    return known(widget, "textbox", empty=not text, masked=masked and bool(text))


def spin(parent):
    widget = rng.choice([tk, kit]).Spinbox(parent, width=rng.randint(3, 12))
    widget.insert(0, str(rng.randint(0, 999)))
    return known(widget, "textbox", empty=False, masked=False)


def combobox(parent):
    if rng.chance(0.3):
        kept.append(tk.StringVar(value=rng.words()))
        return known(kit.OptionMenu(parent, kept[-1], kept[-1].get()), "combobox")
    widget = ttk.Combobox(parent, width=rng.randint(6, 24), state=rng.choice(["normal", "readonly"]))
    widget.set(rng.value() if rng.chance(0.85) else "")
    return known(widget, "combobox")


def check(parent):
    checked, radio = rng.chance(0.45), rng.chance(0.35)
    kept.append(tk.IntVar(value=checked))
    options = {"text": rng.words(4), "variable": kept[-1]}
    widget = kit.Radiobutton(parent, value=1, **options) if radio else kit.Checkbutton(parent, **options)
    return known(widget, "radio" if radio else "checkbox", checked=checked, loose=True)


def button(parent):
    if rng.chance(0.15):
        kept.append(tk.PhotoImage(file=rng.choice(ICONS)))
        return known(kit.Button(parent, image=kept[-1]), "button", checked=False)
    return known(kit.Button(parent, text=rng.words()), "button", checked=False)


def label(parent):
    return kit.Label(parent, text=rng.words(3) + rng.choice(["", ":"]))


def area(parent):
    text = rng.prose(rng.randint(1, 6)) if rng.chance(0.6) else ""
    widget = tk.Text(parent, width=20, height=rng.randint(3, 9))
    widget.insert("1.0", text)
    return known(widget, "textbox", empty=not text, masked=False)


def form(parent):
    holder = kit.Frame(parent) if rng.chance(0.6) else kit.LabelFrame(parent, text=rng.words())
    holder.columnconfigure(1, weight=1)
    pad, sticky = rng.choice([0, 0, 1, 2, 4]), rng.choice(["w", "we", "e"])
    for row in range(rng.randint(1, 6)):
        make = rng.choice([entry, entry, spin, combobox, combobox, check, check, check, button])
        if make is check:
            check(holder).grid(row=row, columnspan=2, sticky="w", pady=pad)
        else:
            label(holder).grid(row=row, sticky="w", padx=4)
            make(holder).grid(row=row, column=1, sticky=sticky, pady=pad, padx=4)
    return holder


def inline(parent):
    holder, pad = kit.Frame(parent), rng.choice([0, 2, 5])
    for _ in range(rng.randint(1, 3)):
        rng.choice([button, button, button, check, label, spin, combobox])(holder).pack(side="left", padx=pad)
    return holder


def tabs(parent):
    widget, pages = ttk.Notebook(parent), rng.randint(2, 4)
    current = rng.randrange(pages)
    for index in range(pages):
        widget.add(form(widget) if index == current else kit.Frame(widget), text=rng.words(1))
    widget.select(current)
    labelled.append((widget, {"role": "tab"}))
    return widget


def view(parent):
    columns, rows = list(range(rng.randint(2, 4))), rng.randint(2, 6)
    widget = ttk.Treeview(parent, columns=columns, show="headings", height=rows)
    for column in columns:
        widget.heading(column, text=rng.words(1), anchor=rng.choice(["w", "center"]))
        widget.column(column, width=70)
    items = [widget.insert("", "end", values=[rng.value() for _ in columns]) for _ in range(rows)]
    widget.selection_set(rng.sample(items, rng.randint(0, 1)))
    labelled.append((widget, {"role": "header"}))
    return widget


def plain(parent):
    return rng.choice([label, lambda parent: kit.Scrollbar(parent, orient="horizontal")])(parent)


def tab_at(widget, x, y):
    try:
        return widget.index(f"@{x},{y}")
    except (tk.TclError, ValueError):
        return None


def parts(widget, labels):
    width, height = widget.winfo_width(), widget.winfo_height()
    if labels["role"] == "tab":
        columns = [tab_at(widget, x, 12) for x in range(width)]
        for index in sorted(set(columns) - {None}):
            left = columns.index(index)
            rows = [y for y in range(60) if tab_at(widget, left + 9, y) == index] or [0]
            sides = (left, rows[0], left + columns.count(index), rows[-1] + 1)
            yield sides, labels | {"selected": index == widget.index("current"), "enabled": True}
    elif labels["role"] == "header":
        for column in widget["columns"]:
            x, y, across, _ = widget.bbox(widget.get_children()[0], column) or (0, 0, 0, 0)
            yield (x, 1, x + across, y), labels
        for item in widget.selection():
            x, y, across, down = widget.bbox(item) or (0, 0, 0, 0)
            yield (x, y, x + across, y + down), {"role": "item", "selected": True}
    else:
        inset = int(CLASSIC and "loose" in labels)  # leaves out the focus ring
        sides = (inset, inset, (min(width, 40) if "loose" in labels else width) - inset, height - inset)
        yield sides, labels | {"focused": str(widget) == str(root.tk.call("focus"))}


def page(number):
    family, size = rng.choice(FONTS), rng.choice([9, 10, 10, 10, 11, 12, 13])
    for name in ("TkDefaultFont", "TkTextFont", "TkHeadingFont"):
        font.nametofont(name).configure(family=family, size=size)
    style.configure("Treeview", rowheight=2 * size)
    whole = kit.Frame(root)
    whole.place(width=SIZE[0], height=SIZE[1])
    for place in range(columns := rng.choice([2, 2, 3])):
        column, height = kit.Frame(whole), 0
        column.place(relx=place / columns, relwidth=1 / columns - 0.015, x=4)
        while height < SIZE[1]:
            widget = rng.choice([form, form, form, form, inline, inline, tabs, view, area, plain])(column)
            widget.pack(fill="x", pady=3)
            root.update_idletasks()
            height += widget.winfo_reqheight() + 6
    rng.choice([widget for widget, labels in labelled if labels.get("enabled")]).focus_force()
    root.update()
    root.update()
    grab = (
        f"ffmpeg -v error -f x11grab -draw_mouse 0 -video_size {SIZE[0]}x{SIZE[1]} -probesize 32 -i".split()
    )
    subprocess.run([*grab, root.winfo_screen(), "-frames:v", "1", folder / f"{number}.png"], check=True)
    controls = []
    for widget, given in labelled:
        x, y = widget.winfo_rootx(), widget.winfo_rooty()
        for (left, top, right, bottom), labels in parts(widget, given) if widget.winfo_viewable() else ():
            controls.append(labels | {"box": [x + left, y + top, x + right, y + bottom]})
    save_labels(folder / str(number), controls)
    whole.destroy()
    labelled.clear()


root.geometry(f"{SIZE[0]}x{SIZE[1]}+0+0")
if CLASSIC and rng.chance(0.3):
    root.tk_setPalette(background=rng.choice(["#f0f0f0", "#eeeeee", "#c0c0c0", "#ece9d8"]))
for number in range(count):
    page(number)
