"""Let the target's texts correct each other's scores, in rounds."""

from typing import NamedTuple

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.algebra import correlation, language_means
from isthmus._classify.default.stages.levelling import Level
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._core.arrays import Array, sigmoid, softmax

_EVEN_TEXTS = 4  # imagined texts of each class, which keep a small target's shares near even


class Anchors(NamedTuple):
    """Rows of the target that a person labelled. `trust` is how far they speak for their like."""

    rows: Array
    targets: Array
    trust: float = 1


class SelfTrained(NamedTuple):
    """`changed` counts the answers that each round changed."""

    odds: Array
    changed: list[int]


def self_train(
    first: Array,
    near: Neighbourhood | None,
    langs: Array,
    level: Level | None,
    anchors: Anchors | None,
    params: Params,
) -> SelfTrained:
    """odds = anchor * first + gate * (regression * R(p) + neighbours * N(p)), p from the last odds.

    R is what all other texts predict, by ridge and by shared words, and N the mean over the nearest
    ones. A text never votes for itself, and votes less if it fits no class well. The gate is the
    square of the first scores' correlation with their neighbours', so a small target, or labels
    that cut across clusters, change little. It is halved for a modest target that lies where
    the examples do, as that has less to teach. In any other, low scores mute a text less.
    """
    start = params.anchor * first
    if near is None:
        return SelfTrained(start, [])
    smoothness = max(correlation(near.graph @ first, first), 0)
    moved = level.shift / params.full_shift if level else 1
    worth = min(1, max(moved, len(first) / params.full_size)) ** 2
    gate = (smoothness / params.full_smoothness) ** 2 * (1 + worth) / 2
    labels, exclusive = first.shape[1], first.shape[1] > 1
    odds, changed = start, []
    voices = np.ones((len(first), 1))
    if exclusive:
        best = first.max(axis=1, keepdims=True) / np.log(labels) ** 0.75
        voices = sigmoid(params.voice_slope * (best - params.half_voice))
        voices += params.moved_voice * worth * (1 - voices)
    for _ in range(params.rounds):
        beliefs = voices * softmax(odds) if exclusive else sigmoid(odds)
        if anchors:
            beliefs[anchors.rows] += anchors.trust * (anchors.targets - beliefs[anchors.rows])
        values = beliefs
        if exclusive:
            shares = beliefs.sum(axis=0) + _EVEN_TEXTS
            values = beliefs / (shares / shares.mean()) ** (labels / (labels + params.many_labels))
        values = values - voices * values.sum(axis=0) / voices.sum()
        votes = near.regressed(values) + params.shared_words * near.by_shared_words(values)
        if level:
            votes -= params.vote_level * language_means(votes, langs, level.weights)
        nearest = near.graph @ (beliefs if exclusive else values)
        others = params.regression * votes + params.neighbours * nearest
        before, odds = odds, start + gate * others
        changed.append(changed_answers(before, odds))
    return SelfTrained(odds, changed)


def changed_answers(before: Array, after: Array) -> int:
    if before.shape[1] > 1:
        return int((before.argmax(axis=1) != after.argmax(axis=1)).sum())
    return int(((before > 0) != (after > 0)).sum())
