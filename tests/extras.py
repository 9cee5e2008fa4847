"""Uses one extra, in an environment that has only that one. scripts/test-install runs it."""

import asyncio
import importlib.util
import os
import pkgutil
import socket
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

import tercet


def accessibility():
    from programs import Galculator, until

    with tercet.private_display() as os.environ["DISPLAY"], Galculator() as program:
        os.environ["AT_SPI_BUS_ADDRESS"] = program.environment["AT_SPI_BUS_ADDRESS"]
        with tercet.attach("galculator", accessibility=True) as runtime:
            assert until(lambda: "<-" in [each.text for each in runtime.find(role="button")])


def _import_all(package):
    """A back end imports most of its modules only once it is connected."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)


def vnc():
    """Nothing listens there, so what comes is the connection's error and not that of a missing package."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        message = _error_of(f"vnc://127.0.0.1:{unused.getsockname()[1]}")
    assert "127.0.0.1" in message
    assert "pip install" not in message
    _import_all("tercet.desktop.vnc")


def wayland():
    with tempfile.TemporaryDirectory() as empty:
        os.environ |= {"XDG_RUNTIME_DIR": empty, "DBUS_SESSION_BUS_ADDRESS": f"unix:path={empty}/bus"}
        os.environ["WAYLAND_DISPLAY"] = "none"
        assert "pip install" not in _error_of("wayland")
    _import_all("tercet.desktop.wayland")
    assert importlib.util.find_spec("pipewire_capture")  # Importing it needs the system's PipeWire.


def _error_of(display):
    try:
        tercet.attach(display=display).close()
    except tercet.TercetError as error:
        return str(error)
    raise AssertionError(f"{display} was attached to")


def dask():
    from distributed import LocalCluster

    battery = Path(__file__).parents[1] / "fixtures" / "batteries" / "version-1.yaml"
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        assert tercet.run_battery(battery, seeds=1, scheduler=cluster.scheduler_address)["runs"] == 4


def games():
    import crafter

    from tercet.worlds import open_gymnasium

    for game in ("vizdoom.gymnasium_wrapper:VizdoomBasic-v1", lambda seed: crafter.Env(seed=seed)):
        ports = open_gymnasium(game, {"f": 1}, rate=5).ports
        assert ports.screen.grab().any()
        ports.close()


def gpu():
    picture = np.tri(64, dtype=np.uint8) * 255
    assert (
        0.5 < tercet.Sensors("b = region_brightness([0, 0, 64, 64])", device="gpu").read(picture)["b"] < 0.52
    )


def mcp():
    from mcp import ClientSession, StdioServerParameters, stdio_client

    async def read():
        words = ["-m", "tercet", "mcp", "--world", "desk", "--no-record"]
        server = StdioServerParameters(command=sys.executable, args=words)
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            return await session.call_tool("read", {"expressions": ["count"]})

    assert asyncio.run(read()).structured_content["values"] == {"count": 10}


def pyautogui():
    os.environ |= {"XAUTHORITY": os.devnull, "XDG_SESSION_TYPE": "x11"}
    with tercet.private_display() as os.environ["DISPLAY"]:
        hands = tercet.PyAutoGUIHands()
        for chosen in (hands, None):
            with tercet.attach(hands=chosen) as runtime:
                assert runtime.act(tercet.press("x"), "reacted", timeout=0.5).receipts[0].echoes == 1
        hands.close()


def sheets():
    from tercet.cli.rows import read_rows

    for suffix in ("xlsx", "ods"):
        rows = read_rows(Path(__file__).parents[1] / "fixtures" / "rows" / f"shown.{suffix}", {"value"})
        assert rows[0].params == {"value": "00501"}


def tesseract():
    from tercet.core.geometry import Rect
    from tercet.sensors.readers import Readers

    picture = cv2.putText(np.full((60, 160, 4), 255, np.uint8), "472", (20, 42), 0, 1, (0, 0, 0), 2)
    assert Readers().second_opinion(picture, Rect(0, 0, 160, 60)) == "472"


if __name__ == "__main__":
    globals()[sys.argv[1]]()
