"""From a grid of cells to named rows: titles, headers, blank and ragged rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from isthmus._core.limits import COLUMNS
from isthmus._formats.entries import Entry, Unreadable, peek
from isthmus._formats.tables.columns import Columns, as_text, column_key

Cells = Sequence[Any]
Grid = Iterable[tuple[str, Cells | Unreadable]]

HEAD_ROWS = 50  # how far down a header is looked for
CONTINUED = ", from character "  # in the name of a column that holds the rest of long cells

_IMPORT_ID = re.compile(r"""\{["']ImportId["']\s*:""")


def find_header(rows: Sequence[Cells], columns: Columns) -> int:
    """The position of the row with the most known names, else of the first full one."""
    names = [[cell for cell in map(as_text, row) if cell.strip()] for row in rows]
    widths = Counter(len(row) for row in names if row)
    usual_width = max(widths, key=lambda width: (widths[width], width), default=0)

    def merit(position: int) -> tuple[int, bool]:
        known, full = columns.known(names[position]), len(names[position]) >= usual_width
        # One known name below the first full row is a value, such as the label "review".
        return (known if known > 1 or position <= first_full else 0), full

    first_full = next((i for i, row in enumerate(names) if len(row) >= usual_width), 0)
    if usual_width == 1:  # a title is as wide as the header
        first_full = min(first_full + 3, len(rows))
    return max(range(len(rows)), key=merit, default=0)


def named_rows(grid: Grid, columns: Columns) -> Iterator[Entry]:
    head, grid = peek(iter(grid), HEAD_ROWS)
    rows = [[] if isinstance(cells, Unreadable) else cells for _, cells in head] or [[]]
    if max(map(len, rows)) > COLUMNS:
        raise Unreadable(f"it has more than the limit of {COLUMNS:,} columns. Check its line ends")
    start = find_header(rows, columns)
    header = [as_text(cell).strip() for cell in rows[start]]
    if columns.numbered and not (columns.optional and Columns().text_rank(header) is not None):
        start, header = -1, [str(number + 1) for number in range(max(map(len, rows)))]
    names = _distinct(header)
    unnamed = [name for name, typed in zip(names, header, strict=True) if not typed]
    rests = [(x, name) for name in names if (x := name.rpartition(CONTINUED)[0]) and x in names]
    below = _more_headers(header, rows[start + 1 : start + 3]) if start >= 0 else 0
    for place, cells in islice(grid, start + 1 + below, None):
        if isinstance(cells, Unreadable):
            yield Entry(place, cells)
        elif not _blank(cells[len(names) :]):
            problem = f"it has {len(cells)} cells under {len(names)} headers"
            yield Entry(place, Unreadable(f"{problem}. Put quotes around text with a separator"))
        elif _is_data(cells, header):
            row = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
            for name in unnamed:
                if row[name] == "":
                    del row[name]
            for first, name in rests:
                row[first] = as_text(row[first]) + as_text(row.pop(name))
            yield Entry(place, row)


def _more_headers(header: list[str], below: Sequence[Cells]) -> int:
    """How many of the rows under the header belong to it, as survey tools export them."""
    rows = [[as_text(cell).strip() for cell in row] for row in below]
    for count, row in enumerate(rows, 1):
        if any(map(_IMPORT_ID.match, row)):  # Qualtrics: the questions, then their internal names
            return count
    first = dict(zip(map(column_key, header), rows[0] if rows else (), strict=False))
    # Qualtrics in a workbook has only the questions. Its ids all start alike.
    if {"startdate", "responseid"} <= first.keys() and not re.search(r"\d", first["startdate"]):
        return int(bool(first["startdate"]) and not first["responseid"].startswith("R_"))
    # SurveyMonkey gives the kind of each answer, and no respondent.
    return int(first.get("respondentid") == "" and first.get("collectorid") == "")


def _blank(cells: Cells) -> bool:
    return all(isinstance(cell, str) and not cell.strip(" \t\x1a") for cell in cells)


def _is_data(cells: Cells, header: list[str]) -> bool:
    """Not so an empty row, or the header again where files were joined."""
    if len(header) == 1:  # `""` is how a lone empty cell is told from an empty line
        return cells == [""] or not _blank(cells)
    return not _blank(cells) and not all(
        isinstance(cell, str) and cell.strip("\ufeff ") == name
        for cell, name in zip(chain(cells, [""] * len(header)), header, strict=False)
    )


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, typed in enumerate(header, 1):
        name = stem = typed or f"column {position}"
        while name in names:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        names[name] = None
    return list(names)
