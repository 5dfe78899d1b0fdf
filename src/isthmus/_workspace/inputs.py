"""Read one input for a workspace, and note what tells it from others."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from isthmus._core import progress
from isthmus._core.atomic import StrPath
from isthmus._core.records import Document, clean
from isthmus._formats import Reader, Tally
from isthmus._formats.files import STDIN, File
from isthmus._formats.tables.columns import NoColumn
from isthmus._workspace.store.sources import Origin


def read_input(files: Sequence[File], reader: Reader, tally: Tally) -> list[Document]:
    """The documents that can be read. `tally` counts the others too."""
    documents = []
    with progress.step("Reading") as advance:
        for document in tally.readable(reader.documents(files)):
            documents.append(document)
            advance(1)
    return documents


def origin_of(
    name: str, documents: Sequence[Document], reader: Reader, workspace: StrPath | None = None
) -> Origin:
    """With `workspace`, `name` is a path. Seen from there, it holds when a whole folder moves."""
    location, columns = None, tuple[str, ...]()
    if workspace is not None:
        location = name if name == STDIN else os.fspath(Path(name).resolve())
        if name != STDIN:
            with suppress(ValueError):  # on another drive
                location = os.path.relpath(location, Path(workspace).resolve().parent)
    with suppress(NoColumn):  # pages have no columns of the user's own
        columns = reader.columns.roles(documents[0].fields).text if documents else ()
    return Origin(clean(name), location and clean(Path(location).as_posix()), columns)
