"""Read a table of labels into a variable: a colleague's, an export, or a blind sheet come back."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from isthmus._core.errors import Error
from isthmus._core.labels import NONE, UNSURE, Label, Vocabulary, label_key, loose_tags, nearest
from isthmus._core.records import clean
from isthmus._core.wording import counted
from isthmus._formats import Reader
from isthmus._formats.labels.reading import read_labels
from isthmus._formats.tables.answer_sheets import of_variable, variable_column
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.records import Value
from isthmus._workspace.store import labels, samples
from isthmus._workspace.store.aspects import Aspect, ensure_aspect, read_aspects
from isthmus._workspace.store.labels import Slot
from isthmus._workspace.store.passages import Anchor
from isthmus._workspace.store.spans import cells_of, locator
from isthmus._workspace.store.topics import (
    Variable,
    meant_variable,
    read_search,
    read_variable,
    siblings,
)
from isthmus._workspace.wording import listed

Row = Mapping[str, Any]

# The columns that tell a row's label and its author.
_READ = (
    "aspect",
    "label",
    "labels",
    "by",
    "coder",
    "blind",
    "choices",
    "confidence",
    "scores",
    "variable",
    "answer",
)


class Entry(NamedTuple):
    """A person's label. `offered` is as for `write_label`."""

    value: Value
    blind: bool
    offered: int | None


class Sheet(NamedTuple):
    """`entries` go by characters and coder. `skipped` are the rows left empty on a blind sheet."""

    entries: dict[tuple[Anchor, str], Entry]
    skipped: list[Anchor]
    suggestions: int
    is_export: bool


def import_labels(
    db: Connection,
    ledger: Ledger,
    variable: int,
    rows: Sequence[Row],
    coder: str,
    force: bool,
    is_meant: bool,
) -> None:
    """Into each variable that the rows name, or else this one. `coder` is for rows with none."""
    every = siblings(db, variable)
    parts = {each: own for each in every if (own := _of_variable(rows, each))}
    if not parts and not is_meant:
        meant_variable(db, read_search(db, variable)[0].name, None)
    sheets = {
        each: read_sheet(db, each.number, own, coder)
        for each, own in (parts or {read_variable(db, variable): list(rows)}).items()
    }
    if suggestions := sum(sheet.suggestions for sheet in sheets.values()):
        ledger.notes.append(
            f"Passed over {counted(suggestions, 'suggestion')}. To make a label of one, change its "
            "'by' column to 'person'."
        )
    check_filled(sheets.values())
    for each, sheet in sheets.items():
        _store(db, ledger, each.number, sheet, force)


def read_sheet(db: Connection, variable: int, rows: Iterable[Row], coder: str = "") -> Sheet:
    """Rows with no aspect are passed over, and so are a model's: a suggestion is no label."""
    aspects, are_tags = read_aspects(db, variable), read_variable(db, variable).multi_label
    names = [aspect.name for aspect in aspects[:-1]]
    known, new = (Vocabulary(names, tags=are_tags, closed=closed) for closed in (True, False))
    locate, coders = locator(db), Vocabulary(labels.read_coders(db), closed=False)
    rows, entries = list(rows), dict[tuple[Anchor, str], Entry]()
    skipped, suggestions = [], 0
    given = read_labels(map(_label_columns, rows), Reader.of(label="aspect").where_fitting())
    for position, (row, label) in enumerate(zip(rows, given, strict=True), 1):
        cells = cells_of(row)
        if label.author.kind != "person":
            suggestions += label.value is not None
            continue
        value = _spelled(label, known, new, names, is_closed="choices" in cells)
        try:
            if value is None:
                skipped += [locate(cells)] if "choices" in cells else []
                continue
            key = locate(cells), coders.admit(clean(label.author.name or coder))
            earlier = entries[key].value if key in entries else value
            if earlier != value and not are_tags:
                raise Error("an earlier row gives the same text another aspect. Keep one of them.")
        except Error as error:
            raise Error(f"No label was read, because of row {position}: {error}") from None
        value = tuple(dict.fromkeys((*earlier, *value)))
        entries[key] = Entry(value, label.blind, _offered(aspects, cells))
    return Sheet(entries, skipped, suggestions, any("by" in cells_of(row) for row in rows))


def check_filled(sheets: Iterable[Sheet]) -> None:
    if not any(sheet.entries for sheet in sheets):
        raise Error(
            "No row has a label. Give the columns 'document' and 'aspect', and for a part of a "
            "document either 'start' and 'end', or 'text'."
        )


