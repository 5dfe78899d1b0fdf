"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from isthmus._core.errors import log
from isthmus._core.limits import WHOLE_SIZE
from isthmus._formats.columns import Columns, as_text
from isthmus._formats.entries import Entry, Unreadable
from isthmus._formats.tables import HEAD_ROWS, Cells, find_header, named_rows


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
        rows = enumerate(_cells(sheets[title]), 1)
        yield from named_rows(((f"{sheet}row {n}", row) for n, row in rows if row), columns)


def _sheets(data: bytes) -> dict[str, Any]:
    try:
        if data.startswith(b"PK"):
            _check_package(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            about.name: book.get_sheet_by_name(about.name)
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Unreadable(
            "it is damaged, locked, too large or not a workbook. Save it again as xlsx or CSV"
        ) from error
    return {title: sheet for title, sheet in sheets.items() if sheet.height}


def _check_package(package: zipfile.ZipFile) -> None:
    if not any(name.startswith(("xl/", "content.xml")) for name in package.namelist()):
        raise Unreadable("it is a zip archive. Unpack it, and name the folder")
    if sum(member.file_size for member in package.infolist()) > WHOLE_SIZE:
        raise Unreadable(f"it unpacks past the limit of {WHOLE_SIZE:,} bytes. Save it as CSV")


def _text_rank(sheet: Any, columns: Columns) -> int | None:
    head = list(islice(filter(None, _cells(sheet)), HEAD_ROWS)) or [[]]
    return columns.text_rank(map(as_text, head[find_header(head, columns)]))


def _cells(sheet: Any) -> Iterator[Cells]:
    """A cell that is merged downwards, such as a label, belongs to each of its rows."""
    merged: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merged[top][left - sheet.start[1]] = bottom
    carried: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        carried = {column: held for column, held in carried.items() if held[0] >= number}
        if all(cell == "" for cell in row):
            yield []
            continue
        for column, (_, value) in carried.items():
            row[column] = value
        for column, bottom in merged.pop(number, {}).items():
            if 0 <= column < len(row):
                carried[column] = bottom, row[column]
        yield [_typed(cell) for cell in row]


def _typed(cell: Any) -> Any:
    if isinstance(cell, bool):
        return str(cell).upper()
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18 else cell
