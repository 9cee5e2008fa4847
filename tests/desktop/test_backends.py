"""Each row of the table of back ends has a folder that offers what the table declares."""

import ast
from pathlib import Path

import pytest

from tercet.desktop import backends


@pytest.mark.parametrize("backend", backends.BACKENDS, ids=lambda backend: backend.folder)
@pytest.mark.parametrize(
    ("name", "protocol"), [("system", backends.SystemModule), ("checks", backends.ChecksModule)]
)
def test_a_folder_has_the_declared_functions(backend, name, protocol):
    """By their source, since most of them import only on their own platform."""
    source = (Path(backends.__file__).parent / backend.folder / f"{name}.py").read_text()
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    found = {function.name: len(function.args.args) for function in functions}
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
