from pathlib import Path

import pytest

from tests.commands import in_process


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Saves a plan in an empty folder, and runs it there."""
    monkeypatch.chdir(tmp_path)

    def run(plan, *arguments, name="plan.yaml"):
        Path(name).write_bytes(plan if isinstance(plan, bytes) else plan.encode())
        return in_process(capsys, "run", name, *arguments)

    return run
