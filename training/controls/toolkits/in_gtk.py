"""GTK 3 widgets in many themes: random pages, and the dialogs that LibreOffice describes in its UI files."""

import os
import re
import time
from pathlib import Path

import gi

from training.controls.toolkits.content import FONTS, SIZE, coloured_icons, job, save_labels

folder, assets, rng, count = job()
THEMES = ["Adwaita", "Adwaita:dark"] * 7 + ["HighContrast", "Breeze", "Breeze-Dark", "Yaru", "Yaru-dark"]
THEMES += sorted(
    path.parent.name
    for path in assets.glob("usr/share/themes/*/gtk-3.0")
    if not re.search("Yaru-|ompact|ukui-[bw]|Contrast", path.parent.name)
)
SCALE = 2 if rng.chance(0.05) else 1
os.environ |= {"GTK_THEME": rng.choice(THEMES), "GDK_SCALE": str(SCALE)}
gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

ICONS = coloured_icons(assets)
SYMBOLS = sorted({path.name.split(".")[0] for path in Path("/usr/share/icons/Adwaita").rglob("*-symbolic.*")})
DIALOGS = sorted(Path("/usr/lib/libreoffice/share/config/soffice.cfg").rglob("ui/*.ui"))
FRAME = 0.02  # seconds; GTK lays its widgets out on the ticks of its frame clock
FIELDS = (Gtk.Entry, Gtk.ComboBox, Gtk.Button, Gtk.Switch, Gtk.TextView)


def box(widgets, vertical=False, spacing=6, expand=False):
    holder = Gtk.Box(orientation=int(vertical), spacing=spacing)
    for widget in widgets:
        holder.pack_start(widget, expand, expand, 0)
    return holder


def picture():
    if rng.chance(0.5):
        return Gtk.Image.new_from_file(rng.choice(ICONS))
    return Gtk.Image.new_from_icon_name(rng.choice(SYMBOLS), Gtk.IconSize.BUTTON)


def label(most=3):
    return Gtk.Label(label=rng.words(most) + rng.choice(["", ":"]), xalign=0)


def entry():
    widget = Gtk.SearchEntry() if rng.chance(0.1) else Gtk.Entry()
    widget.set_width_chars(rng.randint(3, 18))
    widget.set_visibility(rng.chance(0.87))
    widget.set_placeholder_text(rng.words(3) if rng.chance(0.3) else "")
    if rng.chance(0.1):
        widget.set_icon_from_icon_name(rng.randint(0, 1), rng.choice(["edit-clear-symbolic", *SYMBOLS[::99]]))
    return widget


def spin():
    widget = Gtk.SpinButton.new_with_range(0, 10 ** rng.randint(1, 4), rng.choice([1, 1, 0.1]))
    widget.set_value(rng.choice([0, rng.randint(0, 99)]))
    return widget


def combobox():
    return Gtk.ComboBoxText.new_with_entry() if rng.chance(0.3) else Gtk.ComboBoxText()


def check(kind=None):
    kind = kind or rng.choice([Gtk.CheckButton, Gtk.CheckButton, Gtk.RadioButton])
    return kind(label=rng.words(5))


def switch():
    return Gtk.Switch(active=rng.chance(0.5), halign=rng.choice([1, 2]), valign=Gtk.Align.CENTER)


def button():
    widget = Gtk.ToggleButton(active=True) if rng.chance(0.08) else Gtk.Button()
    text = Gtk.Label(label=rng.words())
    widget.add(text if rng.chance(0.65) else picture() if rng.chance(0.5) else box([picture(), text]))
    widget.get_child().set_halign(Gtk.Align.CENTER)
    widget.set_halign(Gtk.Align.START if rng.chance(0.7) else Gtk.Align.FILL)
    widget.get_style_context().add_class(
        rng.choice(["plain"] * 10 + ["suggested-action", "destructive-action"])
    )
    return widget


def area():
    widget = Gtk.TextView(monospace=rng.chance(0.3))
    widget.get_buffer().set_text(rng.prose(rng.randint(1, 8)) if rng.chance(0.6) else "")
    return scrolled(widget)


def scrolled(widget):
    holder = Gtk.ScrolledWindow(
        shadow_type=Gtk.ShadowType.IN, height_request=rng.randint(60, rng.choice([200, 200, 400]))
    )
    holder.add(widget)
    return holder


def form():
    grid, wide = Gtk.Grid(row_spacing=rng.randint(2, 10), column_spacing=rng.randint(4, 16)), rng.chance(0.6)
    for row in range(rng.randint(1, 5)):
        widget = rng.choice([entry, entry, entry, spin, spin, combobox, combobox, combobox, switch, button])()
        widget.set_hexpand(wide)
        grid.attach(rng.choice([label, label, label, label, check])(), 0, row, 1, 1)
        grid.attach(widget, 1, row, 1, 1)
    return grid


