import threading
from contextlib import contextmanager

from mock_mac import note

_pools = threading.local()


@contextmanager
def autorelease_pool():
    _pools.depth = getattr(_pools, "depth", 0) + 1
    try:
        yield
    finally:
        _pools.depth -= 1


def autoreleasing(function):
    """Outside a pool of the caller's, what it autoreleases stays until the thread ends."""

    def call(*arguments):
        if not getattr(_pools, "depth", 0):
            note("leaks", function.__name__)
        return function(*arguments)

    return call
