"""Read passages out of the store."""

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._core.errors import Error
from isthmus._workspace.records import Passage, Span

_ID = re.compile(r"([0-9]{1,15}):([0-9]{1,15})-([0-9]{1,15})")


class Anchor(NamedTuple):
    """Characters of the document with this number. As a string, it is a passage's id."""

    document: int
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.document}:{self.start}-{self.end}"


def anchor_of(db: Connection, passage: Passage | str) -> Anchor:
    """Where a passage is, once it is certain that the workspace has text there."""
    name = passage.id if isinstance(passage, Passage) else str(passage)
    if match := _ID.fullmatch(name.strip()):
        anchor = Anchor(*map(int, match.groups()))
        text = document_text(db, anchor.document)
        if anchor.end <= len(text) and text[anchor.start : anchor.end].strip():
            return anchor
    raise Error(
        f"The workspace has no passage {name!r}. Search again, and give a passage's id as it is "
        "shown, such as 12:0-140."
    )


def document_text(db: Connection, number: int) -> str:
    row = db.execute("SELECT text FROM documents WHERE number = ?", (number,)).fetchone()
    return row[0] if row else ""


def document_spans(db: Connection, number: int) -> list[Span]:
    query = "SELECT start, end FROM passages WHERE document = ? ORDER BY start"
    return db.execute(query, (number,)).fetchall()


def read_passages(db: Connection, anchors: Iterable[Anchor]) -> dict[Anchor, Passage]:
    """In the order of the documents, each of which is read once."""
    passages = {}
    for number, group in groupby(sorted(anchors), itemgetter(0)):
        document, source, lang, text = db.execute(
            "SELECT id, source, lang, text FROM documents WHERE number = ?", (number,)
        ).fetchone()
        for anchor in group:
            passages[anchor] = Passage(
                id=str(anchor),
                document=document,
                source=source,
                start=anchor.start,
                end=anchor.end,
                lang=lang,
                text=text[anchor.start : anchor.end],
            )
    return passages


def passages_by_key(db: Connection, keys: Iterable[int]) -> dict[int, Passage]:
    """In the order of the keys. A passage that has been removed in the meantime is left out."""
    query = "SELECT document, start, end FROM passages WHERE key = ?"
    anchors = {key: Anchor(*row) for key in keys for row in db.execute(query, (key,))}
    passages = read_passages(db, anchors.values())
    return {key: passages[anchor] for key, anchor in anchors.items()}


def first_anchors(db: Connection, lang: str, count: int) -> list[Anchor]:
    rows = db.execute(
        """SELECT document, start, end FROM passages JOIN documents ON document = number
        WHERE lang = ? ORDER BY document, start LIMIT ?""",
        (lang, count),
    )
    return [Anchor(*row) for row in rows]