def checks():
    kind = rng.choice([Gtk.CheckButton, Gtk.CheckButton, Gtk.RadioButton])
    return box([check(kind) for _ in range(rng.randint(1, 5))], True, rng.choice([0, 0, 3, 6]))


def inline():
    makers = [entry, spin, combobox, check, button, button, button, label, picture, switch]
    holder = box([rng.choice(makers)() for _ in range(rng.randint(1, 3))], expand=rng.chance(0.2))
    if rng.chance(0.15):
        holder = box([rng.choice([entry, button])(), button(), button()], spacing=0)
        holder.get_style_context().add_class("linked")
    return holder


def plain():
    scale = Gtk.Scale.new_with_range(0, 0, 9, 1)
    scale.set_value(rng.randint(0, 9))
    return rng.choice(
        [scale, Gtk.ProgressBar(fraction=rng.random()), label(8), Gtk.Expander(label=rng.words())]
    )


def frame():
    widget = Gtk.Frame(label=f"<b>{rng.words()}</b>", shadow_type=rng.choice([0, 3]))
    widget.get_label_widget().set_use_markup(True)
    widget.add(rng.choice([form, checks, inline])())
    widget.get_child().props.margin = 8
    return widget


def tabs():
    widget, pages = Gtk.Notebook(tab_pos=rng.choice([2, 2, 2, 2, 0, 0, 3])), rng.randint(2, 4)
    for _ in range(pages):
        widget.append_page(Gtk.Box(margin=8), Gtk.Label(label=rng.words(1)))
    if widget.get_tab_pos() == Gtk.PositionType.TOP and rng.chance(0.3):
        for page in widget.get_children():
            widget.child_set_property(page, "tab-expand", True)
    widget.show_all()
    widget.set_current_page(rng.randrange(pages))
    widget.get_nth_page(widget.get_current_page()).add(rng.choice([form, checks, inline])())
    return widget


def tools():
    named = rng.chance(0.2)
    widget = Gtk.Toolbar(toolbar_style=2 if named else 0, show_arrow=False)
    for _ in range(rng.randint(2, 4 if named else 8)):
        tool = Gtk.ToggleToolButton(icon_widget=picture(), label=rng.words(1), active=rng.chance(0.12))
        widget.add(Gtk.SeparatorToolItem() if rng.chance(0.12) else tool)
    return widget


def menu(widget=None):
    bar, widget = widget is not None, widget or Gtk.Menu()
    for _ in range(rng.randint(3, 5 if bar else 12)):
        item = Gtk.MenuItem(label=rng.words(1 if bar else 3))
        if not bar and rng.chance(0.25):
            item = Gtk.CheckMenuItem(
                label=rng.words(3), active=rng.chance(0.6), draw_as_radio=rng.chance(0.3)
            )
        if not bar and rng.chance(0.3):
            item.get_child().set_accel(ord(rng.choice("asdfq")), Gdk.ModifierType.CONTROL_MASK)
        item.set_sensitive(bar or rng.chance(0.75))
        if item.get_sensitive() and rng.chance(0.1):
            item.set_state_flags(Gtk.StateFlags.PRELIGHT, False)
        widget.append(item)
        if not bar and rng.chance(0.15):
            widget.append(Gtk.SeparatorMenuItem())
    return widget


def view():
    columns, rows = rng.randint(1, 4), rng.randint(1, 8)
    store = Gtk.ListStore(bool, *[str] * columns)
    for _ in range(rows):
        store.append([rng.chance(0.5), *(rng.value()[:16] for _ in range(columns))])
    widget = Gtk.TreeView(model=store, headers_visible=columns > 1, enable_grid_lines=rng.choice([0, 0, 3]))
    if rng.chance(0.3):
        widget.append_column(Gtk.TreeViewColumn(rng.words(1), Gtk.CellRendererToggle(), active=0))
    for column in range(columns):
        widget.append_column(Gtk.TreeViewColumn(rng.words(1), Gtk.CellRendererText(), text=column + 1))
    for column in widget.get_columns():
        column.set_min_width(rng.randint(30, 110))
        column.get_button().show_all()
    if rng.chance(0.6):
        widget.get_selection().select_path(rng.randrange(rows))
    return scrolled(widget)


def dialog():
    """The content of one of LibreOffice's dialogs or tab pages."""
    text, builder = rng.choice(DIALOGS).read_text(encoding="utf-8"), Gtk.Builder()
    if "GtkCheckButton" not in text or len(text) > 70_000 or re.search('class="[a-z]+lo-', text):
        return dialog()
    try:
        builder.add_from_string(text)
    except GLib.Error:
        return dialog()
    for widget in builder.get_objects():
        if isinstance(widget, Gtk.Dialog):
            content = widget.get_child()
            widget.remove(content)
            widget.destroy()
            return content
    roots = [each for each in builder.get_objects() if isinstance(each, Gtk.Box | Gtk.Grid)]
    return next((each for each in roots if each.get_parent() is None), None) or dialog()


