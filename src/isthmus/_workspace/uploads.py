"""Add a file for someone who has no terminal: what would be logged is returned."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from isthmus._core import progress
from isthmus._core.errors import log
from isthmus._formats import Reader, Tally
from isthmus._formats.files import File
from isthmus._workspace.workspace import Workspace


@dataclass(frozen=True)
class Added:
    read: int
    new: int
    notes: list[str]


def add_file(workspace: Workspace, file: File, reader: Reader) -> Added:
    tally, documents = Tally(), []
    with progress.step("Loading the multilingual model, which is downloaded once"):
        workspace._retriever.vectors()
    with _noting() as notes:
        with progress.step("Reading") as advance:
            for document in tally.readable(reader.unlabelled().documents([file])):
                documents.append(document)
                advance(1)
        tally.check()
        new = workspace.add(documents, source=file.name)
        if tally.unreadable:
            tally.report()
    return Added(tally.read, new, notes)


@contextmanager
def _noting() -> Iterator[list[str]]:
    """The messages that this thread logs."""
    notes, thread = [], threading.get_ident()

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            notes.append(record.getMessage().strip())
        return True

    log.addFilter(note)
    try:
        yield notes
    finally:
        log.removeFilter(note)
