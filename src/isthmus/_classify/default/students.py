"""The texts from which the n-grams learn, and how much each n-gram counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from isthmus._classify.default.lessons import Lessons
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.default.stages.algebra import FEW
from isthmus._core.arrays import Array, Sparse, unit_rows, with_data
from isthmus._text.language import main_languages

PENALTY = 0.05  # small, so that a text like one that was fitted gets much the same answer
_LEAST_RELEVANCE = 0.05
_SHORT_TEXT = 40  # n-grams; in texts this short, a rare one is often all that there is to go by
_WEIGHTS = 4_000_000  # n-grams times labels: a model's size against its reach
_EXAMPLES = 1_000  # in other languages than the target's, so that the model can read those too


@dataclass(frozen=True)
class Students:
    """The target's texts as n-grams, and after them those of the examples at `examples`."""

    ngrams: Ngrams
    counts: Sparse
    langs: Array
    examples: Array

    @classmethod
    def of(cls, features: Features, lessons: Lessons, labels: int) -> Self:
        foreign = ~np.isin(lessons.langs, main_languages(features.langs.tolist()))
        # With one label, examples alone would teach that all of their language fits.
        examples = np.flatnonzero(foreign & (labels > 1))[:_EXAMPLES]
        others = [lessons.texts[row] for row in examples]
        # Boilerplate gives no n-grams, but it stays in the rows, as it will in new texts.
        clean = [each.text for each in (*features.cleaned, *others)]
        ngrams = Ngrams.of(clean, _WEIGHTS // (labels + 1))
        counts = ngrams.matrix([each.text for each in (*features.texts, *others)])
        return cls(ngrams, counts, np.r_[features.langs, lessons.langs[examples]], examples)


def relevance_of(counts: Sparse, odds: Array) -> Array:
    """How far the texts that hold an n-gram lean to some label, as in NBSVM. 0 if none holds it.

    Ridge alone would learn each text by its rarest n-grams, which say little of a new one.
    """
    held = with_data(counts, np.ones_like(counts.data))
    holders = held.sum(axis=0)
    leaning = (held.T @ odds) / (holders + FEW)[:, None]
    spread = np.sqrt((odds**2).sum() / (odds.size or 1)) or 1
    relevance = np.sqrt((leaning**2).mean(axis=1)) / spread + _LEAST_RELEVANCE
    power = counts.nnz / (counts.nnz + _SHORT_TEXT * len(odds) + 1)
    return (relevance**power * (holders > 0)).astype(np.float32)


def scaled(counts: Sparse, relevance: Array) -> Sparse:
    return unit_rows(with_data(counts, counts.data * relevance[counts.indices]))
