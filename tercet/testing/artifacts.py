"""What one test leaves behind: its recordings and frames, kept only if it fails."""

import itertools
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

LONGEST_NAME = 100  # characters of a test's name in its folder's


class Artifacts:
    current: "Artifacts | None" = None  # of the test that is running

    def __init__(self, home: Path, test: str) -> None:
        self.failed = False
        self._home, self._test = home, test
        self._folder: Path | None = None
        self._drafts: Path | None = None

    @property
    def exist(self) -> bool:
        return self._folder is not None or self._drafts is not None

    def folder(self) -> Path:
        """A new folder for this test, so that nothing which an earlier run left is ever replaced."""
        file, _, test = self._test.partition("::")
        name = re.sub(r"[^\w.-]+", "-", f"{file.rpartition('/')[2]}-{test}")[:LONGEST_NAME].strip("-.")
        for count in itertools.count(1):
            if self._folder is not None:
                break
            folder = self._home / (name if count == 1 else f"{name}-{count}")
            try:
                folder.mkdir(0o700, parents=True)
                self._folder = folder
            except FileExistsError:
                continue
            except OSError:  # the project's folder is read-only
                self._folder = Path(tempfile.mkdtemp(prefix=f"tercet-{name}-"))
        assert self._folder is not None
        return self._folder

    def drafts(self) -> Path:
        """Where to record while the test runs."""
        self._drafts = self._drafts or Path(tempfile.mkdtemp(prefix="tercet-test-"))
        return self._drafts

    def close(self) -> None:
        if self._drafts is not None:
            for recording in self._drafts.iterdir() if self.failed else ():
                shutil.move(recording, self.folder())
            shutil.rmtree(self._drafts)
        if self._folder is not None and not self.failed:
            shutil.rmtree(self._folder)
            with suppress(OSError):
                self._home.rmdir()