PARTS = [form] * 4 + [checks, inline, frame] * 3 + [tabs, tabs, view, view, tools, tools, plain, area]
PARTS += [lambda: menu(Gtk.MenuBar())]


def descendants(widget):
    """Those that are shown, without the parts of a control."""
    if widget.get_visible() and widget.get_child_visible():
        yield widget
        if isinstance(widget, Gtk.Container) and not isinstance(widget, (*FIELDS, Gtk.MenuItem)):
            children = []
            widget.forall(children.append)
            for child in children if not isinstance(widget, Gtk.TreeView) else ():
                yield from descendants(child)


def randomise(widget):
    if isinstance(widget, Gtk.RadioButton):
        other = Gtk.RadioButton()
        widget.join_group(other)
        widget.other = other
        (widget if rng.chance(0.45) else other).set_active(True)
    elif isinstance(widget, Gtk.CheckButton):
        widget.set_active(rng.chance(0.45))
        widget.set_inconsistent(rng.chance(0.03))
    elif isinstance(widget, Gtk.ComboBoxText) and rng.chance(0.92):
        widget.append_text(rng.value()[:18])
        widget.set_active(0)
    elif isinstance(widget, Gtk.Entry) and not isinstance(widget, Gtk.SpinButton) and rng.chance(0.55):
        widget.set_text(rng.value())
    if isinstance(widget, (*FIELDS, Gtk.Frame)) and rng.chance(0.18):
        widget.set_sensitive(False)


def place(widget, window):
    """Its left, top, right and bottom in the window, without the theme's margin."""
    x, y = widget.translate_coordinates(window, 0, 0) or (-9999, -9999)
    size, margin = widget.get_allocation(), widget.get_style_context().get_margin(widget.get_state_flags())
    return [x + margin.left, y + margin.top, x + size.width - margin.right, y + size.height - margin.bottom]


def parts_of_view(widget, window):
    left, top, right, bottom = place(widget, window)
    for column in widget.get_columns() if widget.get_headers_visible() else ():
        sides = place(column.get_button(), window)
        yield {"role": "header", "box": [*sides[:2], min(sides[2], right), sides[3]]}
    for row in widget.get_model() or ():
        cell = widget.get_background_area(row.path, widget.get_column(0))
        y = top + widget.convert_bin_window_to_widget_coords(0, cell.y)[1]
        sides = [left, y, right, min(y + cell.height, bottom)]
        if y >= bottom:
            return
        if widget.get_selection().path_is_selected(row.path):
            yield {"role": "item", "selected": True, "box": sides}
        if widget.get_column(0) and isinstance(widget.get_column(0).get_cells()[0], Gtk.CellRendererToggle):
            sides = [left + 1, y + 1, left + cell.width - 2, sides[3] - 1]
            states = {"checked": bool(row[0]), "enabled": widget.is_sensitive()}
            yield {"role": "checkbox", "box": sides, "loose": True, **states}


