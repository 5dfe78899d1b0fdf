"""How far to believe an answer, and whether any class fits at all."""

from typing import NamedTuple

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._core.arrays import Array

_USUAL_SPREAD = 4.0  # of self-trained log odds


class Signs(NamedTuple):
    """What tells, with no label of the target, how often the answers will be right.

    `kept` is the share of the answers that self-training left alone.
    """

    labels: int
    validity: float
    agreement: float
    kept: float
    spread: float


def sharpness(signs: Signs, params: Params) -> float:
    """The factor that calibrates the log odds of classes. Its powers were fitted to the benchmark.

    It falls where the views are weak or disagree, and where neighbours overrule them. The rest
    undoes what does not bear on being right: self-training inflates the odds, and each rival label
    takes some probability.
    """
    views = (max(signs.validity, 0.1) / 0.8) ** 0.45 * (max(signs.agreement, 0.4) / 0.8) ** 1.35
    scale = (signs.labels / 4) ** 0.28 * (_USUAL_SPREAD / max(signs.spread, params.anchor)) ** 0.55
    return float(params.sharpness * views * np.exp(1.3 * (signs.kept - 1)) * scale)


def support(
    first: Array, answers: Array, near: Neighbourhood | None, params: Params
) -> tuple[Array, float]:
    """(mean first score of a text and its neighbours) * unit - least_support, and that unit.

    Self-training has no part in it, as it makes a cluster that fits no class as sure of itself as
    any other. The unit allows for a perfect standard score growing with the number of classes.
    """
    agreed = (first + near.graph @ first) / 2 if near and near.graph.nnz else first
    unit = 1 / np.sqrt(first.shape[1] - 1)
    return unit * agreed[np.arange(len(first)), answers] - params.least_support, float(unit)
