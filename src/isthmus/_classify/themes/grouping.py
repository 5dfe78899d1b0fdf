"""Group texts by k-means, once each has been drawn toward its nearest neighbours."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.neighbors import kneighbors_graph

from isthmus._core.arrays import Array, Sparse, row_shares, unit_rows

_DIMENSIONS = 64  # in which neighbours are sought; further ones hold mostly wording
_NEIGHBOURS = 10
_PULL, _ROUNDS = 0.7, 2  # toward the neighbours: more rounds merge small themes into large ones
_SPARE = 2  # dimensions beyond the number of groups, in which they are told apart
_SIZES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)  # more themes than this make no first codebook
_NEARLY = 0.97  # of the best modularity, which is flat at its top and favours many groups
_FEWEST = 5  # texts to a theme, or to a neighbour, on average


class Groups(NamedTuple):
    """Each text's group, numbered from the largest, and its cosine with that group's mean."""

    numbers: Array
    typicality: Array


def group(coordinates: Array, count: int | None) -> Groups:
    """Without `count`, the fewest groups that nearly reach the best modularity."""
    rows = unit_rows(_principal(coordinates, _DIMENSIONS))
    graph, smooth = _graph(rows), rows
    for _ in range(_ROUNDS):
        smooth = unit_rows((1 - _PULL) * smooth + _PULL * (graph @ smooth))
    smooth = _principal(smooth, _DIMENSIONS)
    if count is None:
        sizes = [size for size in _SIZES if size == _SIZES[0] or size * _FEWEST <= len(rows)]
        merits = np.array([_modularity(_k_means(smooth, size, 3), graph) for size in sizes])
        count = sizes[np.argmax(merits >= merits.max() - (1 - _NEARLY) * abs(merits.max()))]
    found = _k_means(smooth, count, 20)
    numbers = np.argsort(np.argsort(-np.bincount(found), kind="stable"))[found]
    means = unit_rows(np.eye(numbers.max() + 1)[numbers].T @ rows)
    return Groups(numbers, (rows * means[numbers]).sum(axis=1))


def _principal(rows: Array, dimensions: int) -> Array:
    centred = (rows - rows.mean(axis=0)).astype(float)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :dimensions]


def _graph(rows: Array) -> Sparse:
    """Each row averages over a text's nearest neighbours, and over those that it is nearest to."""
    links = kneighbors_graph(rows, min(_NEIGHBOURS, len(rows) // _FEWEST or 1))
    return row_shares(sparse.csr_array(links + links.T))


def _k_means(rows: Array, count: int, tries: int) -> Array:
    points = unit_rows(rows[:, : count + _SPARE])
    count = min(count, len(np.unique(points.round(6), axis=0)))
    return KMeans(count, n_init=tries, random_state=0).fit_predict(points)


def _modularity(numbers: Array, graph: Sparse) -> float:
    """The share of neighbours that are in a text's own group, less what chance would give."""
    members = np.eye(numbers.max() + 1)[numbers]
    return float(
        (members * (graph @ members)).sum(axis=1).mean() - (members.mean(axis=0) ** 2).sum()
    )
