"""Learn translation probabilities from parallel sentences, by IBM Model 1 in both directions.

The text waits on disk and is read a batch at a time, so memory holds only the vocabulary, one
batch and the table of pairs, which is capped.
"""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count as numbers
from typing import IO, NamedTuple

import numpy as np
from scipy import sparse

from isthmus._core.arrays import Array, Sparse, reciprocal, row_shares, scale_rows, with_data
from isthmus._core.errors import Error, log
from isthmus._core.progress import step
from isthmus._models.lexicons.lexicon import Lexicon, Table
from isthmus._text.analyzer import stems, words

ROUNDS = 5
_LONGEST_SENTENCE = (
    200  # terms; a pair costs the product of its lengths, and a long one says little
)
_BATCH_LINKS = 4_000_000  # pairs of words in memory at one time
_TABLE_PAIRS = 12_000_000  # past this, the pairs that met least often are forgotten
_SLIGHT = 0.02  # a translation this much less likely than the best is noise more often than not


class Rows(NamedTuple):
    """Lists of numbers, end to end: list i is `terms[ends[i] : ends[i + 1]]`."""

    terms: Array
    ends: Array

    def counts(self, width: int) -> Sparse:
        ones = np.ones(len(self.terms), np.float32)
        return sparse.csr_array((ones, *self), shape=(len(self.ends) - 1, width))


def train(
    pairs: Iterable[tuple[str, str]],
    languages: tuple[str, str],
    origin: str,
    *,
    rounds: int = ROUNDS,
    combine: bool = True,
) -> Lexicon:
    """With `combine`, each direction is p(e|f) p(f|e), renormalised."""
    first, second = map(_Side, languages)
    with first.file, second.file:
        _store(pairs, first, second)
        forward, backward = _model_one(first, second, rounds), _model_one(second, first, rounds)
    if combine:
        forward = (forward * backward.T).tocsr()
        backward = forward.T.tocsr()
    tables = {
        (first.lang, second.lang): _table(list(first.ids), list(second.ids), forward),
        (second.lang, first.lang): _table(list(second.ids), list(first.ids), backward),
    }
    return Lexicon(tables, {side.lang: side.spellings() for side in (first, second)}, origin)


def pruned(weights: Sparse) -> Sparse:
    """Each row without its slight entries, renormalised."""
    best = weights.max(axis=1).toarray().ravel()
    relative = scale_rows(weights, reciprocal(best)).copy()
    relative.data[relative.data < _SLIGHT] = 0
    relative.eliminate_zeros()
    return row_shares(relative)


def _table(sources: list[str], targets: list[str], weights: Sparse) -> Table:
    """Numbers, and Latin names amid another script, get no row: they are better passed through."""
    latin = np.array([term.isascii() for term in sources])
    passing = latin if latin.mean() < 0.5 else np.array([term.isdigit() for term in sources])
    return Table(sources, targets, pruned(scale_rows(weights, ~passing)))


