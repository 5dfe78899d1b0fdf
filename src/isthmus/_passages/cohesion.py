"""The cuts that leave passages most coherent, by dynamic programming.

Each passage draws its terms from a distribution of its own (Utiyama and Isahara's model, with that
distribution integrated out). Word vectors, sizes and the layout add to that log-likelihood.
A table of scores has, at [i, j], that of a passage of the sentences from i up to but without j.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count, islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from isthmus._core.arrays import Array, reciprocal, unit_rows
from isthmus._passages.sentences import Span, is_closed, line_breaks, size
from isthmus._text.analyzer import stems, words
from isthmus._text.scripts import HAN

if TYPE_CHECKING:
    from isthmus._models.encoders.vectors import WordVectors

_WINDOW = 160  # sentences solved at one time, at a cost that grows as the square
_PREPARED = 50_000  # words embedded at one time
_PRIOR = 0.5  # pseudo-count of each term: less makes a repeated term count for more
_USUAL_WORDS = 270  # the vocabulary granted to a short text: less cuts it into smaller passages
_CUT = 4.0  # the cost of a cut: more gives longer passages
_VECTORS = 3.5  # the weight of likeness in meaning, against that of repeated terms
_VECTORS_CUT = 3.0  # what that likeness gains from a cut by chance
_LAYOUT = 3.0  # how much cheaper a cut is for each line break at it, up to a blank line
_READABLE = (300, 1_300)  # bytes; outside these a passage pays for the square of its log excess
_UNREADABLE = 5.0  # the weight of that
_LONGEST = 2_400  # bytes, some 400 English words or 800 Chinese characters

_HAN_WORD = re.compile(f"[{HAN}]{{2,}}")


class Sentences(NamedTuple):
    """A text, and the span, the words and the terms of each of its sentences."""

    text: str
    spans: Sequence[Span]
    bags: Sequence[list[str]]
    terms: Sequence[list[str]]


def cohesive_cuts(
    texts: Sequence[tuple[str, str | None, Sequence[Span]]], vectors: "WordVectors | None"
) -> list[list[int]]:
    """For each text, the numbers of the sentences that open a passage, but for the first.

    Each step is taken for all texts before the next, which is much quicker than text by text.
    """
    bags = [[words(text[a:b], lang) for a, b in spans] for text, lang, spans in texts]
    vocabularies: defaultdict[str | None, set[str]] = defaultdict(set)
    for (_, lang, _), own in zip(texts, bags, strict=True):
        vocabularies[lang].update(*own)
    stem = {lang: _stems(list(found), lang) for lang, found in vocabularies.items()}
    if vectors is not None:
        vectors.prepare(list(islice(chain.from_iterable(vocabularies.values()), _PREPARED)))
    return [
        _cuts(Sentences(text, spans, own, _terms(own, stem[lang])), vectors)
        for (text, lang, spans), own in zip(texts, bags, strict=True)
    ]


def _stems(vocabulary: list[str], lang: str | None) -> dict[str, str]:
    return dict(zip(vocabulary, stems(vocabulary, lang), strict=True))


def _terms(bags: Sequence[list[str]], stem: Mapping[str, str]) -> list[list[str]]:
    """Chinese words that share a character are often of one subject, as words with one stem are."""
    if not _HAN_WORD.search("".join(chain.from_iterable(bags))):
        return [list(map(stem.__getitem__, bag)) for bag in bags]
    return [
        [*map(stem.__getitem__, bag), *"".join(filter(_HAN_WORD.fullmatch, bag))] for bag in bags
    ]


def _cuts(whole: Sentences, vectors: "WordVectors | None") -> list[int]:
    cuts, spans = [0], whole.spans
    while True:
        start = cuts[-1]
        part = slice(start, start + _WINDOW)
        window = Sentences(whole.text, spans[part], whole.bags[part], whole.terms[part])
        found = [start + cut for cut in best_cuts(_scores(window, vectors))]
        if start + _WINDOW >= len(spans):
            return cuts[1:] + found
        # The last passage may go on past the window, so it opens the next, unless it is most of it.
        cuts += found if found and found[-1] > start + _WINDOW // 4 else [*found, start + _WINDOW]


def best_cuts(scores: Array) -> list[int]:
    """The inner cuts of the partition whose passages have the highest sum of scores."""
    best, previous = np.zeros(len(scores)), [0] * len(scores)
    for stop in range(1, len(scores)):
        totals = best[:stop] + scores[:stop, stop]
        previous[stop] = int(totals.argmax())
        best[stop] = totals[previous[stop]]
    cuts, cut = [], previous[-1]
    while cut:
        cuts.append(cut)
        cut = previous[cut]
    return cuts[::-1]


def repetition(held: Array, vocabulary_size: float) -> Array:
    """The log-likelihood of each passage's terms, over that of drawing them uniformly.

    `held` says whether each sentence has each term: repetition inside one says nothing about its
    neighbours. A term seen c times since the passage began is (1 + c / prior) times likelier to
    come again, and the k-th draw is spread over (1 + k / (prior * vocabulary size)) times the mass.
    """
    repeated = held[:, held.sum(axis=0) > 1]
    before = _running(repeated)
    sentence, term = repeated.nonzero()
    since = np.maximum(before[sentence, term][:, None] - before.T[term], 0)
    odds = np.log1p(np.arange(len(held)) / _PRIOR)
    gains = _running(odds[since])[_running(repeated.sum(axis=1))].T
    drawn = _totals(held.sum(axis=1))
    spread = np.log1p(np.arange(drawn[0, -1]) / (_PRIOR * vocabulary_size))
    return gains - _running(spread)[drawn]


def _scores(sentences: Sentences, vectors: "WordVectors | None") -> Array:
    text, spans, bags, terms = sentences
    held = _count(terms)[1] > 0
    terms_a_word = (1 + sum(map(len, terms))) / (1 + sum(map(len, bags)))
    scores = repetition(held, _vocabulary_size(held, _USUAL_WORDS * terms_a_word))
    if vectors is not None and any(bags):
        scores += _VECTORS * _likeness(bags, vectors) - _VECTORS_CUT
    sizes = np.maximum(_totals(np.array([size(text, span) for span in spans])), 1)
    scores -= _UNREADABLE * np.log(sizes / sizes.clip(*_READABLE)) ** 2
    scores[sizes > _LONGEST] = -np.inf
    return scores - _CUT + _LAYOUT * _layout(text, spans)


def _count(bags: Sequence[Sequence[str]]) -> tuple[list[str], Array]:
    """As `counts.count`, but dense: at this size, making a sparse matrix is most of the cost."""
    tokens = list(chain.from_iterable(bags))
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    cells = np.fromiter(map(columns.__getitem__, tokens), int, len(tokens))
    cells += np.repeat(np.arange(len(bags)) * len(columns), list(map(len, bags)))
    counts = np.bincount(cells, minlength=len(bags) * len(columns))
    return list(columns), counts.reshape(len(bags), len(columns))


def _vocabulary_size(held: Array, usual: float) -> float:
    """A short text has not used all of its terms. Chao's estimate tells how many are to come."""
    _, once, twice = np.bincount(held.sum(axis=0), minlength=3)[:3]
    seen = max(held.shape[1], 1)
    return max(seen, min(usual, seen + once**2 / (2 * twice + 2)))


