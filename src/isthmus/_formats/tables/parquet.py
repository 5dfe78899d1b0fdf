"""Parquet in, through the `parquet` extra."""

from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any, BinaryIO

from isthmus._core.errors import require
from isthmus._formats.entries import Entry, Unreadable

BATCH = 1_000  # rows in memory at once, against the cost of a call


def library(module: str = "pyarrow") -> ModuleType:
    return require(module, extra="parquet", purpose="Parquet")


def open_file(source: str | BinaryIO) -> Any:
    return library("pyarrow.parquet").ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)


def entries(source: str | BinaryIO) -> Iterator[Entry]:
    arrow = library()
    try:
        with open_file(source) as file:
            rows = (
                dict(zip(batch.schema.names, cells, strict=True))
                for batch in file.iter_batches(BATCH, use_threads=False)
                for cells in zip(*map(_values, batch.columns), strict=True)
            )
            for number, row in enumerate(rows, 1):
                yield Entry(f"row {number}", row)
    except (arrow.ArrowException, OSError, ValueError) as error:
        raise Unreadable("the Parquet data is damaged or cut off. Copy the file again") from error


def _values(column: Any) -> list[Any]:
    """Python has no nanoseconds, may lack a time zone, and ends at the year 9999."""
    faults = (library().ArrowException, ValueError, LookupError, OverflowError)
    for zoned in (True, False):
        with suppress(*faults):
            plain = _for_python(column.type, zoned=zoned)
            return (column if plain == column.type else column.cast(plain, safe=False)).to_pylist()
    if len(column) > 1:
        return [*_values(column[: len(column) // 2]), *_values(column[len(column) // 2 :])]
    return [str(column.to_numpy(zero_copy_only=False)[0])]


def _for_python(kind: Any, *, zoned: bool) -> Any:
    """The same type, with times to the microsecond and, unless `zoned`, in UTC."""
    arrow = library()

    def inner(field: Any) -> Any:
        return field.with_type(_for_python(field.type, zoned=zoned))

    unit = "us" if getattr(kind, "unit", None) == "ns" else getattr(kind, "unit", None)
    if arrow.types.is_timestamp(kind):
        return arrow.timestamp(unit, kind.tz if zoned or not kind.tz else "+00:00")
    if arrow.types.is_duration(kind):
        return arrow.duration(unit)
    if arrow.types.is_time64(kind):
        return arrow.time64(unit)
    if arrow.types.is_struct(kind):
        return arrow.struct(map(inner, kind))
    if arrow.types.is_map(kind):
        return arrow.map_(inner(kind.key_field), inner(kind.item_field))
    if hasattr(kind, "value_field") and (item := inner(kind.value_field)) != kind.value_field:
        return arrow.large_list(item)
    return kind
