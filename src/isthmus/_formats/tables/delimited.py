"""CSV and its kin, with any usual separator."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

from isthmus._core.limits import CONTAINER_SIZE
from isthmus._formats.entries import Entry, Unreadable, peek
from isthmus._formats.repair import unescaped
from isthmus._formats.tables.columns import Columns
from isthmus._formats.tables.grids import HEAD_ROWS, find_header, named_rows
from isthmus._formats.tables.stray_quotes import StrayQuotes

_SEPARATORS = ",\t;|，"
_REREADS = 20  # passes over the lines after open quotes; unbounded, time would be quadratic
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_FENCE = re.compile(r"(```|~~~)\w*[,;\t]*\s*")  # of a table that was copied from a chat or a README
_CHATTER = 8  # lines that may stand above the fence
_NUMBER = re.compile(r"-?\d[\d.,:TZ -]*|TRUE|FALSE")
_QUOTED = re.compile(r'"[^"]*"')
# A spreadsheet runs a cell that starts so, unless it is a plain number or follows an apostrophe.
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)'*[=+\-@\t\r]")


def guarded(cell: str) -> str:
    """A cell that a spreadsheet will show as text. Reading takes the guard off again."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell


def starts_with_header(head: Sequence[str], columns: Columns) -> bool:
    """Whether text of no stated format is a table: its first row names a text column."""
    head = [line for line in head if line.strip() and not _FENCE.fullmatch(line)]
    if columns.numbered or (head and _DECLARED.fullmatch(head[0])):
        return True
    rows = _preview(head, _separator(head, columns))
    return any(
        columns.text_rank(row) is not None and (position == 0 or columns.known(row) > 1)
        for position, row in enumerate(rows[:5])
    )


def entries(lines: Iterator[str], columns: Columns, name: str) -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), CONTAINER_SIZE))
    head, lines = peek(lines, HEAD_ROWS)
    before = list(takewhile(lambda line: not _FENCE.fullmatch(line), head))
    if len(before) < min(len(head), _CHATTER) and not _is_table(before, columns):
        head, lines = peek(_unfenced(lines), HEAD_ROWS)
    if head and (declared := _DECLARED.fullmatch(head[0])):
        separator, lines = declared[1], chain(["\n"], islice(lines, 1, None))
    else:
        separator = _separator(head, columns)
    rows = _preview(head, separator) or [[]]
    header = rows[top := find_header(rows, columns)]
    padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    is_from_r = bool(head) and _is_from_r(head[top:], rows[top:], separator)
    quotes = StrayQuotes(name, separator, len(header))
    grid = _grid(lines, quotes, padded=padded, is_from_r=is_from_r)
    if len(header) == 1 and not columns.numbered:
        # With one column, nobody quotes a comma.
        grid = (
            (place, [separator.join(cells)] if isinstance(cells, list) and cells else cells)
            for place, cells in grid
        )
    return named_rows(grid, columns)


def _is_table(lines: Sequence[str], columns: Columns) -> bool:
    """Then a fence below them is inside a cell."""
    return any('"' in line for line in lines) or starts_with_header(lines, columns)


def _unfenced(lines: Iterator[str]) -> Iterator[str]:
    """What stands around the table becomes empty lines, so that its own keep their numbers."""
    is_inside = False
    for line in lines:
        is_fence = bool(_FENCE.fullmatch(line))
        is_inside ^= is_fence
        yield line if is_inside and not is_fence else "\n"


def _is_from_r(lines: Sequence[str], rows: list[list[str]], separator: str) -> bool:
    """Then a bare NA is missing. R quotes all text, numbers the rows, or puts NA among numbers."""
    if not _QUOTED.sub("", lines[0].strip()).strip(separator) or '"NA"' in "".join(lines):
        return True
    if [row[:1] for row in rows[:3]] == [[""], ["1"], ["2"]]:
        return True
    full = [row for row in rows[1:] if len(row) == len(rows[0])]
    columns = [set(column) for column in zip(*full, strict=True)]
    return any(
        "NA" in cells and len(cells) > 2 and all(map(_NUMBER.fullmatch, cells - {"NA"}))
        for cells in columns
    )


def _preview(head: Sequence[str], separator: str) -> list[list[str]]:
    """Each line by itself, so that one stray quote cannot hide the header."""
    return [next(csv.reader([line[:10_000]], delimiter=separator), []) for line in head]


def _separator(head: Sequence[str], columns: Columns) -> str:
    """The one that gives the header most known names, and then most rows of the header's width."""

    def merit(separator: str) -> tuple[int, bool, int]:
        rows = _preview(head, separator) or [[]]
        header = rows[find_header(rows, columns)]
        known = 0 if columns.numbered else columns.known(header)
        return known, len(header) > 1, sum(len(row) == len(header) > 1 for row in rows)

    return max(_SEPARATORS, key=merit)


def _grid(
    lines: Iterable[str], quotes: StrayQuotes, *, padded: bool, is_from_r: bool
) -> Iterator[tuple[str, list[str] | Unreadable]]:
    """Rows of cells. A quote left open costs its own line, and not the lines that it swallows."""
    lines, separator = iter(lines), quotes.separator
    waiting: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(lines, ""):
            taken.append(line)
            yield line

    number, read_again = 1, 0
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=padded
            ):
                if len(taken) > 1 and quotes.are_stray(taken, number):
                    for at, line in enumerate(taken, number):
                        yield f"line {at}", line.rstrip("\r\n").split(separator)
                else:
                    quotes.learn(cells)
                    if is_from_r and "NA" in cells:
                        cells = _without_missing("".join(taken), cells, separator)
                    if "<U+" in taken[0]:
                        cells = list(map(unescaped, cells))
                    yield f"line {number}", [_unguarded(cell) for cell in cells]
                number += len(taken)
                taken.clear()
            quotes.report()
            return
        except csv.Error:
            yield f"line {number}", _loosely(taken[0], separator)
            waiting.extendleft(reversed(taken[1:]))
            if read_again > _REREADS * (number + len(taken)):
                raise Unreadable("its quotes do not pair up. Export the table again") from None
            number, read_again = number + 1, read_again + len(taken)
            taken.clear()


def _without_missing(record: str, cells: list[str], separator: str) -> list[str]:
    typed = _QUOTED.sub('"', record).split(separator)
    if len(typed) != len(cells):
        return cells
    return ["" if bare.strip() == "NA" else cell for cell, bare in zip(cells, typed, strict=True)]


def _loosely(line: str, separator: str) -> list[str] | Unreadable:
    """`"Yes," she said` is a cell of a table that quotes nothing."""
    if line.count('"') % 2:
        return Unreadable("a quote is opened and not closed. Close it, or take it out")
    return line.rstrip("\r\n").split(separator)
