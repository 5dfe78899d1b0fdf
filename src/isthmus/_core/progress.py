"""Long work says how far it is; a front end decides how to show that."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def step(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A piece of work. Call the function that it yields with each amount done."""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda amount: None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Send the steps of this thread to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
