"""A topic's aspects and its codebook. Names that differ only in case or spacing are one.

An aspect's number is never used again, so a page that holds one cannot mistake it for another.
"""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._core.codebook import Code, Codebook
from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE, label_key, trimmed
from isthmus._core.limits import LABELS
from isthmus._core.records import clean
from isthmus._core.wording import counted
from isthmus._workspace.wording import listed, refuse_loss


class Aspect(NamedTuple):
    """`description` is None until a codebook or a person has given one, which may be empty."""

    number: int
    name: str
    description: str | None
    parent: str | None


def read_aspects(db: Connection, topic: int) -> list[Aspect]:
    """The oldest first, and "none of these" last."""
    query = """SELECT number, name, description, parent FROM aspects
        WHERE topic = ? ORDER BY key = ?, number"""
    return [Aspect(*row) for row in db.execute(query, (topic, NONE))]


def read_codebook(db: Connection, topic: int) -> Codebook:
    """Its labels are the aspects, without "none of these"."""
    aspects = read_aspects(db, topic)[:-1]
    query = "SELECT name, description, parent FROM parents WHERE topic = ?"
    rows = [*db.execute(query, (topic,)), *(aspect[1:] for aspect in aspects)]
    above = {name: parent for name, _, parent in rows if parent}
    used, reached = set[str](), {aspect.name for aspect in aspects}
    while reached := reached - used:
        used |= reached
        reached = {above[name] for name in reached if name in above}
    return Codebook(
        tuple(aspect.name for aspect in aspects),
        {name: text for name, text, _ in rows if text and name in used},
        {name: parent for name, parent in above.items() if name in used},
    )


def import_codebook(db: Connection, topic: int, book: Codebook) -> None:
    """Add the book's labels, and take its descriptions and parents. No label is lost."""
    known = {label_key(aspect.name): aspect for aspect in read_aspects(db, topic)}
    for name in book.names[len(book.labels) :]:
        if aspect := known.get(label_key(name)):
            if any(uses(db, aspect.number)) or aspect.name == NONE:
                raise Error(
                    f"The codebook makes {name!r} a parent, but it is an aspect with labels. "
                    "Rename that aspect, or merge it into another, first."
                )
            db.execute("DELETE FROM aspects WHERE number = ?", (aspect.number,))
        row = (topic, name, book.descriptions.get(name), book.parents.get(name))
        db.execute("INSERT OR REPLACE INTO parents VALUES (?, ?, ?, ?)", row)
    for name in book.labels:
        entry = (book.descriptions.get(name, ""), book.parents.get(name))
        update = "UPDATE aspects SET description = ?, parent = ? WHERE number = ?"
        db.execute(update, (*entry, ensure_aspect(db, topic, name)))
    _check(db, topic)
    named = {NONE, *map(label_key, book.names)}
    if others := [aspect.name for key, aspect in known.items() if key not in named]:
        log.warning(f"The topic keeps aspects that the codebook lacks: {listed(others)}.")


def describe_aspect(db: Connection, topic: int, number: int, description: str, parent: str) -> None:
    aspect, book = own_aspect(db, topic, number), read_codebook(db, topic)
    headings = {label_key(name): name for name in book.parents.values()}
    heading = headings.get(label_key(parent), trimmed(parent)) or None
    text = description.strip() or (None if aspect.description is None else "")
    update = "UPDATE aspects SET description = ?, parent = ? WHERE number = ?"
    db.execute(update, (text, heading, number))
    _check(db, topic)


def ensure_aspect(db: Connection, topic: int, name: str) -> int:
    """The aspect's number. A new name makes a new aspect."""
    if known := find_aspect(db, topic, name):
        return known
    if len(read_aspects(db, topic)) > LABELS:
        raise Error(f"A topic has at most {LABELS:,} aspects. Check the column that names them.")
    insert = "INSERT INTO aspects (topic, name, key) VALUES (?, ?, ?)"
    number = db.execute(insert, (topic, *name_and_key(name))).lastrowid or 0
    _check(db, topic)
    return number


def find_aspect(db: Connection, topic: int, name: str) -> int | None:
    return find_name(db.execute("SELECT number, name FROM aspects WHERE topic = ?", (topic,)), name)


def aspect_number(db: Connection, topic: int, name: str) -> int:
    if number := find_aspect(db, topic, name):
        return number
    names = [aspect.name for aspect in read_aspects(db, topic)]
    raise Error(f"There is no aspect {name!r}. The topic has {listed(names)}.")