def parts_of_notebook(widget, window):
    """GTK does not tell a tab's own box, so each label gets half of the gap to its neighbour."""
    labels = [place(widget.get_tab_label(page), window) for page in widget.get_children()]
    across, down = 10, 5
    if len(labels) > 1 and labels[1][0] >= labels[0][2]:
        across = min(18, (labels[1][0] - labels[0][2]) // 2)
    elif len(labels) > 1:
        down = min(9, max(0, labels[1][1] - labels[0][3]) // 2)
    for index, (left, top, right, bottom) in enumerate(labels):
        states = {"selected": index == widget.get_current_page(), "enabled": widget.is_sensitive()}
        yield {"role": "tab", "box": [left - across, top - down, right + across, bottom + down], **states}


def parts(widget, window):
    focused = bool(widget.get_state_flags() & Gtk.StateFlags.FOCUSED)
    states = {"box": place(widget, window), "enabled": widget.is_sensitive(), "focused": focused}
    left, top, right, bottom = states["box"]
    if isinstance(widget, Gtk.CheckButton) and widget.get_mode():
        role = "radio" if isinstance(widget, Gtk.RadioButton) else "checkbox"
        states |= {"mixed": True} if widget.get_inconsistent() else {"checked": widget.get_active()}
        yield {"role": role, "loose": True, **states, "box": [left, top, min(left + 40, right), bottom]}
    elif isinstance(widget, Gtk.Switch):
        yield {"role": "checkbox", "checked": widget.get_active(), **states}
    elif isinstance(widget, Gtk.Button):
        yield {
            "role": "button",
            "checked": isinstance(widget, Gtk.ToggleButton) and widget.get_active(),
            **states,
        }
    elif isinstance(widget, Gtk.ComboBox):
        yield {"role": "combobox", **states}
    elif isinstance(widget, Gtk.Entry):
        empty = not widget.get_text()
        yield {"role": "textbox", "empty": empty, "masked": not (empty or widget.get_visibility()), **states}
    elif isinstance(widget, Gtk.TextView):
        yield {
            "role": "textbox",
            "empty": not widget.get_buffer().get_char_count(),
            "masked": False,
            **states,
        }
    elif isinstance(widget, Gtk.Image):
        size, x, y = widget.get_preferred_size()[1], (left + right) // 2, (top + bottom) // 2
        across, down = size.width // 2, size.height // 2
        yield {"role": "icon", "box": [x - across, y - down, x + across, y + down]}
    elif isinstance(widget, Gtk.MenuItem) and not isinstance(widget, Gtk.SeparatorMenuItem):
        del states["focused"]
        yield {
            "role": "menuitem",
            "selected": bool(widget.get_state_flags() & Gtk.StateFlags.PRELIGHT),
            **states,
        }
        if isinstance(widget, Gtk.CheckMenuItem):
            states |= {"box": [left + 2, top + 2, place(widget.get_child(), window)[0] - 1, bottom - 2]}
            role = "radio" if widget.get_draw_as_radio() else "checkbox"
            yield {"role": role, "checked": widget.get_active(), "loose": True, **states}
    elif isinstance(widget, Gtk.Notebook) and widget.get_show_tabs():
        yield from parts_of_notebook(widget, window)
    elif isinstance(widget, Gtk.TreeView):
        yield from parts_of_view(widget, window)


def settle():
    for _ in range(2):
        time.sleep(FRAME)
        for _ in range(200):
            Gtk.main_iteration_do(False)


def paint(window, path):
    surface = window.get_toplevel().get_window()
    width, height = min(surface.get_width(), SIZE[0] // SCALE), min(surface.get_height(), SIZE[1] // SCALE)
    Gdk.pixbuf_get_from_window(surface, 0, 0, width, height).savev(path, "png", ["compression"], ["1"])


def save(window, stem, popup=False):
    settle()
    widgets = list(descendants(window))
    for widget in widgets:
        widget.unset_state_flags(Gtk.StateFlags.BACKDROP | Gtk.StateFlags.FOCUSED)
    settle()
    fields = [widget for widget in widgets if isinstance(widget, FIELDS) and widget.is_sensitive()]
    entries = [widget for widget in fields if not isinstance(widget, Gtk.ComboBox)]
    if entries:
        paint(window, f"{stem}.unfocused.png")
        rng.choice(entries).set_state_flags(Gtk.StateFlags.PRELIGHT, False)
        focused = rng.choice(entries)
        focused.grab_focus()
        event = Gdk.Event.new(Gdk.EventType.FOCUS_CHANGE)
        event.focus_change.in_, event.focus_change.window = True, window.get_window()
        window.set_focus_visible(True)
        focused.send_focus_change(event)
        settle()
    paint(window, f"{stem}.png")
    controls = [part for widget in widgets for part in parts(widget, window.get_toplevel())]
    for control in controls:
        control["box"] = [side * SCALE for side in control["box"]]
    save_labels(stem, controls, popup)


def page(number):
    size = rng.choice([9, 10, 10, 10, 11, 11, 12, 12.5, 13.5, 15])
    Gtk.Settings.get_default().props.gtk_font_name = f"{rng.choice(FONTS)} {size if SCALE == 1 else 10}"
    window, real = Gtk.Window(border_width=rng.randint(0, 14)), rng.chance(0.3)
    columns = [
        box([], True, rng.randint(4, 14)) for _ in range(rng.choice([1, 2, 2, 3]) if SCALE == 1 else 1)
    ]
    window.add(box(columns, spacing=rng.randint(8, 24), expand=True))
    window.get_child().show_all()
    for column in columns[: 2 if real else 3]:
        while column.get_preferred_height()[0] < SIZE[1] / SCALE - 60:
            widget = dialog() if real else rng.choice(PARTS)()
            column.add(widget)
            widget.show() if real else widget.show_all()
    for widget in list(descendants(window.get_child())):
        randomise(widget)
    window.set_size_request(SIZE[0] // SCALE, -1)
    window.show()
    save(window, folder / str(number))
    if rng.chance(0.25):
        popup = menu()
        popup.show_all()
        popup.popup_at_rect(window.get_window(), Gdk.Rectangle(), 1, 1, None)
        save(popup, folder / f"{number}m", popup=True)
        popup.destroy()
    window.destroy()


Gtk.Settings.get_default().props.gtk_enable_animations = False
Gtk.Settings.get_default().props.gtk_entry_select_on_focus = rng.chance(0.4)
for number in range(count):
    page(number)
