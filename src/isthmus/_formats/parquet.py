"""Parquet in and out, through the `parquet` extra."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from types import ModuleType
from typing import Any, BinaryIO

from isthmus._core.errors import require
from isthmus._core.records import clean
from isthmus._formats.columns import as_text
from isthmus._formats.entries import Entry, Unreadable
from isthmus._formats.spool import Spool

_BATCH = 1_000  # rows in memory at once, against the cost of a call
_ROW_GROUP = 20_000


def library(module: str = "pyarrow") -> ModuleType:
    return require(module, extra="parquet", purpose="Parquet")


def entries(source: str | BinaryIO) -> Iterator[Entry]:
    arrow = library()
    try:
        with library("pyarrow.parquet").ParquetFile(
            source, buffer_size=1 << 20, pre_buffer=False
        ) as file:
            batches = file.iter_batches(_BATCH, use_threads=False)
            rows = (row for batch in batches for row in _in_microseconds(batch).to_pylist())
            for number, row in enumerate(rows, 1):
                yield Entry(f"row {number}", row)
    except (arrow.ArrowException, OSError, ValueError) as error:
        raise Unreadable("the Parquet data is damaged or cut off. Copy the file again") from error


def _in_microseconds(batch: Any) -> Any:
    """Python's dates have no room for nanoseconds."""
    arrow = library()
    fields = [
        x.with_type(arrow.timestamp("us", x.type.tz)) if arrow.types.is_timestamp(x.type) else x
        for x in batch.schema
    ]
    return batch.cast(arrow.schema(fields), safe=False)


def write(stream: BinaryIO, spool: Spool) -> None:
    arrow = library()
    plain = {
        frozenset({bool}): arrow.bool_(),
        frozenset({int}): arrow.int64(),
        frozenset({float}): arrow.float64(),
        frozenset({int, float}): arrow.float64(),
        frozenset({date}): arrow.date32(),
        frozenset({datetime}): arrow.timestamp("us"),
    }

    def column_type(name: str) -> Any:
        if keys := spool.keys(name):
            return arrow.struct([(key, arrow.float64()) for key in keys])
        return plain.get(spool.types(name), arrow.string())

    schema = arrow.schema([(name, column_type(name)) for name in spool.columns])
    texts = {field.name for field in schema if field.type == arrow.string()}
    rows = ({k: _text(v) if k in texts else v for k, v in row.items()} for row in spool)
    with library("pyarrow.parquet").ParquetWriter(stream, schema) as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(arrow.Table.from_pylist(group, schema))


def _text(value: Any) -> str | None:
    return None if value in (None, {}) else clean(as_text(value))
