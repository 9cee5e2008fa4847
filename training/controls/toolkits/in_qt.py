"""Qt widgets in many styles and palettes. A seed fixes the scale and the Kvantum theme."""

import os
import re
from pathlib import Path

import qdarkstyle
from PyQt5 import QtWidgets as Qt
from PyQt5.QtCore import QPoint, QRect, QSize
from PyQt5.QtCore import Qt as Flags
from PyQt5.QtGui import QColor, QFont, QIcon, QPalette, QPixmap

from training.controls.toolkits.content import FONTS, MONOSPACED, SIZE, coloured_icons, job, save_labels

STYLES = ["Fusion"] * 7 + ["kvantum"] * 4 + ["Breeze"] * 2
STYLES += ["Windows", "Windows", "Adwaita", "Adwaita-Dark", "cleanlooks", "plastique", "qdarkstyle"]
folder, assets, rng, count = job()
ICONS = coloured_icons(assets)
SYMBOLS = sorted(map(str, Path("/usr/share/icons/Adwaita").rglob("actions/*-symbolic.svg")))
SCALE = rng.choice([1, 1, 1, 1, 1.25, 1.25, 1.5])


def icon():
    if rng.chance(0.3):  # in one colour, as many programs have them
        image = QIcon(rng.choice(SYMBOLS)).pixmap(32).toImage()
        if application.palette().window().color().lightness() < 128:
            image.invertPixels()
        return QIcon(QPixmap.fromImage(image))
    return QIcon(rng.choice(ICONS))


def box(layout, widgets, stretch=False):
    holder = Qt.QWidget()
    holder.setLayout(layout)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    if stretch:
        layout.addStretch()
    return holder


def entry():
    widget = Qt.QLineEdit(rng.value() if rng.chance(0.55) else "")
    widget.setCursorPosition(0)
    widget.setPlaceholderText(rng.words(3) if rng.chance(0.3) else "")
    widget.setClearButtonEnabled(rng.chance(0.1))
    if rng.chance(0.15):
        widget.setEchoMode(Qt.QLineEdit.Password)
    if rng.chance(0.12):
        widget.addAction(icon(), rng.choice([Qt.QLineEdit.LeadingPosition, Qt.QLineEdit.TrailingPosition]))
    return widget


def spin():
    widget = rng.choice([Qt.QSpinBox, Qt.QSpinBox, Qt.QDoubleSpinBox])()
    widget.setRange(0, 10 ** rng.randint(2, 5))
    widget.setValue(rng.choice([0, rng.randint(0, 999)]))
    widget.setSuffix(rng.choice(["", "", " px", " sec", " %", " MiB"]))
    return widget if rng.chance(0.9) else Qt.QTimeEdit()


def combobox():
    widget = Qt.QComboBox()
    widget.setEditable(rng.chance(0.3))
    widget.addItem(icon() if rng.chance(0.12) else QIcon(), rng.value()[:30] if rng.chance(0.9) else "")
    return widget


def check(kind=None):
    widget = (kind or rng.choice([Qt.QCheckBox, Qt.QCheckBox, Qt.QRadioButton]))(rng.words(5))
    if isinstance(widget, Qt.QRadioButton):
        widget.setAutoExclusive(False)
    widget.setChecked(rng.chance(0.45))
    if isinstance(widget, Qt.QCheckBox) and rng.chance(0.03):
        widget.setCheckState(Flags.PartiallyChecked)
    return widget


def button():
    widget = Qt.QPushButton(icon() if rng.chance(0.25) else QIcon(), rng.choice([rng.words()] * 8 + ["..."]))
    widget.setDefault(rng.chance(0.15))
    widget.setCheckable(True)
    widget.setChecked(rng.chance(0.05))
    return widget


def label(most=3):
    return Qt.QLabel(rng.words(most) + rng.choice(["", ":"]))


def picture():
    widget = Qt.QLabel()
    widget.setPixmap(icon().pixmap(rng.choice([16, 24])))
    widget.setFixedSize(widget.sizeHint())
    widget.setProperty("role", "icon")
    return widget


