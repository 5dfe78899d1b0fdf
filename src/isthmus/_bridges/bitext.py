"""Text in two languages side by side, as people save it: word lists and parallel sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from isthmus._core.errors import Error, log
from isthmus._formats import Reader, as_text, read_rows, streams
from isthmus._formats.columns import column_key
from isthmus._formats.entries import Unreadable
from isthmus._formats.files import File
from isthmus._text.language import detect, language_code
from isthmus._text.scripts import HAN

Cells = list[str]

_HEAD = 300  # rows that the layout and the languages are told from
_KEYED = (".json", ".jsonl", ".ndjson", ".parquet")
_SHEETS = (".csv", ".xlsx", ".xlsm", ".xls", ".ods")
_SEPARATORS = ("\t", " ||| ", "::", "=", " - ", ",", ";", "：", ":", "，", "|")
_NUMBER = re.compile(r"\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE)
_BEFORE_HAN = re.compile(rf"(?<=[A-Za-z)])\s+(?=[{HAN}]+$)")
_USUAL = set(["ar", "de", "en", "es", "fa", "fr", "he", "hi", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "th", "tr", "uk", "vi", "zh"])
_SIDE = re.compile("source|target|src|tgt|trg|word|term|translation|meaning|原文|译文|词语|释义")
_ASIDE = re.compile("id|no|notes?|comments?|pos|pinyin|url|domain|编号|序号|拼音|词性|备注")


@dataclass(frozen=True)
class Layout:
    """What the user said about a file. Whatever is None is worked out."""

    languages: tuple[str, str] | None = None
    columns: tuple[str, str] | None = None
    encoding: str | None = None


class Bitext(NamedTuple):
    """Each row has a text in either language and, if the file gives one, a weight."""

    languages: tuple[str, str]
    rows: Iterator[tuple[str, str, float | None]]


@contextmanager
def naming(file: File) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Error(f"{file.name}: {error}.") from error


def text_lines(file: File, encoding: str | None) -> Iterator[str]:
    with naming(file):
        for line in streams.lines(streams.blocks(file), streams.Decoding(encoding), file.name):
            yield line.rstrip("\r\n")


def is_table(file: File) -> bool:
    return file.suffix in _KEYED + _SHEETS


def read_bitext(files: Sequence[File], layout: Layout) -> Bitext:
    """One file with a column for each language, or two files whose lines correspond."""
    if len(files) == 2:
        grid = _aligned(files[0], files[1], layout.encoding)
    elif len(files) > 2:
        raise Error(f"{len(files)} files were named. Name one table, or a file for each language.")
    elif files[0].suffix in _KEYED:
        grid = _keyed(read_rows(files[0].path, encoding=layout.encoding))
    elif files[0].suffix in _SHEETS:
        grid = _sheet(files[0], layout.encoding)
    else:
        grid = split_lines(text_lines(files[0], layout.encoding))
    return from_grid(grid, " and ".join(file.name for file in files), layout)


def split_lines(lines: Iterable[str]) -> Iterator[Cells]:
    """Cells by the separator that most lines have, else by spaces."""
    lines = (line for line in lines if line.strip() and not line.startswith("# "))
    head = list(islice(lines, _HEAD))
    usual = (x for x in _SEPARATORS if 3 * sum(x in line for line in head) >= 2 * len(head))
    separator = next(usual, None)
    for line in chain(head, lines):
        if separator and separator in line:
            yield line.split(separator)
        elif len(cells := line.split()) == 3 and _NUMBER.fullmatch(cells[2]):
            yield cells
        else:
            yield _BEFORE_HAN.split(line) if _BEFORE_HAN.search(line) else line.split(None, 1)


def from_grid(grid: Iterable[Cells], name: str, layout: Layout) -> Bitext:
    """Find the two columns of text, their languages, and any column of weights after them."""
    grid = ([cell.strip() for cell in row] for row in grid)
    head = list(islice((row for row in grid if sum(map(bool, row)) > 1), _HEAD))
    columns = [list(column) for column in zip_longest(*head, fillvalue="")]
    chosen = _chosen(columns, name, layout)
    first, second = (columns[position] for position in chosen)
    languages = _header_languages(first[0], second[0], layout.languages)
    by_name = layout.columns and not layout.columns[0].isdecimal()
    if languages or by_name or all(_SIDE.fullmatch(column_key(x[0])) for x in (first, second)):
        head, first, second = head[1:], first[1:], second[1:]
    languages = languages or side_languages(first, second, name, layout.languages)
    log.info(f"Reading {name} as {languages[0]} and {languages[1]}.")
    after = range(max(chosen) + 1, len(columns))
    weights = next((i for i in after if _mostly(map(_NUMBER.fullmatch, columns[i]))), None)

    def rows() -> Iterator[tuple[str, str, float | None]]:
        for row in chain(head, grid):
            row += [""] * (len(columns) - len(row))
            given = weights is not None and _NUMBER.fullmatch(row[weights])
            yield (
                row[chosen[0]],
                row[chosen[1]],
                float(given[0].replace(",", ".")) if given else None,
            )

    return Bitext(languages, rows())


def side_languages(
    first: Sequence[str],
    second: Sequence[str],
    name: str,
    given: tuple[str, str] | None,
    hints: Sequence[str] = (),
) -> tuple[str, str]:
    """Detection leans to the hints. The given languages are taken in the order that fits."""
    likely = [code for code in map(language_code, given or hints) if code]
    found = [_language(texts, likely) for texts in (first, second)]
    if given:
        if len(set(likely)) < 2:
            raise Error(f"--languages takes two codes, such as fr en, not {' '.join(given)}.")
        straight, crossed = (sum(map(str.__eq__, order, found)) for order in (likely, likely[::-1]))
        found = likely[::-1] if crossed > straight else likely
    if not all(found) or found[0] == found[1]:
        raise Error(
            f"Cannot tell the two languages of {name} apart. Name them, as in --languages fr en."
        )
    return found[0], found[1]


def _header_languages(
    first: str, second: str, given: Sequence[str] | None
) -> tuple[str, str] | None:
    """Any two letters may be a code, so that "de of" would be a header, were `_USUAL` not asked."""
    left, right = (
        language_code(cell) if len(cell.split()) == 1 else None for cell in (first, second)
    )
    known = set(map(language_code, given)) if given else _USUAL
    return (left, right) if left and right and left != right and {left, right} <= known else None


def _language(texts: Sequence[str], likely: Sequence[str]) -> str:
    votes = Counter(detect(" ".join(texts[i : i + 15]), likely) for i in range(0, len(texts), 15))
    return next((lang for lang, _ in votes.most_common() if lang), "")


def _chosen(columns: list[Cells], name: str, layout: Layout) -> list[int]:
    headers = [column_key(column[0]) for column in columns]
    if layout.columns:
        places = {str(i + 1): i for i in range(len(columns))} | {
            x: i for i, x in enumerate(headers)
        }
        if missing := [x for x in layout.columns if column_key(x) not in places]:
            shown = ", ".join(repr(column[0][:30]) for column in columns)
            raise Error(f"{name} has no column {missing[0]!r}. Its first row is: {shown}.")
        return [places[column_key(wanted)] for wanted in layout.columns]
    texts = [
        i for i, column in enumerate(columns) if _mostly(any(map(str.isalpha, x)) for x in column)
    ]
    if len(texts) < 2:
        raise Error(
            f"{name} does not have two columns of text. Put each text beside its translation, "
            "with a tab between them."
        )
    wanted = set(map(language_code, layout.languages or ()))

    def merit(position: int) -> tuple[bool, ...]:
        header, code = headers[position], language_code(columns[position][0])
        named = bool(code or _SIDE.fullmatch(header))
        fits = bool(wanted) and _language(columns[position], ()) in wanted
        return code in wanted, not _ASIDE.fullmatch(header), fits, named

    chosen = sorted(sorted(texts, key=merit, reverse=True)[:2])
    if len(texts) > 2:
        log.info(f"Using columns {chosen[0] + 1} and {chosen[1] + 1}. --columns names others.")
    return chosen


def _mostly(answers: Iterable[object]) -> bool:
    truths = list(map(bool, answers))
    return 2 * sum(truths) >= len(truths)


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