def _store(db: Connection, ledger: Ledger, variable: int, sheet: Sheet, force: bool) -> None:
    before, stored = read_aspects(db, variable), labels.read_labels(db, variable)
    number_of, overwritten = cache(lambda name: ensure_aspect(db, variable, name)), []
    for (anchor, coder), (value, blind, offered) in sheet.entries.items():
        theirs = stored.coded.get(anchor, {})
        others = [*theirs.values(), *filter(None, [stored.settled.get(anchor)])]
        # An export names no coder, so bringing it back must not make a further one.
        if (
            sheet.is_export
            and not coder
            and coder not in theirs
            and (set(value) in map(set, others) or (others and not value))
        ):
            ledger.enter("keep", "label", 1, "that the topic has already")
            continue
        if coder not in theirs:
            ledger.enter("add", "label", 1, f"by {coder}" if coder else "")
        elif set(theirs[coder]) == set(value):
            ledger.enter("keep", "label", 1, "that the topic has already")
        else:
            overwritten.append(str(anchor))
            ledger.enter("change", "label", [str(anchor)], f"by {coder}" if coder else "")
        aspects = set[int | None](map(number_of, value)) or {None}
        labels.write_label(
            db, Slot(variable, anchor, coder=coder), aspects, blind=blind, offered=offered
        )
    if overwritten and not force:
        raise Error(
            f"The file would overwrite {counted(len(overwritten), 'label')} of the same coder "
            f"({listed(overwritten, 3)}), so nothing was imported. If it is another coder's, name "
            "them with --coder. To overwrite, add --force (coder= or force=True in Python)."
        )
    ledger.enter("add", "aspect", [x.name for x in read_aspects(db, variable) if x not in before])
    _mark_skipped(db, variable, sheet)


def _mark_skipped(db: Connection, variable: int, sheet: Sheet) -> None:
    """An empty row before the last filled one was seen, and may have been left as too hard."""
    filled, skipped = (
        {str(anchor) for anchor, _ in sheet.entries},
        {str(x): x for x in sheet.skipped},
    )
    draws = samples.read_draws(db, variable)
    last = max((draw.turn for draw in draws if draw.passage in filled), default=0)
    for draw in draws:
        if draw.turn < last and draw.offered is None and draw.passage in skipped:
            samples.mark_asked(db, variable, skipped[draw.passage])


def _of_variable(rows: Sequence[Row], variable: Variable) -> list[Row]:
    """The rows that name it in a column `variable`, or all if it has a column of its own."""
    key, found = label_key(variable.name), list[Row]()
    for row in rows if key else ():
        if named := cells_of(row).get("variable"):
            found += [row] if label_key(named) == key else []
        elif column := variable_column(row, variable.name):
            others = {
                name: cell for name, cell in row.items() if name != "aspect" or name == column
            }
            found.append(of_variable(others, variable.name))
    return found


def _label_columns(row: Row) -> Row:
    """Beside `aspect`, a column `label` is one of the document's own, and says nothing here."""
    named = {str(column).strip().lower(): cell for column, cell in row.items()}
    own = {name: cell for name, cell in named.items() if name.partition(".")[0] in _READ}
    own |= {"variable": ""} if "variable" in own else {}  # the caller has chosen the rows of one
    if "aspect" in own:
        own.pop("label", None)
    return own if own.keys() & _READ[:3] else own | {"aspect": ""}


def _spelled(
    label: Label, known: Vocabulary, new: Vocabulary, names: Sequence[str], is_closed: bool
) -> Value | None:
    """A name that the topic lacks makes an aspect, unless it looks like a slip."""
    if [*map(label_key, label.value or ())] == [UNSURE]:
        return ()
    try:
        value = known.spell(label)
    except Error:
        value = new.spell(label)
        if is_closed or any(_is_slip(name, names) for name in value or ()):
            raise
    return None if value is None else value or (NONE,)


def _is_slip(name: str, names: Sequence[str]) -> bool:
    near = None if name in names else nearest(name, names)
    is_joined = len(parts := loose_tags(name)) > 1 and set(parts) <= set(names)
    return is_joined or bool(near and [*filter(str.isdigit, near)] == [*filter(str.isdigit, name)])


def _offered(aspects: Sequence[Aspect], cells: Mapping[str, str]) -> int | None:
    """A sheet that was handed out before an aspect was added did not ask about it."""
    if (cell := cells.get("choices") or cells.get("asked")) is None:
        return None
    missing = [x.number for x in aspects[:-1] if not _names_in(cell) >= _names_in(x.name)]
    if len(missing) == len(aspects) - 1:
        return 0
    return min(missing) - 1 if missing else None


def _names_in(cell: str) -> set[str]:
    """Of `a | b`, `a; b` or a list as JSON or Python writes it."""
    return set(map(label_key, loose_tags(re.sub(r"[\[\]()'\"]", ";", cell))))
