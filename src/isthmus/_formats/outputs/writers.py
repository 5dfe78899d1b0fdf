"""Rows out, in the format of the file's suffix, whole or not at all."""

import csv
import gzip
import io
import json
import math
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, cast

import orjson

from isthmus._core.atomic import StrPath, replacing, temporary_writes
from isthmus._core.errors import Error
from isthmus._core.records import clean
from isthmus._formats.files import File
from isthmus._formats.outputs.overwriting import check_replaceable, note_written
from isthmus._formats.outputs.spool import Spool
from isthmus._formats.tables import parquet
from isthmus._formats.tables.columns import as_text
from isthmus._formats.tables.delimited import guarded
from isthmus._formats.tables.grids import CONTINUED

Write = Callable[[Mapping[str, Any]], None]

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767  # Excel's limits


def json_line(row: Mapping[str, Any]) -> bytes:
    try:
        return orjson.dumps(row, default=_plain, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:  # a kept column holds a lone surrogate or a very long integer
        return clean(json.dumps(row, ensure_ascii=False, default=_plain)).encode() + b"\n"


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else as_text(value)


def _write_csv(stream: BinaryIO, spool: Spool, separator: str) -> None:
    # Without the BOM, Excel reads the file in the system's code page.
    text = io.TextIOWrapper(stream, "utf-8-sig", "replace", newline="")
    csv.writer(text, delimiter=separator).writerows(
        [guarded(cell) if isinstance(cell, str) else as_text(cell) for cell in row]
        for row in spool.grid()
    )
    text.detach()


def _write_xlsx(stream: BinaryIO, spool: Spool) -> None:
    import xlsxwriter

    with temporary_writes(), tempfile.TemporaryDirectory() as scratch:
        # Packed in memory, since XlsxWriter leaves its zip half open if the disk fills.
        packed = io.BytesIO()
        options = {"constant_memory": True, "tmpdir": scratch, "remove_timezone": True}
        book = xlsxwriter.Workbook(packed, options | {"use_zip64": True})
        bold = book.add_format({"bold": True})
        dates = {
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        rows = _continued(spool)
        header = next(rows)
        if len(header) > _SHEET_COLUMNS:
            raise Error(f"A sheet holds {_SHEET_COLUMNS:,} columns. Write CSV or JSON Lines.")
        for start in range(0, len(spool) or 1, _SHEET_ROWS - 1):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(header):
                sheet.set_column(column, column, 60 if name == "text" else max(len(name) + 2, 12))
                sheet.write_string(0, column, clean(name), bold)
            for number in range(1, min(len(spool) - start + 1, _SHEET_ROWS)):
                for column, cell in enumerate(next(rows)):
                    if type(cell) in dates and cell.year >= 1900:
                        sheet.write_datetime(number, column, cell, dates[type(cell)])
                    elif type(cell) in (int, float) and abs(cell) < 1e15 and math.isfinite(cell):
                        sheet.write_number(number, column, cell)
                    elif text := clean(as_text(cell)):
                        sheet.write_string(number, column, text)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
    stream.write(packed.getbuffer())


def _continued(spool: Spool) -> Iterator[list[Any]]:
    """The rows. What does not fit in a cell goes on in further columns, which reading joins."""
    rows, longest = spool.grid(), Counter[int]()
    header = next(rows)
    for row in rows:
        for column, cell in enumerate(row):
            if isinstance(cell, str | list | dict):
                longest[column] = max(longest[column], len(as_text(cell)))
    rests = [(x, start) for x in longest for start in range(_CELL_LENGTH, longest[x], _CELL_LENGTH)]
    yield [*header, *(f"{header[x]}{CONTINUED}{start + 1:,}" for x, start in rests)]
    for row in islice(spool.grid(), 1, None):
        whole = {x: as_text(row[x]) for x, _ in rests}
        row += [whole[x][start : start + _CELL_LENGTH] for x, start in rests]
        yield [whole[x][:_CELL_LENGTH] if x in whole else cell for x, cell in enumerate(row)]


def _write_table(stream: BinaryIO, spool: Spool, suffix: str, kept_from: Sequence[File]) -> None:
    if suffix == ".parquet":
        from isthmus._formats.outputs import parquet_output

        parquet_output.write(stream, spool, kept_from)
    elif suffix == ".xlsx":
        _write_xlsx(stream, spool)
    else:
        _write_csv(stream, spool, "\t" if suffix == ".tsv" else ",")


_TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
_SUFFIXES = (".jsonl", ".ndjson", ".json", *_TABLES)


def _suffix(path: StrPath) -> str:
    name = Path(path).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix in _SUFFIXES and not name.endswith((".xlsx.gz", ".parquet.gz")):
        return suffix
    if _is_device(path):
        return ".jsonl"
    raise Error(
        f"Cannot tell from its name what format {path} should have. "
        "End it in .jsonl, .json, .csv, .tsv, .xlsx or .parquet."
    )


def _is_device(path: StrPath) -> bool:
    return Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir()


def check_output(path: StrPath | None, inputs: Iterable[StrPath]) -> None:
    """Refuse, before any long work, an output that cannot or must not be written."""
    if path is None or path == "-":
        return
    check_replaceable(path, inputs, table=True)
    if _suffix(path) == ".parquet":
        parquet.library()


@contextmanager
def writing(
    path: StrPath | None, columns: Sequence[str], *, kept_from: Sequence[File] = ()
) -> Iterator[Write]:
    """A function that writes a row; with no path, as JSON Lines on standard output.

    A table always has `columns`, after any others that the rows bring. `kept_from` names the
    inputs, where there is a row for each of their records, with its columns.
    """
    if path is None or path == "-":
        sys.stdout.flush()
        yield partial(_write_line, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    suffix = _suffix(path)
    check_replaceable(path, table=True)
    with ExitStack() as stack:
        stream = stack.enter_context(replacing(path))
        if Path(path).suffix.lower() == ".gz":
            stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, stream, 0)))
        if suffix in _TABLES:
            beside = None if _is_device(path) else Path(path).resolve().parent
            spool = Spool(stack.enter_context(tempfile.TemporaryFile(dir=beside)), columns)
            yield spool.add
            _write_table(stream, spool, suffix, kept_from)
        elif suffix == ".json":
            yield from _json_array(stream)
        else:
            yield partial(_write_line, stream)
    note_written(path)


def _write_line(stream: BinaryIO, row: Mapping[str, Any]) -> None:
    stream.write(json_line(row))


def _json_array(stream: BinaryIO) -> Iterator[Write]:
    comma = b""

    def write(row: Mapping[str, Any]) -> None:
        nonlocal comma
        stream.write(comma + b"\n" + json_line(row)[:-1])
        comma = b","

    stream.write(b"[")
    yield write
    stream.write(b"\n]\n")
