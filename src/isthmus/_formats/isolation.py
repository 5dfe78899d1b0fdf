"""Native readers run in a process of their own, which is stopped if it takes too much memory.

A few kilobytes of a workbook or a PDF can stand for gigabytes, in more ways than could be checked
beforehand, and the libraries that read them have no limit of their own.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from isthmus._core.errors import Error
from isthmus._core.limits import READER_MEMORY
from isthmus._formats.entries import Unreadable

T = TypeVar("T")

_GLANCE = 0.02  # seconds between two looks at the memory, in which it can grow by some 50 MB


class _Process:
    """It is kept for the next file, since it takes longer to start than most files take to read."""

    def __init__(self) -> None:
        self.child: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self.is_swollen = False
        atexit.register(self.stop)

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        done = threading.Event()
        threading.Thread(target=self._watch, args=[done], daemon=True).start()
        try:
            pickle.dump((function, arguments), self.child.stdin)
            self.child.stdin.flush()
            return pickle.load(self.child.stdout)
        except BaseException:
            self.is_swollen = True
            raise
        finally:
            done.set()

    def stop(self) -> None:
        atexit.unregister(self.stop)
        with suppress(OSError), self.child:
            self.child.kill()

    def _watch(self, done: threading.Event) -> None:
        import psutil

        with suppress(psutil.Error):
            top = psutil.Process(self.child.pid)
            while not done.wait(_GLANCE):
                # On Windows, a virtual environment's python starts the real one.
                process = (top.children() or [top])[0] if os.name == "nt" else top
                used = process.memory_info().rss
                self.is_swollen |= used > READER_MEMORY / 4
                if used > READER_MEMORY:
                    process.kill()


_idle: dict[int, list[_Process]] = {}  # by process id, so that a fork does not share its parent's


def isolated(function: Callable[..., T], *arguments: Any, remedy: str) -> T:
    """What the function returns, or the `Error` that it raises."""
    idle = _idle.setdefault(os.getpid(), [])
    process = None
    with suppress(IndexError):
        process = idle.pop()
    if not process or process.child.poll() is not None:  # Ctrl-C ends it, but not a notebook
        process = _Process()
    try:
        result = process.call(function, arguments)
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        raise Unreadable(
            f"it needs more than the limit of {READER_MEMORY:,} bytes of memory, or is damaged. "
            f"{remedy}"
        ) from error
    finally:
        if process.is_swollen:
            process.stop()
        else:
            idle.append(process)
    if isinstance(result, Error):
        raise result
    return result


def serve() -> None:
    """The child's side. Any failure but an `Error` ends it."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no answer
    while True:
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            pickle.dump(function(*arguments), answers)
        except Error as error:
            pickle.dump(error, answers)
        answers.flush()
