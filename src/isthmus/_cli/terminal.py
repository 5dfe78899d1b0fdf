"""Results go to standard output; progress and messages to standard error."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console

from isthmus._core import progress
from isthmus._core.errors import log

if TYPE_CHECKING:
    from rich.table import Table

# With markup off, users' text stays text.
stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(markup=False, highlight=False, emoji=False, stderr=True)

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Text without the control characters that would steer a terminal."""
    return _CONTROL.sub(" ", str(text))


def say(message: str) -> None:
    stderr.print(printable(message), soft_wrap=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, numeric: int = 0) -> "Table":
    """A plain table whose last `numeric` columns are right-aligned."""
    from rich import box
    from rich.table import Table

    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, header in enumerate(headers):
        right = position >= len(headers) - numeric
        result.add_column(printable(header), justify="right" if right else "left", overflow="fold")
    for row in rows:
        result.add_row(*map(printable, row))
    return result


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def messages() -> Iterator[None]:
    """Show the log and, on a terminal, a bar for each step of long work."""
    handler, level = _Messages(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with progress.shown_by(_Bars()):
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


class _Bars:
    def __init__(self) -> None:
        from rich import progress as bars

        self._bars = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(text_format_no_percentage="{task.completed:,.0f}"),
            bars.TimeElapsedColumn(),
            console=stderr,
            transient=True,
            redirect_stdout=False,
            disable=not stderr.is_terminal,
        )

    @contextmanager
    def __call__(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        task = self._bars.add_task(printable(description), total=total)
        self._bars.start()
        try:
            yield lambda amount: self._bars.advance(task, amount)
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks and stderr.is_terminal:
                self._bars.stop()
