"""Spread a person's labels to the texts that resemble the labelled ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.algebra import language_means, local_kernel
from isthmus._classify.default.stages.blending import spread
from isthmus._classify.default.stages.self_training import Anchors
from isthmus._core.arrays import Array, reciprocal

_AGREEING = 0.35  # of the expected share of right answers, below which the labels are errors alone
_SLOPE_TEXTS = 100  # labels, from which their own slope outweighs the usual one


@dataclass(frozen=True)
class Interpolation:
    """Kernel ridge from the anchors to all texts: K(all, anchors) (K(anchors) + penalty)^-1."""

    kernel: Array
    inverse: Array

    @classmethod
    def of(cls, coordinates: Array, chances: Array, rows: Array, params: Params) -> Self:
        """Texts are alike by their coordinates, and a little by having been given like answers."""
        kernel = local_kernel(coordinates @ coordinates[rows].T, params.locality)
        kernel += params.same_answer * chances @ chances[rows].T
        return cls(
            kernel, np.linalg.inv(kernel[rows] + params.correction_penalty * np.eye(len(rows)))
        )

    def __call__(self, residuals: Array) -> Array:
        return self.kernel @ (self.inverse @ residuals).astype(np.float32)


def trust_in(probabilities: Array, anchors: Anchors) -> float:
    """1, unless the person labelled only the model's errors. Those are the exceptions, so the more
    of the expected errors they account for, the less they say of the texts around them.
    """
    rows, targets, _ = anchors
    own = probabilities[rows]
    agreeing = targets[np.arange(len(rows)), own.argmax(axis=1)].sum()
    fair = min(1, (agreeing + 1) / (_AGREEING * own.max(axis=1).sum() + 1)) ** 2
    errors = (1 - probabilities.max(axis=1)).sum()
    return float(fair + (1 - fair) * max(0.0, 0.6 - len(rows) / (errors + 1)))


def corrected_scores(
    first: Array, langs: Array, anchors: Anchors, spreading: Interpolation, params: Params
) -> tuple[Array, Array]:
    """s * first + K (labels - s * first), at unit spread again, and the factor on `first`.

    Only the residual is fitted, and each label is scaled by itself, so none gains just by
    having anchors. The slope s falls where they show that the first scores say little.
    """
    rows, targets, trust = anchors
    labels = first.shape[1]
    share = 1 / labels if (targets.sum(axis=1) == 1).all() else float(targets.mean())
    wanted = (targets - share) / (np.sqrt(share * (1 - share)) or 1)
    seen = (first[rows] * wanted).sum() / ((first[rows] ** 2).sum() or 1)
    weight = trust * len(rows) / (trust * len(rows) + _SLOPE_TEXTS)
    usual = params.correction_slope
    slope = usual + weight * (np.clip(seen / usual, 0, usual) - usual)
    moved = slope * first + params.correction * trust * spreading(wanted - slope * first[rows])
    before = spread(first - language_means(first, langs), langs, 1)
    scale = before * reciprocal(spread(moved, langs, slope**2))
    return moved * scale, slope * scale


def odds_change(
    probabilities: Array, anchors: Anchors, spreading: Interpolation, params: Params
) -> Array:
    """c K (labels - probabilities): what self-training still gets wrong at the anchors."""
    residuals = anchors.targets - probabilities[anchors.rows]
    return params.correction_odds * params.correction * anchors.trust * spreading(residuals)


def support_change(support: Array, anchors: Anchors, spreading: Interpolation) -> Array:
    """K (what the support lacks), at the anchors where it is wrong about whether any label fits."""
    fits, own = anchors.targets.any(axis=1), support[anchors.rows]
    return 2 * spreading((fits - 0.5 - own) * ((own > 0) != fits))
