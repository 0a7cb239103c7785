"""The solver's threads: as many as the BLAS is allowed, each making one-thread BLAS calls.

Work is cut into the same pieces for any number of threads, so results do not depend on it.
"""

import collections
import contextvars
import functools
import importlib
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import threadpoolctl

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_SHARING = 4e-4  # seconds of work

#: A pool and its number of threads, which work beside the caller's.
_helpers: contextvars.ContextVar[tuple[ThreadPoolExecutor, int] | None] = contextvars.ContextVar(
    "helpers", default=None
)


@functools.cache
def _libraries() -> list[Any]:
    importlib.import_module("scipy.linalg")  # which brings a BLAS of its own
    return threadpoolctl.ThreadpoolController().select(user_api="blas").lib_controllers


class _BlasLimit:
    """Holds the BLAS to one thread from the first of several concurrent fits to the last."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._allowed: list[int] = []

    def __enter__(self) -> int:
        with self._lock:
            if self._holders == 0:
                self._allowed = [library.num_threads for library in _libraries()]
                self._set([1] * len(self._allowed))
            self._holders += 1
            return min(self._allowed, default=1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if self._holders == 0:
                self._set(self._allowed)

    def _set(self, counts: list[int]) -> None:
        if max(self._allowed, default=1) > 1:
            for library, count in zip(_libraries(), counts, strict=True):
                library.set_num_threads(count)


_blas_limit = _BlasLimit()


@contextmanager
def own_threads() -> Iterator[None]:
    """Let `share` use the BLAS's threads for the duration."""
    with _blas_limit as count:
        pool = ThreadPoolExecutor(count - 1) if count > 1 else None
        token = _helpers.set((pool, count - 1) if pool else None)
        try:
            yield
        finally:
            _helpers.reset(token)
            if pool:
                pool.shutdown(wait=False)


def thread_count() -> int:
    """How many threads `share` could use here."""
    helpers = _helpers.get()
    return 1 + helpers[1] if helpers else 1


def share(task: Callable[[Item], Result], items: Sequence[Item], seconds: float) -> list[Result]:
    """Map `task` over `items`, on several threads if the estimated time in all warrants it."""
    helpers = _helpers.get()
    if helpers is None or len(items) < 2 or seconds < WORTH_SHARING:
        return [task(item) for item in items]
    waiting, results = collections.deque(enumerate(items)), {}

    def work() -> None:
        _helpers.set(None)
        try:
            while True:
                try:
                    index, item = waiting.popleft()
                except IndexError:
                    return
                results[index] = task(item)
        finally:
            waiting.clear()  # after an error or an interrupt, the others stop too

    # The caller starts at once, as a sleeping thread can take a millisecond to wake.
    pool, count = helpers
    others = [pool.submit(contextvars.copy_context().run, work) for _ in range(count)]
    try:
        contextvars.copy_context().run(work)  # a copy carries NumPy's error state
    finally:
        for other in others:
            if not other.cancel():
                other.result()
    return [results[index] for index in range(len(items))]
