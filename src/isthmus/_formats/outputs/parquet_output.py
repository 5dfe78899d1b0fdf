"""Parquet out. A column has the type of its values, or is text if they have no one type."""

import io
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import Any, BinaryIO

from isthmus._core.mapping import batches
from isthmus._core.records import clean
from isthmus._formats.files import File
from isthmus._formats.outputs.spool import LargeInteger, Spool
from isthmus._formats.tables.columns import as_text
from isthmus._formats.tables.parquet import BATCH, library, open_file
from isthmus._formats.tally import with_columns

_ROW_GROUP_BYTES = 32_000_000  # memory, against how well the file compresses
_LONGEST_TYPE = 5_000  # characters. Objects that are keyed by ids would give a field for each.


def write(stream: BinaryIO, spool: Spool, kept_from: Sequence[File]) -> None:
    """The columns of Parquet inputs are copied, since Python cannot hold all their values."""
    arrow = library()
    originals = _originals(kept_from, spool)
    built = arrow.schema([(x, _type(spool, x)) for x in spool.columns if x not in originals])
    schema = arrow.schema(
        originals[x].with_name(x) if x in originals else built.field(x) for x in spool.columns
    )
    if originals:
        rows = iter(spool)
        parts: Iterator[Any] = (
            (copied, [next(rows) for _ in range(len(copied))])
            for copied in _batches(kept_from, originals)
        )
    else:
        parts = ((None, group) for group in batches(spool, BATCH))
    with library("pyarrow.parquet").ParquetWriter(stream, schema) as writer:
        held, size = [], 0
        for copied, group in parts:
            columns = [
                copied[originals[x.name].name] if x.name in originals else _array(group, x)
                for x in schema
            ]
            held.append(arrow.record_batch(columns, schema=schema))
            if (size := size + held[-1].get_total_buffer_size()) > _ROW_GROUP_BYTES:
                writer.write_table(arrow.Table.from_batches(held))
                held, size = [], 0
        if held:
            writer.write_table(arrow.Table.from_batches(held))


def _originals(files: Sequence[File], spool: Spool) -> dict[str, Any]:
    """By their names in the output, the fields that every input has, if the rows are theirs."""
    shared, rows = None, 0
    try:
        for file in files:
            if file.is_stream:
                return {}
            with open_file(file.path) as source:
                fields = {field.name: field.with_nullable(True) for field in source.schema_arrow}
                rows += source.metadata.num_rows
            shared = {k: v for k, v in fields.items() if shared is None or shared.get(k) == v}
    except (library().ArrowException, OSError):
        return {}
    if not shared or rows != len(spool):
        return {}
    renamed = with_columns(shared, {}, spool.declared)
    return {name: field for name, field in renamed.items() if name in spool.columns}


def _batches(files: Sequence[File], originals: Mapping[str, Any]) -> Iterator[Any]:
    names = [field.name for field in originals.values()]
    for file in files:
        with open_file(file.path) as source:
            yield from source.iter_batches(BATCH, columns=names, use_threads=False)


def _type(spool: Spool, name: str) -> Any:
    arrow, types = library(), spool.types(name)
    if keys := spool.keys(name):
        return arrow.struct([(key, arrow.float64()) for key in keys])
    if spool.holds_tags(name):
        return arrow.list_(arrow.string())
    if types and types <= {int, LargeInteger}:
        return arrow.int64()
    if types and types <= {int, float}:
        return arrow.float64()
    if types == {date, datetime}:  # a workbook's midnights
        return arrow.timestamp("us")
    if len(types) != 1 or types == {str} or (types == {list} and name in spool.declared):
        return arrow.string()
    return _inferred(spool, name) or arrow.string()


def _inferred(spool: Spool, name: str) -> Any:
    """Arrow's choice for all the values, if it holds them all and Parquet can store it."""
    arrow = library()
    schema = arrow.schema([(name, arrow.null())])
    try:
        for group in batches(spool, BATCH):
            found = arrow.schema([(name, arrow.array([row.get(name) for row in group]).type)])
            schema = arrow.unify_schemas([schema, found], promote_options="permissive")
            if len(str(schema.types[0])) > _LONGEST_TYPE:
                return None
        if schema.types[0].num_fields:
            for group in batches(spool, BATCH):
                _array(group, schema.field(0))
        library("pyarrow.parquet").ParquetWriter(io.BytesIO(), schema).close()
    except (arrow.ArrowException, ValueError, TypeError, OverflowError):
        return None
    return schema.types[0]


def _array(rows: Sequence[Mapping[str, Any]], field: Any) -> Any:
    arrow = library()
    values = [row.get(field.name) for row in rows]
    if field.type == arrow.string():
        values = [None if x in (None, {}) else clean(as_text(x)) for x in values]
    elif arrow.types.is_timestamp(field.type):
        values = [datetime(x.year, x.month, x.day) if type(x) is date else x for x in values]
    return arrow.array(values, field.type)
