"""How far to believe an answer, and whether any class fits at all."""

from typing import NamedTuple

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._core.arrays import Array

_USUAL_SPREAD = 4.0  # of self-trained log odds
_ENOUGH = 100  # texts


class Signs(NamedTuple):
    """What tells, with no label of the target, how often the answers will be right.

    `kept` is the share of the answers that self-training left alone.
    """

    labels: int
    validity: float
    agreement: float
    kept: float
    spread: float
    has_examples: bool


def sharpness(signs: Signs, params: Params) -> float:
    """The factor that calibrates the log odds of classes. Its powers were fitted to the benchmark.

    It falls where the views are weak or disagree, and where neighbours overrule them. The rest
    undoes what does not bear on being right: self-training inflates the odds, and each rival label
    takes some probability.
    """
    views = (max(signs.validity, 0.1) / 0.8) ** 0.45 * (max(signs.agreement, 0.55) / 0.8) ** 1.35
    scale = (signs.labels / 4) ** 0.28 * (_USUAL_SPREAD / max(signs.spread, params.anchor)) ** 0.55
    usual = params.sharpness * (1 if signs.has_examples else params.named_sharpness)
    return float(usual * views * np.exp(1.3 * (signs.kept - 1)) * scale)


class Support(NamedTuple):
    """A text that took no part gets `base`, plus `slope` times the lead of its highest log odds."""

    values: Array
    slope: float
    base: float


def support(
    first: Array, odds: Array, gain: float, near: Neighbourhood | None, params: Params
) -> Support:
    """(mean first score of its answer, in and around a text) * unit - least_support.

    Self-training has no part in it, as it makes a cluster that fits no class as sure of itself as
    any other. The unit allows for the best of more scores being higher. The `odds` are centred, and
    would be `gain` times `first` without self-training.
    """
    unit, at = 0.74 / np.log(first.shape[1]) ** 0.75, (np.arange(len(first)), odds.argmax(axis=1))
    if not (near and near.graph.nnz):
        return Support(unit * first[at] - params.least_support, unit / gain, -params.least_support)
    own = unit * (first + near.graph @ first)[at] / 2
    around = near.graph @ own
    values = (own + around + near.graph @ around) / 3 - params.least_support
    lead = odds[at] - odds[at].mean()
    slope = max(lead @ values, 0) / (lead @ lead or 1)
    return Support(values, float(slope), float(values.mean() - slope * odds[at].mean()))


def clear_misfit(texts: int, validity: float, topicality: float, params: Params) -> float | None:
    """The support under which a text gets no label, even if the user did not ask for that.

    Low scores show this only for topics that the views tell well, and among enough other texts.
    Elsewhere they mark a hard text, or a neutral one.
    """
    evidence = min(1, validity / 0.7) * topicality
    return params.clear_support * evidence - params.least_support if texts >= _ENOUGH else None
