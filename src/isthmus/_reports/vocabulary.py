"""The words of the two collections, and what those of one mean in the language of the other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from isthmus._bridges.hub import Checkpoint
from isthmus._bridges.lexicon import Lexicon, Table
from isthmus._bridges.pairs import stem_counts
from isthmus._core.arrays import Array, Sparse, unit_rows
from isthmus._core.records import Document
from isthmus._reports.page import Html, foreign, tag
from isthmus._text.analyzer import terms, words
from isthmus._text.counts import (
    columns_of,
    count,
    count_known,
    document_frequency,
    inverse_frequency,
    log_tf_idf,
)

_OPENING = 3_000  # characters of a document that are looked at
_COMMONEST = 4_000  # words of a language that are matched by vector
_NEAR = 0.4  # the cosine below which the nearest word is more often misleading than not
_PREFERRED = 4  # how much better than the first sense another has to fit, to be shown too
_PLAUSIBLE = 0.25  # of the best translation's probability: less blurs the picture of drift


class Word(NamedTuple):
    term: str
    lang: str
    spelling: str


@dataclass(frozen=True)
class Collection:
    """`counts` has a row for each document and a column for each word."""

    documents: list[Document]
    words: list[Word]
    counts: Sparse

    @classmethod
    def of(cls, documents: list[Document]) -> "Collection":
        """The documents have labels and languages."""
        found, blocks = [], [sparse.csr_array((len(documents), 0))]
        for lang in sorted({str(document.lang) for document in documents}):
            bags = (words(x.text[:_OPENING], lang) if x.lang == lang else [] for x in documents)
            counted = count([word for word in bag if not word.isdigit()] for bag in bags)
            stems, counts, spellings = stem_counts(*counted, lang)
            found += [Word(term, lang, spellings.get(term, term)) for term in stems]
            blocks.append(counts)
        return cls(documents, found, sparse.hstack(blocks, format="csr"))

    @cached_property
    def weights(self) -> Sparse:
        return log_tf_idf(self.counts, inverse_frequency(self.counts))

    def rows(self, label: str) -> Array:
        return np.flatnonzero([document.label == label for document in self.documents])

    def commonest(self, lang: str) -> list[Word]:
        order = np.argsort(-document_frequency(self.counts), kind="stable")
        return [self.words[i] for i in order if self.words[i].lang == lang][:_COMMONEST]


class Glossary:
    """Into the labelled language: by the lexicon, else by the nearest word of the labelled set."""

    def __init__(
        self,
        labelled: Collection,
        target: Collection,
        lang: str,
        lexicon: Lexicon,
        checkpoint: Checkpoint | None,
    ) -> None:
        self.lang = lang
        self.guessed = []
        tables, known = dict(lexicon.tables), labelled.commonest(lang)
        for other in sorted({word.lang for word in labelled.words + target.words} - {lang}):
            if checkpoint and known and (other, lang) not in tables:
                strange = target.commonest(other) or labelled.commonest(other)
                tables[other, lang] = _nearest(strange, known, checkpoint)
                self.guessed.append(other)
        frequencies = zip(labelled.words, document_frequency(labelled.counts), strict=True)
        own = {word: frequency for word, frequency in frequencies if word.lang == lang}
        self._frequency = {word.term: frequency for word, frequency in own.items()}
        spellings = {**lexicon.spellings.get(lang, {}), **{x.term: x.spelling for x in own}}
        self._lexicon = replace(lexicon, tables=tables, spellings={lang: spellings})

    def gloss(self, term: str, lang: str) -> str | None:
        table = self._table(lang)
        return table and " + ".join(self._senses(x, lang, table) for x in table.parts(term))

    def is_pieced(self, word: Word) -> bool:
        table = self._table(word.lang)
        return bool(table and word.term not in table.rows and table.parts(word.term))

    def bridges(self, collections: Sequence[Collection]) -> list[Sparse]:
        """For each collection, which terms of the labelled language each of its words may mean."""
        bags = [list(map(self._meanings, collection.words)) for collection in collections]
        columns = columns_of(dict.fromkeys(term for each in bags for bag in each for term in bag))
        return [count_known(each, columns) for each in bags]

    def _senses(self, term: str, lang: str, table: Table) -> str:
        """The dictionary's first sense, and before it any that the labelled set much prefers."""
        first = self._lexicon.gloss(term, lang, self.lang) or ""
        fit = {x: p * (1 + self._frequency.get(x, 0)) for x, p in _row(table, term).items()}
        best = max(fit, key=fit.__getitem__)
        if any(_PREFERRED * fit.get(x, 0) >= fit[best] for x in terms(first, self.lang)):
            return first
        return f"{self._lexicon.spelling(best, self.lang)}, {first}"

    def _meanings(self, word: Word) -> list[str]:
        """The best translation, and any other plausible one that the labelled set uses."""
        table = self._table(word.lang)
        found = []
        for row in [_row(table, part) for part in table.parts(word.term)] if table else ():
            best = max(row, key=row.__getitem__)
            found += [
                best,
                *(
                    x
                    for x in row.keys() & self._frequency.keys()
                    if row[x] >= _PLAUSIBLE * row[best]
                ),
            ]
        return sorted(found) or [word.term]

    def _table(self, lang: str) -> Table | None:
        return self._lexicon.table(lang, self.lang)


def chip(spelling: str, lang: str | None, gloss: str | None, *, apart: bool = False) -> Html:
    """A word and its gloss, for a `chips` list."""
    remark = tag("small", gloss) if gloss and gloss != spelling.lower() else None
    return tag("li", foreign(spelling, lang), " ", remark, class_="apart" if apart else None)


def chips(items: Sequence[Html]) -> Html:
    return tag("ul", *items, class_="words") if items else tag("small", "none")


def _row(table: Table, term: str) -> dict[str, float]:
    """Much quicker than `Table.translations`, for a term that the table has."""
    matrix, row = table.probabilities, table.rows[term]
    entries = range(*matrix.indptr[row : row + 2])
    return {table.targets[matrix.indices[at]]: matrix.data[at] for at in entries}


def _nearest(strange: list[Word], known: list[Word], checkpoint: Checkpoint) -> Table:
    def centred(found: list[Word]) -> Array:
        embedded = unit_rows(checkpoint.vectors.embed([word.spelling for word in found]))
        return unit_rows(embedded - embedded.mean(axis=0))

    cosines = centred(strange) @ centred(known).T
    near = np.flatnonzero(cosines.max(axis=1) >= _NEAR)
    entries = np.ones(len(near)), (near, cosines.argmax(axis=1)[near])
    matrix = sparse.csr_array(entries, shape=cosines.shape)
    return Table([word.term for word in strange], [word.term for word in known], matrix)
