"""A page's text in the order in which people read it, from where its words stand.

A PDF holds text in the order in which it is drawn. That may go across two columns, and for Arabic
or Hebrew it mostly goes from left to right.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from isthmus._formats.entries import Unreadable

Box = tuple[float, float, float, float]  # left, bottom, right, top

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SHAPES = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
# In a line that runs from the right, numbers and Latin phrases still run from the left.
_FROM_THE_LEFT = re.compile(r"L(?:[LDP ]*[LD])?|D(?:P?D)*")
_FROM_THE_RIGHT = re.compile(r"R(?:[RP ]*R)?")
# Letters that only end a word, and those that mostly start one: Arabic's article.
_IN_ORDER = regex.compile(r"\B[ةىםןץףך]\b|\bال\B")
_REVERSED = regex.compile(r"\b[ةىםןץףך]\B")
_LEAST_COLUMN = 6  # a column's width, in heights of its type: less is a label or a number
_GAP = 0.9  # between columns, likewise. The widest space of a justified line is less
_SPACE = 0.22  # between words where no space is drawn, likewise


class _Run(NamedTuple):
    """Characters side by side, and where they stand."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_wide(self) -> bool:
        return self.right - self.left > _LEAST_COLUMN * self.height

    def is_level_with(self, other: "_Run") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return 2 * shared >= min(self.height, other.height)


def in_order(text: str, box: Callable[[int], Box]) -> str:
    """`text` has its lines as they are drawn, and `box` says where each of its characters is."""
    has_arabic = bool(_RIGHT_TO_LEFT.search(text))
    if has_arabic:
        lines = [_turned(letters) for letters in _letters_by_line(text, box)]
    else:
        lines = [_words(line, box) for line in re.finditer(r"[^\r\n]+", text)]
    runs = [run for line in lines for run in line]
    if gutters := _gutters(runs):
        return "\n".join(_by_column(runs, gutters, from_right=_is_mostly_arabic(text)))
    return "\n".join(map(_joined, lines)) if has_arabic else text.replace("\r\n", "\n")


def check_direction(text: str) -> None:
    """Refuse what the spelling shows to be backwards still."""
    if _RIGHT_TO_LEFT.search(text):
        backwards = len(_REVERSED.findall(text))
        if backwards > 1 and 10 * backwards > len(_IN_ORDER.findall(text)):
            raise Unreadable(
                "the PDF's Arabic or Hebrew text cannot be put in order. "
                "Run OCR on it, or give the file that it was made from"
            )


def _joined(line: list[_Run]) -> str:
    return " ".join(run.text for run in line)


def _is_mostly_arabic(text: str) -> bool:
    """Or in another script that runs from the right."""
    count = len(_RIGHT_TO_LEFT.findall(text))
    return bool(count) and 3 * count > sum(map(str.isalpha, text))


def _parted(pieces: list[_Run], said: Callable[[list[_Run]], str]) -> list[_Run]:
    """A line, cut at its wide gaps."""
    gaps = (b.left - a.right > _GAP * max(a.height, b.height) for a, b in pairwise(pieces))
    cuts = [0, *(place for place, is_gap in enumerate(gaps, 1) if is_gap), len(pieces)]
    parts = filter(None, (pieces[start:end] for start, end in pairwise(cuts)))
    return [part[0]._replace(text=said(part), right=part[-1].right) for part in parts]


def _words(line: re.Match[str], box: Callable[[int], Box]) -> list[_Run]:
    words = []
    for word in re.finditer(r"\S+", line[0]):
        left, bottom, _, top = box(line.start() + word.start())
        words.append(_Run(word[0], left, bottom, box(line.start() + word.end() - 1)[2], top))
    return _parted(words, _joined)


def _letters_by_line(text: str, box: Callable[[int], Box]) -> Iterator[list[_Run]]:
    """The lines of `text` will not do, since they also end at a raised vowel mark."""
    line: list[_Run] = []
    tallest = None
    for found in re.finditer(r"[^\r\n]", text):
        letter = _Run(found[0], *box(found.start()))
        if letter.text.strip() and not unicodedata.combining(letter.text):
            if tallest and not tallest.is_level_with(letter):
                yield [x._replace(bottom=tallest.bottom, top=tallest.top) for x in line]
                line, tallest = [], None
            tallest = max(tallest or letter, letter, key=lambda x: x.height)
        line.append(letter)
    if tallest:
        yield [x._replace(bottom=tallest.bottom, top=tallest.top) for x in line]


