"""Where documents came from. Two files of one name are two sources, as are two columns of one.

A document is stored once, under the first source that held it. Each later one has a copy's row, so
the document stays while any of its files does.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.store.columns import packed

Identity = tuple[str, str]  # a document's id, and the digest of its text

# Bytes from which two texts are not the same by chance, as two answers "Good" are.
_DISTINCTIVE = 40
_POSITION = re.compile(r"\.[A-Za-z]\w{1,7}( \([^()]*\))?(:\d+)?$")
_HELD = """(SELECT source, number, id, digest, columns, retired FROM documents
    UNION ALL SELECT c.source, number, c.id, digest, c.columns, retired
    FROM copies AS c JOIN documents ON document = number)"""


@dataclass(frozen=True)
class Origin:
    """An input. `location` is its path from the workspace's folder, which an upload lacks."""

    name: str
    location: str | None = None
    text_columns: tuple[str, ...] = ()


class Source(NamedTuple):
    """`name` is None for documents that were added without one.

    Other sources hold `shared` of its documents too. `labels` are those on the rest.
    """

    name: str | None
    documents: int
    passages: int
    labels: int
    shared: int


class Held(NamedTuple):
    """A document, with the id and columns that it has in one source."""

    number: int
    id: str
    digest: str
    columns: str | None
    retired: bool


def read_sources(db: Connection) -> list[Source]:
    """The oldest first."""
    rows = db.execute(
        f"""SELECT source, sum(NOT retired),
            sum((SELECT count(*) FROM passages WHERE document = h.number)),
            sum((SELECT count(*) FROM labels WHERE document = h.number AND NOT shared)),
            sum(shared)
        FROM (SELECT *, number IN (SELECT document FROM copies) AS shared FROM {_HELD}) AS h
        GROUP BY source ORDER BY min(number), max(number), source"""
    )
    return [Source(*row) for row in rows]


def held_by(db: Connection, source: str | None) -> list[Held]:
    query = f"SELECT number, id, digest, columns, retired FROM {_HELD} WHERE source IS ? ORDER BY 1"
    return [Held(*row) for row in db.execute(query, (source,))]


def holders(db: Connection, id: str) -> list[tuple[int, str | None]]:
    """The number and the source of each document that has this id there."""
    return db.execute(f"SELECT number, source FROM {_HELD} WHERE id = ?", (id,)).fetchall()


def sharing(db: Connection, digests: Collection[str]) -> list[str | None]:
    """The sources that hold any of these texts."""
    rows = db.execute(f"SELECT source, digest FROM {_HELD} WHERE NOT retired ORDER BY number")
    return list(dict.fromkeys(source for source, digest in rows if digest in digests))


def hold(db: Connection, number: int, source: str | None, id: str, columns: str | None) -> None:
    """Let one more source hold a document. One with no name holds only its own."""
    insert = """INSERT OR IGNORE INTO copies
        SELECT ?1, number, ?2, ?3 FROM documents WHERE number = ?4 AND source IS NOT ?1"""
    db.execute(insert, (source, id, columns, number))


def release(db: Connection, number: int, source: str | None) -> bool:
    """Take a document from one source, if another holds it too. Return whether one does."""
    delete = "DELETE FROM copies WHERE document = ? AND source IS ?"
    if db.execute(delete, (number, source)).rowcount:
        return True
    query = "SELECT source, id, columns FROM copies WHERE document = ? ORDER BY source"
    if heir := db.execute(query, (number,)).fetchone():
        db.execute(delete, (number, heir[0]))
        update = "UPDATE documents SET source = ?, id = ?, columns = ? WHERE number = ?"
        db.execute(update, (*heir, number))
    return bool(heir)


def earlier_source(db: Connection, origin: Origin) -> tuple[str | None, bool]:
    """The source that this input may have been added as before, and whether that is certain."""
    known = _origins(db)
    for name, other in known.items():
        if origin.location and other == Origin(name, origin.location, origin.text_columns):
            return name, True
    if origin.name not in known or _is_other_column(known[origin.name], origin):
        return None, False
    return origin.name, known[origin.name] is None and origin.location is not None


def free_name(db: Connection, origin: Origin) -> str:
    known = _origins(db)
    names = _names(origin, _is_other_column(known.get(origin.name), origin))
    return next(name for name in names if name not in known)


