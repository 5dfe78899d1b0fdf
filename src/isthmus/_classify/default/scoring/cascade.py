"""A doubtful text is read by its words, then by one encoder after another, until it is settled."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from isthmus._classify.default.reading.words import Words
from isthmus._classify.default.scoring.heads import Heads, VectorHead, centred
from isthmus._core.arrays import Array


class Reading(NamedTuple):
    """What the views so far say of each text: their heads' summed scores, and their vectors."""

    odds: Array
    vectors: Array

    @classmethod
    def of(cls, heads: Heads, words: Words, langs: Array, precision: type) -> Self:
        """By the word views."""
        vectors: Array = np.zeros((len(langs), 0), precision)
        if heads.vectors:
            summed: Array = words.vectors(heads.negation).astype(precision)
            vectors = centred(summed, langs, heads.vectors.centres)
        return cls(heads([], words, langs, precision), vectors)

    def plus(self, head: VectorHead, vectors: Array, langs: Array) -> "Reading":
        joined = np.hstack([self.vectors, centred(vectors, langs, head.centres)])
        return Reading(self.odds + head(vectors, langs), joined)

    def scores(self, gain: float, dense: Array | None) -> Array:
        return gain * (self.odds if dense is None else self.odds + self.vectors @ dense)

    def at(self, rows: Array) -> "Reading":
        return Reading(self.odds[rows], self.vectors[rows])


@dataclass(frozen=True)
class Stage:
    """It adds the `encoders` at these places to the reading, and settles those with the margin.

    odds = gain (the reading's odds + its vectors @ dense) + n-grams @ weights + bias[language]

    Format 2 has one stage, with `dense` folded into the heads.
    """

    encoders: list[int]
    gain: float
    dense: Array | None
    weights: Array
    bias: dict[str, Array]
    least_margin: float


def with_support(odds: Array, slope: float) -> Array:
    return np.column_stack([odds, slope * (odds.max(axis=1) - odds.mean(axis=1))])
