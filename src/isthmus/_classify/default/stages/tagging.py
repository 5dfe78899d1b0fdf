"""Chances and thresholds for tags, with no label of the target."""

from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np
from scipy.special import logit

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.algebra import FEW
from isthmus._classify.default.stages.blending import Opinion
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._core.arrays import Array, reciprocal, sigmoid

_USUAL_SKILL = 0.55  # of a codebook's tags, where there are no examples to measure it on
_USUAL_SKEW = 0.5  # of the scores of such a tag, at its usual share
_MOST_RISE = 4.0  # log odds
_NOISY_TEXTS = 30  # in a target of this size, half of a shift is chance
# Standard scores that stand in for the texts which a small target lacks.
_IMAGINED = np.array([NormalDist().inv_cdf((rank + 0.5) / 20) for rank in range(20)])[:, None]


def smoothed(first: Array, near: Neighbourhood | None, params: Params) -> Array:
    """One linear round of self-training. More would let a tag swallow the topics it touches."""
    if near is None:
        return first
    return first + params.tag_smoothing * (2 * near.regressed(first) + near.graph @ first)


def tag_shares(views: Sequence[Opinion], weights: Array, params: Params) -> Array:
    """Each tag's expected share of the target, which may be most of it.

    It starts from the share in the examples, or nearer a usual one the more the target's scores
    differ from theirs. A tag is commoner if its scores are higher and wider than the examples', and
    less skewed: a rare tag's have a long upper tail, whatever bias the language brings.
    """
    targets = max((view.targets for view in views), key=len)
    (examples, tags), size = targets.shape, len(views[0].scores)
    usual = min(0.3, 1.2 / tags)
    shares = (targets.sum(axis=0) + FEW * usual) / (examples + FEW)
    if size < FEW:
        return shares
    leading = [view for view in views if view.leads]

    def mean(sign: Callable[[Opinion], Array | float]) -> Array:
        return np.tensordot(weights[: len(leading)], np.array([*map(sign, leading)]), 1)

    start, skew = logit(shares), mean(lambda x: _skew(x.scores))
    if any(view.skill is None for view in leading):  # the height is then mostly bias
        height = mean(lambda x: x.plain.mean(axis=0) * _unit(x.plain))
        rise = params.named_height * height + params.named_skew * (_USUAL_SKEW - skew)
    else:
        height = mean(lambda x: (x.plain.mean(0) - x.held_out.mean(0)) * _unit(x.held_out))
        height -= height.mean() / 2 * (tags > 1)
        noise = mean(lambda x: x.shift) ** 2 + 1 / size
        width = mean(lambda x: np.log((x.plain.std(axis=0) * _unit(x.held_out)).clip(0.3, 3)))
        kept, known = (
            1 / (1 + params.tag_drift * np.mean(height**2)),
            mean(lambda x: _skew(x.held_out)),
        )
        start = kept * start + (1 - kept) * logit(usual)
        rise = (
            params.tag_height * height * (height**2 + noise / 4) / (height**2 + noise)
            + params.tag_width * (width - width.mean())
            + params.tag_skew * (kept * known + (1 - kept) * known.mean() - skew)
        )
    return sigmoid(start + size / (size + _NOISY_TEXTS) * rise.clip(-_MOST_RISE, _MOST_RISE))


def _unit(scores: Array) -> Array:
    return reciprocal(scores.std(axis=0))


def _skew(scores: Array) -> Array:
    return (((scores - scores.mean(axis=0)) * _unit(scores)) ** 3).mean(axis=0)


def tag_skills(views: Sequence[Opinion]) -> Array:
    """Each tag's correlation with the leading views' scores, on held-out examples."""
    judges = [view for view in views if view.leads and view.skill is not None]
    if not judges:
        return np.array(_USUAL_SKILL)
    found = [
        ((x.held_out - x.held_out.mean(axis=0)) * x.targets).mean(axis=0)
        * (_unit(x.held_out) * _unit(x.targets))
        for x in judges
    ]
    return np.clip(np.max(found, axis=0), 0.2, 0.8)


def tag_calibration(scores: Array, shares: Array, skills: Array) -> tuple[Array, Array]:
    """The slope and intercept that turn each tag's centred scores into log odds.

    Two normal classes whose score has the correlation r with the tag give the slope
    r / (1 - r^2) / sqrt(share (1 - share)). Real tails are heavier, so the share counts half as
    much. The intercept makes the mean chance equal the share.
    """
    pool = np.vstack([scores, _IMAGINED + 0 * shares])
    slope = skills / (1 - skills**2) * (shares * (1 - shares) * 0.16) ** -0.25 / pool.std(axis=0)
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
