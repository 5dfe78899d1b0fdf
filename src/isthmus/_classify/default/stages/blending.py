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


class Opinion(NamedTuple):
    """`scores` are of the target. `held_out` are of the examples whose labels are `targets`.

    `variance` is what to expect of `scores`, which matters in a tiny target.
    With `has_level`, all labels were learned in the same way, so their mean scores can be compared.
    """

    scores: Array
    held_out: Array
    targets: Array
    variance: float
    is_encoder: bool
    has_level: bool = True

    @property
    def error(self) -> float:
        """The mean squared error on examples that were held out."""
        return float((self.targets - self.held_out).var(axis=0).sum()) if len(self.targets) else 0

    @property
    def skill(self) -> float | None:
        """The correlation of held-out scores and labels, if every label has a few examples."""
        enough = len(self.targets) and self.targets.sum(axis=0).min() >= 3
        return correlation(self.held_out, self.targets) if enough else None


class Blend(NamedTuple):
    """`scores` is the sum of each view's times its row of `gains`.

    `agreement` is the mean correlation of the strongest views over the target. `topicality` is 1
    where words say what the encoders say, as for topics, and less for tone. `variety` is 1 for a
    target of several classes, and falls to 0 where one class seems to fill it.
    """

    scores: Array
    gains: Array
    agreement: float
    topicality: float
    variety: float


def blend(views: Sequence[Opinion], langs: Array, params: Params, *, has_level: bool) -> Blend:
    """score = sum over views of weight * view's score / its spread, for each label.

    Encoders weigh alike. A word view counts by the cube of its agreement with them, so that it
    helps with topics, and falls silent on tone or in a language whose words it does not know.
    `has_level` says that the mean scores of different labels can be compared.
    """
    spreads = np.array([spread(x.scores, langs, x.variance) for x in views])
    plain = [
        (view.scores - language_means(view.scores, langs)) * reciprocal(each)
        for view, each in zip(views, spreads, strict=True)
    ]
    encoders = [each for each, view in zip(plain, views, strict=True) if view.is_encoder]

    def agreement(one: Array, other: Array) -> float:
        seen = len(langs) * max(correlation(one, other), 0) if len(langs) else 0
        return (seen + FEW * _USUAL_AGREEMENT) / (len(langs) + FEW)

    def weight(view: Opinion, scores: Array) -> float:
        if view.is_encoder or not encoders:
            return 1 / (len(encoders) or 1)
        together = agreement(scores, np.sum(encoders, axis=0))
        return params.word_weight * (together / _FULL_AGREEMENT) ** 3

    weights = np.array([weight(view, each) for view, each in zip(views, plain, strict=True)])

    def summed(by_label: float) -> tuple[Array, Array]:
        gains = weights[:, None] * reciprocal(_between(spreads, by_label))
        scores = np.einsum("vtl,vl->tl", [view.scores for view in views], gains)
        expected = weights.sum() ** 2 * _USUAL_AGREEMENT
        scale = reciprocal(_between(spread(scores, langs, expected), by_label))
        return scores * scale, gains * scale

    variety = 1.0
    if has_level and len(langs):
        offset = np.sqrt(np.mean(language_means(summed(0)[0], langs) ** 2))
        variety = float(1 / (1 + (offset / params.largest_bias) ** 8))
    pairs = [agreement(*x) for x in combinations(encoders if encoders[1:] else plain, 2)]
    topicality = 1.0
    if encoders and (words := plain[len(encoders) :]):
        topicality = min(1, agreement(np.sum(words, 0), np.sum(encoders, 0)) / _FULL_AGREEMENT)
    return Blend(*summed(variety), float(np.mean(pairs or [_USUAL_AGREEMENT])), topicality, variety)


def _between(spreads: Array, by_label: float) -> Array:
    """From the spread that the labels share, at 0, to each label's own, at 1."""
    shared = np.sqrt((spreads**2).mean(axis=-1, keepdims=True))
    return shared + by_label * (spreads - shared)


def spread(scores: Array, langs: Array, expected: float) -> Array:
    """Each label's standard deviation within languages. In a small target they lean together."""
    squares = ((scores - language_means(scores, langs)) ** 2).sum(axis=0)
    pooled = (squares.mean() + FEW * expected) / (len(scores) + FEW)
    return np.sqrt((squares + 2 * FEW * pooled) / (len(scores) + 2 * FEW))
