"""Labelled texts that teach a topic, but are not among its passages and are never counted."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from sqlite3 import Connection

from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE, Spellings, label_key, split_tags
from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._text.language import languages_of
from isthmus._workspace.store import topics
from isthmus._workspace.store.aspects import ensure_aspect, find_aspect, read_aspects


def add_examples(db: Connection, topic: int, documents: Iterable[Document], source: str) -> int:
    """Return how many are new. Where the topic has a codebook, their labels must be in it."""
    usable = _labelled(list(documents))
    if not topics.is_multi_label(db, topic) and _are_tags(usable):
        log.warning("Some examples have several labels, so the topic now uses tags.")
        topics.change_topic(db, topic, multi_label=True)
    are_tags, spelling = topics.is_multi_label(db, topic), Spellings()
    is_closed = any(aspect.description is not None for aspect in read_aspects(db, topic))
    number_of = cache(lambda name: (find_aspect if is_closed else ensure_aspect)(db, topic, name))
    known = {text for (text,) in db.execute("SELECT text FROM examples WHERE topic = ?", (topic,))}
    new = [document for document in usable if document.text not in known]
    for document, lang in zip(new, languages_of(new), strict=True):
        example = db.execute(
            "INSERT INTO examples (topic, source, lang, text) VALUES (?, ?, ?, ?)",
            (topic, source, lang, document.text),
        ).lastrowid
        for name in _names(document, are_tags):
            if (aspect := number_of(spelling(name))) is None:
                raise Error(
                    f"No example was added: {document.id} has the label {name!r}, which the "
                    "codebook lacks. Add that aspect first, or correct the label."
                )
            db.execute("INSERT OR IGNORE INTO example_labels VALUES (?, ?)", (example, aspect))
    spelling.warn()
    if repeats := len(usable) - len(new):
        log.warning(f"Passed over {counted(repeats, 'example')} that the topic already has.")
    return len(new)


def read_examples(db: Connection, topic: int) -> list[Document]:
    """Each has its aspects as `labels`, "none of these" included."""
    rows = db.execute(
        """SELECT example, lang, text, name FROM examples
        JOIN example_labels ON example = examples.number JOIN aspects ON aspect = aspects.number
        WHERE examples.topic = ? ORDER BY example, aspect""",
        (topic,),
    )
    return [
        Document(text, id=f"example {number}", lang=lang, labels=tuple(row[3] for row in group))
        for (number, lang, text), group in groupby(rows, lambda row: row[:3])
    ]


def example_counts(db: Connection, topic: int) -> dict[str, int]:
    """By aspect."""
    query = """SELECT name, count(*) FROM example_labels JOIN aspects ON aspect = number
        WHERE topic = ? GROUP BY aspect"""
    return dict(db.execute(query, (topic,)).fetchall())


def example_sources(db: Connection, topic: int) -> list[tuple[str, int, int]]:
    """Each source, its number of examples, and the last of them, which no later source has."""
    query = (
        "SELECT source, count(*), max(number) FROM examples WHERE topic = ? GROUP BY 1 ORDER BY 3"
    )
    return db.execute(query, (topic,)).fetchall()


def remove_examples(db: Connection, topic: int, source: str) -> None:
    db.execute("DELETE FROM examples WHERE topic = ? AND source = ?", (topic, source))


def _labelled(documents: list[Document]) -> list[Document]:
    own = [each for each in documents if each.by != "model"]
    usable = [
        x for x in own if x.text.strip() and (x.labels is not None or label_key(x.label or ""))
    ]
    if answers := len(documents) - len(own):
        log.warning(f"Left out {counted(answers, 'row')} that a model labelled, and no person.")
    if not usable:
        raise Error("No row has both a text and a person's label. Check which columns hold them.")
    if bare := len(own) - len(usable):
        log.warning(f"Left out {counted(bare, 'row')} with no text or no label.")
    return usable


def _are_tags(documents: list[Document]) -> bool:
    """`a; b` may be one label with a semicolon in it, unless `a` occurs in another way too."""
    cells = {label_key(document.label or "") for document in documents}
    parts = Counter(part for cell in cells for part in set(split_tags(cell)))
    return any(count > 1 for count in parts.values()) or any(
        len(x.labels or ()) > 1 for x in documents
    )


def _names(document: Document, are_tags: bool) -> tuple[str, ...]:
    if document.labels is not None:
        return tuple(name for name in document.labels if label_key(name) not in ("", NONE)) or (
            NONE,
        )
    label = document.label or NONE
    return (split_tags(label) or (NONE,)) if are_tags else (label,)
