"""Parquet in, through the `parquet` extra."""

from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any, BinaryIO

from isthmus._core.errors import require
from isthmus._core.limits import EXPANSION_FREE_BYTES
from isthmus._formats.entries import Entry, Unreadable
from isthmus._formats.streams import check_expansion

BATCH = 1_000  # rows in memory at once, against the cost of a call


def library(module: str = "pyarrow") -> ModuleType:
    return require(module, extra="parquet", purpose="Parquet")


def open_file(source: str | BinaryIO, **options: Any) -> Any:
    reader = library("pyarrow.parquet").ParquetFile
    return reader(source, buffer_size=1 << 20, pre_buffer=False, **options)


def entries(source: str | BinaryIO) -> Iterator[Entry]:
    arrow = library()
    try:
        with open_file(source, read_dictionary=_shared_texts(source)) as file:
            rows = (
                dict(zip(batch.schema.names, cells, strict=True))
                for batch in file.iter_batches(BATCH, use_threads=False)
                for cells in zip(*map(_values, batch.columns), strict=True)
            )
            for number, row in enumerate(rows, 1):
                yield Entry(f"row {number}", row)
    except (arrow.ArrowException, OSError, ValueError) as error:
        raise Unreadable("the Parquet data is damaged or cut off. Copy the file again") from error


def _shared_texts(source: str | BinaryIO) -> list[str]:
    """The small columns of text. There, a long text may be stored once for a great many rows."""
    about = open_file(source).metadata
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
    check_expansion(
        sum(chunk.total_uncompressed_size for chunk in chunks),
        sum(chunk.total_compressed_size for chunk in chunks),
    )
    texts = {x.path_in_schema for x in chunks if x.physical_type == "BYTE_ARRAY"}
    large = {x.path_in_schema for x in chunks if x.total_uncompressed_size > EXPANSION_FREE_BYTES}
    return [name for name in texts - large if "." not in name]


def _values(column: Any) -> list[Any]:
    """Python has no nanoseconds, may lack a time zone, and ends at the year 9999."""
    if library().types.is_dictionary(column.type):
        used = column.indices.unique()
        shared = dict(zip(used.to_pylist(), _values(column.dictionary.take(used)), strict=True))
        return [shared[index] for index in column.indices.to_pylist()]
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
