"""Hearst's TextTiling, with Wu and Oard's settings and their splitting of long tiles."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import regex
from scipy import ndimage, signal, sparse

from isthmus._core.arrays import Array, unit_rows
from isthmus._passages.sentences import Span, line_breaks
from isthmus._text.analyzer import tokens
from isthmus._text.counts import count

PSEUDO_SENTENCE = 7  # words, stop words included
BLOCK = 10  # pseudo-sentences compared on each side of a gap
_APART = 3  # the fewest pseudo-sentences between two boundaries
_PIECE = 140  # words

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def tile_cuts(text: str, spans: Sequence[Span], lang: str | None) -> list[int]:
    """The numbers of the sentences that open a passage, but for the first."""
    by_sentence = [_terms_in_order(text[start:end], lang) for start, end in spans]
    lengths = [len(terms) for terms in by_sentence]
    starts = np.cumsum([0, *lengths])
    gaps = valleys(gap_scores([term for terms in by_sentence for term in terms]))
    paragraphs = [n for n, pair in enumerate(pairwise(spans), 1) if line_breaks(text, *pair)]
    tiles = _snap((gaps + 1) * PSEUDO_SENTENCE, starts, np.array([0, *paragraphs, len(spans)]))
    return [
        first + cut
        for first, stop in pairwise(sorted({0, *tiles.tolist(), len(spans)}))
        for cut in (0, *split_long(lengths[first:stop]))
    ][1:]


def gap_scores(terms: Sequence[str]) -> Array:
    """The cosine of the blocks on the two sides of each gap between pseudo-sentences."""
    starts = range(0, len(terms), PSEUDO_SENTENCE)
    if len(starts) < 2:
        return np.zeros(0)
    _, counts = count(list(filter(None, terms[i : i + PSEUDO_SENTENCE])) for i in starts)
    shape, reach = (len(starts) - 1, len(starts)), np.arange(min(BLOCK, len(starts) - 1))
    left, right = (
        unit_rows(
            sparse.diags_array([1.0] * len(reach), offsets=side, shape=shape).tocsr() @ counts
        )
        for side in (-reach, reach + 1)
    )
    return (left * right).sum(axis=1)


def valleys(scores: Array) -> Array:
    """The valleys of the smoothed scores that are deeper than the mean less half a deviation."""
    smooth = ndimage.uniform_filter1d(scores, 3, mode="nearest").round(9)
    lows, _ = signal.find_peaks(-smooth, distance=_APART)
    if not len(lows):
        return lows
    depths = (_climb(smooth) + _climb(smooth[::-1])[::-1] - 2 * smooth)[lows]
    # Without the second bound, one of a few equally clear boundaries would always be dropped.
    return lows[depths >= min(depths.mean() - depths.std() / 2, depths.max() / 2)]


def split_long(lengths: Sequence[int]) -> Iterator[int]:
    """Where a tile whose sentences have these numbers of words is cut further."""
    total, filled = sum(lengths), 0
    if (len(lengths) >= 3 and total >= 200) or (len(lengths) >= 7 and total >= _PIECE):
        for number, length in enumerate(lengths):
            if filled and filled + length > _PIECE:
                yield number
                filled = 0
            filled += length


def _terms_in_order(sentence: str, lang: str | None) -> list[str]:
    """A stop word fills its place in a pseudo-sentence, as an empty term."""
    terms, position = [], 0
    for token in tokens(sentence, lang):
        terms += [""] * len(_WORD.findall(sentence, position, token.start)) + [token.term]
        position = token.end
    return terms + [""] * len(_WORD.findall(sentence, position))


def _climb(scores: Array) -> Array:
    """The height reached from each gap by going left for as long as the scores do not fall."""
    is_top = np.diff(scores, prepend=-np.inf) > 0
    return scores[np.maximum.accumulate(np.arange(len(scores)) * is_top)]


def _snap(places: Array, starts: Array, paragraphs: Array) -> Array:
    """The sentence that opens the nearest paragraph within a block, else the nearest sentence."""
    opening = paragraphs[_nearest(starts[paragraphs], places)]
    is_inner = (opening > 0) & (opening < paragraphs[-1])
    is_near = np.abs(starts[opening] - places) <= BLOCK * PSEUDO_SENTENCE
    return np.where(is_inner & is_near, opening, _nearest(starts, places))


def _nearest(marks: Array, places: Array) -> Array:
    return np.searchsorted((marks[:-1] + marks[1:]) / 2, places)
