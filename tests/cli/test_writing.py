"""Every file that a command writes is replaced whole or not at all."""

import os
import resource
import stat
from contextlib import contextmanager

import pytest

import tercet
from tercet.core.writing import write_file
from tests.commands import EXAMPLES, in_process

RECORDING = EXAMPLES / "recordings" / "terms.tercet"


@contextmanager
def full_disk(room=40):
    """A write beyond `room` bytes of any file fails."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("command", "name"), [(["report", RECORDING, "-o"], "r.html"), (["blame", RECORDING, "--csv"], "b.csv")]
)
def test_a_full_disk_leaves_the_old_file_and_the_error_names_it(capsys, tmp_path, command, name):
    path = tmp_path / name
    assert in_process(capsys, *command, path).status == 0
    old = path.read_bytes()
    with full_disk():
        ran = in_process(capsys, *command, path)
    assert (ran.status, f"{path}: cannot be written" in ran.err) == (2, True)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], old)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "images"])
def test_a_full_disk_leaves_no_half_written_export(capsys, tmp_path, name):
    with full_disk(2000):
        ran = in_process(capsys, "export", RECORDING, "-o", tmp_path / name)
    assert (ran.status, str(tmp_path / name) in ran.err) == (2, True)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_full_disk_leaves_the_old_arbiter(tmp_path):
    path = tmp_path / "arbiter.json"
    path.write_text("old")
    with full_disk(4), pytest.raises(tercet.TercetError, match=r"arbiter\.json: cannot be written"):
        tercet.Arbiter().save(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_link_its_permissions_and_a_pipe_are_kept(tmp_path):
    real, link, pipe = tmp_path / "real", tmp_path / "link", tmp_path / "pipe"
    real.touch(0o640)
    link.symlink_to(real)
    write_file(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (True, b"new", 0o640)
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, b"through")
        assert (pipe.is_fifo(), reader.read()) == (True, b"through")
