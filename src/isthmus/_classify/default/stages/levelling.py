"""Tell a change of language from a change of shares.

Both move the target's mean score. Centring takes out both, and leaves the classes as if they were
equally large. This estimates the part that was due to the shares, the level, to be given back.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.algebra import language_means
from isthmus._classify.default.stages.blending import Blend, Opinion
from isthmus._core.arrays import Array, reciprocal

_LANDMARKS = 300  # texts that density and shift are measured on: time against noise


class Level(NamedTuple):
    """`offsets` are added to the centred scores. `weights` are the texts' inverse densities.

    `peaks` says how high each label's best texts score, against those of the other labels.
    """

    offsets: Array
    weights: Array
    peaks: Array
    shift: float


def shift_of(target: Array, langs: Array, known: Array, classes: Array) -> float:
    """How far the target has moved from the `known` vectors, in ways that no class explains.

    Other shares would move its mean within the span of the `classes`' means. The rest d is due to
    language and genre, and biases a score along a direction like the texts' own by about
    sqrt(d' C d / trace(C C)) standard deviations, for their covariance C.
    """
    if not len(target):
        return 0
    span = np.linalg.svd(classes - known.mean(axis=0), full_matrices=False)[2]
    means = language_means(target, langs, prior=0)[:_LANDMARKS]
    spare = max(_LANDMARKS // 10 - len(target), 0)  # a tiny target borrows its covariance
    rows = np.vstack([target[:_LANDMARKS] - means, (known - known.mean(axis=0))[:spare]])
    rows, moves = (x - x @ span.T @ span for x in (rows, means - known.mean(axis=0)))
    return float(np.sqrt(((rows @ moves.T) ** 2).mean() / (((rows @ rows.T) ** 2).mean() + 1e-9)))


def level(
    views: Sequence[Opinion], parts: Array, first: Blend, langs: Array, params: Params
) -> Level:
    """level = c + k (o - c), where k = t / (t + (bias * shift)^2).

    The clusters of the centred scores give c, and the mean of the plain scores gives o. The second
    counts as far as the target has not moved in other ways too. t is the variance of the first's
    error, which is taken to be larger if the two differ by more than the shift explains.
    `parts` are the weights of the views, of which the leading ones tell o, the least moved most.
    """
    weights = _inverse_density(first, params)
    if not len(langs):
        return Level(first.scores, weights, np.ones(first.scores.shape[1]), 0)
    shifts = np.array([view.shift for view in views])
    says = parts * [view.leads for view in views] / (shifts**2 + 0.01)
    says /= says.sum()
    gains = first.gains * (says * reciprocal(parts) * parts.sum())[:, None]
    plain, shift = np.einsum("vtl,vl->tl", [view.plain for view in views], gains), says @ shifts

    by_clusters = -language_means(first.scores, langs, weights)
    gap, noise = language_means(plain, langs) - by_clusters, (params.bias * shift) ** 2
    error = params.cluster_error**2 + ((gap**2).mean(axis=1, keepdims=True) - 2 * noise).clip(0)
    offsets = by_clusters + gap * error / (error + noise)
    return Level(offsets, weights, _peaks(first.scores + offsets), float(shift))


def absence(peaks: Array, odds: Array, validity: float, params: Params) -> Array:
    """The log odds to take from each label that the target seems to lack.

    Such a label has no text that scores high, and none that it wins clearly. That is evidence only
    if the views are good, and with few labels and many texts.
    """
    texts, labels = odds.shape
    if not texts:
        return np.zeros(labels)
    second, best = np.hsplit(np.sort(odds, axis=1)[:, -2:], 2)
    both = np.sqrt(peaks * _peaks(odds - np.where(odds == best, second, best)))
    enough = texts / (texts + 10 * labels) / (1 + (labels / params.absent_among) ** 4)
    evidence = enough * min(1, validity / 0.75) ** 2
    return params.absence * evidence * (params.least_peak - both).clip(0)


def _peaks(scores: Array) -> Array:
    best = np.sort(scores, axis=0)[-np.clip(len(scores) // scores.shape[1] // 10, 2, 10) :]
    peaks = best.mean(axis=0).clip(0)
    return peaks / (np.quantile(peaks, 0.75) or 1)


def _inverse_density(first: Blend, params: Params) -> Array:
    """w(x) = (1 + sum over y of exp(-|x - y|^2 / bandwidth)) ** -sparseness, in score space.

    Under these weights, a class of many like texts counts about as much as a class of few. That
    holds for topics, but one tone may just be more uniform than another, so the power falls with
    topicality.
    """
    scores = first.scores
    if not scores.any():
        return np.ones(len(scores))
    unit = np.sqrt((scores**2).mean() * params.bandwidth * scores.shape[1])
    scores, stride = (scores / unit).astype("f4"), -(-len(scores) // _LANDMARKS)
    landmarks, squares = scores[::stride], (scores**2).sum(axis=1)
    nearness = np.exp(2 * scores @ landmarks.T - squares[::stride] - squares[:, None])
    density = stride * nearness.sum(axis=1) + 1
    density[::stride] -= stride  # a landmark had counted itself
    return np.maximum(density, 1) ** -(params.sparseness * first.topicality)
