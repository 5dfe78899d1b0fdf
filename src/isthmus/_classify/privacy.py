"""A model is passed around more freely than its documents, so it must not quote their rare words.

Words that are only looked up are kept as hashes. Those that are shown must be common or public.
"""

import hashlib
from collections import UserDict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Self

import numpy as np

from isthmus._core.arrays import Array, Sparse

if TYPE_CHECKING:
    from isthmus._models.lexicons.lexicon import Lexicon

COMMON = 5  # documents that must hold a word for a model to show it


@dataclass(frozen=True, eq=False)
class HashedWords:
    """A list of words that tells where one is in it, but cannot be read."""

    hashes: Array

    @classmethod
    def of(cls, words: Iterable[str] | Array) -> Self:
        """From words, or from their `hashes`."""
        if isinstance(words, np.ndarray):
            return cls(words)
        return cls(np.fromiter(map(_hash, words), np.uint64))

    def __len__(self) -> int:
        return len(self.hashes)

    def places(self, words: Iterable[str]) -> Array:
        """Each word's, or -1."""
        return np.fromiter(map(self._places.get, map(_hash, words), repeat(-1)), np.int32)

    def matrix(self, words: Iterable[str]) -> Sparse:
        """A row for each word, with 1 in its column if it has one."""
        from scipy import sparse

        places = self.places(words)
        columns, ends = places[places >= 0], np.r_[0, np.cumsum(places >= 0)]
        return sparse.csr_array((np.ones(len(columns)), columns, ends), (len(places), len(self)))

    @cached_property
    def _places(self) -> dict[int, int]:
        return {key: place for place, key in enumerate(self.hashes.tolist())}


@lru_cache(maxsize=1 << 17)
def _hash(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.encode(), digest_size=8).digest())


class PublicWords(UserDict[str, tuple[str, float]]):
    """Of `own[term]`, a word and its documents, those that are `common` or in the dictionary.

    They are picked on first use, since most runs need neither them nor the dictionary.
    """

    def __init__(
        self,
        own: Mapping[str, tuple[str, float]],
        common: Container[str],
        lang: str,
        lexicon: "Lexicon | None",
    ) -> None:
        self._own, self._common, self._lang, self._lexicon = own, common, lang, lexicon

    @cached_property
    def data(self) -> dict[str, tuple[str, float]]:  # type: ignore[override]
        from isthmus._models.lexicons.cedict import dictionary

        lang = self._lang
        lexicon = self._lexicon or (dictionary() if lang in ("en", "zh") else None)
        tables = lexicon.tables.items() if lexicon else ()
        listed = {x for (_, to), table in tables if to == lang for x in table.targets}
        kept = {}
        for term, (word, documents) in self._own.items():
            if word in self._common:
                kept[term] = word, documents
            elif lexicon and term in listed:
                kept[term] = lexicon.spelling(term, lang), documents
        return kept