class _Side:
    """One language's half of the text, as numbers in a temporary file."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.ids: defaultdict[str, int] = defaultdict(numbers().__next__)
        self.file = tempfile.TemporaryFile()  # noqa: SIM115 (train closes it)
        self._words: Counter[str] = Counter()

    def add(self, bags: list[list[str]]) -> None:
        found = [word for bag in bags for word in bag]
        self._words.update(found)
        terms = stems(found, self.lang)
        np.save(self.file, np.fromiter(map(self.ids.__getitem__, terms), np.int32))
        np.save(self.file, np.cumsum([0, *map(len, bags)], dtype=np.int32))

    def batches(self) -> Iterator[Rows]:
        return (Rows(*arrays) for arrays in _stored(self.file, 2))

    def spellings(self) -> dict[str, str]:
        rarest_first = sorted(self._words, key=self._words.__getitem__)
        commonest = dict(zip(stems(rarest_first, self.lang), rarest_first, strict=True))
        return {term: word for term, word in commonest.items() if term != word}


def _store(pairs: Iterable[tuple[str, str]], first: _Side, second: _Side) -> None:
    lefts: list[list[str]] = []
    rights: list[list[str]] = []
    links = used = empty = long = 0
    with step("Reading sentence pairs") as advance:
        for texts in pairs:
            left, right = words(texts[0], first.lang), words(texts[1], second.lang)
            if not (left and right):
                empty += 1
            elif max(len(left), len(right)) > _LONGEST_SENTENCE:
                long += 1
            else:
                if links > _BATCH_LINKS:
                    first.add(lefts)
                    second.add(rights)
                    advance(len(lefts))
                    lefts, rights, links = [], [], 0
                lefts.append(left)
                rights.append(right)
                links, used = links + (len(left) + 1) * (len(right) + 1), used + 1
    left_out = f"{empty:,} with no words on a side, {long:,} of over {_LONGEST_SENTENCE} words"
    if not used:
        raise Error(f"No sentence pair can be learned from: {left_out}. Give aligned sentences.")
    first.add(lefts)
    second.add(rights)
    log.info(f"Sentence pairs: {used:,}." + (f" Left out: {left_out}." if empty + long else ""))


def _model_one(source: _Side, target: _Side, rounds: int) -> Sparse:
    """p(target term | source term), by expectation maximisation from a uniform start.

    A batch's links have a row for each target word, and a 1 in the column of each pair that could
    have made it. The word's unit of count is shared among those pairs and the empty source word.
    """
    name = f"Aligning {source.lang} to {target.lang}"
    with step(name, rounds + 1) as advance, tempfile.TemporaryFile() as file:
        met = _meetings(source, target)
        _store_links(file, source, target, met)
        advance(1)
        # The first place stands for every pair that was forgotten.
        pair, empty = np.ones(met.nnz + 1, np.float32), np.ones(len(target.ids), np.float32)
        pair[0] = 0
        for _ in range(rounds):
            pair_shares, empty_shares = np.zeros_like(pair), np.zeros_like(empty)
            for terms, columns, ends in _stored(file, 3):
                links = Rows(columns, ends).counts(len(pair))
                shares = reciprocal(links @ pair + empty[terms])
                pair_shares += shares @ links
                empty_shares += np.bincount(terms, shares, len(empty))
            pair *= pair_shares
            pair[1:] *= reciprocal(with_data(met, pair[1:]).sum(axis=0))[met.indices]
            empty *= empty_shares / (empty @ empty_shares)
            advance(1)
    return with_data(met, pair[1:]).T.tocsr()


def _meetings(source: _Side, target: _Side) -> Sparse:
    """How often each target term, by row, meets each source term."""
    met = sparse.csr_array((len(target.ids), len(source.ids)), dtype=np.float32)
    for sources, targets in zip(source.batches(), target.batches(), strict=True):
        met += (sources.counts(len(source.ids)).T.tocsr() @ targets.counts(len(target.ids))).T
        if met.nnz > _TABLE_PAIRS:
            met.data[np.argpartition(met.data, met.nnz // 4)[: met.nnz // 4]] = 0
            met.eliminate_zeros()
    met.sort_indices()
    return met


def _store_links(file: IO[bytes], source: _Side, target: _Side, met: Sparse) -> None:
    places = with_data(met, np.arange(1, met.nnz + 1, dtype=np.int32))
    for sources, targets in zip(source.batches(), target.batches(), strict=True):
        sentence = np.repeat(np.arange(len(targets.ends) - 1), np.diff(targets.ends))
        # In order of term, so that look-ups and updates walk through the table and do not jump.
        order = np.argsort(targets.terms, kind="stable")
        terms, facing = targets.terms[order], sources.counts(met.shape[1])[sentence[order]]
        columns = places[np.repeat(terms, np.diff(facing.indptr)), facing.indices]
        for array in (terms, columns, facing.indptr):
            np.save(file, array)


def _stored(file: IO[bytes], together: int) -> Iterator[list[Array]]:
    end = file.seek(0, 2)
    file.seek(0)
    while file.tell() < end:
        yield [np.load(file) for _ in range(together)]
