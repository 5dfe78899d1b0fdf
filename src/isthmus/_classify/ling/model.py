"""What `ib`, `nb`, `svm` and `tsvm` leave: a lexicon, and a linear model in one language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from isthmus._classify.glossary import Glossary
from isthmus._classify.model import Clue, Scores, strongest, unbridged, unknown_rows
from isthmus._classify.privacy import HashedWords
from isthmus._classify.translation import Counted, translator
from isthmus._core.archive import State
from isthmus._core.arrays import Array, Sparse, softmax, unit_rows, with_data
from isthmus._models.lexicons.lexicon import Lexicon

# From scores to probabilities. None of these changes an answer; sharper makes each look surer.
MARGIN_SHARPNESS = 4.0
LIKELIHOOD_SHARPNESS = 3.0
LENGTH_DISCOUNT = 0.75  # 0 takes a text's words as independent, and 1 as worth one word in all


def tf_idf(counts: Sparse, idf: Array) -> Sparse:
    return unit_rows(with_data(counts, counts.data * idf[counts.indices]))


class Linear(NamedTuple):
    """Weights of shape (terms, labels), on raw counts or, given `idf`, on unit-length TF-IDF."""

    weights: Array
    bias: Array
    idf: Array | None

    def scores(self, counts: Sparse) -> Array:
        return (counts if self.idf is None else tf_idf(counts, self.idf)) @ self.weights + self.bias

    def sharpness(self, counts: Sparse) -> Array | float:
        if self.idf is not None:
            return MARGIN_SHARPNESS
        return LIKELIHOOD_SHARPNESS / np.maximum(counts.sum(axis=1), 1)[:, None] ** LENGTH_DISCOUNT


@dataclass(frozen=True)
class TranslatedModel:
    """`vocabulary` is the `pivot` language's. `languages` were labelled, and need no table."""

    pivot: str
    languages: list[str]
    lexicon: Lexicon
    glossary: Glossary
    vocabulary: HashedWords
    linear: Linear

    def score(self, texts: Sequence[str], lang: str, *, explain: bool) -> Scores:
        linear, table = self.linear, self.lexicon.table(lang, self.pivot)
        if table is None and lang not in (self.pivot, *self.languages):
            return unbridged(len(texts), len(linear.bias), lang)
        terms, counts = Counted.of(texts, lang)
        targets, into = translator(table, terms)
        translation = into @ self.vocabulary.matrix(targets)
        translated = counts @ translation
        scores = linear.scores(translated)

        evidence = None
        if explain:
            weights = linear.weights if linear.idf is None else linear.weights * linear.idf[:, None]
            evidence = [
                [Clue(terms[j], self._gloss(terms[j], lang), pull) for j, pull in row]
                for row in strongest(counts, translation @ weights, scores.argmax(axis=1))
            ]
        probabilities = softmax(scores * linear.sharpness(translated))
        reasons = unknown_rows(translated.sum(axis=1) > 0)
        return Scores(probabilities, reasons, scores.max(axis=1) < 0, evidence)

    def _gloss(self, term: str, lang: str) -> str | None:
        return self.glossary.glosses([(term, term)], lang, None)[0]

    def state(self) -> State:
        return {
            "pivot": self.pivot,
            "languages": self.languages,
            "lexicon": self.lexicon.state(),
            "labelled_words": dict(self.glossary.own),
            "vocabulary": self.vocabulary.hashes,
            "linear": self.linear._asdict(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        linear = Linear(**state["linear"])
        if linear.weights.shape != (len(state["vocabulary"]), len(linear.bias)):
            raise ValueError("the weights do not fit the vocabulary")
        lexicon = Lexicon.from_state(state["lexicon"])
        glossary = Glossary(state["languages"][0], state["labelled_words"], lexicon)
        vocabulary = HashedWords.of(state["vocabulary"])
        return cls(state["pivot"], state["languages"], lexicon, glossary, vocabulary, linear)
