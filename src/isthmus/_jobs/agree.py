"""How far several coders agree, and a sheet on which to settle the rest."""

from collections.abc import Mapping, Sequence
from typing import Any

from isthmus._core.atomic import StrPath
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log
from isthmus._core.labels import Label, loose_tags, split_tags
from isthmus._formats.labels.samples import (
    TO_SETTLE,
    SheetOptions,
    choices,
    several,
)
from isthmus._formats.labels.sheets import Table
from isthmus._jobs.coders import identified, read_coders, spelled
from isthmus._jobs.comparing import codebook_for
from isthmus._jobs.matching import quoted
from isthmus._jobs.outputs import recorded, write_rows
from isthmus._metrics.agreement import Reliability, agreement, shown

SCALES = ("nominal", "ordinal", "tags")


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
    if isinstance(order, str):
        order = split_tags(order) if ";" in order else loose_tags(order)
    if scale not in (None, *SCALES):
        raise Error(f"There is no scale {scale!r}. Choose from: {', '.join(SCALES)}.")
    found, labelled = {}, {}
    with recorded({"Sheets": tables, "Codebook": [codebook]}, output, report) as provenance:
        coded = read_coders(tables, variable, options)
        if order and len(coded) > 1:
            raise Error(f"--order is for one of {quoted(coded)}. Name it with --variable.")
        for name, sheets in coded.items():
            book = (
                Codebook(tuple(order), scale="ordinal") if order else codebook_for(codebook, name)
            )
            stated = scale or (book.scale if book.scale != "nominal" else None)
            labels, own, names = spelled(identified(sheets), book, stated)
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
