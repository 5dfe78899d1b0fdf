"""Texts as sets of character n-grams. It needs no segmenter, and only NumPy.

Scripts with a character for each syllable give unigrams and bigrams, and alphabets the 4-grams of
each word. An n-gram counts once however often it occurs, so a word that loops gains nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

from isthmus._core.arrays import Array, Sparse, distinct, reciprocal
from isthmus._core.limits import READ_CHARACTERS
from isthmus._text.addresses import without_addresses
from isthmus._text.folding import folding_table

_WIDE = 0x2E80  # from here on: Han, kana, Hangul, and the halves of emoji
_SLOT_BITS = 21
_MIXERS = np.array([0x9E3779B1, 0x85EBCA6B], np.uint32)
_SHORT_TEXT = 400  # in a longer one, the few n-grams of an address are not worth the search
_UNIGRAMS = 100  # of a text: a short one needs them, and in a long one they only cost time
_BATCH = 100_000  # characters whose n-grams stay in the processor's cache
_GATHERED = 1_000_000  # weights held at once, which makes batches smaller with many labels
_ALL_KEPT = 100_000  # n-grams; of more, those of a single text are dropped


class Matches(NamedTuple):
    """Text i holds the known n-grams `columns[ends[i] : ends[i + 1]]`, and `unknown[i]` others."""

    columns: Array
    ends: Array
    unknown: Array


@dataclass(frozen=True)
class Ngrams:
    """`folding` maps each UTF-16 unit to its plain form, or to 0 if it is no letter.

    It is stored with a model, whose answers then do not depend on the Unicode version. `scale` is
    what each n-gram counts for in a text: its IDF, to start with.
    """

    folding: Array
    hashes: Array
    scale: Array

    @classmethod
    def of(cls, texts: Sequence[str], most: int) -> Self:
        """The n-grams that most of these texts hold."""
        folding, held = folding_table(), [np.zeros(0, np.uint32)]
        for batch in _batches(texts, _BATCH):
            hashes, rows = _hashes(batch, folding)
            cells = np.sort(rows.astype(np.uint64) << np.uint64(32) | hashes)
            held.append(distinct(cells).astype("u4"))
        hashes, holders = np.unique(np.concatenate(held), return_counts=True)
        most = min(most, max(_ALL_KEPT, int((holders > 1).sum())))
        kept = np.argsort(-holders, kind="stable")[:most]
        kept = kept[np.sort(np.unique(_slots(hashes[kept]), return_index=True)[1])]
        idf = np.log((1 + len(texts)) / (1 + holders[kept])) + 1
        return cls(folding, hashes[kept], idf.astype(np.float32))

    def matches(self, texts: Sequence[str]) -> Matches:
        hashes, rows = _hashes(texts, self.folding)
        columns = _taken(self._columns, _slots(hashes))
        is_new = _taken(self._checks, columns) != hashes
        # One sort of (row, column) finds the distinct ones. The unknown gather in a last column.
        width, size = len(self.hashes) + 1, len(texts)
        rows = rows.astype(np.uint32 if width * size < 2**32 else np.uint64, copy=False)
        cells = rows * width + np.maximum(columns, is_new * np.uint32(width - 1))
        cells.sort()
        starts = np.arange(size + 1, dtype=cells.dtype) * width
        stops = np.searchsorted(cells, starts[1:] - 1)
        unknown = np.searchsorted(cells, starts[1:]) - stops
        cells = distinct(cells)
        ends = np.searchsorted(cells, starts)
        return Matches(cells - np.repeat(starts[:-1], np.diff(ends)), ends, unknown)

    def sums(self, texts: Sequence[str], weights: Array) -> tuple[Array, Array, Array]:
        """Each text's unit row times `weights`, and its numbers of known and unknown n-grams.

        `weights` has a row for each n-gram, with the scale in it, and a last row of zeros.
        """
        sums, known, unknown = [np.zeros((0, weights.shape[1]))], [], []
        for batch in _batches(texts, min(_BATCH, _GATHERED // weights.shape[1])):
            columns, ends, others = self.matches(batch)
            columns, held = np.append(columns.astype(np.intp), len(self.hashes)), np.diff(ends)
            squares, found = (
                np.add.reduceat(_taken(values, columns), ends)[:-1].astype(float)
                for values in (self._squares, weights)
            )
            sums.append(found * reciprocal(np.sqrt(squares * (held > 0)))[:, None])
            known += (held - (others > 0)).tolist()
            unknown += others.tolist()
        return np.vstack(sums), np.array(known, int), np.array(unknown, int)

    def matrix(self, texts: Sequence[str]) -> Sparse:
        """For each text, the scale of each n-gram that it holds."""
        from scipy import sparse

        width = len(self.hashes)
        parts = [sparse.csr_array((0, width + 1), dtype=np.float32)]
        for batch in _batches(texts, _BATCH):
            columns, ends, _ = self.matches(batch)
            entries = np.sqrt(self._squares[columns]), columns.astype("i4"), ends.astype("i4")
            parts.append(sparse.csr_array(entries, (len(batch), width + 1)))
        return sparse.vstack(parts, format="csr")[:, :width]

    def packed(self, weights: Array) -> Array:
        """Weights on the columns of `matrix`, in the form that `sums` takes."""
        return np.pad(weights * self.scale[:, None], ((0, 1), (0, 0))).astype(np.float32, order="C")

    @cached_property
    def _columns(self) -> Array:
        columns = np.full(1 << _SLOT_BITS, len(self.hashes), np.uint32)
        columns[_slots(self.hashes)] = np.arange(len(self.hashes))
        return columns

    @cached_property
    def _checks(self) -> Array:
        return np.append(self.hashes, np.uint32(0))

    @cached_property
    def _squares(self) -> Array:
        return np.append(self.scale**2, np.float32(0))


def _hashes(texts: Sequence[str], folding: Array) -> tuple[Array, Array]:
    """The hash of every n-gram, and the number of its text."""
    read = (without_addresses(x) if len(x) < _SHORT_TEXT else x[:READ_CHARACTERS] for x in texts)
    encoded = [f" {normalize('NFC', text)}  ".encode("utf-16-le") for text in read]
    units = _taken(folding, np.frombuffer(b"".join(encoded), "<u2")).astype(np.uint32)
    starts = np.cumsum([0, *(len(each) // 2 for each in encoded)])

    is_wide = units >= _WIDE
    wide = units * is_wide
    narrow, at = units - wide, np.flatnonzero(is_wide)
    bigrams = _taken(wide[:-1] << 16 | wide[1:], at)  # at the end of a run, the unigram again
    firsts = np.searchsorted(at, starts)
    opening = np.minimum(np.diff(firsts), _UNIGRAMS)
    skipped = np.repeat(firsts[:-1] - opening.cumsum() + opening, opening)
    unigrams = _taken(bigrams, np.arange(len(skipped)) + skipped) & np.uint32(0xFFFF0000)
    before = np.flatnonzero(narrow[1:] != 0)
    first, second, third, fourth = (narrow.take(before + step) for step in range(4))
    fourgrams = (first << 16 | second) * _MIXERS[1] + (third << 16 | fourth * (third != 0))

    sizes = opening, np.diff(firsts), np.diff(np.searchsorted(before, starts))
    rows = np.repeat(np.tile(np.arange(len(texts), dtype=np.uint32), 3), np.concatenate(sizes))
    return np.concatenate([unigrams, bigrams, fourgrams]) * _MIXERS[0], rows


def _batches(texts: Sequence[str], characters: int) -> Iterator[Sequence[str]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        if (size := size + len(text) + 3) >= characters or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def _taken(values: Array, rows: Array) -> Array:
    """`values[rows]`, several times quicker."""
    return values.take(rows, axis=0, mode="wrap")


def _slots(hashes: Array) -> Array:
    return ((hashes ^ hashes >> 15) * _MIXERS[1]) >> (32 - _SLOT_BITS)
