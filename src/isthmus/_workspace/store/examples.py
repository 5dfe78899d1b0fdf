"""Labelled texts that teach a topic, but are not among its passages and are never counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from sqlite3 import Connection

from isthmus._core.errors import Error
from isthmus._core.labels import NONE, Label, Vocabulary, label_key, split_tags
from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.records import Value
from isthmus._workspace.store import topics
from isthmus._workspace.store.aspects import ensure_aspect, find_aspect, read_aspects


def add_examples(
    db: Connection, ledger: Ledger, variable: int, labels: Sequence[Label], source: str
) -> None:
    """They take the place of any from the same `source`. A codebook must have their labels."""
    own = [x for x in labels if x.author.kind == "person" and not x.blind]
    if others := len(labels) - len(own):
        ledger.notes.append(
            f"Left out: {counted(others, 'row')} that a model labelled, or that a sample tests."
        )
    if not topics.read_variable(db, variable).multi_label and _are_tags(own):
        ledger.enter("change", "topic", 1, "to tags, since some examples have several labels")
        topics.change_topic(db, variable, multi_label=True)
    given = _spelled(db, variable, own)
    if not given:
        raise Error("No row has both a text and a person's label. Check which columns hold them.")
    if bare := sum(x.value is None or not x.item.text.strip() for x in own):
        ledger.notes.append(f"Left out: {counted(bare, 'row')} with no text or no label.")

    @cache
    def number_of(name: str) -> int:
        if known := find_aspect(db, variable, name):
            return known
        number = ensure_aspect(db, variable, name)
        db.execute("UPDATE aspects SET from_examples = 1 WHERE number = ?", (number,))
        ledger.enter("add", "aspect", [name])
        return number

    before = {
        _key(each.text, each.labels or ()): each for each in read_examples(db, variable, source)
    }
    for key in before.keys() - given.keys():
        query = "DELETE FROM examples WHERE variable = ? AND source = ? AND text = ?"
        db.execute(query, (variable, source, key[0]))
    ledger.enter("remove", "example", len(before.keys() - given.keys()), f"that {source} had")
    stored = {_key(each.text, each.labels or ()) for each in read_examples(db, variable, source)}
    for key, label in given.items():
        if key not in stored:
            example = db.execute(
                "INSERT INTO examples (variable, source, lang, text) VALUES (?, ?, ?, ?)",
                (variable, source, label.item.lang, label.item.text),
            ).lastrowid
            rows = [(example, number_of(name)) for name in label.value or ()]
            db.executemany("INSERT INTO example_labels VALUES (?, ?)", rows)
    ledger.enter("add", "example", len(given.keys() - before.keys()))
    _remove_idle_aspects(db, ledger, variable)


def remove_examples(db: Connection, ledger: Ledger, variable: int, source: str) -> None:
    query = "DELETE FROM examples WHERE variable = ? AND source = ?"
    ledger.lose("example", db.execute(query, (variable, source)).rowcount)
    _remove_idle_aspects(db, ledger, variable)


def read_examples(db: Connection, variable: int, source: str | None = None) -> list[Document]:
    """Each once, with its aspects as `labels`, "none of these" included."""
    rows = db.execute(
        """SELECT example, lang, text, name FROM examples
        JOIN example_labels ON example = examples.number
        JOIN aspects ON aspect = aspects.number
        WHERE examples.variable = ? AND source = coalesce(?, source) ORDER BY example, aspect""",
        (variable, source),
    )
    found: dict[object, Document] = {}
    for (number, lang, text), group in groupby(rows, lambda row: row[:3]):
        names = tuple(row[3] for row in group)
        found.setdefault(
            (text, names), Document(text, id=f"example {number}", lang=lang, labels=names)
        )
    return list(found.values())


def example_counts(db: Connection, variable: int) -> dict[str, int]:
    """By aspect."""
    query = """SELECT name, count(DISTINCT text) FROM example_labels
        JOIN aspects ON aspect = aspects.number JOIN examples ON example = examples.number
        WHERE aspects.variable = ? GROUP BY aspect"""
    return dict(db.execute(query, (variable,)).fetchall())


def example_sources(db: Connection, variable: int) -> list[tuple[str, int, int]]:
    """Each source, its number of examples, and the last of them, which no later source has."""
    query = """SELECT source, count(*), max(number) FROM examples WHERE variable = ?
        GROUP BY 1 ORDER BY 3"""
    return db.execute(query, (variable,)).fetchall()


def _spelled(
    db: Connection, variable: int, labels: Sequence[Label]
) -> dict[tuple[str, frozenset[str]], Label]:
    aspects = read_aspects(db, variable)
    vocabulary = Vocabulary(
        (aspect.name for aspect in aspects[:-1]),
        tags=topics.read_variable(db, variable).multi_label,
        closed=any(aspect.description is not None for aspect in aspects),
    )
    values = ((x, vocabulary.spell(x)) for x in labels if x.item.text.strip())
    return {
        _key(x.item.text, value or (NONE,)): replace(x, value=value or (NONE,))
        for x, value in values
        if value is not None
    }


def _key(text: str, value: Value) -> tuple[str, frozenset[str]]:
    return text, frozenset(value)


def _remove_idle_aspects(db: Connection, ledger: Ledger, variable: int) -> None:
    """Those that only examples brought, once nothing uses them and nobody has described them."""
    idle = db.execute(
        """SELECT number, name FROM aspects WHERE variable = ? AND from_examples
        AND description IS NULL AND parent IS NULL
        AND number NOT IN (SELECT aspect FROM example_labels)
        AND number NOT IN (SELECT aspect FROM labels WHERE aspect NOT NULL)""",
        (variable,),
    ).fetchall()
    db.executemany("DELETE FROM aspects WHERE number = ?", [row[:1] for row in idle])
    ledger.enter("remove", "aspect", [name for _, name in idle])


def _are_tags(labels: Sequence[Label]) -> bool:
    """`a; b` may be one label with a semicolon in it, unless `a` occurs in another way too."""
    values = {label.value for label in labels if label.value}
    cells = {label_key(cell) for value in values for cell in value}
    parts = Counter(part for cell in cells for part in set(split_tags(cell)))
    return max([*parts.values(), *map(len, values)], default=0) > 1
