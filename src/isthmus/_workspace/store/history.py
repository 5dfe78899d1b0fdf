"""The last few changes, row by row, so that each can be undone.

Triggers note every row as it was before and after, so no operation needs an inverse of its own.
A migration that changes a table has to forget them.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection, IntegrityError
from typing import Any, NamedTuple

from isthmus._core.labels import NONE
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.records import Outdated

_KEPT = 10  # changes: each holds the text that it removed
_UNRECORDED = ("changes", "edits", "state", "sqlite_sequence")


class _Table(NamedTuple):
    """A row is known again by its `marks`: the columns without the long ones."""

    name: str
    columns: list[str]
    marks: list[str]


@contextmanager
def recording(db: Connection, ledger: Ledger) -> Iterator[None]:
    """Around all of a transaction. One that changes nothing leaves no entry."""
    number = db.execute("INSERT INTO changes (description) VALUES ('')").lastrowid
    for name, columns, marks in _tables(db).values():
        old, new = _row("old", columns), _row("new", marks)
        for event, before, after, condition in (
            ("INSERT", "NULL", new, "1"),
            ("UPDATE", old, new, f"{_row('old', marks)} != {new}"),
            ("DELETE", old, "NULL", "1"),
        ):
            db.execute(
                f"""CREATE TEMP TRIGGER {name}_{event} AFTER {event} ON {name} WHEN {condition}
                BEGIN INSERT INTO edits VALUES (NULL, {number}, '{name}', {before}, {after}); END"""
            )
    yield
    if db.execute("SELECT change FROM edits ORDER BY number DESC").fetchone() != (number,):
        db.rollback()
        return
    db.execute("UPDATE changes SET description = ? WHERE number = ?", (ledger.description, number))
    forget(db, _KEPT)


def last_change(db: Connection) -> tuple[int, str] | None:
    return db.execute("SELECT number, description FROM changes ORDER BY number DESC").fetchone()


def forget(db: Connection, kept: int = 0) -> None:
    latest = "SELECT number FROM changes ORDER BY number DESC LIMIT ?"
    if db.execute(f"DELETE FROM changes WHERE number NOT IN ({latest})", (kept,)).rowcount:
        db.execute("DELETE FROM edits WHERE change NOT IN (SELECT number FROM changes)")


def undo(db: Connection, number: int) -> None:
    """Take back the last change, unless later work rests on it. Foreign keys must be off."""
    if not (last := last_change(db)) or last[0] != number:
        raise Outdated("That is no longer the last change, so it was not undone.")
    refusal = Outdated(
        f"“{last[1]}” was not undone, since later labels or edits rest on it and would be lost. "
        "Remove or change what it brought instead."
    )
    tables = _tables(db)
    query = "SELECT name, before, after FROM edits WHERE change = ? ORDER BY number DESC"
    try:
        for name, before, after in db.execute(query, (number,)).fetchall():
            if not _revert(db, tables[name], *(x and json.loads(x) for x in (before, after))):
                raise refusal
    except IntegrityError:
        raise refusal from None
    # A passage that was drawn, and never labelled, goes with its document.
    db.execute("DELETE FROM draws WHERE document NOT IN (SELECT number FROM documents)")
    if db.execute("PRAGMA foreign_key_check").fetchone() or _labels_clash(db):
        raise refusal
    db.execute("DELETE FROM edits WHERE change = ?", (number,))
    db.execute("DELETE FROM changes WHERE number = ?", (number,))
    db.execute("UPDATE state SET revision = random()")


def _revert(
    db: Connection, table: _Table, before: list[Any] | None, after: list[Any] | None
) -> bool:
    """False if the row is no longer as the change left it."""
    name, columns, marks = table
    same = " AND ".join(f"{column} IS ?" for column in marks)
    if after and not db.execute(f"DELETE FROM {name} WHERE {same}", after).rowcount:
        return False
    if before:
        db.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})", before)
    return True


def _labels_clash(db: Connection) -> bool:
    """Whether a label came back beside a later one of the same coder."""
    query = """SELECT 1 FROM labels JOIN variables ON labels.variable = variables.number
        LEFT JOIN aspects ON aspect = aspects.number
        GROUP BY document, labels.variable, start, end, author, coder
        HAVING count(*) > 1 AND (NOT multi_label OR max(coalesce(key, ?1) = ?1))"""
    return bool(db.execute(query, (NONE,)).fetchone())


def _tables(db: Connection) -> dict[str, _Table]:
    tables = {}
    for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        if name not in _UNRECORDED:
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({name})")]
            marks = [column for column in columns if column not in ("text", "members")]
            tables[name] = _Table(name, columns, marks)
    return tables


def _row(side: str, columns: list[str]) -> str:
    return f"json_array({', '.join(f'{side}.{column}' for column in columns)})"
