"""A head scores texts in one view: an encoder's vectors, word vectors, or translated terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from isthmus._classify.default.reading.words import Words
from isthmus._classify.privacy import HashedWords
from isthmus._classify.translation import Counted
from isthmus._core.arrays import Array, Sparse, unit_rows, with_data

ANY_LANGUAGE = ""


def centred(vectors: Array, langs: Array, centres: dict[str, Array]) -> Array:
    """Unit rows, each less the centre of its language. A row of zeros stays so."""
    rows = np.zeros_like(vectors)
    for lang in set(langs.tolist()):
        own = (langs == lang) & vectors.any(axis=1)
        rows[own] = vectors[own] - centres.get(lang, centres[ANY_LANGUAGE])
    return unit_rows(rows)


@dataclass(frozen=True)
class VectorHead:
    """score(x) = x weights + sum over anchors a of (x . a) |x . a| dual[a] + bias, x centred."""

    centres: dict[str, Array]
    weights: Array
    anchors: Array
    dual: Array
    bias: Array

    def __call__(self, vectors: Array, langs: Array) -> Array:
        rows = centred(vectors, langs, self.centres)
        cosines = rows @ self.anchors.T
        return rows @ self.weights + (cosines * np.abs(cosines)) @ self.dual + self.bias

    def times(self, gain: Array) -> Self:
        weights, dual = ((each * gain).astype(np.float32) for each in (self.weights, self.dual))
        return replace(self, weights=weights, dual=dual, bias=self.bias * gain)


@dataclass(frozen=True)
class TermHead:
    """score(x) = x weights, for TF-IDF in the pivot language. A new term is as rare as any."""

    terms: HashedWords
    idf: Array
    weights: Array

    def __call__(self, translated: Counted) -> Array:
        return self.rows(translated) @ self.weights

    def rows(self, translated: Counted) -> Sparse:
        vocabulary, counts = translated
        into = self.terms.matrix(vocabulary)
        idf = into @ self.idf + (np.diff(into.indptr) == 0) * self.idf.max(initial=1)
        return unit_rows(with_data(counts, counts.data * idf[counts.indices])) @ into

    def times(self, gain: Array) -> Self:
        return replace(self, weights=(self.weights * gain).astype(np.float32))


@dataclass(frozen=True)
class Heads:
    """One for each view that is in use. A negated word counts `negation` times what it would."""

    sentences: list[VectorHead]
    vectors: VectorHead | None
    terms: TermHead | None
    negation: float

    def __call__(
        self, sentences: Sequence[Array], words: Words, langs: Array, precision: type = np.float32
    ) -> Array:
        """The sum of all heads' scores. With no `sentences`, of the word views alone."""
        parts = [head(x, langs) for head, x in zip(self.sentences, sentences, strict=False)]
        if self.vectors:
            parts.append(self.vectors(words.vectors(self.negation).astype(precision), langs))
        if self.terms:
            parts.append(self.terms(words.translated(self.negation)))
        return np.sum(parts, axis=0)

    def times(self, gains: Array) -> "Heads":
        """`gains` has a row for each head that is there, in order."""
        rows = iter(gains)
        return Heads(
            [head.times(next(rows)) for head in self.sentences],
            self.vectors and self.vectors.times(next(rows)),
            self.terms and self.terms.times(next(rows)),
            self.negation,
        )
