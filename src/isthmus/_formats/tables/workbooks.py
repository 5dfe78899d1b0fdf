"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from isthmus._core.errors import log, some
from isthmus._formats.entries import Entry, Unreadable
from isthmus._formats.tables.columns import Columns, as_integer, as_text
from isthmus._formats.tables.grids import HEAD_ROWS, Cells, find_header, named_rows
from isthmus._formats.tables.sheet_xml import Package, Survey

# An XML parser's error is a SyntaxError, and that of a locked or unusual zip a RuntimeError.
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, RuntimeError)


class _Sheet(NamedTuple):
    values: Any
    survey: Survey


def entries(data: bytes, columns: Columns, name: str) -> Iterator[Entry]:
    """The rows of each visible sheet that has as good a text column as any."""
    sheets = _sheets(data)
    ranks = {title: _text_rank(sheet, columns) for title, sheet in sheets.items()}
    best = min((rank for rank in ranks.values() if rank is not None), default=None)
    chosen = [title for title, rank in ranks.items() if rank == best][: 1 if best is None else None]
    if len(sheets) > 1:
        left = ", ".join(repr(title) for title in sheets if title not in chosen)
        log.info(
            f"Sheets read from {name}: {', '.join(map(repr, chosen))}."
            + (f" Left out, for lack of the text column: {left}." if left else "")
        )
    for title in chosen:
        sheet = f"sheet {title!r}, " if len(sheets) > 1 else ""
        if faults := sheets[title].survey.faults:
            log.warning(
                f"{name}, {sheet}cells that hold an error and are read as empty: {some(faults)}."
            )
        rows = enumerate(_cells(sheets[title]), 1)
        yield from named_rows(((f"{sheet}row {n}", row) for n, row in rows if row), columns)


def _sheets(data: bytes) -> dict[str, _Sheet]:
    try:
        package = _package(zipfile.ZipFile(io.BytesIO(data))) if data.startswith(b"PK") else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        surveys = {
            about.name: package.survey(about.name) if package else Survey()
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        }
        sheets = {x: _Sheet(book.get_sheet_by_name(x), survey) for x, survey in surveys.items()}
    except _DAMAGE as error:
        raise Unreadable(
            "it is damaged, locked, too large or not a workbook. Save it again as xlsx or CSV"
        ) from error
    return {title: sheet for title, sheet in sheets.items() if sheet.values.height}


def _package(archive: zipfile.ZipFile) -> Package:
    if not any(name.startswith(("xl/", "content.xml")) for name in archive.namelist()):
        raise Unreadable("it is a zip archive. Unpack it, and name the folder")
    return Package(archive)


def _text_rank(sheet: _Sheet, columns: Columns) -> int | None:
    head = list(islice(filter(None, _cells(sheet)), HEAD_ROWS)) or [[]]
    return columns.text_rank(map(as_text, head[find_header(head, columns)]))


def _cells(sheet: _Sheet) -> Iterator[Cells]:
    """A cell that is merged downwards, such as a label, belongs to each of its rows."""
    margin = sheet.values.start[1]
    merged: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _) in sheet.values.merged_cell_ranges or ():
        merged[top][left - margin] = bottom
    carried: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(sheet.values.iter_rows()):
        carried = {column: held for column, held in carried.items() if held[0] >= number}
        if row.count("") == len(row):
            yield []
            continue
        for column, shown in sheet.survey.shown.get(number, {}).items():
            if 0 <= column - margin < len(row):
                row[column - margin] = shown
        for column, (_, value) in carried.items():
            row[column] = value
        for column, bottom in merged.pop(number, {}).items():
            if 0 <= column < len(row):
                carried[column] = bottom, row[column]
        yield [_typed(cell) for cell in row]


def _typed(cell: Any) -> Any:
    if isinstance(cell, bool):
        return str(cell).upper()
    return as_integer(cell) if isinstance(cell, float) else cell
