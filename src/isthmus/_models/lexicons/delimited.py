"""Word lists and parallel text, however they were saved, as rows of cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice, zip_longest
from typing import Any
from xml.etree import ElementTree

from isthmus._core.errors import Error, log
from isthmus._formats import Reader, as_text, read_rows, streams
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Unreadable
from isthmus._formats.files import File
from isthmus._text.scripts import HAN

Cells = list[str]

_HEAD = 300  # lines that the separator is told from
_KEYED = (".json", ".jsonl", ".ndjson", ".parquet")
_SHEETS = (".csv", ".xlsx", ".xlsm", ".xls", ".ods")
_SEPARATORS = ("\t", " ||| ", "::", "=", " - ", ",", ";", "：", ":", "，", "|")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
NUMBER = re.compile(r"\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE)
_BEFORE_HAN = re.compile(rf"(?<=[A-Za-z)])\s+(?=[{HAN}]+$)")


@contextmanager
def naming(file: File) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Error(f"{file.name}: {error}.") from error


def text_lines(file: File, encoding: str | None) -> Iterator[str]:
    with naming(file):
        for line in streams.lines(streams.blocks(file), Decoding(encoding), file.name):
            yield line.rstrip("\r\n")


def xml_elements(file: File, name: str) -> Iterator[ElementTree.Element]:
    """Each element of this name, without namespaces. It is emptied once the next is asked for."""
    try:
        with naming(file):
            for _, element in ElementTree.iterparse(streams.Stream(streams.blocks(file))):
                element.tag = element.tag.rpartition("}")[2]
                if element.tag == name:
                    yield element
                    element.clear()
    except (ElementTree.ParseError, ValueError) as error:
        raise Error(f"{file.name} is not well-formed XML: {error}. Export it again.") from error


def is_table(file: File) -> bool:
    return file.suffix in (*_KEYED, *_SHEETS, ".tmx")


def read_grid(files: Sequence[File], encoding: str | None) -> Iterator[Cells]:
    """Of one file with a column for each language, or of two files whose lines correspond."""
    if len(files) == 2:
        return _aligned(files[0], files[1], encoding)
    if len(files) > 2:
        raise Error(f"{len(files)} files were named. Name one table, or a file for each language.")
    if files[0].suffix in _KEYED:
        return _keyed(read_rows(files[0].path, encoding=encoding))
    if files[0].suffix == ".tmx":
        return _keyed(map(_segments, xml_elements(files[0], "tu")))
    if files[0].suffix in _SHEETS:
        return _sheet(files[0], encoding)
    return split_lines(text_lines(files[0], encoding))


def split_lines(lines: Iterable[str]) -> Iterator[Cells]:
    """Cells by the separator that most lines have, else by spaces."""
    lines = (line for line in lines if line.strip() and not line.startswith("# "))
    head = list(islice(lines, _HEAD))
    usual = (x for x in _SEPARATORS if 3 * sum(x in line for line in head) >= 2 * len(head))
    separator = next(usual, None)
    for line in chain(head, lines):
        if separator and separator in line:
            yield line.split(separator)
        elif len(cells := line.split()) == 3 and NUMBER.fullmatch(cells[2]):
            yield cells
        else:
            yield _BEFORE_HAN.split(line) if _BEFORE_HAN.search(line) else line.split(None, 1)


def _aligned(first: File, second: File, encoding: str | None) -> Iterator[Cells]:
    pairs = zip_longest(text_lines(first, encoding), text_lines(second, encoding))
    for number, (left, right) in enumerate(pairs):
        if (left is None and right) or (right is None and left):
            short, long = (first, second) if left is None else (second, first)
            raise Error(
                f"{short.name} ends after {number:,} lines and {long.name} goes on. "
                "Each line of one must be the translation of that line of the other."
            )
        yield [left or "", right or ""]


def _keyed(rows: Iterator[Mapping[str, Any]]) -> Iterator[Cells]:
    head = list(islice(rows, 2))
    if len(head) == 1 and len(head[0]) > 2:  # one object, of words and their translations
        yield from ([word, _cell(meaning)] for word, meaning in head[0].items())
        return
    names: list[str] = []
    for row in chain(head, rows):
        # Hugging Face's corpora keep both sides under "translation".
        row = next((value for value in row.values() if isinstance(value, Mapping)), row)
        if not names:
            yield (names := list(row))
        yield [_cell(row.get(name)) for name in names]


def _segments(unit: ElementTree.Element) -> dict[str, str]:
    """A unit of a translation memory, by language. Elements inside a segment hold formatting."""
    return {
        variant.get(_XML_LANG) or variant.get("lang", ""): " ".join(
            filter(None, [segment.text, *(code.tail for code in segment)])
        )
        for variant in unit.iter("tuv")
        for segment in variant.iter("seg")
    }


def _cell(value: object) -> str:
    return "; ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def _sheet(file: File, encoding: str | None) -> Iterator[Cells]:
    """Every row, the header too, as there may be none."""
    problems: Counter[str] = Counter()
    for document in Reader.of(text="1", encoding=encoding).documents([file]):
        if document.problem:
            problems[next(iter(problems), document.problem)] += 1
        yield list(map(as_text, document.fields.values()))
    for problem, count in problems.items():
        log.warning(f"Unreadable rows left out: {count:,}. The first is in {problem}")
