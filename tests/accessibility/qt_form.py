"""A form in Qt, which writes its state to a file. It runs on the system's Python, which has python3-pyqt5."""

import json
import sys
from pathlib import Path

from PyQt5 import QtGui
from PyQt5 import QtWidgets as Qt

program, window, presses = Qt.QApplication([]), Qt.QMainWindow(), []
window.setWindowTitle("Qt form")
window.setCentralWidget(Qt.QWidget())
form, tools, icon = (
    Qt.QFormLayout(window.centralWidget()),
    window.addToolBar(""),
    program.style().standardIcon,
)


def store(*_):
    state = {"presses": presses, "locked": lock.isChecked(), "address": address.text()}
    draft = Path(sys.argv[1] + ".new")
    draft.write_text(json.dumps(state))
    draft.replace(sys.argv[1])


tools.addAction(icon(Qt.QStyle.SP_BrowserReload), "Refresh", lambda: store(presses.append("Refresh")))
tools.addAction(
    icon(Qt.QStyle.SP_TrashIcon), "Ask", lambda: Qt.QMessageBox.question(window, "Sure?", "Go on?")
)
lock = tools.addAction(icon(Qt.QStyle.SP_DriveHDIcon), "Lock", store)
lock.setCheckable(True)

address = Qt.QLineEdit("14 Long Harbour Road, Upper Windermere, Cumbria", maximumWidth=150, textChanged=store)
form.addRow("Address", address)
form.addRow("Passphrase", Qt.QLineEdit("correct-horse", echoMode=Qt.QLineEdit.Password, maximumWidth=250))


class Disguised(Qt.QLineEdit):
    """It draws dots over its text, and does not say that it is a password field."""

    def paintEvent(self, event):  # noqa: N802
        super().paintEvent(event)
        painter = QtGui.QPainter(self)
        painter.fillRect(self.rect().adjusted(2, 2, -2, -2), QtGui.QColor("white"))
        painter.drawText(6, self.height() - 7, "●" * len(self.text()))


form.addRow("Code", Disguised("open-sesame", maximumWidth=250))

pane, tall = Qt.QScrollArea(maximumHeight=60), Qt.QWidget(minimumHeight=400, minimumWidth=100)
for name, top in (("In view", 5), ("Scrolled away", 150)):
    Qt.QPushButton(icon(Qt.QStyle.SP_DirIcon), "", tall, accessibleName=name).move(5, top)
pane.setWidget(tall)
form.addRow(pane)

table = Qt.QTableWidget(3, 2)
table.setHorizontalHeaderLabels(["Customer", "Note"])
table.verticalHeader().hide()
table.setWordWrap(False)
rows = [("Acme", "Deliver to the back door before noon"), ("Cobalt", "None"), ("Delta", "Call")]
for row, texts in enumerate(rows):
    for column, text in enumerate(texts):
        table.setItem(row, column, Qt.QTableWidgetItem(text))
form.addRow(table)

store()
window.show()
program.exec()