def _turned(letters: list[_Run]) -> list[_Run]:
    """The runs of a line, each in the order in which it was typed."""
    letters = sorted(letters, key=lambda letter: letter.middle)
    spaces = [letter.middle for letter in letters if letter.text.isspace()]
    marks = [letter for letter in letters if unicodedata.combining(letter.text)]
    shown = (x for x in letters if not x.text.isspace() and not unicodedata.combining(x.text))
    glyphs = [_glyph(list(same)) for _, same in groupby(shown, key=lambda x: (x.left, x.right))]
    for mark in marks if glyphs else ():
        base = max(bisect(glyphs, mark.middle, key=lambda glyph: glyph.left) - 1, 0)
        glyphs[base] = glyphs[base]._replace(text=glyphs[base].text + mark.text)
    runs = _parted(glyphs, lambda part: _as_typed(part, spaces))
    return runs[::-1] if _is_mostly_arabic(_joined(runs)) else runs


def _glyph(letters: list[_Run]) -> _Run:
    """PDFium turns a ligature's letters round, unless it had them as one character."""
    text = "".join(letter.text for letter in letters)
    is_turned = _RIGHT_TO_LEFT.match(text) and not re.fullmatch("ل[اأإآ]|الله", text)
    return letters[0]._replace(text=text[::-1] if is_turned else text)


def _as_typed(glyphs: list[_Run], spaces: list[float]) -> str:
    texts = [glyphs[0].text]
    for before, glyph in pairwise(glyphs):
        has_space = bisect(spaces, before.middle) < bisect(spaces, glyph.middle)
        if glyph.left - before.right > glyph.height * (_SPACE / 4 if has_space else _SPACE):
            texts.append(" ")
        texts.append(glyph.text)
    is_arabic = _is_mostly_arabic("".join(texts))
    against = _FROM_THE_LEFT if is_arabic else _FROM_THE_RIGHT
    for found in against.finditer("".join(map(_kind, texts))):
        texts[slice(*found.span())] = reversed(texts[slice(*found.span())])
    typed = "".join(reversed(texts) if is_arabic else texts)
    return _SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), typed)


def _kind(glyph: str) -> str:
    """A digit, a letter that runs from the right or the left, a space or punctuation."""
    if glyph[0].isdigit():
        return "D"
    if _RIGHT_TO_LEFT.match(glyph):
        return "R"
    return "L" if glyph[0].isalpha() else " " if glyph == " " else "P"


def _gutters(runs: list[_Run]) -> list[float]:
    """Where the text as drawn keeps crossing from one column to the next."""
    gaps = [
        (min(a.right, b.right), max(a.left, b.left))
        for a, b in pairwise(runs)
        if a.is_wide and b.is_wide and abs(a.top - b.top) < a.height
    ][:500]
    found = []
    while gaps := [(start, end) for start, end in gaps if start < end]:
        middles = [end - 1 for _, end in gaps]
        best = max(middles, key=lambda x: sum(start < x < end for start, end in gaps))
        rest = [(start, end) for start, end in gaps if not start < best < end]
        crossings = len(gaps) - len(rest)
        if crossings < 2 or 5 * crossings < sum(run.left < best < run.right for run in runs):
            break
        found.append(best)
        gaps = rest
    return sorted(found)


def _by_column(runs: list[_Run], gutters: list[float], *, from_right: bool) -> list[str]:
    """What lies across a gutter, such as a heading, ends the columns above it."""

    def is_across(run: _Run) -> bool:
        return bisect(gutters, run.left) != bisect(gutters, run.right)

    levels = sorted(-run.top for run in runs if is_across(run))

    def place(run: _Run) -> tuple[int, float]:
        column = bisect(gutters, run.left) * (-1 if from_right else 1)
        return bisect(levels, -run.top), float("-inf") if is_across(run) else column

    return [run.text for run in sorted(runs, key=place)]
