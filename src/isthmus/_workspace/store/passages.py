"""Read passages out of the store."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._workspace.records import Outdated, Passage

_ID = re.compile(r"([0-9]{1,15}):([0-9]{1,15})-([0-9]{1,15})")


class Anchor(NamedTuple):
    """Characters of the document with this number. As a string, it is a passage's id."""

    document: int
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.document}:{self.start}-{self.end}"

    @classmethod
    def of(cls, passage: Passage) -> "Anchor":
        return cls(int(passage.id.partition(":")[0]), passage.start, passage.end)

    @classmethod
    def named(cls, id: str) -> "Anchor | None":
        match = _ID.fullmatch(id.strip())
        return cls(*map(int, match.groups())) if match else None


class Size(NamedTuple):
    documents: int
    passages: int


def sizes(db: Connection) -> dict[str, Size]:
    """By language, the one with the most passages first. A document counts where it begins."""
    rows = db.execute(
        """SELECT lang, sum(start = first), count(*) FROM passages
        JOIN (SELECT document, min(start) AS first FROM passages GROUP BY 1) USING (document)
        GROUP BY lang ORDER BY 3 DESC, 1"""
    )
    return {lang: Size(*counts) for lang, *counts in rows}


def anchor_of(db: Connection, passage: Passage | str) -> Anchor:
    """Where a passage is, once it is certain that the workspace has text there."""
    name = passage.id if isinstance(passage, Passage) else str(passage)
    if anchor := Anchor.named(name):
        text = document_text(db, anchor.document)
        if anchor.end <= len(text) and text[anchor.start : anchor.end].strip():
            return anchor
    raise Outdated(
        f"The workspace has no passage {name!r}. Search again, and give a passage's id as it is "
        "shown, such as 12:0-140."
    )


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def document_text(db: Connection, number: int) -> str:
    row = db.execute("SELECT text FROM documents WHERE number = ?", (number,)).fetchone()
    return row[0] if row else ""


def language_at(db: Connection, anchor: Anchor) -> str:
    """The language of the passage in the middle of these characters."""
    return db.execute(
        """SELECT coalesce((SELECT lang FROM passages WHERE document = ?1
            AND start <= max(?2, (SELECT min(start) FROM passages WHERE document = ?1))
            ORDER BY start DESC LIMIT 1), lang) FROM documents WHERE number = ?1""",
        (anchor.document, (anchor.start + anchor.end) // 2),
    ).fetchone()[0]


def read_passages(db: Connection, anchors: Iterable[Anchor]) -> dict[Anchor, Passage]:
    """In the order of the documents, each of which is read once."""
    passages = {}
    for number, group in groupby(sorted(anchors), itemgetter(0)):
        document, source, text = db.execute(
            "SELECT id, source, text FROM documents WHERE number = ?", (number,)
        ).fetchone()
        for anchor in group:
            passages[anchor] = Passage(
                id=str(anchor),
                document=document,
                source=source,
                start=anchor.start,
                end=anchor.end,
                lang=language_at(db, anchor),
                text=text[anchor.start : anchor.end],
            )
    return passages


def passages_by_key(db: Connection, keys: Iterable[int]) -> dict[int, Passage]:
    """In the order of the keys. A passage that has been removed in the meantime is left out."""
    query = "SELECT document, start, end FROM passages WHERE key = ?"
    anchors = {key: Anchor(*row) for key in keys for row in db.execute(query, (key,))}
    passages = read_passages(db, anchors.values())
    return {key: passages[anchor] for key, anchor in anchors.items()}


def texts_by_key(db: Connection, keys: Iterable[int]) -> Iterator[tuple[int, str, str]]:
    """The key, language and text of each passage that is still there."""
    query = "SELECT document, start, end, lang, key FROM passages WHERE key = ?"
    rows = [row for key in keys for row in db.execute(query, (key,))]
    for number, group in groupby(rows, itemgetter(0)):
        text = document_text(db, number)
        yield from ((key, lang, text[start:end]) for _, start, end, lang, key in group)


def first_anchors(db: Connection, lang: str, count: int) -> list[Anchor]:
    query = "SELECT document, start, end FROM passages WHERE lang = ? ORDER BY 1, 2 LIMIT ?"
    return [Anchor(*row) for row in db.execute(query, (lang, count))]
