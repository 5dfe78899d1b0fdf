"""Work in another thread, and how far it has come."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from isthmus._core import progress
from isthmus._core.errors import Error, log

Value = TypeVar("Value")

_FILTERS = threading.Lock()


@dataclass
class Step:
    description: str
    total: int | None
    done: int = 0


class Steps:
    """A display for `progress.shown_by` that other threads can read.

    `check` is called at each advance, and stops the work by raising.
    """

    def __init__(self, check: Callable[[], None] = lambda: None) -> None:
        self._check = check
        self._open: dict[int, Step] = {}

    @contextmanager
    def __call__(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        step = Step(description, total)

        def advance(amount: int) -> None:
            self._check()
            step.done += amount

        self._open[id(step)] = step
        try:
            yield advance
        finally:
            del self._open[id(step)]

    def outermost(self) -> Step | None:
        """The first that has a total and is moving, since a step may wait for a download in it."""
        steps = self._open.copy().values()
        return min(steps, key=lambda step: (not step.total, not step.done), default=None)


@contextmanager
def noting() -> Iterator[list[str]]:
    """The messages that this thread logs, for someone who has no terminal."""
    notes, thread = [], threading.get_ident()

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread and not record.exc_info:
            notes.append(record.getMessage().strip())
            return False
        return True

    # Removing a filter in place could make another thread skip its own.
    with _FILTERS:
        log.filters = [*log.filters, note]
    try:
        yield notes
    finally:
        with _FILTERS:
            log.filters = [each for each in log.filters if each is not note]


class Outcome(NamedTuple, Generic[Value]):
    """What the work for `key` gave: a value, or the `problem` that stopped it."""

    key: object
    value: Value | None = None
    problem: str | None = None
    notes: Sequence[str] = ()


class _Unwanted(Exception):
    pass


class Latest(Generic[Value]):
    """Runs one piece of work at a time. Of those asked for meanwhile, only the last is run.

    Work that reports its progress is stopped there once other work is wanted, or Python exits.
    """

    def __init__(self) -> None:
        self.steps = Steps(self._stop_unless_wanted)
        self._key: object = None
        self._changed = threading.Condition()
        self._wanted: tuple[object, Callable[[], Value]]
        self._outcome: Outcome[Value] = Outcome(None)
        self._running = False

    def ask(self, key: object, work: Callable[[], Value], wait: float | None) -> Outcome[Value]:
        """The outcome for `key`, or an earlier one if that takes over `wait` seconds."""
        with self._changed:
            self._wanted = key, work
            if not self._running and self._outcome.key != key and not _is_exiting():
                self._running = True
                # No daemon: one that is ended inside the encoder aborts the process.
                threading.Thread(target=self._run, daemon=False).start()
            self._changed.wait_for(lambda: self._outcome.key == key or not self._running, wait)
            return self._outcome

    def _stop_unless_wanted(self) -> None:
        if self._wanted[0] != self._key or _is_exiting():
            raise _Unwanted

    def _run(self) -> None:
        running = True
        while running:
            outcome = self._attempt(*self._wanted)
            with self._changed:
                self._outcome = outcome
                running = self._running = self._wanted[0] != outcome.key and not _is_exiting()
                self._changed.notify_all()

    def _attempt(self, key: object, work: Callable[[], Value]) -> Outcome[Value]:
        self._key = key
        try:
            with progress.shown_by(self.steps), noting() as notes:
                return Outcome(key, work(), notes=notes)
        except _Unwanted:
            return self._outcome
        except Error as error:
            return Outcome(key, problem=str(error))
        except Exception as error:  # no caller is there to catch it, and those who wait must wake
            log.error(f"Background work failed: {error!r}", exc_info=True)
            return Outcome(key, problem=f"Isthmus failed with {error!r}. Your labels are safe.")


def _is_exiting() -> bool:
    return not threading.main_thread().is_alive()