def successor(db: Connection, topic: int, number: int) -> int | None:
    """The aspect itself, or the one that it was merged into. None if it was deleted."""
    row = db.execute(
        """SELECT number FROM aspects WHERE topic = ?1
        AND number = coalesce((SELECT aspect FROM merges WHERE former = ?2), ?2)""",
        (topic, number),
    ).fetchone()
    return row[0] if row else None


def rename_aspect(db: Connection, topic: int, number: int, name: str, merge: bool = False) -> None:
    own_aspect(db, topic, number)
    taken = find_aspect(db, topic, name)
    if taken is None or taken == number:
        update = "UPDATE aspects SET name = ?, key = ? WHERE number = ?"
        db.execute(update, (*name_and_key(name), number))
        _check(db, topic)
    elif merge:
        merge_aspect(db, topic, number, taken)
    else:
        raise Error(f"There is already an aspect {name!r}. Choose another name, or merge the two.")


def merge_aspect(db: Connection, topic: int, number: int, into: int) -> None:
    own_aspect(db, topic, number)
    if into == number or successor(db, topic, into) != into:
        raise Error("The other aspect is no longer there. Choose again.")
    for table in ("labels", "example_labels", "merges"):
        db.execute(f"UPDATE OR REPLACE {table} SET aspect = ? WHERE aspect = ?", (into, number))
    if into == find_aspect(db, topic, NONE):  # which never stands beside a tag
        db.execute(
            """DELETE FROM labels WHERE aspect = ?1 AND (document, start, end) IN
            (SELECT document, start, end FROM labels WHERE topic = ?2 AND aspect != ?1)""",
            (into, topic),
        )
        db.execute(
            """DELETE FROM example_labels WHERE aspect = ?1
            AND example IN (SELECT example FROM example_labels WHERE aspect != ?1)""",
            (into,),
        )
    db.execute("DELETE FROM aspects WHERE number = ?", (number,))
    db.execute("INSERT INTO merges VALUES (?, ?)", (number, into))


def delete_aspect(db: Connection, topic: int, number: int, allowed: float) -> None:
    """At most `allowed` labels, of passages and of examples, may go with it."""
    name, (labels, examples) = own_aspect(db, topic, number).name, uses(db, number)
    with_examples = f" with {counted(examples, 'example')}" if examples else ""
    refuse_loss(labels + examples, allowed, f"the aspect {name!r}{with_examples}")
    db.execute("DELETE FROM labels WHERE aspect = ?", (number,))
    db.execute("DELETE FROM aspects WHERE number = ?", (number,))
    db.execute("DELETE FROM examples WHERE number NOT IN (SELECT example FROM example_labels)")


def uses(db: Connection, number: int) -> tuple[int, int]:
    """How many passages and how many examples have the aspect."""
    return db.execute(
        """SELECT (SELECT count(*) FROM labels WHERE aspect = ?1),
        (SELECT count(*) FROM example_labels WHERE aspect = ?1)""",
        (number,),
    ).fetchone()


def own_aspect(db: Connection, topic: int, number: int) -> Aspect:
    """An aspect that the user made, and so may change."""
    for aspect in read_aspects(db, topic):
        if aspect.number == number:
            if aspect.name == NONE:
                raise Error(f"Every topic keeps {NONE!r}. Clear or change its labels instead.")
            return aspect
    raise Error("That aspect has been deleted or merged in the meantime.")


def find_name(rows: Iterable[tuple[int, str]], typed: str) -> int | None:
    """By the names themselves, since a stored key may follow the rule of an earlier release."""
    key = label_key(clean(typed))
    alike = {name: number for number, name in rows if label_key(name) == key}
    return alike.get(typed.strip()) or next(iter(alike.values()), None)


def name_and_key(typed: str) -> tuple[str, str]:
    name = trimmed(clean(typed))
    if not label_key(name):
        raise Error("A topic or an aspect cannot have a blank name. Give it one.")
    return name, label_key(name)


def _check(db: Connection, topic: int) -> None:
    """Undo the transaction if an aspect is also a parent, or the parents form a circle."""
    book = read_codebook(db, topic)
    headings = {label_key(name) for name in book.parents.values()}
    for name in book.labels:
        if label_key(name) in headings:
            raise Error(
                f"{name!r} cannot be both an aspect and a parent, which only groups aspects. "
                "Give one of the two another name."
            )
    Codebook.of(Code("The codebook", x, parent=book.parents[x]) for x in book.parents)
