"""A variable's aspects. Names that differ only in spelling are one.

An aspect's number is never used again, so a page that holds one cannot mistake it for another.
"""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._core.codebook import Code, Codebook
from isthmus._core.errors import Error
from isthmus._core.labels import NONE, UNSURE, label_key, trimmed
from isthmus._core.limits import LABELS
from isthmus._core.records import clean
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.records import Outdated, revision_of
from isthmus._workspace.wording import listed


class Aspect(NamedTuple):
    """`description` is None until a codebook or a person has given one, which may be empty."""

    number: int
    name: str
    description: str | None
    parent: str | None

    @property
    def revision(self) -> str:
        return revision_of(*self)


def read_aspects(db: Connection, variable: int) -> list[Aspect]:
    """In the order of an ordinal scale or else the oldest first, and "none of these" last."""
    query = """SELECT number, name, description, parent FROM aspects
        WHERE variable = ? ORDER BY key = ?, rank NULLS LAST, number"""
    return [Aspect(*row) for row in db.execute(query, (variable, NONE))]


def read_codebook(db: Connection, variable: int) -> Codebook:
    """Its labels are the aspects, without "none of these"."""
    aspects = read_aspects(db, variable)[:-1]
    query = "SELECT name, description, parent FROM parents WHERE variable = ?"
    rows = [*db.execute(query, (variable,)), *(aspect[1:] for aspect in aspects)]
    above = {name: parent for name, _, parent in rows if parent}
    used, reached = set[str](), {aspect.name for aspect in aspects}
    while reached := reached - used:
        used |= reached
        reached = {above[name] for name in reached if name in above}
    query = "SELECT multi_label, ordinal FROM variables WHERE number = ?"
    are_tags, is_ordinal = db.execute(query, (variable,)).fetchone()
    return Codebook(
        tuple(aspect.name for aspect in aspects),
        {name: text for name, text, _ in rows if text and name in used},
        {name: parent for name, parent in above.items() if name in used},
        scale="tags" if are_tags else "ordinal" if is_ordinal else "nominal",
    )


def describe_aspect(
    db: Connection, variable: int, number: int, description: str | None, parent: str | None
) -> None:
    """None leaves either as it is."""
    aspect, book = own_aspect(db, variable, number), read_codebook(db, variable)
    if description is not None:
        text = description.strip() or (None if aspect.description is None else "")
        db.execute("UPDATE aspects SET description = ? WHERE number = ?", (text, number))
    if parent is not None:
        headings = {label_key(name): name for name in book.parents.values()}
        heading = headings.get(label_key(parent), trimmed(parent)) or None
        db.execute("UPDATE aspects SET parent = ? WHERE number = ?", (heading, number))
    check_parents(db, variable)


def ensure_aspect(db: Connection, variable: int, name: str) -> int:
    """The aspect's number. A new name makes a new aspect."""
    if known := find_aspect(db, variable, name):
        return known
    if label_key(name) == UNSURE:
        raise Error(
            f"{UNSURE!r} is what a checker says in place of an aspect. Choose another name."
        )
    if len(read_aspects(db, variable)) > LABELS:
        raise Error(f"A topic has at most {LABELS:,} aspects. Check the column that names them.")
    insert = "INSERT INTO aspects (variable, name, key) VALUES (?, ?, ?)"
    number = db.execute(insert, (variable, *name_and_key(name))).lastrowid or 0
    check_parents(db, variable)
    return number


def find_aspect(db: Connection, variable: int, name: str) -> int | None:
    return find_name(
        db.execute("SELECT number, name FROM aspects WHERE variable = ?", (variable,)), name
    )


def aspect_number(db: Connection, variable: int, name: str) -> int:
    if number := find_aspect(db, variable, name):
        return number
    names = [aspect.name for aspect in read_aspects(db, variable)]
    raise Error(f"There is no aspect {name!r}. The topic has {listed(names)}.")


def successor(db: Connection, variable: int, number: int) -> int | None:
    """The aspect itself, or the one that it was merged into. None if it was deleted."""
    row = db.execute(
        """SELECT number FROM aspects WHERE variable = ?1
        AND number = coalesce((SELECT aspect FROM merges WHERE former = ?2), ?2)""",
        (variable, number),
    ).fetchone()
    return row[0] if row else None


