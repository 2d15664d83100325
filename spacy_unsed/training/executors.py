"""Where shards are counted: in this process, in several, or on a Dask cluster, behind one interface."""

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from typing import Any, NamedTuple

from ..errors import UnsedError

CONNECT_SECONDS = 15
WINDOWS_WORKERS = 61
"""ProcessPoolExecutor refuses more there."""


class Workers(NamedTuple):
    """Whatever counts the shards."""

    executor: Executor
    capacity: Callable[[], int]
    """How many shards can be counted at once. A cluster may grow."""


class InProcess(Executor):
    """Runs each job at once, here."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


class Processes(Executor):
    """A process pool that starts afresh when a worker's death has broken it."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._pool = self._start()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        try:
            return self._pool.submit(function, *args, **kwargs)
        except BrokenProcessPool:
            self._pool = self._start()
            return self._pool.submit(function, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.shutdown(wait, cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        # Forking a process that runs threads, as a progress bar does, can deadlock.
        return ProcessPoolExecutor(self.jobs, get_context("spawn"), initializer=_end_with_parent)


def _end_with_parent() -> None:
    """A pool's workers would wait for ever for a parent that was killed."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def start_workers(jobs: int, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        jobs = min(jobs, WINDOWS_WORKERS) if sys.platform == "win32" else jobs
        with InProcess() if jobs == 1 else Processes(jobs) as executor:
            yield Workers(executor, lambda: jobs)
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise UnsedError(
            '--scheduler needs Dask. Install this package with its extra: pip install ".[dask]".'
        ) from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnsedError(
            f"Cannot reach a Dask scheduler at {scheduler}: {error}. Start one with `dask scheduler`."
        ) from error
    with client, warnings.catch_warnings():
        # Shards are sent as they are, so that workers need no shared disk.
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            yield Workers(client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values())))
        except (KilledWorker, CancelledError) as error:
            raise UnsedError(
                f"The cluster could not finish a shard ({error!r}). Run the same command to resume."
            ) from error