def link():
    widget = Qt.QLabel(f"<a href='#'>{rng.words(3)}</a>")
    widget.setSizePolicy(Qt.QSizePolicy.Fixed, Qt.QSizePolicy.Fixed)
    widget.setProperty("role", "link")
    return widget


def area():
    widget = Qt.QPlainTextEdit(rng.prose(rng.randint(1, 8)) if rng.chance(0.6) else "")
    widget.setFixedHeight(rng.randint(50, rng.choice([200, 450])))
    if rng.chance(0.3):
        widget.setFont(QFont(rng.choice(MONOSPACED), 10))
    return widget


def form():
    holder = Qt.QWidget()
    layout = Qt.QFormLayout(holder)
    for _ in range(rng.randint(1, 5)):
        widget = rng.choice([entry, entry, entry, spin, spin, combobox, combobox, combobox, check, label])()
        if rng.chance(0.35):
            widget = box(Qt.QHBoxLayout(), [widget, rng.choice([button, label])()], rng.chance(0.5))
        layout.addRow(label(), widget)
    return holder


def checks():
    kind = rng.choice([Qt.QCheckBox, Qt.QCheckBox, Qt.QRadioButton])
    return box(Qt.QVBoxLayout(), [check(kind) for _ in range(rng.randint(1, 5))])


def inline():
    makers = [entry, spin, combobox, check, button, button, label, picture, link]
    return box(Qt.QHBoxLayout(), [rng.choice(makers)() for _ in range(rng.randint(1, 3))], rng.chance(0.6))


def plain():
    widget = rng.choice([Qt.QProgressBar, lambda: Qt.QSlider(Flags.Horizontal)])()
    widget.setValue(rng.randint(0, 99))
    return rng.choice([widget, label(9)])


def group():
    widget = Qt.QGroupBox(rng.words(3))
    widget.setLayout(Qt.QVBoxLayout())
    widget.layout().addWidget(rng.choice([form, checks, inline])())
    widget.setCheckable(rng.chance(0.3))
    widget.setChecked(rng.chance(0.6))
    return widget


def tabs():
    widget = Qt.QTabWidget()
    pages = [Qt.QWidget() for _ in range(rng.randint(1, 3))]
    current = box(Qt.QVBoxLayout(), [rng.choice([form, checks, inline])()])
    current.layout().setContentsMargins(8, 8, 8, 8)
    pages.insert(rng.randint(0, len(pages)), current)
    for page in pages:
        widget.addTab(page, icon() if rng.chance(0.1) else QIcon(), rng.words(1))
    widget.setCurrentWidget(current)
    widget.setTabPosition(Qt.QTabWidget.South if rng.chance(0.1) else Qt.QTabWidget.North)
    return widget


def tools():
    widget = Qt.QToolBar()
    size, named = rng.choice([16, 16, 22, 24]), rng.chance(0.45)
    widget.setIconSize(QSize(size, size))
    if named:
        widget.setToolButtonStyle(
            Flags.ToolButtonTextBesideIcon if rng.chance(0.8) else Flags.ToolButtonTextUnderIcon
        )
    for _ in range(rng.randint(2, 3 if named else 9)):
        action = widget.addAction(icon(), rng.words())
        action.setCheckable(True)
        action.setChecked(rng.chance(0.12))
        action.setEnabled(rng.chance(0.75))
        if rng.chance(0.15):
            widget.addSeparator()
    return widget


def small_buttons():
    widgets, flat = [Qt.QToolButton() for _ in range(rng.randint(1, 5))], rng.chance(0.4)
    for widget in widgets:
        widget.setIcon(icon()) if rng.chance(0.8) else widget.setText(rng.choice(["...", "+", rng.words(1)]))
        widget.setAutoRaise(flat)
        widget.setCheckable(True)
        widget.setChecked(rng.chance(0.25))
    return box(Qt.QHBoxLayout(), [rng.choice([entry, combobox, label])(), *widgets], rng.chance(0.5))


