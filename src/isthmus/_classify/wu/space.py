"""One language's local space, and the ways to bring another language's examples into it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from isthmus._classify.translation import Counted, translation_into
from isthmus._core.arrays import Array, Sparse, unit_rows
from isthmus._models.lexicons.lexicon import Table
from isthmus._text.counts import columns_of
from isthmus.estimators._lsa import LocalLSA, Okapi


@dataclass(frozen=True)
class Space:
    vocabulary: list[str]
    okapi: Okapi
    axes: Array  # T, of shape (terms, dimensions)

    @classmethod
    def of(cls, passages: Counted) -> Self:
        axes = LocalLSA().fit(passages.counts).components_.T
        return cls(passages.vocabulary, Okapi.of(passages.counts), axes.astype(np.float32, "C"))

    @cached_property
    def columns(self) -> dict[str, int]:
        return columns_of(self.vocabulary)

    def fold_in(self, weights: Sparse) -> Array:
        return unit_rows(weights.astype(np.float32) @ self.axes)

    def native(self, counts: Sparse) -> Array:
        return self.fold_in(self.okapi.weigh(counts))

    def foreign(self, passages: Counted, source: Okapi, table: Table, transfer: str) -> Array:
        """Vectors of passages from another language, whose collection `source` describes."""
        translation = translation_into(self.columns, table, passages.vocabulary)
        if transfer.startswith("fold"):
            return self.fold_in(source.weigh(passages.counts) @ translation)
        lengths = passages.counts.sum(axis=1)
        translated = passages.counts @ translation
        return self.fold_in(source.translated(translation).weigh(translated, lengths))


class Neighbors(NamedTuple):
    """Examples as unit vectors of one space, and their class numbers."""

    vectors: Array
    classes: Array

    def joined(self, foreign: "Neighbors", transfer: str) -> "Neighbors":
        """These native examples, and the translated ones as `transfer` adds them."""
        if transfer == "base":
            return self
        vectors = foreign.vectors.copy()
        if transfer in ("foldc", "trtdc"):
            for aspect in np.intersect1d(self.classes, foreign.classes):
                moved, centre = foreign.classes == aspect, self.vectors[self.classes == aspect]
                vectors[moved] += centre.mean(axis=0) - vectors[moved].mean(axis=0)
        return Neighbors(
            np.vstack([self.vectors, unit_rows(vectors)]),
            np.hstack([self.classes, foreign.classes]),
        )
