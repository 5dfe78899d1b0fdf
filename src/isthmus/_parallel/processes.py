"""A lazy, ordered `map` over worker processes on this machine."""

import multiprocessing
import os
import pickle
import shutil
import signal
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from isthmus._core.cores import usable_cores
from isthmus._core.errors import Error
from isthmus._core.mapping import Map

AHEAD = 3  # tasks in flight for each worker: memory against workers that wait
_WORTH_STARTING = 20  # items, each about 0.1 s of work, that repay the workers' start-up


def in_order(
    submit: Callable[[Any], Any], items: Iterable[Any], window: Callable[[], int]
) -> Iterator[Any]:
    """The results of the futures that `submit` makes, with at most `window()` of them in flight."""
    futures: deque[Any] = deque()
    for item in items:
        futures.append(submit(item))
        while len(futures) >= window():
            yield futures.popleft().result()
    while futures:
        yield futures.popleft().result()


@contextmanager
def process_map(jobs: int | None) -> Iterator[Map]:
    """With `jobs` None, every core works, but only on input that is large enough."""
    count, least = (jobs, 2) if jobs else (usable_cores(), _WORTH_STARTING)
    with ExitStack() as stack:

        @cache
        def start() -> tuple[ProcessPoolExecutor, str]:
            # A private folder passes each function, which may hold a model, once to each worker.
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="isthmus-"))
            # Forking copies the locks of the encoder and the progress bar, without their threads.
            context = multiprocessing.get_context("spawn")
            pool = ProcessPoolExecutor(count, context, _prepare, (folder,))
            stack.callback(pool.shutdown, cancel_futures=True)
            return pool, folder

        def spread(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
            items = iter(items)
            head = deque(islice(items, least))
            if len(head) < least:
                yield from map(function, head)
                return
            pool, folder = start()
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                pickle.dump(function, file)
            released = (head.popleft() for _ in range(least))
            try:
                yield from in_order(
                    lambda item: pool.submit(_call, file.name, item),
                    chain(released, items),
                    lambda: AHEAD * count,
                )
            except BrokenExecutor as error:
                raise Error(
                    "A worker process died, perhaps for lack of memory. Try fewer --jobs."
                ) from error

        yield spread if count > 1 else map


def _prepare(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the run
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")
    threading.Thread(target=_leave_with_parent, args=(folder,), daemon=True).start()


def _leave_with_parent(folder: str) -> None:
    """A pool's workers would wait for ever once their parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)


def _call(path: str, item: Any) -> Any:
    return _function(path)(item)


@lru_cache(maxsize=1)
def _function(path: str) -> Callable[[Any], Any]:
    return pickle.loads(Path(path).read_bytes())
