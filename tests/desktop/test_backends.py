"""Each row of the table of back ends has a folder that offers what the table declares."""

import ast
from pathlib import Path

import pytest

from tercet import TercetError
from tercet.desktop import backends, open_desktop


@pytest.mark.parametrize("backend", backends.BACKENDS, ids=lambda backend: backend.folder)
@pytest.mark.parametrize(
    ("name", "protocol"), [("system", backends.SystemModule), ("checks", backends.Checks)]
)
def test_a_folder_has_the_declared_functions(backend, name, protocol):
    """By their source, since most of them import only on their own platform."""
    source = (Path(backends.__file__).parent / backend.folder / f"{name}.py").read_text()
    body = ast.parse(source).body
    if name == "checks" and backend.form:
        body = next(node for node in body if getattr(node, "name", "") == "Checks").body
    functions = [node for node in body if isinstance(node, ast.FunctionDef)]
    found = {each.name: sum(one.arg != "self" for one in each.args.args) for each in functions}
    wanted = {key: each.__code__.co_argcount - 1 for key, each in vars(protocol).items() if key[0] != "_"}
    assert wanted and wanted.items() <= found.items()


@pytest.mark.parametrize(
    ("platform", "folder"), [("win32", "win32"), ("darwin", "macos"), ("freebsd14", "x11")]
)
def test_the_operating_system_chooses_the_default(monkeypatch, platform, folder):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        chosen = backends.backend_for(None)
    assert chosen.folder == folder


@pytest.mark.parametrize("address", [":1", ":0.1", "localhost:10.0", "unix/:3"])
def test_an_x_server_is_known_by_its_address(address):
    assert backends.backend_for(address).folder == "x11"


@pytest.mark.parametrize(
    "address",
    ["", "1", "localhost:5900", "rdp://localhost:3389", "me:hunter2@localhost:1", "x?password=hunter2"],
)
def test_any_other_address_is_refused_and_no_password_in_it_is_shown(address):
    with pytest.raises(TercetError, match=r"not the address of a display.*:1 ") as refusal:
        open_desktop(display=address)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.live
def test_wayland_is_the_default_only_where_no_other_x_server_is_named(display, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    assert backends.address_or_default(None) is None
    monkeypatch.setenv("DISPLAY", "nonsense")  # as when a script's Xvfb has ended
    with pytest.raises(TercetError, match="cannot connect to the X display"):
        backends.address_or_default(None)
    monkeypatch.delenv("DISPLAY")
    assert (backends.address_or_default(None), backends.address_or_default(display)) == ("wayland", display)