def menu_bar():
    widget = Qt.QMenuBar()
    for _ in range(rng.randint(2, 5)):
        widget.addAction(rng.choice(["&", ""]) + rng.words(1))
    if rng.chance(0.3):
        widget.setActiveAction(rng.choice(widget.actions()))
    return widget


def menu():
    widget = Qt.QMenu()
    for _ in range(rng.randint(3, 12)):
        action = widget.addAction(rng.words(3) + rng.choice(["", "", "\tCtrl+" + rng.choice("ASDFQ")]))
        action.setEnabled(rng.chance(0.75))
        if rng.chance(0.2):
            action.setCheckable(True)
            action.setChecked(rng.chance(0.6))
        elif rng.chance(0.3):
            action.setIcon(icon())
        if rng.chance(0.15):
            widget.addSeparator()
    widget.setActiveAction(
        rng.choice([action for action in widget.actions() if action.isEnabled()] or [None])
    )
    return widget


def view():
    columns, rows, ticked = rng.randint(1, 4), rng.randint(1, 9), rng.chance(0.3)
    states = [Flags.Checked, Flags.Unchecked]
    if rng.chance(0.4):
        widget, filled = Qt.QTableWidget(rows, columns), rng.choice([0, 0.5, 1, 1])
        widget.setHorizontalHeaderLabels([rng.words(1) for _ in range(columns)])
        widget.setSelectionBehavior(Qt.QTableWidget.SelectRows)
        widget.verticalHeader().setVisible(rng.chance(0.6))
        for index in range(rows * columns):
            widget.setItem(*divmod(index, columns), Qt.QTableWidgetItem(rng.value() * rng.chance(filled)))
    else:
        widget, pictured = Qt.QTreeWidget(), rng.chance(0.4)
        widget.setHeaderLabels([rng.words(1) for _ in range(columns)])
        widget.setHeaderHidden(columns == 1)
        widget.setRootIsDecorated(rng.chance(0.3))
        for _ in range(rows):
            item = Qt.QTreeWidgetItem(widget, [rng.value() for _ in range(columns)])
            if ticked:
                item.setCheckState(0, rng.choice(states))
            elif pictured:
                item.setIcon(0, icon())
    widget.setAlternatingRowColors(rng.chance(0.3))
    widget.setFixedHeight(rng.randint(80, 220))
    if rng.chance(0.6):
        widget.setCurrentIndex(widget.model().index(rng.randrange(rows), 0))
    return widget


PARTS = (
    [form] * 4
    + [checks, inline, group] * 3
    + [tabs, view, view, tools, tools, small_buttons, menu_bar, plain, area]
)


def parts_of_view(widget):
    header = widget.header() if isinstance(widget, Qt.QTreeView) else widget.horizontalHeader()
    for column in range(header.count() * header.isVisible()):
        place = QRect(header.sectionViewportPosition(column), 0, header.sectionSize(column), header.height())
        yield header, place & header.rect(), {"role": "header"}
    port, model = widget.viewport(), widget.model()
    for row in range(model.rowCount()):
        index = model.index(row, 0)
        place = widget.visualRect(index)
        if widget.selectionModel().isSelected(index):
            whole = place | widget.visualRect(model.index(row, model.columnCount() - 1))
            yield port, whole & port.rect(), {"role": "item", "selected": True}
        option = widget.viewOptions()
        option.rect = place
        Qt.QStyledItemDelegate().initStyleOption(option, index)
        if index.data(Flags.CheckStateRole) is not None:
            inner = widget.style().subElementRect(Qt.QStyle.SE_ItemViewItemCheckIndicator, option, widget)
            states = {"checked": bool(index.data(Flags.CheckStateRole)), "enabled": widget.isEnabled()}
            yield port, inner & port.rect(), {"role": "checkbox", **states}
        if index.data(Flags.DecorationRole) is not None:
            inner = widget.style().subElementRect(Qt.QStyle.SE_ItemViewItemDecoration, option, widget)
            yield port, inner & port.rect(), {"role": "icon"}


