"""The words of the two collections, and what those of one mean in the language of the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from isthmus._classify.glossary import Glossary
from isthmus._core.arrays import Array, Sparse
from isthmus._core.records import Document
from isthmus._models.lexicons.lexicon import Lexicon, Table
from isthmus._models.lexicons.pairs import stem_counts
from isthmus._reports.page import Html, foreign, tag
from isthmus._text.analyzer import stems, words
from isthmus._text.counts import (
    columns_of,
    count,
    count_known,
    document_frequency,
    inverse_frequency,
    log_tf_idf,
)
from isthmus._text.language import main_languages
from isthmus._text.negation import NOT, glossed

if TYPE_CHECKING:
    from isthmus._models.encoders.encoder import Encoder

_OPENING = 3_000  # characters of a document that are looked at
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
        return np.flatnonzero([label in (x.labels or (x.label,)) for x in self.documents])

    def commonest(self, lang: str) -> list[Word]:
        order = np.argsort(-document_frequency(self.counts), kind="stable")
        return [self.words[i] for i in order if self.words[i].lang == lang]


class Translator:
    """Into the labelled language: by the lexicon, else by the nearest word of the labelled set.

    `guessed[lang][term]` is that nearest word, for the languages that have no lexicon.
    """

    def __init__(
        self,
        labelled: Collection,
        target: Collection,
        lang: str,
        lexicon: Lexicon,
        encoder: "Encoder | None",
    ) -> None:
        self.lang, self._lexicon = lang, lexicon
        frequencies = zip(labelled.words, document_frequency(labelled.counts), strict=True)
        own = {word.term: (word.spelling, n) for word, n in frequencies if word.lang == lang}
        self._glossary = Glossary(lang, own, lexicon)
        self.guessed: dict[str, dict[str, str | None]] = {}
        for other in main_languages([document.lang for document in target.documents]):
            if encoder and own and other != lang and not self._table(other):
                strange = {word.term: word.spelling for word in target.words if word.lang == other}
                glosses = self._glossary.glosses([*strange.items()], other, encoder.vectors)
                self.guessed[other] = dict(zip(strange, glosses, strict=True))

    def glosses(self, text: str, lang: str) -> list[str]:
        """Of a text's words, in order. Negations alone would say nothing."""
        found = [x for _, x in glossed(text, lang, partial(self.gloss, lang=lang)) if x]
        return found if {*found} != {NOT} else []

    def gloss(self, term: str, lang: str) -> str | None:
        if lang in self.guessed:
            return self.guessed[lang].get(term)
        return self._glossary.glosses([(term, term)], lang, None)[0]

    def is_pieced(self, word: Word) -> bool:
        table = self._table(word.lang)
        return bool(table and word.term not in table.rows and table.parts(word.term))

    def bridges(self, collections: Sequence[Collection]) -> list[Sparse]:
        """For each collection, which terms of the labelled language each of its words may mean."""
        bags = [list(map(self._meanings, collection.words)) for collection in collections]
        columns = columns_of(dict.fromkeys(term for each in bags for bag in each for term in bag))
        return [count_known(each, columns) for each in bags]

    def _meanings(self, word: Word) -> list[str]:
        """The best translation, and any other plausible one that the labelled set uses."""
        if nearest := self.guessed.get(word.lang, {}).get(word.term):
            return stems([nearest], self.lang)
        table, found = self._table(word.lang), []
        for row in map(table.row, table.parts(word.term)) if table else ():
            best = max(row, key=row.__getitem__)
            plausible = (term for term in row if row[term] >= _PLAUSIBLE * row[best])
            found += [best, *filter(self._glossary.own.__contains__, plausible)]
        return found or [word.term]

    def _table(self, lang: str) -> Table | None:
        return self._lexicon.table(lang, self.lang)


def chip(spelling: str, lang: str | None, gloss: str | None, *, apart: bool = False) -> Html:
    """A word and its gloss, for a `chips` list."""
    remark = tag("small", gloss) if gloss and gloss != spelling.lower() else None
    return tag("li", foreign(spelling, lang), " ", remark, class_="apart" if apart else None)


def chips(items: Sequence[Html]) -> Html:
    return tag("ul", *items, class_="words") if items else tag("small", "none")
