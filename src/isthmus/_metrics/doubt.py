"""Which documents' labels would teach a classifier most."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from isthmus._core.arrays import Array

CANDIDATES = 1_000  # documents compared with each other: time against choice

_PLANNED = 300  # choices; by then every part of the collection has been seen
_DOUBTFUL = 0.3  # of the documents, from which they are made: a sure one's label mends nothing
_NOISE = 0.5  # of a label, where what is unknown of a document is 1
_BY_ANSWER = 0.7  # of two documents' likeness, that depends on their having like scores


def most_useful(
    scores: Array, count: int, *, tags: bool = False, rows: Any = None, done: Sequence[int] = ()
) -> list[int]:
    """Rows of `scores`, the most useful first. Any first part of the list is a good choice too.

    `rows` has a unit vector for each document, dense or sparse. Each choice is then the doubtful
    one that says most about the others, given the earlier ones and those in `done`. Without it,
    documents are drawn by their doubt, by a fixed seed. The least sure alone would teach less:
    they crowd on one border, and many fit no label well.
    """
    if tags or scores.shape[1] == 1:
        doubt = 1.001 - 2 * np.abs(scores - 0.5).min(axis=1)
    else:
        doubt = 1.001 - np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0]
    drawn = np.argsort(np.random.default_rng(0).exponential(size=len(scores)) / doubt**2)
    drawn = drawn[~np.isin(drawn, done)]
    if rows is None or not len(drawn):
        return drawn[:count].tolist()
    given = list(done)[-_PLANNED:]
    held = np.r_[given, drawn[:CANDIDATES]].astype(int)
    offered = doubt[held] >= np.quantile(doubt[drawn[:CANDIDATES]], 1 - _DOUBTFUL)
    offered[: len(given)] = False
    kernel = _given(_likeness(rows[held], scores[held]), len(given))
    chosen = held[_covering(kernel, doubt[held], offered, min(count, _PLANNED))]
    return [*chosen.tolist(), *drawn[~np.isin(drawn, chosen)].tolist()][:count]


def _likeness(rows: Any, scores: Array) -> Array:
    cosines = rows @ rows.T
    cosines = cosines if isinstance(cosines, np.ndarray) else cosines.toarray()
    roots = np.sqrt(scores / (scores.sum(axis=1, keepdims=True) + 1e-9), dtype=np.float32)
    by_answer = 1 - _BY_ANSWER + _BY_ANSWER * (roots @ roots.T) ** 2
    return (cosines * (1 + 3 * np.abs(cosines)) / 4 * by_answer).astype(np.float32)


def _given(kernel: Array, known: int) -> Array:
    """What is left of it once the labels of its first rows are known."""
    noisy = kernel[:known, :known] + _NOISE * np.eye(known, dtype=np.float32)
    return kernel - kernel[:, :known] @ np.linalg.solve(noisy, kernel[:known])


def _covering(kernel: Array, doubt: Array, offered: Array, count: int) -> list[int]:
    """Greedy variance reduction in a Gaussian process, among the `offered` rows.

    gain(i) = sum over j other than i of doubt(j) K(i, j)^2 / (K(i, i) + noise)
    """
    chosen, doubt = list[int](), doubt.astype(np.float32)
    for _ in range(min(count, offered.sum())):
        own = kernel.diagonal()
        gains = np.where(offered, (kernel**2 @ doubt - own**2 * doubt) / (own + _NOISE), -np.inf)
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        kernel -= np.outer(kernel[best], kernel[best] / (own[best] + _NOISE))
    return chosen