def parts_of_menu(widget):
    for action in widget.actions():
        place = widget.actionGeometry(action)
        if action.text() and widget.rect().contains(place):
            states = {"enabled": action.isEnabled() and widget.isEnabled()}
            yield widget, place, {"role": "menuitem", "selected": action is widget.activeAction(), **states}
            if action.isCheckable():
                inner = QRect(place.x() + 2, place.y() + 2, 26, place.height() - 4)
                states |= {"checked": action.isChecked(), "loose": True}
                if action is not widget.activeAction() or action.isChecked():
                    yield widget, inner, {"role": "checkbox", **states}


def parts(widget):
    """For each control that a widget draws: in whose coordinates it lies, its place, and its labels."""
    states, style = {"enabled": widget.isEnabled(), "focused": widget.hasFocus()}, widget.style()
    if isinstance(widget.parent(), Qt.QComboBox | Qt.QAbstractSpinBox | Qt.QLineEdit | Qt.QAbstractItemView):
        return
    if widget.property("role"):
        yield widget, widget.rect(), {"role": widget.property("role")}
    elif isinstance(widget, Qt.QCheckBox | Qt.QRadioButton):
        option, radio = Qt.QStyleOptionButton(), isinstance(widget, Qt.QRadioButton)
        widget.initStyleOption(option)
        which = style.SE_RadioButtonIndicator if radio else style.SE_CheckBoxIndicator
        mixed = not radio and widget.checkState() == Flags.PartiallyChecked
        states |= {"mixed": True} if mixed else {"checked": widget.isChecked()}
        place = style.subElementRect(which, option, widget).adjusted(-1, -1, 2, 1)
        yield widget, place, {"role": "radio" if radio else "checkbox", "loose": True, **states}
    elif isinstance(widget, Qt.QGroupBox) and widget.isCheckable():
        option = Qt.QStyleOptionGroupBox()
        widget.initStyleOption(option)
        place = style.subControlRect(style.CC_GroupBox, option, style.SC_GroupBoxCheckBox, widget)
        yield widget, place, {"role": "checkbox", "checked": widget.isChecked(), **states}
    elif isinstance(widget, Qt.QPushButton | Qt.QToolButton):
        yield widget, widget.rect(), {"role": "button", "checked": widget.isChecked(), **states}
    elif isinstance(widget, Qt.QComboBox):
        yield widget, widget.rect(), {"role": "combobox", **states}
    elif isinstance(widget, Qt.QLineEdit | Qt.QAbstractSpinBox | Qt.QPlainTextEdit):
        text = widget.toPlainText() if isinstance(widget, Qt.QPlainTextEdit) else widget.text()
        masked = isinstance(widget, Qt.QLineEdit) and widget.displayText() != text
        yield widget, widget.rect(), {"role": "textbox", "empty": not text, "masked": masked, **states}
    elif isinstance(widget, Qt.QTabBar):
        for index in range(widget.count()):
            labels = {"role": "tab", "selected": index == widget.currentIndex(), "enabled": states["enabled"]}
            yield widget, widget.tabRect(index) & widget.rect(), labels
    elif isinstance(widget, Qt.QMenu | Qt.QMenuBar):
        yield from parts_of_menu(widget)
    elif isinstance(widget, Qt.QTreeView | Qt.QTableView):
        yield from parts_of_view(widget)


def save(window, stem):
    window.show()
    window.activateWindow()
    application.processEvents()
    widgets = [widget for widget in (window, *window.findChildren(Qt.QWidget)) if widget.isVisible()]
    shown = QRect(0, 0, round(SIZE[0] / SCALE), round(SIZE[1] / SCALE)) & window.rect()
    fields = [each for each in widgets if isinstance(each, Qt.QLineEdit | Qt.QAbstractButton | Qt.QComboBox)]
    if fields:
        rng.choice(fields).setFocus(Flags.TabFocusReason)
        rng.choice(fields).setAttribute(Flags.WA_UnderMouse)
    application.processEvents()
    window.grab(shown).save(f"{stem}.png", quality=85)
    controls = []
    for owner, place, labels in (part for widget in widgets for part in parts(widget)):
        place = place.translated(owner.mapTo(window, QPoint()))
        if place.intersects(shown):
            sides = (place.left(), place.top(), place.right() + 1, place.bottom() + 1)
            controls.append(labels | {"box": [round(side * SCALE) for side in sides]})
    save_labels(stem, controls, popup=isinstance(window, Qt.QMenu))
    window.close()
    window.deleteLater()
    application.sendPostedEvents(None, 52)  # DeferredDelete


