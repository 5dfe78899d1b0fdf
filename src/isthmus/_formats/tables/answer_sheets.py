"""Who gave each label of a sheet, and which of its columns belong to a variable."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from isthmus._core.labels import PERSON, Author, Label, label_key
from isthmus._core.records import Document
from isthmus._formats.tables.columns import as_text, column_key
from isthmus._formats.tables.tags import as_tags

VOUCH = (
    "Change the labels that are wrong, and write `person` in a column `by` of each row that "
    "someone has checked."
)

_ANSWERS = {"label", "labels", "aspect"}
_OF_ONE = ("label", "labels", "confidence", "scores", "parent", "words", "answer", "llm")


def author_of(item: Document) -> Author:
    coder = _cell(item.fields, "coder")
    kind: Any = item.by if item.by in ("model", "teacher") else "person"
    return Author(kind, coder) if coder or item.by else PERSON


def is_blind(row: Mapping[str, Any]) -> bool:
    return label_key(_cell(row, "blind")) in ("true", "1", "yes")


def _cell(row: Mapping[str, Any], key: str) -> str:
    return next((as_text(row[x]).strip() for x in row if column_key(str(x)) == key), "")


def variables_in(row: Mapping[str, Any]) -> list[str]:
    """Those that a row of answers has."""
    names = (
        str(name).removesuffix(".confidence") for name in row if str(name).endswith(".confidence")
    )
    return [name for name in names if name in row and not name.startswith("input_")]


def variable_column(row: Mapping[str, Any], variable: str) -> str | None:
    if variable in row:
        return variable
    return next((name for name in row if column_key(str(name)) == column_key(variable)), None)


def of_variable(row: Mapping[str, Any], variable: str) -> dict[str, Any]:
    """The row as it would be if this were the only variable, with `label`, `scores` and so on."""
    name = variable_column(row, variable) or variable
    prefix, cell = f"{name}.", row.get(name, "")
    own = {key.removeprefix(prefix): row[key] for key in map(str, row) if key.startswith(prefix)}
    if own.get("reason") in ("", None):  # that of the whole row then holds
        own.pop("reason", None)
    if _stated(own) is None and _stated(row):
        own["by"] = row["by"]
    if "label" in own:  # the strongest of several tags
        tags = _tags(cell)
        is_unsaid = _tags(own["answer"]) if "answer" in own else not _tags(own["label"])
        is_blanked = not tags and cell != [] and is_unsaid
        own |= {"label": ""} if is_blanked else {"label": next(iter(tags), None), "labels": [*tags]}
    else:
        own = {"label": cell} | own
    others = {
        key: value
        for key, value in row.items()
        if key not in (name, *_OF_ONE) and not str(key).startswith((prefix, "scores."))
    }
    return others | own | {"variable": variable}


def labelled_by(row: Mapping[str, Any], columns: Sequence[str]) -> str | None:
    """Who gave the label in `columns`, or None if the row does not tell."""
    if _ANSWERS.isdisjoint(columns):
        return None
    if stated := _stated(row):
        return stated
    if "variable" in row and "answer" in row:
        said = (_tags(row.get("labels", row.get("label"))), _tags(row["answer"]))
        return "model" if {*map(label_key, said[0])} == {*map(label_key, said[1])} else None
    return "model" if ("by" in row or "confidence" in row) and _is_unchanged(row) else None


def changed_tag(labels: Iterable[Label]) -> str | None:
    """What shows that a model's rows are not all its own, such as two thresholds for a tag.

    In the form of 1.0 and 1.1, nothing in a row shows a change to any tag but its strongest.
    """
    weakest: dict[str, tuple[float, str]] = {}  # of the rows that have the tag
    strongest: dict[str, tuple[float, str]] = {}  # of those that lack it
    for label in labels:
        if label.author.kind != "model" or label.variable or label.item.labels is None:
            continue
        row = label.item.fields
        single = label_key(as_text(row.get("label"))) if "labels" in row else ""
        if single and single not in map(label_key, label.item.labels):
            return f"{label.place} has a `label` that is not among its `labels`, which count"
        for tag, score in scores_in(row).items():
            seen = score, label.place
            if label_key(tag) in map(label_key, label.item.labels):
                weakest[tag] = min(weakest.get(tag, seen), seen)
            else:
                strongest[tag] = max(strongest.get(tag, seen), seen)
            if tag in weakest and tag in strongest and weakest[tag][0] < strongest[tag][0]:
                has, lacks = weakest[tag][1], strongest[tag][1]
                return f"{has} has {tag!r}, and {lacks} lacks it at a higher score"
    return None


def _stated(row: Mapping[str, Any]) -> str | None:
    """`by` may still say "model" where a person has changed the label."""
    by = label_key(as_text(row.get("by")))
    return by if by in ("person", "teacher") else None


def _tags(cell: Any) -> tuple[str, ...]:
    tags = as_tags(cell)
    return (
        tags if tags is not None else tuple(filter(None, map(str.strip, as_text(cell).split(";"))))
    )


def _is_unchanged(row: Mapping[str, Any]) -> bool:
    """In the form of 1.0 and 1.1, the model's answer is the label that has the confidence."""
    if not (scores := {label_key(name): x for name, x in scores_in(row).items()}):
        is_unanswered = bool(as_text(row.get("reason"))) and not _strongest(row)
        return is_unanswered or label_key(as_text(row.get("by"))) == "model"
    if not (label := label_key(_strongest(row))):
        return True
    confidence = _number(row.get("confidence"))
    return confidence is not None and abs(scores.get(label, -1) - confidence) < 1e-6


def _strongest(row: Mapping[str, Any]) -> str:
    if "labels" not in row:
        return as_text(row.get("label", row.get("aspect")))
    return next(iter(_tags(row["labels"])), "")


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
