"""Word vectors for every language of the encoder: its input embeddings, with no forward pass."""

import threading
from collections.abc import Sequence
from itertools import chain, filterfalse
from typing import NamedTuple

import numpy as np

from isthmus._core.arrays import Array, Sparse, reciprocal, scale_rows, unit_rows
from isthmus._models.encoders.tokenizer import Tokenizer
from isthmus._models.encoders.weights import Tensor

_MEANINGLESS = ("▁", "<unk>", "[UNK]")
_SPELLED = 50_000  # words whose pieces are remembered, at about 200 bytes each
_REMEMBERED = 150 << 20  # bytes of unit vectors; when they are full, all are forgotten


class Spelling(NamedTuple):
    """Word i is made of the pieces `ids[columns[ends[i] : ends[i + 1]]]`, which may be none."""

    ids: Array
    columns: Array
    ends: Array

    def sums(self, values: Array) -> Array:
        """For each word, the sum over its pieces of `values`, which has a row for each id."""
        starts, sizes = self.ends[:-1], np.diff(self.ends)
        sums = np.zeros((len(sizes), *values.shape[1:]), np.float32)
        rows = np.arange(len(sizes))
        for place in range(sizes.max(initial=0)):
            rows = rows[sizes[rows] > place]
            sums[rows] += values[self.columns[starts[rows] + place]]
        return sums

    def spelled_out(self, words: Sequence[str]) -> Array:
        """Which words are cut into so many pieces that these say nothing of their meaning."""
        most = [max(2, len(word) / 2) if word.isascii() else np.inf for word in words]
        return np.diff(self.ends) > most


class WordVectors:
    """`identity` differs wherever the vectors do."""

    def __init__(self, tokenizer: Tokenizer, table: Array | Tensor, identity: str) -> None:
        self._tokenizer, self._table, self.identity = tokenizer, table, identity
        self._places: dict[str, int] = {}
        self._units = np.empty((0, table.shape[1]), np.float32)
        self._spelled: dict[str, list[int]] = {}
        self._lock = threading.RLock()

    def units(self, words: Sequence[str]) -> Array:
        """Each word's summed pieces at length one, for a caller that asks again and again."""
        with self._lock:
            self.prepare(words)
            return self._units[np.fromiter(map(self._places.__getitem__, words), int, len(words))]

    def prepare(self, words: Sequence[str]) -> None:
        """Work out the `units` of many words at once, ahead of their use."""
        with self._lock:
            if not (new := list(filterfalse(self._places.__contains__, words))):
                return
            if len(self._places) + len(new) > len(self._units):
                width = self._table.shape[1]
                size = max(_REMEMBERED // (4 * width), len(words))
                self._places, self._units, new = {}, np.empty((size, width), "f4"), list(words)
            new, start = list(dict.fromkeys(new)), len(self._places)
            spelling = self.spell(new)
            self._units[start : start + len(new)] = unit_rows(
                spelling.sums(self.rows(spelling.ids))
            )
            self._places.update(zip(new, range(start, start + len(new)), strict=True))

    def directions(self, words: Sequence[str]) -> Array:
        """Rows of length one, and zeros for a word that is spelled out letter by letter.

        A piece counts by its length, since a long one is a root and a short one an ending.
        """
        spelling = self.spell(words)
        sizes = np.array(list(map(len, self._tokenizer.spellings(spelling.ids.tolist()))), "f4")
        kept = scale_rows(_counts(spelling), ~spelling.spelled_out(words))
        vectors = kept @ (sizes[:, None] * self.rows(spelling.ids))
        vectors *= reciprocal(np.sqrt(np.einsum("wd,wd->w", vectors, vectors)))[:, None]
        return vectors

    def pieces(self, words: Sequence[str]) -> tuple[Array, Sparse]:
        """The ids of the pieces that occur, and how often each word holds each."""
        spelling = self.spell(words)
        return spelling.ids, _counts(spelling)

    def spell(self, words: Sequence[str]) -> Spelling:
        split = self._ids(words)
        found = np.fromiter(chain.from_iterable(split), np.int32)
        ids, columns = np.unique(found, return_inverse=True)
        pieces = self._tokenizer.spellings(ids.tolist())
        kept = np.array([piece not in _MEANINGLESS for piece in pieces], bool)[columns]
        ends = np.cumsum([0, *map(len, split)])
        return Spelling(ids, columns[kept], np.searchsorted(np.flatnonzero(kept), ends))

    def rows(self, ids: Array) -> Array:
        return self._table[ids]

    def _ids(self, words: Sequence[str]) -> list[list[int]]:
        """Remembered, since answering asks for the words that fitting has just read."""
        with self._lock:
            if len(self._spelled) > _SPELLED:
                self._spelled = {}
            if new := list(filterfalse(self._spelled.__contains__, words)):
                self._spelled.update(zip(new, self._tokenizer.ids(new, marks=False), strict=True))
            return [self._spelled[word] for word in words]


def _counts(spelling: Spelling) -> Sparse:
    from scipy.sparse import csr_array  # slow to import, and `units` does without it

    ids, columns, ends = spelling
    return csr_array((np.ones(len(columns), np.float32), columns, ends), (len(ends) - 1, len(ids)))
