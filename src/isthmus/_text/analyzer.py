"""Text to terms. Documents, queries and dictionary entries all pass through here.

A word is normalised (NFKC, lower case, Simplified characters) and is no stop word. A term is the
stem of a word. Latin words inside a language with another script are treated as English, so that
names and numbers meet their twins in English text.
"""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from isthmus._text.function_words import function_words
from isthmus._text.scripts import HAN, KANA, SOUTHEAST_ASIAN

if TYPE_CHECKING:
    import regex
    import Stemmer

_LONGEST_WORD = 40  # anything longer is a hash or an encoded blob
_COMPOUND = 4  # characters; the parts of a shorter word seldom mean what it does
_LONGEST_RUN = 2_000  # unpunctuated text is segmented in pieces, so that time stays linear

_ICU_SCRIPTS = {"ja": f"{HAN}{KANA}々", **dict.fromkeys(("th", "lo", "my", "km"), SOUTHEAST_ASIAN)}
_OTHER_SCRIPTS = {"zh", "ko", *_ICU_SCRIPTS}
_ASCII_WORD = re.compile("[a-z0-9]+")


class Token(NamedTuple):
    term: str
    word: str
    start: int
    end: int


def terms(text: str, lang: str | None) -> list[str]:
    """The terms of a text, as a bag: their order is not kept."""
    unspaced, spaced = _words(text, lang)
    return unspaced + stems(spaced, lang)


def words(text: str, lang: str | None) -> list[str]:
    """The words of a text, as a bag."""
    unspaced, spaced = _words(text, lang)
    return unspaced + spaced


def words_of_each(texts: Sequence[str], lang: str | None) -> Iterator[list[str]]:
    """The same for a dictionary's many headwords, where calling the segmenter is the cost."""
    runs, cut = _segmenter(lang)
    unspaced = list(filter(runs.fullmatch, texts))
    lines = dict(zip(unspaced, " ".join(cut("\n".join(unspaced))).split("\n"), strict=False))
    dropped = _dropped(lang).__contains__
    for text in texts:
        yield [*filterfalse(dropped, lines[text].split())] if text in lines else words(text, lang)


def tokens(text: str, lang: str | None, *, stop_words: bool = False) -> list[Token]:
    """The same words in order, each with its term and its place in the original text."""
    found = list(_placed_words(text, lang, frozenset() if stop_words else _dropped(lang)))
    found_terms = stems([word for word, _, _ in found], lang)
    return [Token(term, *placed) for term, placed in zip(found_terms, found, strict=True)]


def parts(word: str) -> list[str]:
    """The words that a long Chinese one is made of."""
    if len(word) < _COMPOUND or not re.fullmatch(f"[{HAN}]+", word):
        return []
    import rjieba

    return [x for x in rjieba.cut_for_search(word) if x != word and len(x) > 1]


def stems(found: list[str], lang: str | None) -> list[str]:
    """The term of each word."""
    stemmer = _stemmer(lang, threading.get_ident())
    return stemmer.stemWords(found) if stemmer else found


def _words(text: str, lang: str | None) -> tuple[list[str], list[str]]:
    dropped = _dropped(lang).__contains__
    if text.isascii():
        unspaced, spaced = [], _ASCII_WORD.findall(text.lower())
    else:
        runs, cut = _segmenter(lang)
        parts = runs.split(text)
        unspaced = list(filterfalse(dropped, cut(" ".join(parts[1::2])))) if parts[1:] else []
        spaced = _fold(" ".join(_word().findall(" ".join(parts[::2]))))
    return unspaced, [word for word in filterfalse(dropped, spaced) if len(word) <= _LONGEST_WORD]


def _placed_words(
    text: str, lang: str | None, dropped: frozenset[str]
) -> Iterator[tuple[str, int, int]]:
    runs, cut = _segmenter(lang)
    start = 0
    for position, part in enumerate(runs.split(text)):
        end = start + len(part)
        if position % 2:
            for word in cut(part):
                stop = min(start + len(word), end)
                if word not in dropped:
                    yield word, start, stop
                start = stop
        else:
            for match in _word().finditer(text, start, end):
                for word in _fold(match[0]):
                    if word not in dropped and len(word) <= _LONGEST_WORD:
                        yield word, match.start(), match.end()
        start = end


def _fold(text: str) -> list[str]:
    # Lower-casing the Turkish İ leaves a combining dot behind.
    return normalize("NFKC", text).lower().replace("i\u0307", "i").split()


@cache
def _segmenter(lang: str | None) -> tuple[re.Pattern[str], Callable[[str], list[str]]]:
    """A pattern for the runs of text without spaces, and the function that cuts them."""
    runs = re.compile(f"([{_ICU_SCRIPTS.get(lang or '', HAN)}]{{1,{_LONGEST_RUN}}})")
    if lang in _ICU_SCRIPTS:
        return runs, partial(_cut_with_icu, lang=lang)
    return runs, _cut_chinese


def _cut_chinese(text: str) -> list[str]:
    import rjieba

    return rjieba.cut(_simplifier()(normalize("NFKC", text)))


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


@cache
def _word() -> "regex.Pattern[str]":
    import regex

    return regex.compile(r"[\p{L}\p{M}\p{N}]+")


def _cut_with_icu(text: str, lang: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    # NFKC would split the Thai vowel AM in two, and ICU's dictionary spells it as one.
    return list(WordBreaker(normalize("NFKC", text) if lang == "ja" else text, lang))


@cache
def _dropped(lang: str | None) -> frozenset[str]:
    english = function_words("en") if lang in _OTHER_SCRIPTS else frozenset()
    return function_words(lang) | english | frozenset(" abcdefghijklmnopqrstuvwxyz\ufe0f")


@cache
def _stemmer(lang: str | None, thread: int) -> "Stemmer.Stemmer | None":
    """A stemmer has state, so each thread gets its own."""
    import Stemmer

    try:
        return Stemmer.Stemmer(
            "porter" if lang == "en" or lang in _OTHER_SCRIPTS else lang or "", 0
        )
    except KeyError:
        return None
