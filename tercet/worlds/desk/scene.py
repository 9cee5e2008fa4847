"""What the desk looks like now, as a list of shapes."""

from collections.abc import Iterator

from tercet.core.geometry import Rect
from tercet.worlds.canvas import Box, Shape, Text, Tick, text_width
from tercet.worlds.desk import layout
from tercet.worlds.desk.layout import Control, Panel
from tercet.worlds.desk.state import Desk
from tercet.worlds.randomness import draw

WHITE = 0xFFFFFF
BLINK = 0.53  # seconds that the caret is on, then off: the default on Windows
SPIN_RATE = 10  # steps a second
SPOKES = ((9, 0), (15, 3), (18, 9), (15, 15), (9, 18), (3, 15), (0, 9), (3, 3))  # the spinner's dots


def scene(desk: Desk) -> Iterator[Shape]:
    theme = desk.look.theme
    yield Box(layout.WHOLE, theme.window)
    if desk.loading:
        yield Text(layout.WHOLE, "Loading...", theme.text, 28, 0.5)
        return
    yield from _fixed_parts(desk)
    yield from _records(desk)
    hovered = desk.hovered()
    for control in desk.look.controls:
        yield from _control(desk, control, control is hovered)
    if desk.toast:
        colour = {"good": theme.good, "bad": theme.bad, "plain": 0x475063}[desk.toast.mood]
        yield Box(layout.TOAST, colour, 8)
        yield Text(layout.TOAST, desk.toast.text, WHITE, 17, 0.5)
    if desk.panel:
        yield from _panel(desk, desk.panel)
        for control in desk.panel.controls:
            yield from _control(desk, control, control is hovered)


def _fixed_parts(desk: Desk) -> Iterator[Shape]:
    theme = desk.look.theme
    yield Box(layout.HEADER, theme.card)
    yield Box(Rect(0, layout.HEADER.bottom, layout.HEADER.width, 1), theme.line, opacity=128)
    yield Text(layout.HEADER, layout.TITLE, theme.text, 18, 0.5)
    minutes, seconds = divmod(int(desk.now + draw(desk.seed, "clock") % 86_400_000 / 1000), 60)
    yield Text(layout.CLOCK, f"{minutes // 60 % 24:02}:{minutes % 60:02}:{seconds:02}", theme.muted, 15)
    for title, rect in layout.CARDS:
        yield Box(rect, theme.card, 10)
        yield Text(Rect(rect.x + 14, rect.y + 6, 100, 26), title, theme.muted, 15)
    yield Box(layout.COUNTER, theme.well, 6)
    yield Text(layout.COUNTER.grown(-12), str(desk.count), theme.text, 28, 1.0)
    yield Box(layout.LAMP, theme.good if desk.synced else theme.line, 8)
    if desk.syncing:
        turn = int(desk.now * SPIN_RATE)
        for number, (x, y) in enumerate(SPOKES):
            dot = Rect(layout.SPINNER.x + x, layout.SPINNER.y + y, 6, 6)
            yield Box(dot, theme.accent, 3, 255 - 30 * ((turn - number) % len(SPOKES)))


def _records(desk: Desk) -> Iterator[Shape]:
    theme = desk.look.theme
    yield Text(layout.RECORD_COUNT.grown(-6), str(len(desk.records)), theme.text, 20, 1.0)
    for row, (rect, record) in enumerate(zip(layout.ROWS, desk.records[desk.scrolled :], strict=False)):
        chosen = desk.scrolled + row == desk.chosen
        yield Box(rect, theme.accent if chosen else theme.well, 4)
        inside = rect.grown(-6)
        while text_width(record, 15) > inside.width:
            record = record[:-1]
        yield Text(inside, record, WHITE if chosen else theme.text, 15)


def _panel(desk: Desk, panel: Panel) -> Iterator[Shape]:
    theme, rect = desk.look.theme, panel.rect
    if panel.title:
        yield Box(layout.WHOLE, 0, opacity=70)
    yield Box(rect, theme.line, 6)
    yield Box(rect.grown(-1), theme.card, 5)
    yield Text(Rect(rect.x + 18, rect.y + 12, 200, 30), panel.title, theme.text, 20)
    yield Text(Rect(rect.x + 18, rect.y + 52, 200, 24), panel.message, theme.muted)


def _control(desk: Desk, control: Control, hovered: bool) -> Iterator[Shape]:
    theme, rect = desk.look.theme, control.rect
    if control.style == "field":
        yield from _field(desk, control, hovered)
        return
    enabled = desk.enabled(control)
    ink = theme.faint if not enabled else WHITE if control.style == "primary" else theme.text
    edge = theme.muted if desk.focus == control.name and enabled else theme.line
    if control.style == "checkbox":
        yield Text(rect.moved(28, 0), control.label, ink)
        rect = Rect(rect.x, rect.y + 1, 20, 20)
        yield Box(rect, theme.accent if desk.agreed else edge, 4)
        yield Tick(rect, WHITE) if desk.agreed else Box(rect.grown(-1), theme.well, 3)
    elif control.style in ("button", "primary"):
        fill = theme.accent if control.style == "primary" and enabled else theme.button
        yield Box(rect, fill if control.style == "primary" or not enabled else edge, 6)
        yield Box(rect.grown(-1), fill, 5)
    if hovered:
        yield Box(rect, theme.text, 6, 48 if desk.pressed == control.name else 16)
    if control.style == "item":
        yield Text(rect.moved(12, 0), control.label, ink)
    elif control.style != "checkbox":
        yield Text(rect, control.label, ink, align=0.5)


def _field(desk: Desk, control: Control, hovered: bool) -> Iterator[Shape]:
    theme, rect, field = desk.look.theme, control.rect, desk.fields[control.name]
    focused = desk.focus == control.name and not desk.panel
    yield Text(rect.moved(-56, 0), control.label, theme.muted)
    yield Box(rect, theme.accent if focused else theme.muted if hovered else theme.line, 6)
    yield Box(rect.grown(-1), theme.well, 5)
    line = Rect(rect.x + 10, rect.y + 6, rect.width - 22, 20)
    first, last = 0, len(field.text)
    while text_width(field.text[first : field.caret]) > line.width:
        first += 1
    while text_width(field.text[first:last]) > line.width:
        last -= 1
    shown = field.text[first:last]
    if focused and field.selected and shown:
        yield Box(line._replace(width=text_width(shown) + 1), theme.accent, opacity=70)
    elif focused and int((desk.now - desk.touched) / BLINK) % 2 == 0:
        yield Box(Rect(line.x + text_width(field.text[first : field.caret]) + 1, line.y, 1, 20), theme.text)
    yield Text(line, shown, theme.text)
