"""A row's label or tags, in the forms that people and annotation tools write them."""

import ast
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile
from typing import Any

from isthmus._core.errors import Error
from isthmus._formats.tables.columns import as_text, column_key
from isthmus._formats.tables.frames import is_missing
from isthmus._formats.tables.nesting import field

Tags = tuple[str, ...]

_LIST = re.compile(r"""\[\s*(["'\d-].*)?\]|\{\s*"choices".*\}""", re.DOTALL)
_STRUCTURE = re.compile(r"""\[\s*[\[{(]|\{\s*["']""")  # such as spans, or a score for each class
_LONGEST_LIST = 100_000  # characters of a cell that is tried as a list
_NUMPY_GAP = re.compile(r"(?<=')\s+(?=')")
_TICKS: dict[float | str, bool] = {
    **dict.fromkeys((1, "true", "yes", "是"), True),
    **dict.fromkeys((0, "false", "no", "否", ""), False),
}


class NotATick(Error):
    """A label column holds something else, such as a word among 0 and 1."""


def label_and_tags(row: Mapping[str, Any], names: Sequence[str]) -> tuple[str | None, Tags | None]:
    """What the label columns `names` say. One tag alone is the label too."""
    if not names:
        return None, None
    if len(names) > 1:
        tags = _ticked(row, names)
    else:
        value = field(row, names[0])
        if names[0] == "annotations" and not value:  # a task that nobody has done yet
            return None, None
        tags = as_tags(value)
        if tags is None and column_key(names[0]) == "labels" and "label" in row:
            if not isinstance(value, list | dict):
                tags = _written_tags(as_text(value), as_text(row["label"]), "confidence" in row)
            value = row["label"]
        # A topic's export has its tags after the aspect, and its documents' columns before.
        later = dropwhile(lambda name: name != "aspect", row)
        if tags is None and names[0] == "aspect" and "labels" in later:
            return label_and_tags({**row, "label": value}, ["labels"])
        if tags is None and _is_annotations(value):
            return None, None
        if tags is None:
            if _STRUCTURE.match(cell := as_text(value).strip()):
                raise NotATick(
                    f"column {names[0]!r} holds {cell[:40]}, which labels parts of the text, or "
                    "is no label. Give each whole text a label, or a list of tags"
                )
            return cell or None, None
    return (tags[0] if tags and len(tags) == 1 else None), tags


def labelling(value: Any) -> dict[str, Any]:
    """A Document's `label` and `labels`, for one label or a collection of tags."""
    if not isinstance(value, list | tuple | set | frozenset) and not getattr(value, "ndim", 0):
        return {"label": None if is_missing(value) else value, "labels": None}
    tags = tuple(dict.fromkeys(str(tag) for tag in value if not is_missing(tag)))
    return {"label": tags[0] if len(tags) == 1 else None, "labels": tags}


def as_tags(value: Any) -> Tags | None:
    """The tags in a list, or in a cell that spells one as JSON or Python does. Else None."""
    if isinstance(value, str):
        value = _parsed(value.strip())
    if _is_annotations(value):
        value = _first_choices(value)
    elif isinstance(value, dict):  # Label Studio's short exports
        value = value.get("choices")
    if not isinstance(value, list | tuple) or any(isinstance(x, list | dict) for x in value):
        return None
    return _distinct(map(as_text, value))


def joined(tags: Iterable[str]) -> str:
    """Tags for a cell of a table: `a; b`, or a JSON list if that would not read back."""
    tags = list(tags)
    cell = "; ".join(tags)
    is_ambiguous = any(";" in tag for tag in tags) or as_tags(cell) is not None
    return json.dumps(tags, ensure_ascii=False) if is_ambiguous else cell


def _written_tags(cell: str, label: str, is_answer: bool) -> Tags | None:
    """`labels` beside `label`, as `joined` wrote it. Only an answer's empty cell means no tag."""
    if not cell.strip() and (label.strip() or not is_answer):
        return None
    return _distinct(cell.split(";"))


def _distinct(tags: Iterable[str]) -> Tags:
    return tuple(dict.fromkeys(filter(None, map(str.strip, tags))))


def _parsed(cell: str) -> Any:
    if len(cell) > _LONGEST_LIST or not _LIST.fullmatch(cell):
        return None
    try:
        return json.loads(cell)
    except RecursionError:
        return None
    except ValueError:
        return _python_list(cell)


def _python_list(cell: str) -> Any:
    """As pandas writes a list, `['a', 'b']`, or an array, `['a' 'b']`."""
    try:
        return ast.literal_eval(
            cell if "'," in cell or '",' in cell else _NUMPY_GAP.sub(", ", cell)
        )
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None


def _is_annotations(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(x, dict) and "result" in x for x in value)


def _first_choices(annotations: list[Any]) -> Any:
    """Of a Label Studio task: the choices in its first annotation that was not skipped."""
    for annotation in annotations:
        if isinstance(annotation, dict) and not annotation.get("was_cancelled"):
            try:
                return field(annotation, "result.value.choices")
            except KeyError:
                continue
    return None


def _tick(cell: str) -> bool | None:
    try:
        return _TICKS.get(float(cell))
    except ValueError:
        return _TICKS.get(cell.lower())


def _ticked(row: Mapping[str, Any], names: Sequence[str]) -> Tags | None:
    """A row with every cell empty has not been labelled yet."""
    cells = {name: as_text(field(row, name)).strip() for name in names}
    for name, cell in cells.items():
        if _tick(cell) is None:
            raise NotATick(
                f"column {name!r} holds {cell[:40]!r}, not 0 or 1. Where --label-column is "
                "repeated, each column is a tag: write 1 where it applies, and 0 where it does not"
            )
    if not any(cells.values()):
        return None
    ticked = (name for name, cell in cells.items() if _tick(cell))
    return tuple(name if name in row else name.rpartition(".")[2] for name in ticked)
