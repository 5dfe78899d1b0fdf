"""Chances and thresholds for tags, with no label of the target."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.algebra import FEW
from isthmus._classify.default.stages.blending import Opinion
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._core.arrays import Array, reciprocal, sigmoid

_USUAL_SKILL = 0.55  # of a codebook's tags, where there are no examples to measure it on
_CROSSING = 0.85  # of the skill on the examples that is left in the target
_SMALL_SHIFT = 0.12  # standard deviations, by which a target of the same kind differs
_NOISY_TEXTS = 30  # in a target of this size, half of a shift is chance
# Standard scores that stand in for the texts which a small target lacks.
_IMAGINED = np.array([NormalDist().inv_cdf((rank + 0.5) / 20) for rank in range(20)])[:, None]


def smoothed(first: Array, near: Neighbourhood | None, params: Params) -> Array:
    """One linear round of self-training. More would let a tag swallow the topics it touches."""
    if near is None:
        return first
    return first + params.tag_smoothing * (near.regressed(first) + near.graph @ first)


def tag_shares(views: Sequence[Opinion], params: Params) -> Array:
    """Each tag's expected share of the target.

    It starts from the share in the examples, or nearer the tags' mean the more the target's scores
    differ from theirs. A tag whose scores are higher and wider than the other tags' is commoner.
    """
    targets = max((view.targets for view in views), key=len)
    (examples, tags), size = targets.shape, len(views[0].scores)
    shares = (targets.sum(axis=0) + FEW * min(0.3, 1.2 / tags)) / (examples + FEW)
    judges = [x for x in views if x.is_encoder == views[0].is_encoder and x.skill is not None]
    if not judges or size < FEW:
        return shares
    sides = [(x.scores, x.held_out, reciprocal(x.scores.std(axis=0))) for x in judges]
    shift = np.mean([(a.mean(axis=0) - b.mean(axis=0)) * unit for a, b, unit in sides], axis=0)
    narrowing = np.log(np.mean([b.std(axis=0) * unit for _, b, unit in sides], axis=0).clip(0.5, 2))
    trust = size / (size + _NOISY_TEXTS)
    kept = 1 / (1 + np.mean((trust * shift / _SMALL_SHIFT) ** 2))
    shares = shares**kept * shares.mean() ** (1 - kept)
    rise = params.tag_shift * trust * (1.5 * shift - narrowing)
    return sigmoid(np.log(shares / (1 - shares)) + rise - rise.mean())


def tag_calibration(scores: Array, shares: Array, views: Sequence[Opinion]) -> tuple[Array, Array]:
    """The slope and intercept that turn each tag's centred scores into log odds.

    Two normal classes whose score has the correlation r with the tag give the slope
    r / (1 - r^2) / sqrt(share (1 - share)). The intercept makes the mean chance equal the share.
    """
    pool = np.vstack([scores, _IMAGINED + 0 * shares])
    skills = [view.skill for view in views if view.skill is not None]
    r = np.clip(_CROSSING * max(skills, default=_USUAL_SKILL), 0.2, 0.8)
    slope = r / (1 - r**2) / np.sqrt(shares * (1 - shares)) / pool.std(axis=0)
    low, high = np.full(len(shares), -30.0), np.full(len(shares), 30.0)
    for _ in range(25):
        middle = (low + high) / 2
        over = sigmoid(slope * pool + middle).mean(axis=0) > shares
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    return slope, low


def best_thresholds(probabilities: Array) -> Array:
    """For each column, half the best F1 that can be expected, which is where F1 peaks.

    Keeping the k likeliest texts is expected to give F1 = 2 (sum of their p) / (k + sum of all p).
    """
    ranked = -np.sort(-probabilities, axis=0)
    kept = np.arange(1, len(ranked) + 1)[:, None]
    best = (2 * ranked.cumsum(axis=0) / (kept + ranked.sum(axis=0))).max(axis=0, initial=0)
    return (len(ranked) * best + FEW * 0.8) / (len(ranked) + FEW) / 2
