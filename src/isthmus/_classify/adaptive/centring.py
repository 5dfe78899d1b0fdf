"""Join the bridges' scores, and take out each language's lean without flattening its classes.

A bridge leans toward some labels in each language. The mean score would measure that lean only if
the classes were equally large. So each text is weighted by how sparse its surroundings are: a class
then counts by the room that it takes, not by its size.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from isthmus._classify.adaptive.bridges import ENCODER, LEXICON, VECTORS, Bridge
from isthmus._classify.adaptive.pool import Pool
from isthmus._core.arrays import Array

_VOTES = {ENCODER: 1.0, VECTORS: 0.4, LEXICON: 0.4}
# The share of a bridge's lean that is taken out. What is left is evidence of the class shares.
_LEAN = {ENCODER: 0.7, VECTORS: 1.0, LEXICON: 0.7}
# The encoder was trained to ignore language, so a lean beyond this, in units of its scores' spread,
# is the target's own: all of it may be of one class.
_LARGEST_ENCODER_LEAN = 0.3
_BANDWIDTH = 0.5  # of the density estimate, for each label, in units of the scores' variance
_DENSITY_POWER = 1.1  # 0 is the plain mean; above 1, outliers start to decide
_LANDMARKS = 500  # texts that density is measured against: time against noise
_FEW = 5  # a target of this many texts has as much say in the scale as the labelled set


@dataclass(frozen=True)
class Lean:
    """`weights` has a row for each language, over the pool. `member` is its pattern."""

    weights: Array
    member: Array

    def of(self, scores: Array) -> Array:
        """For each row, its language's weighted mean score."""
        return self.member.T @ (self.weights @ scores)


@dataclass(frozen=True)
class Joined:
    """`scores` is the sum of each bridge's scores times its factor, less the lean."""

    scores: Array
    factors: dict[str, float]
    lean: Lean


def join(pool: Pool, bridges: Mapping[str, Bridge], adapted: Array, examples: Array) -> Joined:
    """`adapted` marks the texts in the target's languages; `examples` are the labelled rows."""
    plain = _lean(pool, adapted.astype(np.float32))
    votes = sum(_VOTES[name] for name in bridges)
    factors = {}
    for name, bridge in bridges.items():
        spread = ((bridge.scores - plain.of(bridge.scores))[adapted & bridge.reached] ** 2).mean(1)
        own = (bridge.scores[examples] ** 2).mean() / 4  # scores shrink as they cross
        variance = (spread.sum() + _FEW * own) / (len(spread) + _FEW)
        factors[name] = float(_VOTES[name] / votes / (np.sqrt(variance) or 1))
    scaled = {name: factors[name] * bridge.scores for name, bridge in bridges.items()}
    summed = np.sum(list(scaled.values()), axis=0)
    sparseness = np.zeros(len(adapted), np.float32)
    sparseness[adapted] = _sparseness((summed - plain.of(summed))[adapted])
    lean = _lean(pool, sparseness)
    for name, scores in scaled.items():
        offset = lean.of(scores)
        if name == ENCODER:
            size = np.sqrt((offset**2).mean(axis=1, keepdims=True)) * votes / _VOTES[name]
            offset *= _LARGEST_ENCODER_LEAN / np.maximum(size, _LARGEST_ENCODER_LEAN)
        summed -= _LEAN[name] * offset
    return Joined(summed, factors, lean)


def _lean(pool: Pool, weights: Array) -> Lean:
    member = np.zeros((len(pool.slices), len(weights)), np.float32)
    for language, rows in enumerate(pool.slices.values()):
        member[language, rows] = 1
    held = member * weights
    texts = (held > 0).sum(axis=1, keepdims=True, dtype=np.float32)
    trust = texts / (texts + _FEW)  # the mean of a few texts is mostly their topic
    return Lean(trust * held / np.maximum(held.sum(axis=1, keepdims=True), 1e-9), member)


def _sparseness(scores: Array) -> Array:
    if not scores.any():
        return np.ones(len(scores))
    scores = scores / np.sqrt((scores**2).mean() * _BANDWIDTH * scores.shape[1])
    stride = -(-len(scores) // _LANDMARKS)
    landmarks, squares = scores[::stride], (scores**2).sum(axis=1)
    nearness = np.exp(2 * scores @ landmarks.T - squares[::stride] - squares[:, None])
    density = stride * nearness.sum(axis=1) + 1
    density[::stride] -= stride  # a landmark had counted itself
    return np.maximum(density, 1) ** -_DENSITY_POWER
