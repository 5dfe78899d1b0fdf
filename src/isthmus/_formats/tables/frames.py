"""The tables and columns of pandas, Polars, Arrow and their kin, as plain values and back."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from numbers import Real
from typing import Any, NamedTuple

from isthmus._core.errors import Error
from isthmus._formats.entries import Row
from isthmus._formats.tables.columns import find_column

_LIBRARIES = ("pandas", "polars", "pyarrow")


class Origin(NamedTuple):
    """The library that a frame came from, and its index if it has one."""

    library: str | None = None
    labels: Any = None


def frame_rows(source: Any) -> Iterator[Row] | None:
    """None if `source` is no data frame. A missing value is None."""
    frame = _wrapped(source)
    if not hasattr(frame, "columns"):
        return None
    header, columns = list(map(str, frame.columns)), map(_values, frame.iter_columns())
    return (dict(zip(header, cells, strict=True)) for cells in zip(*columns, strict=True))


def indexed_rows(source: Any) -> Iterator[Row] | None:
    """As `frame_rows`. An index that does more than count is the id of rows that have no other."""
    rows, index = frame_rows(source), origin_of(source).labels
    if rows is None or index is None or (type(index).__name__ == "RangeIndex" and not index.name):
        return rows
    pairs = zip(rows, index, strict=True)
    return (row if find_column(row, "id") else {"id": id, **row} for row, id in pairs)


def series_values(source: Any) -> list[Any] | None:
    """None if `source` is no column of a data frame. A missing value is None."""
    series = _wrapped(source)
    if series is None:
        return source.to_pylist() if hasattr(source, "to_pylist") else None  # an Arrow array
    return None if hasattr(series, "columns") else _values(series)


def origin_of(source: Any) -> Origin:
    if (wrapped := _wrapped(source, collect=False)) is None:
        return Origin("pyarrow" if hasattr(source, "to_pylist") else None)
    import narwhals

    library = wrapped.implementation.value
    return Origin(library if library in _LIBRARIES else None, narwhals.maybe_get_index(wrapped))


def to_frame(columns: Mapping[str, Sequence[Any]], origin: Origin) -> Any:
    import narwhals

    library: Any = origin.library or next(filter(find_spec, _LIBRARIES), "pandas")
    if library not in _LIBRARIES:
        raise Error(f"There is no library {library!r}. Choose one of: {', '.join(_LIBRARIES)}.")
    if not find_spec(library):
        raise Error(f"A data frame needs a library for them. Run: pip install {library}")
    frame = narwhals.from_dict(columns, backend=library).to_native()
    if library == "pandas" and origin.labels is not None:
        frame.index = origin.labels
    return frame


def is_missing(value: Any) -> bool:
    """None, or a data frame's mark for it."""
    return (
        value is None
        or type(value).__name__ == "NAType"
        or (isinstance(value, Real) and value != value)
    )


def _wrapped(source: Any, *, collect: bool = True) -> Any:
    if isinstance(source, list | tuple | str | Mapping | Iterator):
        return None
    import narwhals
    from narwhals.exceptions import DuplicateError

    try:
        found = narwhals.from_native(source, allow_series=True, pass_through=True)
    except DuplicateError as error:
        raise Error("Two columns of the data frame have one name. Rename one.") from error
    if isinstance(found, narwhals.LazyFrame):
        return found.collect() if collect else found
    return found if isinstance(found, narwhals.DataFrame | narwhals.Series) else None


def _values(series: Any) -> list[Any]:
    """pandas holds a cell's list as an array."""
    return [
        None if missing else value.tolist() if hasattr(value, "tolist") else value
        for value, missing in zip(series.to_list(), series.is_null().to_list(), strict=True)
    ]