def record_source(db: Connection, name: str, origin: Origin) -> None:
    db.execute(
        """INSERT INTO sources VALUES (?1, ?2, ?3) ON CONFLICT (name)
        DO UPDATE SET location = coalesce(?2, location), text_columns = ?3""",
        (name, origin.location, json.dumps(origin.text_columns)),
    )


def drop_empty_sources(db: Connection) -> None:
    db.execute(f"DELETE FROM sources WHERE name NOT IN (SELECT coalesce(source, '') FROM {_HELD})")


def known_elsewhere(
    db: Connection,
    ledger: Ledger,
    given: Mapping[Identity, Document],
    source: str | None,
    total: int,
) -> dict[Identity, int]:
    """The numbers of those of an input's `total` documents that another source holds.

    A copy of a file is known by its texts. Otherwise a document needs the same id too, or the same
    columns if it has no id.
    """
    known: dict[Identity, int] = {}
    taken, repeats = {each.number for each in held_by(db, source)}, set[Identity]()
    for other in sharing(db, {digest for _, digest in given}):
        if other == source:
            continue
        held = [each for each in held_by(db, other) if not each.retired]
        twins, texts = paired(given, held), {each.digest for each in held}
        is_copy = is_most([digest for _, digest in twins], total, len(held)) or (
            len(twins) == total == len(held)
            and all(row_of(name) == row_of(twin.id) for (name, _), twin in twins.items())
        )
        for identity, twin in twins.items():
            document = given[identity]
            is_same = is_distinctive(document) and (
                twin.id == identity[0] or twin.columns == packed(document.fields, document.text)
            )
            if (is_copy or is_same) and identity not in known and twin.number not in taken:
                known[identity] = twin.number
                taken.add(twin.number)
                ledger.enter("keep", "document", 1, f"already in {other or 'the workspace'}")
        repeats |= {x for x in given if x[1] in texts and is_distinctive(given[x])}
    if repeats := repeats - known.keys():
        ledger.notes.append(
            f"The text of {counted(len(repeats), 'document')} is in another source too, under "
            "another id or with other columns. Each counts as a document of its own."
        )
    return known


def paired(given: Collection[Identity], held: Sequence[Held]) -> dict[Identity, Held]:
    """Each given document's twin: the same text under the same id or, with no id, in any row."""
    in_place = {(row_of(each.id), each.digest): each for each in held}
    twins = {x: twin for x in given if (twin := in_place.pop((row_of(x[0]), x[1]), None))}
    moved, taken = defaultdict[str, list[Held]](list), {each.number for each in twins.values()}
    for each in reversed(held):
        moved[each.digest] += [] if each.number in taken else [each]
    for name, digest in given:
        if (name, digest) not in twins and is_position(name) and moved.get(digest):
            twins[name, digest] = moved[digest].pop()
    return twins


def is_position(name: str) -> bool:
    """Whether an id only says where a row was, as "news.csv:7" does."""
    return bool(_POSITION.search(name))


def row_of(name: str) -> str:
    """An id without the name of its file, if it is made of that."""
    _, colon, row = name.rpartition(":")
    return name if not is_position(name) else colon + row if row.isdecimal() else ":"


def is_distinctive(document: Document) -> bool:
    return len(document.text.encode()) >= _DISTINCTIVE


def is_most(digests: Collection[str], *sizes: int) -> bool:
    return 2 * len(set(digests)) > min(sizes)


def _origins(db: Connection) -> dict[str, Origin | None]:
    """By source. One that was named by hand has none."""
    return {
        name: Origin(name, location, tuple(json.loads(columns))) if columns else None
        for name, location, columns in db.execute(
            f"""SELECT source, location, text_columns FROM
            (SELECT DISTINCT source FROM {_HELD} WHERE source NOT NULL)
            LEFT JOIN sources ON name = source"""
        )
    }


def _is_other_column(namesake: Origin | None, origin: Origin) -> bool:
    return namesake is not None and namesake.text_columns != origin.text_columns


def _names(origin: Origin, is_other_column: bool) -> Iterator[str]:
    yield origin.name
    if origin.text_columns and is_other_column:
        yield f"{origin.name} ({', '.join(origin.text_columns)})"
    parts = [part for part in PurePosixPath(origin.location or "").parts if part != ".."]
    if len(parts) > 1:
        yield "/".join(parts[-2:])
    yield from (f"{origin.name} ({number})" for number in count(2))
