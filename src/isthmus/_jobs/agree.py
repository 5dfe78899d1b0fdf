"""How far several coders agree, and a sheet on which to settle the rest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from isthmus._core.atomic import StrPath
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log
from isthmus._core.labels import Author, Label, Vocabulary, label_key, loose_tags
from isthmus._core.records import Document
from isthmus._formats import as_text, find_column
from isthmus._formats.labels.answer_sheets import scores_in, variables_in
from isthmus._formats.labels.samples import (
    TO_SETTLE,
    Sheet,
    SheetOptions,
    by_coder,
    choices,
    choices_of,
    coder_names,
    how_drawn,
    read_sheet,
    several,
)
from isthmus._formats.labels.sheets import Table, is_exported, name_of, table_rows
from isthmus._formats.tables.columns import column_key
from isthmus._jobs.comparing import codebook_for
from isthmus._jobs.groups import natural
from isthmus._jobs.matching import another_text, id_key, quoted
from isthmus._jobs.outputs import recorded, write_rows
from isthmus._jobs.verdicts import strangers, two_labels
from isthmus._metrics.agreement import Reliability, agreement, shown
from isthmus._text.likeness import same_text, text_key

SCALES = ("nominal", "ordinal", "tags")

_REMARKS = {"coder", "by", "blind", "note", "notes", "comment", "comments", "remarks", "date"}
_REMARKS |= {"translation", "choices", "drawn", "chance"}


def agree(
    *sheets: Table,
    variable: str | None = None,
    codebook: Any = None,
    scale: str | None = None,
    order: Sequence[str] = (),
    output: StrPath | None = None,
    report: StrPath | None = None,
    id: str | None = None,
    label: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """What `isthmus agree --json` prints: "alpha", its "intervals", "labels" and "pairs".

    Each sheet is a path, a data frame, or rows, of one coder or with a column `coder`. With
    several variables, each one's result is under "variables". `scale` is "nominal", "ordinal" or
    "tags", and `order` lists ordinal labels. `output` is a sheet of the disagreements.
    """
    options = SheetOptions(id, label, encoding)
    found = measure_agreement(
        sheets, variable, codebook, scale, order, options, output=output, report=report
    )
    return as_json(found)


def as_json(found: Mapping[str, Reliability]) -> dict[str, Any]:
    each = {name: result.as_json() for name, result in found.items()}
    alone = next(iter(each.values())) if len(each) == 1 else {}
    return alone if "" in each else alone | {"variables": each}


def measure_agreement(
    given: Sequence[Table],
    variable: str | None,
    codebook: Any,
    scale: str | None,
    order: Sequence[str],
    options: SheetOptions,
    *,
    output: StrPath | None = None,
    report: StrPath | None = None,
) -> dict[str, Reliability]:
    tables = several(*given)
    if scale not in (None, *SCALES):
        raise Error(f"There is no scale {scale!r}. Choose from: {', '.join(SCALES)}.")
    found, labelled = {}, {}
    with recorded({"Sheets": tables, "Codebook": [codebook]}, output, report) as provenance:
        for name, sheets in _by_variable(tables, variable, options).items():
            book = (
                Codebook(tuple(order), scale="ordinal") if order else codebook_for(codebook, name)
            )
            stated = scale or (book.scale if book.scale != "nominal" else None)
            labels, own, names = _spelled(_identified(sheets), book, stated)
            found[name], labelled[name] = agreement(labels, own, names), (labels, names)
    if lone := [name for name, result in found.items() if not result.items]:
        if len(lone) == len(found):
            raise Error(
                "No document has labels from two coders, so there is nothing to compare. Give a "
                "sheet for each coder, with the same ids, or one sheet with a column `coder`."
            )
        log.warning(f"Left out, as no document has labels from two coders: {quoted(lone)}.")
        found = {name: result for name, result in found.items() if result.items}
    if output:
        write_rows(output, _to_settle(found, labelled), ["id", *(x or "label" for x in found)])
    if report:
        from isthmus._reports.results import write_agreement_report

        write_agreement_report(report, found, provenance)
    return found


def _by_variable(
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
    named = {x for row in heads for x in variables_in(row)}
    named |= {x.removesuffix(".choices") for row in heads for x in row if x.endswith(".choices")}
    if named:
        return [name for name in shared if name in named] or [""]
    if any(
        find_column([name], "label") for name in shared if column_key(name) in ("label", "labels")
    ):
        return [""]
    usual = {
        column_key(options.id or ""),
        *_REMARKS,
        *(("passage", "document", "source", "start", "end") * is_exported(heads[0])),
    }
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


def _identified(sheets: Sequence[Sheet]) -> list[Label]:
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


def _spelled(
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


def _to_settle(
    found: Mapping[str, Reliability], labelled: Mapping[str, tuple[list[Label], list[str]]]
) -> list[dict[str, str]]:
    """A row for each document in dispute, with every coder's label beside an empty one."""
    texts = {x.item.id: x.item.text for own, _ in labelled.values() for x in own if x.item.text}
    ids = dict.fromkeys(id for result in found.values() for id in result.disagreements)
    rows = [{"id": id} | ({"text": texts.get(id, "")} if texts else {}) for id in ids]
    for name, result in found.items():
        column, (labels, names) = name or "label", labelled[name]
        said = {(x.item.id, x.author.name): shown(x.value or ()) for x in labels}
        for row in rows:
            row |= {f"{column} by {x}": said.get((row["id"], x), "") for x in result.coders}
            row |= {column: "", f"{name}.choices" if name else "choices": choices(names)}
    return [row | {"drawn": TO_SETTLE} for row in rows]
