"""A document's columns, as a JSON object.

A string, number, truth value or null stands for itself. Any other cell is a list that starts with
its kind, so that a date comes back as a date, and the text is not stored twice.
"""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from sqlite3 import Connection
from typing import Any

from isthmus._core.records import clean
from isthmus._formats import as_text
from isthmus._workspace.records import Passage
from isthmus._workspace.store.passages import Anchor

_HEADLINE = 300  # characters: a shorter part of the text, such as a title, goes with every passage
_KINDS: dict[str, tuple[type, Callable[[str], Any]]] = {
    "datetime": (datetime, datetime.fromisoformat),
    "date": (date, date.fromisoformat),
    "time": (time, time.fromisoformat),
    "decimal": (Decimal, Decimal),
}
as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=as_text).encode


def packed(fields: Mapping[str, Any], text: str) -> str | None:
    cells = {str(name): _packed(value, text) for name, value in fields.items()}
    return clean(as_json(cells)) if cells else None


def columns_of(db: Connection, passages: Iterable[Passage]) -> list[dict[str, Any]]:
    """Each passage's columns. One that held the text has only the passage's part of it."""
    found, number = [], None
    for passage in passages:
        if number != (number := Anchor.of(passage).document):
            query = "SELECT coalesce(columns, '{}'), text FROM documents WHERE number = ?"
            stored, text = db.execute(query, (number,)).fetchone() or ("{}", "")
            cells: Mapping[str, Any] = json.loads(stored)
        found.append({name: _unpacked(cell, text, passage) for name, cell in cells.items()})
    return found


def _packed(value: Any, text: str) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if isinstance(value, str):
        is_text = value == text or len(value) > _HEADLINE
        start = text.find(value) if is_text else -1
        return value if start < 0 else ["text", start, start + len(value)]
    if isinstance(value, float):
        return value if math.isfinite(value) else as_text(value) or None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, list | tuple | dict):
        return ["json", value]
    for kind, (cls, _) in _KINDS.items():
        if isinstance(value, cls):
            return [kind, str(value)] if value == value else None  # not a data frame's NaT
    return as_text(value)


def _unpacked(cell: Any, text: str, passage: Passage) -> Any:
    match cell:
        case ["text", start, end]:
            return text[max(start, passage.start) : min(end, passage.end)]
        case ["json", value]:
            return value
        case [kind, value]:
            return _KINDS[kind][1](value)
    return cell
