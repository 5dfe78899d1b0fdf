"""The steps of the cascade, and how sure each must be to settle a text, by held-out texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isthmus._classify.default.adaptation import Adapted
from isthmus._classify.default.params import Params
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.scoring.cascade import Reading
from isthmus._classify.default.scoring.heads import Heads
from isthmus._classify.default.scoring.margins import least_margin, loss, margins
from isthmus._classify.default.stages.algebra import language_means, ridge, sparse_ridge
from isthmus._classify.default.students import PENALTY, Students, relevance_of, scaled
from isthmus._core.arrays import Array

_DENSE_PENALTY = 1.0
_ALONE = 200  # and with fewer than this, that the bridges can go
_FOLDS, _HELD_OUT = 4, 400  # folds are held out in turn, until about so many texts have been
_CASCADE_SHARE = 0.5  # of the tolerated loss, for a model that keeps its bridges
_WORDS_GAIN = 0.5  # words and n-grams err on different texts, so they settle more by their mean


class Step(NamedTuple):
    """A stage to be: the encoders that it adds, and the target's reading with them."""

    encoders: list[int]
    gain: float
    reading: Reading


def steps_of(features: Features, heads: Heads) -> list[Step]:
    """The word views, and then each encoder in turn, the quickest first."""
    langs, encoders = features.langs, features.encoders
    reading = Reading.of(heads, features.words, langs, np.float32)
    steps = [Step([], _WORDS_GAIN if encoders else 1, reading)]
    for place in sorted(range(len(encoders)), key=lambda place: encoders[place].cost):
        reading = reading.plus(heads.sentences[place], features.sentences[place], langs)
        steps.append(Step([place], 1, reading))
    return steps


def dense_weights(reading: Reading, odds: Array, langs: Array) -> Array:
    """The weights with which a reading's vectors take in what they can of adaptation."""
    pair = reading.vectors, odds - reading.odds
    vectors, rest = (each - language_means(each, langs, prior=0) for each in pair)
    return ridge(vectors, rest, _DENSE_PENALTY).astype(np.float32)


def least_margins(
    students: Students, adapted: Adapted, steps: Sequence[Step], exact: int, params: Params
) -> list[float]:
    """For the n-grams, and each step but the last, the margin that settles a text.

    The first is 0 if the n-grams can stand alone.
    """
    # Only the texts that the encoders really read can show what they add.
    count = min(_FOLDS, exact, _HELD_OUT * _FOLDS // exact + 1)
    folds = [np.arange(start, exact, _FOLDS) for start in range(count)]
    found = [_guessed(students, adapted.odds, steps, held) for held in folds]
    *quicker, last = map(np.vstack, zip(*found, strict=True))
    odds, thresholds = adapted.odds[np.concatenate(folds)], adapted.thresholds
    extras = [loss(x, odds, thresholds) - loss(last, odds, thresholds) for x in quicker]
    # Once the bridges are kept, asking about a few more texts costs little.
    tolerated = params.tolerated_loss * _CASCADE_SHARE / len(quicker)
    least, left = [], np.ones(len(odds), bool)
    for guessed, extra in zip(quicker, extras, strict=True):
        margin = margins(guessed, thresholds)
        least.append(least_margin(margin, extra * left, tolerated))
        left &= margin < least[-1]
    is_enough = len(adapted.odds) >= _ALONE and extras[0].mean() <= params.tolerated_loss
    return [0 if is_enough else least[0], *least[1:]]


def _guessed(students: Students, odds: Array, steps: Sequence[Step], held: Array) -> list[Array]:
    """What the n-grams, and each step, would say of the `held` texts if they were new."""
    langs, counts = students.langs[: len(odds)], students.counts
    fitted, missing = np.setdiff1d(np.arange(len(odds)), held), [odds]
    for _, gain, reading in steps:
        dense = dense_weights(reading.at(fitted), odds[fitted], langs[fitted])
        missing.append(odds - reading.scores(gain, dense))
    targets = np.hstack(missing)
    targets -= language_means(targets, langs, prior=0)
    rows = scaled(counts, relevance_of(counts[fitted], targets[fitted, : odds.shape[1]]))
    errors = rows[held] @ sparse_ridge(rows[fitted], targets[fitted], PENALTY) - targets[held]
    return [odds[held] + each for each in np.hsplit(errors, len(missing))]
