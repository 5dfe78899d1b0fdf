"""Bring a codebook into a topic. It changes descriptions and parents, and loses no label."""

from sqlite3 import Connection

from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error
from isthmus._core.labels import NONE, Label, label_key
from isthmus._core.records import Document
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.store import topics
from isthmus._workspace.store.aspects import (
    check_parents,
    ensure_aspect,
    read_aspects,
    read_codebook,
    uses,
)
from isthmus._workspace.store.examples import add_examples


def import_codebook(db: Connection, ledger: Ledger, variable: int, book: Codebook) -> None:
    """One with variables of its own makes those that the topic lacks."""
    before = {each.number: each for each in topics.siblings(db, variable)}
    for name, own in book.by_variable().items():
        number = topics.ensure_variable(db, variable, name) if name else variable
        # A codebook that names no type leaves a topic of tags as it is.
        if own.scale != "nominal" and own.scale != read_codebook(db, number).scale:
            topics.change_topic(db, number, multi_label=own.scale == "tags")
            update = "UPDATE variables SET ordinal = ? WHERE number = ?"
            db.execute(update, (own.scale == "ordinal", number))
            if number in before:
                ledger.enter("change", "variable", [name], f"to the type {own.scale}")
        _import_one(db, ledger, number, own)
    for each in topics.siblings(db, variable):
        if each.number not in before or each.name != before[each.number].name:
            is_new = each.number not in before or each.name in book.variables
            ledger.enter(
                "add" if is_new else "keep",
                "variable",
                [each.name],
                "" if is_new else "for the earlier aspects",
            )


def _import_one(db: Connection, ledger: Ledger, variable: int, book: Codebook) -> None:
    before = {aspect.number: aspect for aspect in read_aspects(db, variable)}
    known = {label_key(aspect.name): aspect for aspect in before.values()}
    query = "SELECT name, description, parent FROM parents WHERE variable = ?"
    headings = {name: tuple(rest) for name, *rest in db.execute(query, (variable,))}
    for name in book.names[len(book.labels) :]:
        if aspect := known.get(label_key(name)):
            if any(uses(db, aspect.number)) or aspect.name == NONE:
                raise Error(
                    f"The codebook makes {name!r} a parent, but it is an aspect with labels. "
                    "Rename that aspect, or merge it into another, first."
                )
            db.execute("DELETE FROM aspects WHERE number = ?", (aspect.number,))
            ledger.enter("change", "aspect", [aspect.name], "into a parent")
        if headings.get(name) != (row := (_described(book, name) or None, book.parents.get(name))):
            db.execute("INSERT OR REPLACE INTO parents VALUES (?, ?, ?, ?)", (variable, name, *row))
            ledger.enter("change" if name in headings else "add", "parent", [name])
    for rank, name in enumerate(book.labels):
        number = ensure_aspect(db, variable, name)
        description, parent = _described(book, name), book.parents.get(name)
        db.execute(
            """UPDATE aspects SET description = ?, parent = ?, rank = coalesce(?, rank)
            WHERE number = ?""",
            (description, parent, rank if book.order else None, number),
        )
        if (old := before.get(number)) is None:
            ledger.enter("add", "aspect", [name])
            continue
        for noun, was, now in (
            ("description", old.description, description),
            ("aspect's parent", old.parent, parent),
        ):
            if (was or "") != (now or ""):
                ledger.enter("add" if not was else "change" if now else "remove", noun, [old.name])
    check_parents(db, variable)
    given = [
        Label(Document(x), "", (name,)) for name in book.labels for x in book.examples.get(name, ())
    ]
    if given:
        add_examples(db, ledger, variable, given, "the codebook")
    named = {NONE, *map(label_key, book.names)}
    others = [aspect.name for key, aspect in known.items() if key not in named]
    ledger.enter("keep", "aspect", others, "that the codebook lacks")


def _described(book: Codebook, name: str) -> str:
    """With its exclusions, so that a person can see and change them."""
    description, exclusions = book.descriptions.get(name, ""), book.exclusions.get(name)
    if not exclusions:
        return description
    return f"{description.rstrip('.')}. Excludes: {'; '.join(exclusions)}".removeprefix(". ")
