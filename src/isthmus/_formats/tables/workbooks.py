"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from isthmus._core.errors import log
from isthmus._core.limits import SHEET_CELLS
from isthmus._formats.entries import Entry, Unreadable
from isthmus._formats.isolation import isolated
from isthmus._formats.streams import check_expansion
from isthmus._formats.tables.columns import Columns, NoColumn, as_integer, as_text
from isthmus._formats.tables.grids import HEAD_ROWS, find_header, named_rows
from isthmus._formats.tables.sheet_xml import NoValue, special_cells

_Sheet = dict[int, list[Any]]  # the rows that hold anything, by their number from 0

_REMEDY = "Delete any stray cells far from the table, or save it as CSV"


def entries(data: bytes, columns: Columns, name: str) -> Iterator[Entry]:
    """The rows of each visible sheet that has as good a text column as any."""
    sheets, faulty, hidden = isolated(_sheets, data, remedy=_REMEDY)
    headers = {title: _header(sheet, columns) for title, sheet in sheets.items()}
    ranks = {title: columns.text_rank(header) for title, header in headers.items()}
    if {*ranks.values()} == {None}:  # a table of labels needs no text
        ranks = {title: -columns.known(header) or None for title, header in headers.items()}
    best = min((rank for rank in ranks.values() if rank is not None), default=None)
    chosen = [title for title, rank in ranks.items() if rank == best][: 1 if best is None else None]
    if len(sheets) > 1:
        left = ", ".join(repr(title) for title in sheets if title not in chosen)
        log.info(
            f"Sheets read from {name}: {', '.join(map(repr, chosen))}."
            + (f" Left out, for lack of the text column: {left}." if left else "")
        )
    if hidden:
        log.info(f"Hidden sheets of {name} are left out: {', '.join(map(repr, hidden))}.")
    for title in chosen:
        sheet = f"sheet {title!r}, " if len(sheets) > 1 else ""
        rows = ((f"{sheet}row {number + 1}", row) for number, row in sheets[title].items())
        found = named_rows(rows, columns)
        yield from (_with_values(x, columns) for x in found) if title in faulty else found


def _header(sheet: _Sheet, columns: Columns) -> list[str]:
    head = list(sheet.values())[:HEAD_ROWS]
    return list(map(as_text, head[find_header(head, columns)]))


def _with_values(entry: Entry, columns: Columns) -> Entry:
    """A cell with no value is empty, unless it should hold the text."""
    if not isinstance(row := entry.content, dict):
        return entry
    with suppress(NoColumn):
        for name in columns.roles(row).text:
            if isinstance(row[name], NoValue):
                return Entry(entry.place, row[name])
    return Entry(entry.place, {k: "" if isinstance(v, NoValue) else v for k, v in row.items()})


def _sheets(data: bytes) -> tuple[dict[str, _Sheet], set[str], list[str]]:
    """The visible sheets that hold anything; the titles with a `NoValue`; the hidden ones."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets, faulty = {}, set()
    try:
        archive = _archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = {
            x.name: x.visible for x in book.sheets_metadata if x.typ == SheetTypeEnum.WorkSheet
        }
        hidden = [title for title in shown if shown[title] != SheetVisibleEnum.Visible]
        for title, values in _loaded(book, (x for x in shown if x not in hidden)).items():
            sheet = _rows(values)
            if archive and sheet:
                special = list(special_cells(archive, title, is_plain=_is_plain(sheet, values)))
                faulty |= {title for *_, value in special if isinstance(value, NoValue)}
                sheet = _with_special(sheet, values, special)
            if sheet:
                sheets[title] = _with_merged(sheet, values)
    # An XML parser's error is a SyntaxError, and that of a locked or unusual zip a RuntimeError.
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, RuntimeError):
        raise Unreadable(
            "it is damaged, locked, too large or not a workbook. Save it again as xlsx or CSV"
        ) from None
    cells = (cell for sheet in sheets.values() for row in sheet.values() for cell in row)
    check_expansion(sum(len(x) if type(x) is str else 8 for x in cells), len(data))
    return sheets, faulty, hidden


def _loaded(book: Any, titles: Iterable[str]) -> dict[str, Any]:
    sheets, area = {}, 0
    for title in titles:
        values = sheets[title] = book.get_sheet_by_name(title)
        if (area := area + values.height * values.width) > SHEET_CELLS:
            raise Unreadable(
                f"sheet {title!r} spans {values.height:,} rows and {values.width:,} columns, "
                f"which takes it past the limit of {SHEET_CELLS:,} cells. {_REMEDY}"
            )
    return sheets


def _archive(data: bytes) -> zipfile.ZipFile | None:
    if not data.startswith(b"PK"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    if not any(name.startswith(("xl/", "content.xml")) for name in archive.namelist()):
        raise Unreadable("it is a zip archive. Unpack it, and name the folder")
    check_expansion(sum(member.file_size for member in archive.infolist()), len(data))
    return archive


def _rows(values: Any) -> _Sheet:
    return {
        number: [x if type(x) is str else _typed(x) for x in row]
        for number, row in enumerate(values.iter_rows() if values.height else ())
        if row.count("") < len(row)
    }


def _is_plain(sheet: _Sheet, values: Any) -> bool:
    cells = (cell for row in sheet.values() for cell in row)
    is_odd = any(x == "" or (type(x) in (int, float) and abs(x) >= 1e15) for x in cells)
    return len(sheet) == values.height > 1 and not is_odd


def _with_special(sheet: _Sheet, values: Any, special: Iterable[tuple[int, int, Any]]) -> _Sheet:
    margin, width = values.start[1], values.width
    for number, column, shown in special:
        if 0 <= column - margin < width:
            sheet.setdefault(number, [""] * width)[column - margin] = shown
    return dict(sorted(sheet.items()))


def _with_merged(sheet: _Sheet, values: Any) -> _Sheet:
    """A cell that is merged downwards, such as a label, belongs to each of its rows."""
    numbers = list(sheet)
    for (top, left), (bottom, _) in values.merged_cell_ranges or ():
        if top in sheet and 0 <= (column := left - values.start[1]) < values.width:
            for number in numbers[bisect(numbers, top) : bisect(numbers, bottom)]:
                sheet[number][column] = sheet[top][column]
    return sheet


def _typed(cell: Any) -> Any:
    if isinstance(cell, bool):
        return str(cell).upper()
    return as_integer(cell) if isinstance(cell, float) else cell
