"""Texts as bags of words: in their own language, as word vectors, and translated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.privacy import HashedWords
from isthmus._classify.translation import Counted, stacked, translator
from isthmus._core.arrays import Array, Sparse, unit_rows, with_data
from isthmus._models.lexicons.pairs import stem_counts
from isthmus._text.analyzer import stems, words
from isthmus._text.counts import (
    columns_of,
    count,
    count_known,
    document_frequency,
    inverse_frequency,
    log_tf_idf,
    one_each,
)
from isthmus._text.negation import NOT, negated


class Text(NamedTuple):
    lang: str
    text: str


Idf = Mapping[str, tuple[HashedWords, Array]]  # by language


@dataclass(frozen=True)
class Bag:
    """The texts of one language. `negated` is the part of `counts` that follows a negation."""

    lang: str
    rows: Array
    words: list[str]
    counts: Sparse
    negated: Sparse

    @classmethod
    def of(cls, lang: str, rows: Array, texts: Sequence[str]) -> Self:
        held = [words(text, lang) for text in texts]
        denied = [negated(text, lang, own) for text, own in zip(texts, held, strict=True)]
        found, counts = count(own + [NOT] * len(x) for own, x in zip(held, denied, strict=True))
        # Sorted, so that a text's words are added up in the same order in any batch.
        order = sorted(range(len(found)), key=found.__getitem__)
        found, counts = [found[i] for i in order], counts[:, order].sorted_indices()
        return cls(
            lang, rows, found, counts, count_known(denied, columns_of(found)).minimum(counts)
        )

    @cached_property
    def idf(self) -> Array:
        return inverse_frequency(self.counts)

    @cached_property
    def stemmed(self) -> tuple[list[str], Sparse, dict[str, str]]:
        return stem_counts(self.words, self.counts, self.lang)


@dataclass(frozen=True)
class Words:
    """`sums` and `translations` each have all of a text's words, and then only its negated ones.

    `known` marks the texts with a word that has a vector, a translation or a second use.
    """

    bags: dict[str, Bag]
    sums: tuple[Array, Array]
    translations: tuple[Counted, Counted]
    known: Array

    @classmethod
    def of(cls, texts: Sequence[Text], bridges: Bridges, idf: Idf | None = None) -> Self:
        """A word's vector counts by log(1 + count) * sqrt(IDF), the texts' own IDF by default.

        With `idf`, a row does not depend on the other rows, and a second use is a word in `idf`.
        """
        langs, vectors = np.array([text.lang for text in texts], str), bridges.vectors
        width = vectors.directions([NOT]).shape[1] if vectors else 0
        sums = np.zeros((2, len(texts), width), np.float32)
        known, bags, translated = np.zeros(len(texts), bool), {}, []
        for lang in sorted(set(langs.tolist())):
            rows = np.flatnonzero(langs == lang)
            bag = bags[lang] = Bag.of(lang, rows, [texts[row].text for row in rows.tolist()])
            rarity, familiar = _rarity(bag, idf)
            parts = [with_data(x, np.log1p(x.data)) for x in (bag.counts, bag.negated)]
            if vectors and bag.words:
                directions = vectors.directions(bag.words)
                familiar |= directions.any(axis=1)
                directions *= np.sqrt(rarity, dtype=np.float32)[:, None]
                sums[:, rows] = [part.astype(np.float32) @ directions for part in parts]
            targets, into, listed = _translation(bag, bridges)
            translated.append(Counted(targets, sparse.vstack(parts, format="csr") @ into))
            known[rows] = bag.counts @ (familiar | listed) > 0
        # Each language brought its rows twice over: all words, then the negated ones.
        places = [bag.rows + len(texts) * half for bag in bags.values() for half in (0, 1)]
        order = np.argsort(np.concatenate([np.zeros(0, int), *places]))
        both = stacked(translated)
        halves = both.rows(order[: len(texts)]), both.rows(order[len(texts) :])
        return cls(bags, (sums[0], sums[1]), halves, known)

    def vectors(self, negation: float = 1) -> Array:
        """Rows of length one. A negated word counts `negation` times what it would."""
        return unit_rows(self.sums[0] + np.float32(negation - 1) * self.sums[1])

    def translated(self, negation: float = 1) -> Counted:
        whole, denied = self.translations
        if negation == 1:
            return whole
        return Counted(whole.vocabulary, whole.counts + (negation - 1) * denied.counts)

    def native(self) -> Sparse:
        """Log TF-IDF in each text's own terms. No two languages share a column."""
        counts = [bag.stemmed[1] for bag in self.bags.values()]
        blocks = [log_tf_idf(each, inverse_frequency(each)) for each in counts]
        order = np.argsort(np.concatenate([bag.rows for bag in self.bags.values()]))
        return sparse.block_diag(blocks, format="csr", dtype=np.float32)[order]


def _rarity(bag: Bag, idf: Idf | None) -> tuple[Array, Array]:
    """Each word's IDF, and whether it has a second use. A new word is as rare as any."""
    if idf is None:
        return bag.idf, document_frequency(bag.counts) > 1
    listed, rarity = idf.get(bag.lang, (HashedWords.of([]), np.zeros(0)))
    places = listed.places(bag.words)
    return np.append(rarity, rarity.max(initial=1))[places], places >= 0


def _translation(bag: Bag, bridges: Bridges) -> tuple[list[str], Sparse, Array]:
    """Terms of the pivot language, p(term | word), and which words the lexicon lists."""
    size, table = len(bag.words), bridges.table(bag.lang)
    if not bridges.translates(bag.lang):
        return [], sparse.csr_array((size, 0)), np.zeros(size, bool)
    terms, merge = one_each(stems(bag.words, bag.lang))
    targets, matrix = translator(table, terms)
    listed = np.array([bool(table and table.parts(term)) for term in terms], float)
    return targets, merge @ matrix, merge @ listed > 0
