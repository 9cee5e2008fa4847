"""Running a function over many items."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from types import SimpleNamespace

from tercet.bench import parallel


def test_on_windows_no_more_processes_are_asked_for_than_its_pool_takes(monkeypatch):
    def pool(jobs, context, initializer):
        ProcessPoolExecutor(jobs).shutdown()  # it checks the number, and starts no process yet
        return ThreadPoolExecutor(1)

    monkeypatch.setattr(parallel, "ProcessPoolExecutor", pool)
    for module in ("tercet.bench.parallel", "concurrent.futures.process"):
        monkeypatch.setattr(f"{module}.sys", SimpleNamespace(platform="win32"), raising=False)
    assert sorted(parallel.parallel_map(abs, range(100), jobs=96)) == [(n, n) for n in range(100)]
