"""The warnings of a run, kept so that its report can repeat them."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from isthmus._core.errors import log


@contextmanager
def cautions() -> Iterator[list[str]]:
    """A list that grows with each new warning. In the app, other threads have their own."""
    kept: list[str] = []
    thread = threading.get_ident()

    # A filter, since with a handler in place Python would no longer print warnings by itself.
    def keep(record: logging.LogRecord) -> bool:
        is_caution = record.levelno >= logging.WARNING and threading.get_ident() == thread
        if is_caution and record.getMessage() not in kept:
            kept.append(record.getMessage())
        return True

    log.addFilter(keep)
    try:
        yield kept
    finally:
        log.removeFilter(keep)
