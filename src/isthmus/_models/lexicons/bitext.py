"""Which columns of a word list or of parallel text hold which language."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from isthmus._core.errors import Error, log
from isthmus._core.language_codes import language_code
from isthmus._formats.files import File
from isthmus._formats.tables.columns import column_key
from isthmus._models.lexicons.delimited import NUMBER, Cells, read_grid
from isthmus._text.language import detect

_HEAD = 300  # rows that the layout and the languages are told from
_USUAL = re.compile("ar|de|en|es|fa|fr|he|hi|it|ja|ko|nl|pl|pt|ru|sv|th|tr|uk|vi|zh")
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


def read_bitext(files: Sequence[File], layout: Layout) -> Bitext:
    grid = read_grid(files, layout.encoding)
    return from_grid(grid, " and ".join(file.name for file in files), layout)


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
    weights = next((i for i in after if _mostly(map(NUMBER.fullmatch, columns[i]))), None)

    def pair(row: Cells) -> tuple[str, str, float | None]:
        row += [""] * (len(columns) - len(row))
        given = weights is not None and NUMBER.fullmatch(row[weights])
        return row[chosen[0]], row[chosen[1]], float(given[0].replace(",", ".")) if given else None

    return Bitext(languages, map(pair, chain(head, grid)))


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
    """Only given or usual codes count, or the entry "de of" would be taken for a header."""
    wanted = set(map(language_code, given or ()))
    codes = [language_code(cell) or "" for cell in (first, second) if len(cell.split()) == 1]
    codes = [code for code in codes if (code in wanted if given else _USUAL.fullmatch(code))]
    return (codes[0], codes[1]) if len(set(codes)) == 2 else None


def _language(texts: Sequence[str], likely: Sequence[str]) -> str:
    votes = Counter(detect(" ".join(texts[i : i + 15]), likely) for i in range(0, len(texts), 15))
    return next((lang for lang, _ in votes.most_common() if lang), "")


def _chosen(columns: list[Cells], name: str, layout: Layout) -> list[int]:
    headers = [column_key(column[0]) for column in columns]
    if layout.columns:
        places = {key: i for i, header in enumerate(headers) for key in (str(i + 1), header)}
        if missing := [x for x in layout.columns if column_key(x) not in places]:
            shown = ", ".join(repr(column[0][:30]) for column in columns)
            raise Error(f"{name} has no column {missing[0]!r}. Its first row is: {shown}.")
        return [places[column_key(wanted)] for wanted in layout.columns]
    wanted = set(map(language_code, layout.languages or ()))
    texts = [
        position
        for position, column in enumerate(columns)
        if _mostly(any(map(str.isalpha, cell)) for cell in column)
        and (headers[position] != "id" or "id" in wanted)  # the code of Indonesian
    ]
    if len(texts) < 2:
        raise Error(
            f"{name} does not have two columns of text. Put each text beside its translation, "
            "with a tab between them."
        )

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
