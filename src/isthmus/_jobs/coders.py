"""Several coders' sheets, with no predictions to say what the documents and the labels are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error
from isthmus._core.labels import Author, Label, Vocabulary, label_key, loose_tags
from isthmus._core.records import Document
from isthmus._formats import as_text, find_column
from isthmus._formats.labels.samples import (
    TO_SETTLE,
    Sheet,
    SheetOptions,
    by_coder,
    choices_of,
    coder_names,
    how_drawn,
    read_sheet,
)
from isthmus._formats.labels.sheets import Table, is_exported, name_of, table_rows
from isthmus._formats.tables.answer_sheets import scores_in, variables_in
from isthmus._formats.tables.columns import column_key
from isthmus._jobs.groups import natural
from isthmus._jobs.matching import another_text, quoted
from isthmus._jobs.verdicts import strangers, two_labels
from isthmus._text.likeness import id_key, same_text, text_key

_REMARKS = {"coder", "by", "blind", "note", "notes", "comment", "comments", "remarks", "date"}
_REMARKS |= {"translation", "choices", "drawn", "chance"}


def read_coders(
    tables: Sequence[Table], wanted: str | None, options: SheetOptions
) -> dict[str, list[Sheet]]:
    names = (
        [wanted] if wanted else [""] if options.label or not tables else _variables(tables, options)
    )
    found: dict[str, list[Sheet]] = {name: [] for name in names}
    for table, coder in zip(tables, coder_names(tables), strict=True):
        labels = read_sheet(table, names, options)
        for name, sheets in found.items():
            own = _coded([label for label in labels if label.variable == name])
            sheets += by_coder(name_of(table, coder), coder, own)
    return found


def _variables(tables: Sequence[Table], options: SheetOptions) -> list[str]:
    """Those that the sheets name; or, with no label column, the columns that they all have."""
    try:
        held = [list(table_rows(table, options.encoding)) for table in tables]
    except Error:  # not rows, but perhaps folders or a mapping from id to label
        return [""]
    stated = (as_text(row.get("variable")).strip() for rows in held for row in rows)
    if long := {label_key(name): name for name in stated if name}:
        return list(long.values())
    heads = [dict.fromkeys(name for row in rows for name in row) for rows in held]
    shared = [x for x in heads[0] if all(column_key(x) in map(column_key, row) for row in heads)]
    named = [x for row in heads for x in variables_in(row)]
    named += [x.removesuffix(".choices") for row in heads for x in row if x.endswith(".choices")]
    if named:
        return list(dict.fromkeys(named))
    if any(map(is_exported, heads)) or {"label", "labels"} & {*map(column_key, shared)}:
        return [""]
    usual = {*_REMARKS, column_key(options.id or "")}
    free = [
        name
        for name in shared
        if column_key(name) not in usual
        and not any(find_column([name], x) for x in ("id", "text", "lang"))
    ]
    return free if free[1:] or (free and not find_column(free, "label")) else [""]


def _coded(labels: Sequence[Label]) -> Iterator[Label]:
    """A model's null is an answer, and a person's correction among its answers is not its own."""
    is_models = any(x.author.kind != "person" and not x.author.name for x in labels)
    for label in labels:
        if how_drawn(label) == TO_SETTLE:
            raise Error(
                f"{label.place} was settled with the coders' labels in sight, so it shows nothing "
                "of their agreement. Give that sheet to evaluate, shares or regress."
            )
        if label.author.kind == "model" and label.value is None:
            yield replace(label, value=() if scores_in(label.item.fields) else None)
        elif label.author.kind != "person" or label.author.name or not is_models:
            yield label


def identified(sheets: Sequence[Sheet]) -> list[Label]:
    """The filled rows, each under its coder's name, and with one id for one document."""
    key_of, first, labels = _key(sheets), dict[str, tuple[Document, str]](), []
    for sheet in sheets:
        for label in (x for x in sheet.labels if x.value is not None):
            if not (key := key_of(label.item)):
                raise Error(
                    f"{label.place} has no id, so it cannot be paired with another coder's row. "
                    "Give every row an id, or name their column with --id-column."
                )
            item, name = first.setdefault(
                key, (replace(label.item, id=label.item.id or key), sheet.name)
            )
            if label.item.text != item.text and not same_text(label.item.text, item.text):
                raise another_text([key], sheet.name, name)
            item = replace(label.item, id=item.id)
            labels.append(replace(label, item=item, author=Author(label.author.kind, sheet.coder)))
    return labels


def _key(sheets: Sequence[Sheet]) -> Callable[[Document], str]:
    ids = [{x.item.id for x in sheet.labels if x.item.id} for sheet in sheets]
    if not all(ids):
        return lambda item: text_key(item.text)
    if all(len(set(map(id_key, own))) == len(own) for own in ids):
        return lambda item: id_key(item.id or "")
    return lambda item: item.id or ""


def spelled(
    labels: Sequence[Label], book: Codebook, scale: str | None
) -> tuple[list[Label], str, list[str]]:
    """The labels as one list spells them, their scale, and that list in its order."""
    known = list(book.labels) or [*dict.fromkeys(x for label in labels for x in choices_of(label))]
    scale = scale or ("tags" if _are_tags(labels, known) else "nominal")
    answered = {x for label in labels if label.author.kind == "model" for x in label.value or ()}
    names = known or sorted(
        {*answered, *strangers(labels, answered, tags=scale == "tags")}, key=natural
    )
    if scale == "ordinal" and not book.labels:
        try:
            names.sort(key=float)
        except ValueError:
            raise Error(
                f"The order of {quoted(names)} is unknown. List them from lowest to highest with "
                "--order, or give a --codebook."
            ) from None
    vocabulary, found = Vocabulary(names, tags=scale == "tags"), dict[Any, Label]()
    for label in labels:
        if (value := vocabulary.spell(label)) is None:
            continue
        if value[1:] and scale != "tags":
            raise Error(f"{label.place} has several labels. Keep one, or add --scale tags.")
        earlier = found.setdefault((label.item.id, label.author.name), replace(label, value=value))
        if set(value) != set(earlier.value or ()):
            raise two_labels(earlier, label)
    vocabulary.warn()
    return list(found.values()), scale, names


def _are_tags(labels: Sequence[Label], known: Sequence[str]) -> bool:
    """Whether a row has a list, or `a; b`, or `a, b` where each part is a label too."""
    cells, keys = {x for label in labels for x in label.value or ()}, set(map(label_key, known))
    if any(len(label.item.labels or ()) > 1 for label in labels):
        return True
    alone = keys | set(map(label_key, cells))
    lists = ((cell, loose_tags(cell)) for cell in cells if label_key(cell) not in keys)
    return any(
        parts[1:] and (";" in label_key(cell) or alone.issuperset(map(label_key, parts)))
        for cell, parts in lists
    )
