"""Which files an output may take the place of: never an input, nor a person's work."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from isthmus._core.atomic import StrPath, check_writable
from isthmus._core.cache import cache_folder
from isthmus._core.errors import Error
from isthmus._core.labels import Label
from isthmus._formats.decoding import Decoding
from isthmus._formats.files import STDIN, find_files
from isthmus._formats.labels.reading import read_labels
from isthmus._formats.recognition import open_entries
from isthmus._formats.tables.answer_sheets import changed_tag, scores_in, variables_in
from isthmus._formats.tables.columns import Columns

_TABLES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".sav", ".dta"}
_TABLES |= {".xlsx", ".xlsm", ".xls", ".ods"}
_WORKSPACE = b"SQLite format 3\0"
# Each table that Isthmus writes has one of these sets of columns, unless it is all labels.
_SHARES = {"share", "documents"}
_OWN = (
    *({"confidence"}, {"choices"}, {"request"}, {"term", "estimate"}),
    *({"id", "translation"}, {"document", "start", "end"}),
)
_REMEDY = "which would be lost. Name another output, or move or delete that file."


def check_replaceable(
    path: StrPath, inputs: Iterable[StrPath] = (), *, table: bool = False
) -> None:
    """Refuse, before any long work, a file that cannot or must not be written.

    A `table` may replace one that Isthmus wrote there and nobody has changed, unless that has
    become the only copy of a workspace's labels.
    """
    check_writable(path)
    if not Path(path).is_file():
        return
    _check_not_input(path, inputs)
    noted = original = ""
    with suppress(OSError):
        noted, _, original = os.fsdecode(_note(path).read_bytes()).partition("\n")
    is_unchanged = bool(noted) and noted == _digest(path)
    if noted and not is_unchanged and any(len(row) > 1 for row in _rows(path)):
        raise Error(f"{path} already holds labels or edits that Isthmus did not write, {_REMEDY}")
    if not (table and is_unchanged) or (original and not Path(original).exists()):
        check_holds_no_labels(path)


def check_distinct(*outputs: StrPath | None) -> None:
    taken: list[Path] = []
    for output in filter(None, outputs):
        if (real := Path(output).resolve()) in taken:
            raise Error(f"{output} is named for two outputs. Give each a name of its own.")
        taken.append(real)


def check_holds_no_labels(path: StrPath) -> None:
    """Refuse a workspace, a table in which a person gave any label, or one that a person made.

    In the last, labels may stand in columns of any name.
    """
    with suppress(OSError), Path(path).open("rb") as file:
        if file.read(len(_WORKSPACE)) == _WORKSPACE:
            raise Error(f"{path} is a workspace or another database, {_REMEDY}")
    rows = _rows(path)
    first = next(rows, None)
    if first is None or first.keys() >= _SHARES:  # a table of shares names labels, and gives none
        return
    asked = [name.removesuffix(".choices") for name in first if name.endswith(".choices")]
    labels = read_labels(chain([first], rows), variables=variables_in(first) or asked or [""])
    found = False
    with suppress(Error):  # it has no label column
        found = any(map(_is_own_work, labels))
        if "labels" in first and not found:
            found = bool(changed_tag(read_labels(_rows(path))))
    if found:
        raise Error(f"{path} already holds labels that a person gave, {_REMEDY}")
    names = {name.rpartition(".")[2] for name in first}
    if len(first) > 1 and not any(names >= own for own in _OWN):
        raise Error(f"{path} already holds rows that Isthmus did not write, {_REMEDY}")


def note_written(path: StrPath, original: StrPath = "") -> None:
    """An edit to a tag, a translation or a column of notes shows in no other way.

    `original` is the workspace whose labels the file repeats.
    """
    with suppress(OSError):
        if Path(path).is_file():
            _note(path).parent.mkdir(parents=True, exist_ok=True)
            _note(path).write_bytes(os.fsencode(f"{_digest(path)}\n{original}"))


def _is_own_work(label: Label) -> bool:
    """An answer that only repeats a correction has the scores 1 and 0 to match."""
    if label.value is None or label.author.kind != "person":
        return False
    scores = scores_in(label.item.fields)
    is_copy = {*scores.values()} <= {0, 1} and {x for x in scores if scores[x]} == {*label.value}
    return not (scores and is_copy)


def _rows(path: StrPath) -> Iterator[Mapping[str, Any]]:
    """Those that can be read."""
    if Path(path).is_file() and Path(Path(path).name.lower().removesuffix(".gz")).suffix in _TABLES:
        with suppress(Error):
            for entry in open_entries(find_files([path])[0], None, Columns(), Decoding())[1]:
                with suppress(Error):
                    yield entry.row()


def _check_not_input(path: StrPath, inputs: Iterable[StrPath]) -> None:
    target = Path(path).stat()
    for file in find_files(inputs):
        try:
            source = os.fstat(sys.stdin.fileno()) if file.path == STDIN else Path(file.path).stat()
        except OSError:
            continue
        if os.path.samestat(source, target):
            raise Error(f"{path} is also an input, and would be overwritten. Name another output.")


def _note(path: StrPath) -> Path:
    return cache_folder() / "written" / hashlib.sha256(bytes(Path(path).resolve())).hexdigest()


def _digest(path: StrPath) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
