"""Worker processes that take a large function once, and never outlive their parent."""

import multiprocessing
import os
import pickle
import shutil
import signal
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from contextvars import Context
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from isthmus._core.atomic import temporary_writes
from isthmus._core.errors import Error

AHEAD = 3  # tasks in flight for each worker: memory against workers that wait
_HELD = 40  # results that the main process makes ahead of a worker, such as one still starting

_between_tasks = threading.Lock()  # in a worker, held whenever it may be using the pool's pipes


@dataclass(frozen=True, slots=True)
class Pool:
    """Each function, which may hold a model, reaches the workers through the private `folder`."""

    executor: ProcessPoolExecutor
    size: int
    folder: str

    def ship(self, function: Callable[[Any], Any]) -> Callable[[Any], Future[Any]]:
        """What submits an item to `function`."""
        with temporary_writes(), tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            pickle.dump(function, file)
        return lambda item: self.executor.submit(_call, file.name, item)

    def map(
        self, function: Callable[[Any], Any], items: Iterable[Any], *, join_in: bool
    ) -> Iterator[Any]:
        """In order. With `join_in`, this process takes an item whenever the workers have enough."""
        submit, window = self.ship(function), AHEAD * self.size
        futures: deque[Future[Any]] = deque()
        try:
            for item in items:
                if join_in and sum(not future.done() for future in futures) >= window:
                    futures.append(_done_here(function, item))
                else:
                    futures.append(submit(item))
                while futures and (futures[0].done() or len(futures) >= window + _HELD * join_in):
                    yield futures.popleft().result()
            while futures:
                yield futures.popleft().result()
        except BrokenExecutor as error:
            raise Error(
                "A worker process died, perhaps for lack of memory. Try fewer --jobs."
            ) from error


@contextmanager
def worker_pool(size: int) -> Iterator[Pool]:
    with temporary_writes():
        private = tempfile.TemporaryDirectory(prefix="isthmus-")
    context = multiprocessing.get_context("fork" if _has_one_thread() else "spawn")
    dismissal, keeper = context.Pipe(duplex=False)
    with private as folder, dismissal:
        executor = ProcessPoolExecutor(size, context, _prepare, (folder, dismissal, keeper))
        try:
            yield Pool(executor, size, folder)
        finally:
            keeper.close()
            executor.shutdown(cancel_futures=True)


def _has_one_thread() -> bool:
    """Then Linux can fork, which saves the start-up. A fork gets other threads' locks, held."""
    tasks = Path("/proc/self/task")
    return tasks.is_dir() and len(list(tasks.iterdir())) == 1


def _done_here(function: Callable[[Any], Any], item: Any) -> Future[Any]:
    """An error waits for its turn, as a worker's does."""
    future: Future[Any] = Future()
    try:
        future.set_result(function(item))
    except Exception as error:
        future.set_exception(error)
    return future


def _prepare(folder: str, dismissal: Any, keeper: Any) -> None:
    keeper.close()  # only the parent's end may keep the pipe open
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the run
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")
    tempfile.tempdir = folder
    _between_tasks.acquire()
    threading.Thread(target=_leave_when_dismissed, args=(dismissal, folder), daemon=True).start()


def _leave_when_dismissed(dismissal: Any, folder: str) -> None:
    """Else a worker would finish tasks that nobody needs, and outlive a parent that is killed."""
    wait([dismissal])
    parent = multiprocessing.parent_process()
    while parent and parent.is_alive() and not _between_tasks.acquire(timeout=0.1):
        pass
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _call(path: str, item: Any) -> Any:
    _between_tasks.release()
    try:
        return Context().run(_function(path), item)  # with none of a forked parent's hooks
    finally:
        _between_tasks.acquire()


@lru_cache(maxsize=1)
def _function(path: str) -> Callable[[Any], Any]:
    return pickle.loads(Path(path).read_bytes())