def own_palette():
    dark, hue = rng.chance(0.55), rng.random()
    level, tint = rng.uniform(0.12, 0.27) if dark else rng.uniform(0.82, 0.98), rng.choice([0, 0, 0.1])
    paper = QColor.fromHslF(hue, tint, level)
    palette = QPalette(paper.lighter(rng.choice([100, 103, 125 if dark else 100])), paper)
    palette.setColor(QPalette.Base, paper.darker(rng.choice([80, 120, 160])) if dark else QColor("white"))
    palette.setColor(QPalette.AlternateBase, paper)
    palette.setColor(QPalette.Highlight, QColor.fromHslF(rng.choice([0.58, rng.random()]), 0.6, 0.42))
    palette.setColor(QPalette.HighlightedText, QColor("white"))
    palette.setColor(QPalette.Link, QColor("#58a6ff" if dark else "#0645ad"))
    ink = rng.uniform(0.8, 1) if dark else rng.uniform(0, 0.18)
    faint = QColor.fromHslF(hue, 0, level + (ink - level) * rng.uniform(0.25, 0.5))
    for role in (QPalette.Text, QPalette.WindowText, QPalette.ButtonText):
        palette.setColor(role, QColor.fromHslF(hue, 0, ink))
        palette.setColor(QPalette.Disabled, role, faint)
    palette.setColor(QPalette.Disabled, QPalette.Base, paper)
    return palette


def page(number):
    application.setFont(QFont(rng.choice(FONTS), rng.choice([8, 9, 9, 9, 10, 10, 11, 12])))
    window, width = Qt.QWidget(), round(SIZE[0] / SCALE)
    layout = Qt.QHBoxLayout(window)
    for _ in range(max(1, round(width / rng.choice([380, 450, 450, 900])))):
        column, height = Qt.QVBoxLayout(), 0
        layout.addLayout(column, 1)
        while height < SIZE[1] / SCALE:
            widget = rng.choice(PARTS)()
            column.addWidget(widget)
            height += min(widget.sizeHint().height(), widget.maximumHeight())
            widget.setEnabled(rng.chance(0.88))
        column.addStretch()
    for widget in window.findChildren((Qt.QAbstractButton, Qt.QComboBox, Qt.QAbstractSpinBox, Qt.QLineEdit)):
        if type(widget.parent()) is Qt.QWidget and rng.chance(0.12):
            widget.setEnabled(False)
    window.resize(width, 100)
    save(window, folder / str(number))
    if rng.chance(0.2):
        save(menu(), folder / f"{number}m")


settings = Path.home() / ".config/Kvantum/kvantum.kvconfig"
settings.parent.mkdir(parents=True)
settings.write_text(f"[General]\ntheme={rng.choice(sorted(Path('/usr/share/Kvantum').iterdir())).name}\n")
(Path.home() / ".config/breezerc").write_text("[Style]\nAnimationsEnabled=false\n")
os.environ |= {"QT_SCALE_FACTOR": str(SCALE), "QT_API": "pyqt5"}
application = Qt.QApplication([])
application.setQuitOnLastWindowClosed(False)
name = rng.choice(STYLES)
application.setStyle(name.replace("qdarkstyle", "Fusion"))
if name == "qdarkstyle":
    application.setStyleSheet(qdarkstyle.load_stylesheet())
standard = application.style().standardPalette() if "Adwaita" in name else application.palette()
for number in range(count):
    recoloured = re.match("Fusion|Windows|Breeze|plastique", name) and rng.chance(0.6)
    application.setPalette(own_palette() if recoloured else standard)
    page(number)
