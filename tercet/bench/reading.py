"""A battery's runs see the same pictures again and again, so they share what was read on their pages."""

import functools

from tercet.perception.page import PageReader
from tercet.perception.recogniser import Recogniser
from tercet.sensors.readers import Readers


@functools.cache
def _pages() -> PageReader:
    return PageReader(Recogniser())


class BenchReaders(Readers):
    """A page is a pure function of its pixels, so no result depends on what another run has read."""

    def __init__(self) -> None:
        super().__init__()
        self.pages = _pages()
