"""Let the target's texts correct each other's scores, in rounds."""

from typing import NamedTuple

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.algebra import correlation, language_means
from isthmus._classify.default.stages.blending import Blend
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._core.arrays import Array, sigmoid, softmax

_EVEN_TEXTS = 4  # imagined texts of each class, which keep a small target's shares near even
_MANY_LABELS = 20  # from about here, small classes would be swallowed by their neighbours


class Anchors(NamedTuple):
    """Rows of the target that a person labelled. `trust` is how far they speak for their like:
    one number, or a column with one for each.
    """

    rows: Array
    targets: Array
    trust: float | Array = 1


class SelfTrained(NamedTuple):
    """`changed` counts the answers that each round changed."""

    odds: Array
    changed: list[int]


def self_train(
    blended: Blend,
    near: Neighbourhood | None,
    langs: Array,
    weights: Array | None,
    anchors: Anchors | None,
    hints: Array,
    params: Params,
) -> SelfTrained:
    """odds = anchor * first + hints + gate * (regression * R(p) + neighbours * N(p)), in rounds.

    R is what all other texts predict by ridge and by shared words, and N the mean over the nearest
    ones. A text never votes for itself. The gate is the square of the first scores' correlation
    with their neighbours', so a small target, or labels that cut across clusters, change little.
    R is centred, and would split a class that fills the target, so it counts by the variety.
    """
    first = blended.scores
    start = params.anchor * first + hints
    if near is None:
        return SelfTrained(start, [])
    smoothness = max(correlation(near.graph @ first, first), 0)
    gate = (smoothness / params.full_smoothness) ** 2
    labels, exclusive = first.shape[1], first.shape[1] > 1
    odds, changed = start, []
    for _ in range(params.rounds):
        beliefs = softmax(odds) if exclusive else sigmoid(odds)
        if anchors:
            beliefs[anchors.rows] += anchors.trust * (anchors.targets - beliefs[anchors.rows])
        values = beliefs
        if exclusive:
            shares = beliefs.sum(axis=0) + _EVEN_TEXTS
            values = beliefs / (shares / shares.mean()) ** (labels / (labels + _MANY_LABELS))
        values = values - values.mean(axis=0)
        votes = near.regressed(values) + params.shared_words * near.by_shared_words(values)
        votes -= params.debiasing * language_means(votes, langs, weights)
        nearest = near.graph @ (beliefs if exclusive else values)
        others = blended.variety * params.regression * votes + params.neighbours * nearest
        before, odds = odds, start + gate * others
        changed.append(changed_answers(before, odds))
    return SelfTrained(odds, changed)


def changed_answers(before: Array, after: Array) -> int:
    if before.shape[1] > 1:
        return int((before.argmax(axis=1) != after.argmax(axis=1)).sum())
    return int(((before > 0) != (after > 0)).sum())
