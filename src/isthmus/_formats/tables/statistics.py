"""Files of SPSS, Stata and SAS. A coded value is read as its label, and a missing one as empty."""

import io
from collections.abc import Iterator
from typing import Any

from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Entry, Unreadable
from isthmus._formats.isolation import isolated
from isthmus._formats.streams import check_expansion
from isthmus._formats.tables.columns import as_integer

KINDS = ("sav", "por", "dta", "sas7bdat", "xport")


def entries(kind: str, data: bytes, decoding: Decoding) -> Iterator[Entry]:
    named = None if decoding.or_unicode else decoding.named  # the file says its own
    columns = isolated(_columns, kind, data, named, remedy="Save it as CSV")
    for number, cells in enumerate(zip(*columns.values(), strict=True), 1):
        yield Entry(f"row {number}", dict(zip(columns, cells, strict=True)))


def _columns(kind: str, data: bytes, encoding: str | None) -> dict[str, list[Any]]:
    import pyreadstat

    options = {"encoding": encoding} if encoding and kind != "por" else {}
    try:
        read = getattr(pyreadstat, f"read_{kind}")
        table, about = read(io.BytesIO(data), output_format="dict", **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        raise Unreadable(
            f"it is damaged, or its encoding is not as it says ({error}). Save it as CSV"
        ) from None
    columns = {}
    for name, values in table.items():
        labels = about.variable_value_labels.get(name, {})
        columns[name] = [labels.get(value) or _typed(value) for value in values]
    cells = (cell for column in columns.values() for cell in column)
    check_expansion(sum(len(cell) for cell in cells if isinstance(cell, str)), len(data))
    return columns


def _typed(value: Any) -> Any:
    if value is None or value != value:
        return ""
    return as_integer(value) if isinstance(value, float) else value
