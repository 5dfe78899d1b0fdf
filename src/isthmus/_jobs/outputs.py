"""The files that a job on finished answers reads and writes, which are checked before any work."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from isthmus._core.atomic import StrPath
from isthmus._core.cautions import cautions
from isthmus._core.errors import Error
from isthmus._formats import check_distinct, check_output, check_replaceable, writing
from isthmus._formats.labels.sheets import is_path, name_of
from isthmus._reports.signature import Provenance


@contextmanager
def recorded(
    inputs: Mapping[str, Iterable[Any]],
    output: StrPath | None = None,
    report: StrPath | None = None,
    plot: StrPath | None = None,
) -> Iterator[Provenance]:
    """Check the outputs, and keep the files among the `inputs` and the warnings for a report."""
    files = {role: [name_of(x, "") for x in own if is_path(x)] for role, own in inputs.items()}
    paths = [name for names in files.values() for name in names]
    check_output(output, paths)
    if plot and Path(plot).suffix.lower() not in (".svg", ".png", ".pdf"):
        raise Error(
            f"Cannot tell what kind of figure {plot} should be. End it in .svg, .png or .pdf."
        )
    for path in filter(None, (report, plot)):
        check_replaceable(path, paths)
    check_distinct(output, report, plot)
    with cautions() as kept:
        yield Provenance({role: names for role, names in files.items() if names}, kept)


def write_rows(
    path: StrPath, rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()
) -> None:
    with writing(path, list(rows[0]) if rows else columns) as write:
        for row in rows:
            write(dict(row))
