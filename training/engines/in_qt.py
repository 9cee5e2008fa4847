"""Draws the sheets of job.json with Qt, and writes where each character lies to places.json."""

import itertools
import json
from pathlib import Path

from PyQt5.QtCore import QPointF, Qt
from PyQt5.QtGui import QFont, QGuiApplication, QImage, QPainter, QTextLayout

WEIGHTS = {
    3: QFont.Light,
    5: QFont.Medium,
    6: QFont.DemiBold,
    7: QFont.Bold,
    8: QFont.ExtraBold,
    9: QFont.Black,
}

application = QGuiApplication([])
job, places = json.loads(Path("job.json").read_text()), []
for index, sheet in enumerate(job["sheets"]):
    image = QImage(*job["size"], QImage.Format_RGB32)
    image.fill(Qt.black)
    painter = QPainter(image)
    places.append([])
    for line in sheet:
        font = QFont(line["family"], -1, WEIGHTS.get(line["weight"] // 100, QFont.Normal), line["italic"])
        font.setPixelSize(round(line["size"]))
        layout, (x, y) = QTextLayout(line["text"], font), line["pen"]
        layout.beginLayout()
        row = layout.createLine()
        layout.endLayout()
        painter.fillRect(*line["cell"], Qt.black if line["light"] else Qt.white)
        painter.setPen(Qt.white if line["light"] else Qt.black)
        layout.draw(painter, QPointF(x, y - round(row.ascent())))
        edges = [x + row.cursorToX(place)[0] for place in range(len(line["text"]) + 1)]
        places[-1].append(list(itertools.pairwise(edges)))
    painter.end()
    image.save(f"{index}.png", quality=90)
Path("places.json").write_text(json.dumps(places))
