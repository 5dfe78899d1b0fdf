"""Models of format 1, which weigh words. They are only read, and keep giving their answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import sparse

from isthmus._classify.glossary import Glossary
from isthmus._classify.model import Clue, Scores, strongest, unbridged, unknown_rows
from isthmus._classify.translation import translation_into
from isthmus._core.archive import State
from isthmus._core.arrays import Array, Sparse, softmax, unit_rows
from isthmus._models.encoders.format_1 import relocate
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._text.analyzer import stems, terms, words
from isthmus._text.counts import columns_of, count, count_known, log_tf_idf

if TYPE_CHECKING:
    from isthmus._models.encoders.vectors import WordVectors


@dataclass(frozen=True)
class Head:
    """A linear model over one language's terms.

    It has two columns for each label: first all the log odds, then all the supports. A text fits
    no label if its answer's support is negative. A new term has the IDF `new_idf`, and the weights
    `by_vector * its vector's + by_lexicon * its translation's + by_word`.
    """

    terms: list[str]
    idf: Array
    weights: Array
    bias: Array
    new_idf: float
    by_vector: float
    by_lexicon: float
    by_word: Array
    spellings: list[str] = field(default_factory=list)
    glosses: list[str | None] | None = None

    @cached_property
    def columns(self) -> dict[str, int]:
        return columns_of(self.terms)


@dataclass(frozen=True)
class NewWords:
    """What weighs the words that no head has. Either kind of weights may have no rows."""

    languages: list[str] | None
    vector_weights: Array
    pivot: str
    pivot_terms: list[str]
    pivot_weights: Array

    @cached_property
    def columns(self) -> dict[str, int]:
        return columns_of(self.pivot_terms)


@dataclass(frozen=True)
class WordModel:
    """`stored` is the state as it was read, which is also what is saved again."""

    heads: dict[str, Head]
    glossary: Glossary
    new_words: NewWords | None
    stored: State

    def score(self, texts: Sequence[str], lang: str, *, explain: bool) -> Scores:
        head = self.heads.get(lang) or self._head_for_another(lang)
        if head is None:
            return unbridged(len(texts), len(self.heads[self.glossary.lang].bias) // 2, lang)
        head, counts, known = self._counted(head, texts, lang)
        features = log_tf_idf(counts, head.idf)
        sums = features @ head.weights + head.bias
        if (weights := self.stored["sentence_weights"]) is not None:
            encoded = unit_rows(relocate(**self.stored["checkpoint"]).encode(texts))
            sums += np.einsum("td,dc->tc", encoded, weights)  # BLAS rounds by batch
        odds, support = np.hsplit(sums, 2)
        answers = odds.argmax(axis=1)
        return Scores(
            softmax(odds),
            unknown_rows(known),
            support[np.arange(len(texts)), answers] < 0,
            self._evidence(head, lang, features, answers) if explain else None,
        )

    def state(self) -> State:
        lexicon = self.glossary.lexicon
        return self.stored | {"lexicon": lexicon and lexicon.state()}

    @classmethod
    def from_state(cls, state: State) -> Self:
        lexicon = state["lexicon"] and Lexicon.from_state(state["lexicon"])
        return cls(
            {lang: Head(**head) for lang, head in state["heads"].items()},
            Glossary(state["labelled_language"], state["labelled_words"], lexicon),
            state["reach"] and NewWords(**state["reach"]),
            state,
        )

    def _head_for_another(self, lang: str) -> Head | None:
        """A language that fitting never saw is read as new words of the labelled one."""
        if not self.new_words or lang not in (self.new_words.languages or [lang]):
            return None
        head = self.heads[self.glossary.lang]
        return replace(head, terms=[], idf=head.idf[:0], weights=head.weights[:0], glosses=None)

    def _counted(self, head: Head, texts: Sequence[str], lang: str) -> tuple[Head, Sparse, Array]:
        if self.new_words:
            return _with_new_words(
                head, self.new_words, texts, lang, self.glossary.lexicon, self._vectors()
            )
        counts = count_known((terms(text, lang) for text in texts), head.columns)
        return head, counts, np.diff(counts.indptr) > 0

    def _evidence(
        self, head: Head, lang: str, features: Sparse, answers: Array
    ) -> list[list[Clue]]:
        found = strongest(features, np.hsplit(head.weights, 2)[0], answers)
        shown = sorted({column for row in found for column, _ in row})
        glosses = dict(zip(shown, self._glosses(head, lang, shown), strict=True))
        return [[Clue(head.terms[i], glosses[i], pull) for i, pull in row] for row in found]

    def _glosses(self, head: Head, lang: str, columns: Sequence[int] | None) -> list[str | None]:
        """Stored ones where a head has them, since a loaded model may have no way to make them."""
        wanted = range(len(head.terms)) if columns is None else columns
        stored = head.glosses or []
        others = [(head.terms[i], head.spellings[i]) for i in wanted if i >= len(stored)]
        made = self.glossary.glosses(others, lang, self._vectors()) if others else []
        return [stored[i] for i in wanted if i < len(stored)] + made

    def _vectors(self) -> "WordVectors | None":
        checkpoint = self.stored["checkpoint"]
        return relocate(**checkpoint).vectors if checkpoint else None


def _with_new_words(
    head: Head,
    new_words: NewWords,
    texts: Sequence[str],
    lang: str,
    lexicon: Lexicon | None,
    vectors: "WordVectors | None",
) -> tuple[Head, Sparse, Array]:
    """A head for just these texts' words, their counts, and which texts have a known word."""
    found, counts = count(words(text, lang) for text in texts)
    stemmed = stems(found, lang)
    place = np.array([head.columns.get(term, -1) for term in stemmed], int)
    # New words go in sorted order, so that a text's sum is the same in any batch.
    new = sorted(np.flatnonzero(place < 0).tolist(), key=found.__getitem__)
    old, place[place >= 0] = np.unique(place[place >= 0], return_inverse=True)
    place[new] = len(old) + np.arange(len(new))
    shape = (len(found), len(old) + len(new))
    merge = sparse.csr_array((np.ones(len(found)), place, np.arange(len(found) + 1)), shape)
    counts = (counts @ merge).sorted_indices()

    new_terms, spellings = [stemmed[i] for i in new], [found[i] for i in new]
    directions = vectors.directions(spellings) if vectors else np.zeros((len(new), 0), np.float32)
    bridged = np.einsum("td,dc->tc", directions, new_words.vector_weights)
    bridged *= head.by_vector
    table = lexicon.table(lang, new_words.pivot) if lexicon else None
    if table or lang == new_words.pivot:
        translation = translation_into(new_words.columns, table, new_terms).sorted_indices()
        bridged += head.by_lexicon * (translation @ new_words.pivot_weights)
    local = replace(
        head,
        terms=[*(head.terms[i] for i in old), *new_terms],
        spellings=[*(head.spellings[i] if head.spellings else "" for i in old), *spellings],
        glosses=head.glosses and [head.glosses[i] for i in old],
        idf=np.r_[head.idf[old], np.full(len(new), head.new_idf)],
        weights=np.vstack([head.weights[old], bridged + head.by_word]),
    )
    return local, counts, counts @ np.r_[np.ones(len(old)), bridged.any(axis=1)] > 0
