"""Telling a model's answers from a person's labels, in files that Isthmus wrote."""

from collections.abc import Mapping, Sequence
from typing import Any

from isthmus._core.labels import PERSON, Author, label_key
from isthmus._core.records import Document
from isthmus._formats.labels.tags import as_tags
from isthmus._formats.tables.columns import as_text, column_key

VOUCH = (
    "Change the labels that are wrong, and write `person` in a column `by` of each row that "
    "someone has checked."
)

_ANSWERS = {"label", "labels", "aspect"}


def author_of(item: Document) -> Author:
    coder = _cell(item.fields, "coder")
    kind: Any = item.by if item.by in ("model", "teacher") else "person"
    return Author(kind, coder) if coder or item.by else PERSON


def is_blind(row: Mapping[str, Any]) -> bool:
    return label_key(_cell(row, "blind")) in ("true", "1", "yes")


def _cell(row: Mapping[str, Any], key: str) -> str:
    return next((as_text(row[x]).strip() for x in row if column_key(str(x)) == key), "")


def labelled_by(row: Mapping[str, Any], columns: Sequence[str]) -> str | None:
    """Who gave the label in `columns`, or None if the row does not tell."""
    if ("by" not in row and "confidence" not in row) or _ANSWERS.isdisjoint(columns):
        return None
    if (stated := label_key(as_text(row.get("by")))) in ("person", "teacher"):
        return stated
    return "model" if by_machine(row) else None


def by_machine(row: Mapping[str, Any]) -> bool:
    """Whether the row is an answer of Isthmus that nobody has changed or vouched for.

    A label that is no longer the one with the row's confidence was changed by a person.
    """
    if _vouched_for(row):
        return False
    if not (scores := {label_key(name): x for name, x in scores_in(row).items()}):
        return label_key(as_text(row.get("by"))) == "model"
    if not (label := label_key(_strongest(row))):
        return True
    confidence = _number(row.get("confidence"))
    return confidence is not None and abs(scores.get(label, -1) - confidence) < 1e-6


def _vouched_for(row: Mapping[str, Any]) -> bool:
    return label_key(as_text(row.get("by"))) == "person"


def _strongest(row: Mapping[str, Any]) -> str:
    if "labels" not in row:
        return as_text(row.get("label", row.get("aspect")))
    tags = as_tags(row["labels"])
    return next(iter(as_text(row["labels"]).split(";") if tags is None else tags), "")


def scores_in(row: Mapping[str, Any]) -> dict[str, float]:
    """JSON has them in one field, and a table in a column for each label."""
    held = row.get("scores")
    if not isinstance(held, Mapping):
        held = {name[7:]: row[name] for name in row if str(name).startswith("scores.")}
    return {name: x for name in held if (x := _number(held[name])) is not None}


def _number(cell: Any) -> float | None:
    if isinstance(cell, float):
        return cell if cell == cell else None
    try:
        return float(as_text(cell).replace(",", "."))
    except ValueError:
        return None
