"""One score for each text and label, from what all the views say."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.algebra import FEW, correlation, language_means
from isthmus._core.arrays import Array, reciprocal

_FULL_AGREEMENT = 0.8  # the correlation of two views that both do a task well
_USUAL_AGREEMENT = 0.65
_UNPAIRED = 0.88  # stands in for the agreement of encoders, where there are not two


class Opinion(NamedTuple):
    """What one view says. `held_out` are the scores of the examples whose labels are `targets`.

    `scores` are of the target with its languages centred, which ranks the texts best. `plain` are
    not centred, so their mean tells of the labels' shares, as far as the `shift` is small.
    `variance` is what to expect of the scores, which matters in a tiny target. `validity` is their
    expected correlation with the target's labels, or 0 if nothing tells. The encoders' views are
    those that lead, or all if there is no encoder.
    """

    scores: Array
    plain: Array
    held_out: Array
    targets: Array
    variance: float
    shift: float
    validity: float
    leads: bool

    @property
    def error(self) -> float:
        """The mean squared error on examples that were held out."""
        return float((self.targets - self.held_out).var(axis=0).sum()) if len(self.targets) else 0

    @property
    def skill(self) -> float | None:
        return skill(self.held_out, self.targets)


class Blend(NamedTuple):
    """`scores` is the sum of each view's times its row of `gains`, less each language's mean.

    `agreement` is the mean correlation of the encoders over the target. `topicality` is 1
    where words say what the encoders say, as for topics, and less for tone.
    """

    scores: Array
    gains: Array
    agreement: float
    topicality: float


def skill(held_out: Array, targets: Array) -> float | None:
    """The correlation of held-out scores and labels, if most labels have a few examples."""
    enough = len(targets) and np.median(targets.sum(axis=0)) >= 3
    return correlation(held_out, targets) if enough else None


def view_weights(views: Sequence[Opinion], langs: Array, params: Params) -> Array:
    """The leading views share a weight of 1, by a power of their validity.

    Another counts by the cube of its agreement with them, so that it helps with topics and falls
    silent on tone. Or, if that is more, by its own validity against theirs: a short lexicon takes
    over from encoders that do not know the language.
    """
    validity = np.array([view.validity for view in views]).clip(0)
    weights = np.array([view.leads for view in views]) * np.maximum(validity, 0.05) ** params.merit
    weights /= weights.sum()
    standard = [_standard(view, langs) for view in views]
    led = np.tensordot(weights, standard, 1)
    agreement = np.array([_agreement(each, led) for each in standard]) / _FULL_AGREEMENT
    own = validity / max(weights @ validity, 0.05)
    others = np.maximum(params.word_weight * agreement**3, params.lexicon_weight * own**4)
    return np.where([view.leads for view in views], weights, others)


def blend(views: Sequence[Opinion], weights: Array, langs: Array, *, by_label: bool) -> Blend:
    """score = sum over views of weight * view's centred score / its spread, at unit spread.

    Each label has its own spread, or without `by_label` they share one, which keeps their levels.
    """
    spreads = np.array([spread(x.scores, langs, x.variance) for x in views])
    gains = weights[:, None] * reciprocal(spreads if by_label else _shared(spreads))
    scores = np.einsum("vtl,vl->tl", [view.scores for view in views], gains)
    expected = weights.sum() ** 2 * _USUAL_AGREEMENT
    own = spread(scores, langs, expected)
    scale = reciprocal(own if by_label else _shared(own))

    standard = [_standard(view, langs) for view in views]
    leading = sum(view.leads for view in views)
    encoders = standard[:leading] if leading < len(views) else []
    pairs = [_agreement(*x) for x in combinations(encoders, 2)] or [_UNPAIRED]
    topicality = 1.0
    if words := standard[leading:]:
        together = _agreement(np.sum(words, axis=0), np.sum(standard[:leading], axis=0))
        topicality = min(1, together / _FULL_AGREEMENT)
    scores = (scores - language_means(scores, langs)) * scale
    return Blend(scores, gains * scale, float(np.mean(pairs)), topicality)


def spread(scores: Array, langs: Array, expected: float) -> Array:
    """Each label's standard deviation within languages. In a small target they lean together."""
    squares = ((scores - language_means(scores, langs)) ** 2).sum(axis=0)
    pooled = (squares.mean() + FEW * expected) / (len(scores) + FEW)
    return np.sqrt((squares + 2 * FEW * pooled) / (len(scores) + 2 * FEW))


def _standard(view: Opinion, langs: Array) -> Array:
    centred = view.scores - language_means(view.scores, langs)
    return centred * reciprocal(spread(view.scores, langs, view.variance))


def _agreement(one: Array, other: Array) -> float:
    seen = len(one) * max(correlation(one, other), 0) if len(one) else 0
    return (seen + FEW * _USUAL_AGREEMENT) / (len(one) + FEW)


def _shared(spreads: Array) -> Array:
    return np.sqrt((spreads**2).mean(axis=-1, keepdims=True)) + 0 * spreads