def _likeness(bags: Sequence[Sequence[str]], vectors: "WordVectors") -> Array:
    """The weighted cosines of all pairs of a passage's sentences, over its total weight."""
    vocabulary, counts = _count(bags)
    idf = np.log((len(bags) + 1) / (counts > 0).sum(axis=0), dtype=np.float32)
    tf_idf = np.log1p(counts, dtype=np.float32) * idf
    # The same as centring the words' vectors, on a smaller matrix.
    centred = tf_idf - tf_idf.mean(axis=1, keepdims=True)
    weights = np.sqrt(counts.sum(axis=1))
    meanings = unit_rows(centred @ vectors.units(vocabulary)) * weights[:, None]
    products = meanings @ meanings.T
    np.fill_diagonal(products, 0)
    corners = _running(_running(products).T)
    pairs = corners.diagonal()[:, None] + corners.diagonal() - 2 * corners
    return pairs * reciprocal(_totals(weights))


def _layout(text: str, spans: Sequence[Span]) -> Array:
    """How much more than its average gap the layout invites a cut before each sentence."""
    # A line that does not end as a sentence is a heading, and belongs with what follows.
    gaps = [
        min(line_breaks(text, above, below), 2) - (not is_closed(text, above))
        for above, below in pairwise(spans)
    ]
    usual = sum(gaps) / max(len(gaps), 1)
    return np.array([usual, *gaps, usual]) - usual


def _running(values: Array) -> Array:
    """The sums of the first 0, 1, ... n rows."""
    sums = np.zeros((len(values) + 1, *values.shape[1:]), np.result_type(values, int))
    values.cumsum(axis=0, out=sums[1:])
    return sums


def _totals(values: Array) -> Array:
    sums = _running(values)
    return np.maximum(sums - sums[:, None], 0)
