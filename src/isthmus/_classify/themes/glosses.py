"""English words for those of a collection that comes with no English text of its own."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.glossary import Glossary
from isthmus._core.arrays import Array, unit_rows
from isthmus._core.records import Document
from isthmus._models.lexicons.sources import open_lexicon

if TYPE_CHECKING:
    from isthmus._models.translators import Translator

_ENGLISH = 4_000  # the dictionary's commonest words, which the encoder reads once for all runs
_SHORTEST = 3  # letters of one
_NEAR = 0.8  # the cosine below which the nearest of them misleads half of the time


class Glosses:
    """By the lexicon if it has the language, else by a translator or an encoder's nearest word."""

    def __init__(self, bridges: Bridges, translator: "Translator | None") -> None:
        self._lexicon, self._encoder = bridges.lexicon, bridges.embedder
        self._translator = translator
        self._guessed: dict[tuple[str, str], str] = {}

    def __call__(self, words: Sequence[tuple[str, str]], lang: str) -> list[str | None]:
        """For each (term, spelling). Without a lexicon, only those that were guessed have one."""
        if lang == "en":
            return [spelling for _, spelling in words]
        if self._is_listed(lang):
            return Glossary("en", {}, self._lexicon).glosses(words, lang, None)
        return [self._guessed.get((term, lang)) for term, _ in words]

    def guess(self, words: Sequence[tuple[str, str]], lang: str) -> None:
        """For key words alone. Of the rest, many are names, which are nearest to anything."""
        if not words or lang == "en" or self._is_listed(lang):
            return
        if self._encoder:
            english, known, mean = self._english
            vectors = unit_rows(self._encoder.encode([spelling for _, spelling in words]))
            for (term, _), cosines in zip(words, unit_rows(vectors - mean) @ known.T, strict=True):
                if cosines.max() >= _NEAR:
                    self._guessed[term, lang] = english[cosines.argmax()]
        if self._translator:
            found = self._translator.translate([Document(word, lang=lang) for _, word in words])
            for (term, word), translation in zip(words, found, strict=True):
                if (gloss := (translation or "").lower().strip(". ")) not in ("", word.lower()):
                    self._guessed[term, lang] = gloss

    def _is_listed(self, lang: str) -> bool:
        return bool(self._lexicon and self._lexicon.table(lang, "en"))

    @cached_property
    def _english(self) -> tuple[list[str], Array, Array]:
        """The words, their vectors less the mean, and that mean."""
        assert self._encoder
        dictionary = open_lexicon()
        table = dictionary.tables["en", "zh"]
        ranked = np.argsort(-np.diff(table.probabilities.indptr), kind="stable").tolist()
        spelled = (dictionary.spelling(table.sources[row], "en") for row in ranked)
        words = [x for x in spelled if x.isalpha() and len(x) >= _SHORTEST][:_ENGLISH]
        vectors = unit_rows(self._encoder.encode(words))
        return words, unit_rows(vectors - vectors.mean(axis=0)), vectors.mean(axis=0)
