"""Let the target's texts correct each other's scores, in rounds, anchored to the first scores."""

from dataclasses import dataclass

import numpy as np

from isthmus._classify.adaptive.bridges import Examples
from isthmus._classify.adaptive.centring import Joined
from isthmus._classify.adaptive.neighbours import Neighbourhood
from isthmus._core.arrays import Array, softmax

_ROUNDS = 8  # answers have nearly stopped changing by then

# What each voice counts for in a text's log odds.
FIRST = 2.0  # the bridges: more cannot drift, less learns more from the target
REGRESSION = 6.5  # all other texts, by leave-one-out ridge
_NEIGHBOURS = 1.5  # the nearest texts
_WORDS = 3.0  # texts with the same words, which in short texts are too rare for LSA to keep
_MANY = 2_000  # texts, from which that voice counts in full: among few, a shared word is chance
_SHARES = 0.6  # the class shares: more helps a skewed target, and starves a small class
_EVEN_TEXTS = 4  # imagined texts of each class, which keep a small target's shares near even


@dataclass(frozen=True)
class Adapted:
    """Log odds for each text of the pool, and the regression's weights in the last round.

    `support` is what the bridges say of a text and its neighbours. Rounds do not enter it, as they
    would make a cluster that fits no label as sure of itself as any other.
    """

    odds: Array
    support: Array
    weights: Array | None
    changed_by_round: list[int]
    changed: int


def unadapted(first: Joined) -> Adapted:
    return Adapted(FIRST * first.scores, first.scores, None, [], 0)


def adapt(first: Joined, near: Neighbourhood, examples: Examples) -> Adapted:
    rows = near.rows
    given = np.zeros_like(first.scores)
    np.add.at(given, (examples.rows, examples.labels), 1)
    free = given[rows].sum(axis=1) == 0
    given = given[rows][~free] / given[rows][~free].sum(axis=1, keepdims=True)

    odds, votes = FIRST * first.scores, np.zeros_like(first.scores)
    answers = [odds[rows][free].argmax(axis=1)]
    for _ in range(_ROUNDS):
        beliefs = softmax(odds[rows])
        shares = beliefs[free].sum(axis=0) + _EVEN_TEXTS
        shares /= shares.mean()
        beliefs[~free] = given
        balanced = beliefs / shares  # so that the regression says nothing of class size
        balanced -= balanced.mean(axis=0)
        weights, votes[rows] = near.regress(balanced)
        odds[rows] = (
            FIRST * first.scores[rows]
            + REGRESSION * (votes - first.lean.of(votes))[rows]
            + _NEIGHBOURS * (near.graph @ beliefs)
            + _WORDS * min(1, len(rows) / _MANY) ** 2 * near.sharing_words(balanced)
            + _SHARES * np.log(shares)
        )
        answers.append(odds[rows][free].argmax(axis=1))

    support = first.scores.copy()
    if near.graph.nnz:
        support[rows] = (support[rows] + near.graph @ support[rows]) / 2
    changes = (np.diff(answers, axis=0) != 0).sum(axis=1).tolist()
    changed = int((answers[0] != answers[-1]).sum())
    return Adapted(odds - odds.mean(axis=1, keepdims=True), support, weights, changes, changed)