def rename_aspect(
    db: Connection, variable: int, number: int, name: str, merge: bool = False
) -> None:
    own_aspect(db, variable, number)
    taken = find_aspect(db, variable, name)
    if taken is None or taken == number:
        update = "UPDATE aspects SET name = ?, key = ? WHERE number = ?"
        db.execute(update, (*name_and_key(name), number))
        check_parents(db, variable)
    elif merge:
        merge_aspect(db, variable, number, taken)
    else:
        raise Error(f"There is already an aspect {name!r}. Choose another name, or merge the two.")


def merge_aspect(db: Connection, variable: int, number: int, into: int) -> None:
    own_aspect(db, variable, number)
    if into == number or successor(db, variable, into) != into:
        raise Outdated("The other aspect is no longer there. Choose again.")
    for table in ("labels", "example_labels", "merges"):
        db.execute(f"UPDATE OR REPLACE {table} SET aspect = ? WHERE aspect = ?", (into, number))
    if into == find_aspect(db, variable, NONE):  # which never stands beside a tag
        db.execute(
            """DELETE FROM labels WHERE aspect = ?1 AND (document, start, end, author, coder) IN
            (SELECT document, start, end, author, coder FROM labels
                WHERE variable = ?2 AND aspect != ?1)""",
            (into, variable),
        )
        db.execute(
            """DELETE FROM example_labels WHERE aspect = ?1
            AND example IN (SELECT example FROM example_labels WHERE aspect != ?1)""",
            (into,),
        )
    db.execute("DELETE FROM aspects WHERE number = ?", (number,))
    db.execute("INSERT INTO merges VALUES (?, ?)", (number, into))


def delete_aspect(db: Connection, ledger: Ledger, variable: int, number: int) -> None:
    ledger.enter("remove", "aspect", [own_aspect(db, variable, number).name])
    ledger.lose("example", uses(db, number)[1])
    ledger.lose("label", db.execute("DELETE FROM labels WHERE aspect = ?", (number,)).rowcount)
    db.execute("DELETE FROM aspects WHERE number = ?", (number,))
    db.execute("DELETE FROM examples WHERE number NOT IN (SELECT example FROM example_labels)")


def uses(db: Connection, number: int) -> tuple[int, int]:
    """How many labels and how many examples have the aspect."""
    return db.execute(
        """SELECT (SELECT count(*) FROM labels WHERE aspect = ?1),
        (SELECT count(*) FROM example_labels WHERE aspect = ?1)""",
        (number,),
    ).fetchone()


def own_aspect(db: Connection, variable: int, number: int) -> Aspect:
    """An aspect that the user made, and so may change."""
    for aspect in read_aspects(db, variable):
        if aspect.number == number:
            if aspect.name == NONE:
                raise Error(f"Every topic keeps {NONE!r}. Clear or change its labels instead.")
            return aspect
    raise Outdated("That aspect has been deleted or merged in the meantime.")


def find_name(rows: Iterable[tuple[int, str]], typed: str) -> int | None:
    """By the names themselves, since a stored key may follow the rule of an earlier release."""
    key = label_key(clean(typed))
    alike = {name: number for number, name in rows if label_key(name) == key}
    return alike.get(typed.strip()) or next(iter(alike.values()), None)


def name_and_key(typed: str) -> tuple[str, str]:
    name = trimmed(clean(typed))
    if not label_key(name):
        raise Error("A topic, a variable or an aspect cannot have a blank name. Give it one.")
    return name, label_key(name)


def check_parents(db: Connection, variable: int) -> None:
    """Undo the transaction if an aspect is also a parent, or the parents form a circle."""
    book = read_codebook(db, variable)
    headings = {label_key(name) for name in book.parents.values()}
    for name in book.labels:
        if label_key(name) in headings:
            raise Error(
                f"{name!r} cannot be both an aspect and a parent, which only groups aspects. "
                "Give one of the two another name."
            )
    Codebook.of(Code("The codebook", x, parent=book.parents[x]) for x in book.parents)
