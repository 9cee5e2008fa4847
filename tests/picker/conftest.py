import threading

import cv2
import pytest

from tercet.picker.server import PickerServer
from tercet.picker.sources import Images
from tercet.picker.workbench import Workbench
from tests.picker.pictures import hud
from tests.report.browser import browser, page  # noqa: F401


@pytest.fixture
def bench(tmp_path):
    """On two pictures of a game's display, with an empty project folder."""
    for folder in ("shots", "project"):
        (tmp_path / folder).mkdir()
    cv2.imwrite(tmp_path / "shots" / "1.png", hud("26", 0.75, lit=True))
    cv2.imwrite(tmp_path / "shots" / "2.png", hud("62", 0.3, lit=False))
    project = tmp_path / "project"
    return Workbench(Images(tmp_path / "shots"), project / "sensors.txt", project / "atlas")


@pytest.fixture
def server(bench, request):
    tab = request.getfixturevalue("page") if "page" in request.fixturenames else None
    with PickerServer(bench) as server:
        thread = threading.Thread(target=server.serve)
        thread.start()
        yield server
        if tab is not None:
            tab.close()  # or it would log the looks that nobody answers
        server.shutdown()
        thread.join()
