"""Bags of terms as sparse matrices, one row a bag."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from itertools import count as numbers

import numpy as np
from scipy import sparse

from isthmus._core.arrays import Array, Sparse, unit_rows, with_data


def count(bags: Iterable[Sequence[str]]) -> tuple[list[str], Sparse]:
    """The terms in order of first appearance, and how often each bag holds each."""
    columns: defaultdict[str, int] = defaultdict(numbers().__next__)
    found: list[int] = []
    ends = [0]
    for bag in bags:
        found.extend(map(columns.__getitem__, bag))
        ends.append(len(found))
    return list(columns), _matrix(np.array(found, np.int32), np.array(ends), len(columns))


def one_each(terms: Sequence[str]) -> tuple[list[str], Sparse]:
    """`count` for bags of one term. Multiplying by it merges the columns of equal terms."""
    columns = columns_of(dict.fromkeys(terms))
    found = np.fromiter(map(columns.__getitem__, terms), np.int32, len(terms))
    return list(columns), _matrix(found, np.arange(len(terms) + 1), len(columns))


def count_known(bags: Iterable[Sequence[str]], columns: Mapping[str, int]) -> Sparse:
    """Counts in the given columns. Other terms are left out."""
    held = list(bags)
    ends = np.cumsum([0, *map(len, held)])
    found = np.fromiter(map(columns.get, chain.from_iterable(held), repeat(-1)), np.int32, ends[-1])
    known = np.flatnonzero(found >= 0)
    return _matrix(found[known], np.searchsorted(known, ends), len(columns))


def columns_of(vocabulary: Iterable[str]) -> dict[str, int]:
    return dict(zip(vocabulary, numbers()))


def document_frequency(counts: Sparse) -> Array:
    """A fractional count, as translation makes them, is that fraction of a document."""
    return np.bincount(counts.indices, np.minimum(counts.data, 1), counts.shape[1])


def inverse_frequency(counts: Sparse) -> Array:
    return np.log((1 + counts.shape[0]) / (1 + document_frequency(counts))) + 1


def log_tf_idf(counts: Sparse, idf: Array) -> Sparse:
    """Rows of length one."""
    return unit_rows(with_data(counts, np.log1p(counts.data) * idf[counts.indices]))


def _matrix(found: Array, ends: Array, width: int) -> Sparse:
    shape = (len(ends) - 1, width)
    matrix = sparse.csr_array((np.ones(len(found)), found, ends.astype(np.int32)), shape=shape)
    matrix.sum_duplicates()
    return matrix
