"""Where documents came from. Two files of one name are two sources, as are two columns of one."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._core.errors import log
from isthmus._core.records import Document
from isthmus._core.wording import counted

Identity = tuple[str, str]  # a document's id, and the digest of its text

# Bytes from which two texts are not the same by chance, as two answers "Good" are.
_DISTINCTIVE = 40
_POSITION = re.compile(r"\.[A-Za-z]\w{1,7}( \([^()]*\))?(:\d+)?$")


@dataclass(frozen=True)
class Origin:
    """An input. `location` is its path from the workspace's folder, which an upload lacks."""

    name: str
    location: str | None = None
    text_columns: tuple[str, ...] = ()


class Source(NamedTuple):
    """`name` is None for documents that were added without one."""

    name: str | None
    documents: int
    passages: int
    labels: int


def read_sources(db: Connection) -> list[Source]:
    """The oldest first."""
    rows = db.execute(
        """SELECT source, count(*), sum((SELECT count(*) FROM passages WHERE document = number)),
            sum((SELECT count(*) FROM labels WHERE document = number))
        FROM documents GROUP BY source ORDER BY min(number)"""
    )
    return [Source(*row) for row in rows]


def source_for(db: Connection, origin: Origin, given: Collection[Identity]) -> str:
    """The source that this input was added as before, or else a name that none has."""
    known: dict[str, Origin | None] = {
        name: Origin(name, location, tuple(json.loads(columns))) if columns else None
        for name, location, columns in db.execute(
            """SELECT source, location, text_columns FROM
            (SELECT DISTINCT source FROM documents WHERE source NOT NULL)
            LEFT JOIN sources ON name = source"""
        )
    }
    for name, other in known.items():
        if origin.location and other == Origin(name, origin.location, origin.text_columns):
            return name
    if origin.name not in known:
        return origin.name
    namesake = known[origin.name]
    if namesake is None and origin.location:
        return origin.name
    query = "SELECT id, digest FROM documents WHERE source = ?"
    stored = db.execute(query, (origin.name,)).fetchall()
    is_other_column = namesake is not None and namesake.text_columns != origin.text_columns
    shared = [digest for _, digest in set(stored) & set(given)]
    if not is_other_column and _is_most(shared, len(given), len(stored)):
        return origin.name
    name = next(name for name in _other_names(origin, is_other_column) if name not in known)
    log.warning(f"Another source is called {origin.name}, so this one is called {name}.")
    return name


def record_source(db: Connection, name: str, origin: Origin) -> None:
    row = (name, origin.location, json.dumps(origin.text_columns))
    db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", row)


def known_elsewhere(
    db: Connection, given: Mapping[Identity, Document], source: str | None, total: int
) -> set[Identity]:
    """Those of an input's `total` documents that another source holds, of which a note tells.

    A copy of a file is known by its texts. Otherwise a document needs the same id too.
    """
    twins: dict[str | None, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    query = "SELECT source, id FROM documents WHERE digest = ? AND source IS NOT ?"
    for digest in {digest for _, digest in given}:
        for other, name in db.execute(query, (digest, source)):
            twins[other][digest].add(name)
    known: set[Identity] = set()
    for other, ids in twins.items():
        shared = [each for each in given if each[1] in ids and each not in known]
        alike = [(name, text) for name, text in shared if is_position(name) or name in ids[text]]
        long = {each for each in shared if is_distinctive(given[each])}
        query = "SELECT count(*) FROM documents WHERE source IS ?"
        (size,) = db.execute(query, (other,)).fetchone()
        is_copy = _is_most([digest for _, digest in alike], total, size) or (
            len(alike) == total == size
            and all(_row(name) in map(_row, ids[digest]) for name, digest in alike)
        )
        same = {x for x in alike if is_copy or (x in long and x[0] in ids[x[1]])}
        where = other or "the workspace"
        if same:
            log.warning(f"Passed over {counted(len(same), 'document')} already in {where}.")
        if repeats := long - same:
            log.warning(
                f"The text of {counted(len(repeats), 'document')} is in {where} too, under "
                "another id. Both are kept and counted."
            )
        known |= same
    return known


def is_position(name: str) -> bool:
    """Whether an id only says where a row was, as "news.csv:7" does."""
    return bool(_POSITION.search(name))


def is_distinctive(document: Document) -> bool:
    return len(document.text.encode()) >= _DISTINCTIVE


def _row(name: str) -> str:
    return name.rpartition(":")[2]


def _is_most(digests: list[str], *sizes: int) -> bool:
    return 2 * len(set(digests)) > min(sizes)


def _other_names(origin: Origin, is_other_column: bool) -> Iterator[str]:
    if origin.text_columns and is_other_column:
        yield f"{origin.name} ({', '.join(origin.text_columns)})"
    parts = [part for part in PurePosixPath(origin.location or "").parts if part != ".."]
    if len(parts) > 1:
        yield "/".join(parts[-2:])
    yield from (f"{origin.name} ({number})" for number in count(2))
