"""Labelling on several cores: this process reads and writes, and labels whatever its workers have no room for.

Each worker has a pipe of its own, which ends when either side dies. The standard pools share one, and can wait for
ever on a worker that a signal stopped in the middle of an answer.
"""

import gc
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, Self

from threadpoolctl import threadpool_limits

from ..errors import UnsedError
from .analyser import Analyser
from .labelling import Labelled, label_texts

USUAL_JOBS = 4
"""More would only wait for the reading and writing."""
SECONDS_ALONE = 0.2
"""Workers start only once the labelling has taken this long, so that a small input needs none."""
BATCHES_AHEAD = 4
"""What each worker is given before it has answered."""
CAN_FORK = sys.platform == "linux"
"""A forked worker starts at once, with the model and the spellings seen so far. It is not safe on macOS."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Jobs:
    """This process and its workers. `remake` gives a new process the same analyser, and must be quick to pickle."""

    def __init__(self, analyser: Analyser, remake: Callable[[], Analyser], count: int | None) -> None:
        self._analyser, self._remake = analyser, remake
        # An encoder or a parser may have threads of its own, which fill the cores and do not survive a fork.
        self._is_light = not analyser.component.method.needs_docs and analyser.component.settings.method != "encoder"
        self._count = count or (min(usable_cores(), USUAL_JOBS) if self._is_light else 1)
        self._workers: list[Worker] = []
        self._to_close = ExitStack()

    def label_all(self, batches: Iterable[list[str]]) -> Iterator[Labelled]:
        """In order."""
        pending: deque[Future[Labelled]] = deque()
        alone_until = time.monotonic() + SECONDS_ALONE
        for texts in batches:
            if len(self._workers) < self._count - 1 and time.monotonic() >= alone_until:
                self._start()
            pending.append(self._submit(texts))
            while pending and (pending[0].done() or len(pending) > 2 * BATCHES_AHEAD * self._count):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def __enter__(self) -> Self:
        if self._is_light:
            self._analyser.component.method.preload()
            # The matrices are so small that BLAS's threads only spin, and keep the workers from the cores.
            self._to_close.enter_context(threadpool_limits(1))
        return self

    def __exit__(self, *error: object) -> None:
        self._to_close.close()

    def _start(self) -> None:
        for _ in range(self._count - 1):
            if CAN_FORK and self._is_light:
                worker = Worker("fork", lambda: self._analyser)
            else:
                worker = Worker("spawn", self._remake)
            self._workers.append(self._to_close.enter_context(closing(worker)))
        # Only now, since a process that has threads must not fork.
        for worker in self._workers:
            worker.listen()

    def _submit(self, texts: list[str]) -> Future[Labelled]:
        if worker := next(filter(Worker.has_room, self._workers), None):
            return worker.submit(texts)
        done: Future[Labelled] = Future()
        done.set_result(label_texts(self._analyser, texts))
        return done


class Worker:
    """Another process. Two threads here keep its pipe moving while this one labels."""

    def __init__(self, start_method: str, make: Callable[[], Analyser]) -> None:
        context: Any = get_context(start_method)
        self._pipe, its_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(make, its_end, self._pipe), daemon=True)
        self._process.start()
        its_end.close()
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._awaited: deque[Future[Labelled]] = deque()

    def listen(self) -> None:
        """For its first answer, which says only that it is ready."""
        self._ready = self._receiver.submit(self._receive)

    def has_room(self) -> bool:
        """It has none until it has loaded the model, so that no row waits for that."""
        while self._awaited and self._awaited[0].done():
            self._awaited.popleft()
        return self._ready.done() and len(self._awaited) < BATCHES_AHEAD

    def submit(self, texts: list[str]) -> Future[Labelled]:
        self._ready.result()
        self._sender.submit(self._pipe.send, texts)
        self._awaited.append(self._receiver.submit(self._receive))
        return self._awaited[-1]

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._sender.shutdown(cancel_futures=True)
        self._receiver.shutdown(cancel_futures=True)
        self._pipe.close()

    def _receive(self) -> Any:
        try:
            answer = self._pipe.recv()
        except (EOFError, OSError) as error:
            raise UnsedError("A worker process stopped, perhaps for lack of memory. Try --jobs 1.") from error
        if isinstance(answer, UnsedError):
            raise answer
        return answer


def _serve(make: Callable[[], Analyser], pipe: Connection, parents_end: Connection) -> None:
    # While this process holds a copy of the other end, the pipe outlives a parent that was killed.
    parents_end.close()
    # Ctrl-C reaches every process, and the parent deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Batches form no cycles, and a search for them would copy the memory that a fork shares.
    gc.freeze()
    with suppress(EOFError, ConnectionError):
        try:
            analyser = make()
            with threadpool_limits(1):
                pipe.send(None)
                while True:
                    pipe.send(label_texts(analyser, pipe.recv()))
        except UnsedError as error:
            pipe.send(error)
