"""How much memory a fit may take, and how its work is shared between cores."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock, get_ident
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

GIB = 2**30
MEMORY_LIMIT = 4 * GIB
CACHE_BYTES = 1 * GIB
TILE_ENTRIES = 2**17  # A block this size stays in the processor's cache while we work on it.
MOST_THREADS = 4  # Beyond this, threads mostly queue for Python's interpreter lock.

_blas_is_held = Lock()
_busy_threads: set[int] = set()


def require_memory(needed: float, purpose: str, instead: str) -> None:
    """Refuse a job that needs more than MEMORY_LIMIT bytes, before anything is allocated."""
    if needed > MEMORY_LIMIT:
        raise ValueError(
            f"{purpose} would take {needed / GIB:,.1f} GiB, past svm_lib's memory limit of "
            f"{MEMORY_LIMIT / GIB:g} GiB. {instead}"
        )


@cache
def _blas() -> tuple[ThreadpoolController, int]:
    """The linear algebra libraries, and how many threads the user allows them."""
    libraries = ThreadpoolController().select(user_api="blas")
    # The largest, because cvxopt brings a BLAS that only ever has one thread.
    allowed = max((library["num_threads"] for library in libraries.info()), default=MOST_THREADS)
    return libraries, min(allowed, os.cpu_count() or 1, MOST_THREADS)


@cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """One pool for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(MOST_THREADS)


@contextmanager
def own_threads() -> Iterator[None]:
    """Keep BLAS to one thread, so that its threads do not compete with `in_parallel`'s."""
    if not _blas_is_held.acquire(blocking=False):
        yield
        return
    before = []
    try:
        for library in _blas()[0].lib_controllers:
            before.append((library, library.num_threads))
            library.set_num_threads(1)
        yield
    finally:
        for library, threads in reversed(before):
            library.set_num_threads(threads)
        _blas_is_held.release()


def in_parallel(job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`job` on every item. The caller works too, so that Ctrl-C is heard."""
    # Inside another call's job, cores come free only as that call runs out of items.
    idle_cores = _blas()[1] - len(_busy_threads | {get_ident()})
    if len(items) < 2 or idle_cores < 1:
        return [job(item) for item in items]
    waiting = enumerate(items)
    results: dict[int, Result] = {}

    def work() -> None:
        newly_busy = {get_ident()} - _busy_threads
        _busy_threads.update(newly_busy)
        try:
            for position, item in waiting:
                results[position] = job(item)
        finally:
            _busy_threads.difference_update(newly_busy)

    helpers = [_pool(os.getpid()).submit(work) for _ in range(min(idle_cores, len(items) - 1))]
    try:
        work()
    finally:
        deque(waiting, maxlen=0)
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[position] for position in range(len(items))]


def pieces(length: int, longest: int) -> list[slice]:
    """range(length) cut into nearly equal slices."""
    count = -(-length // longest)
    return [slice(k * length // count, (k + 1) * length // count) for k in range(count)]


def tiles(height: int, width: int) -> list[slice]:
    """The columns of a height-by-width matrix, cut into cache-sized tiles."""
    return pieces(width, max(64, TILE_ENTRIES // max(height, 1)))
