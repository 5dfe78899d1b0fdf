"""What a fitted model is to reproduce: calibrated log odds, and each label's support."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from isthmus._classify.adaptive.adaptation import FIRST, REGRESSION, Adapted
from isthmus._classify.adaptive.bridges import ENCODER, LEXICON, VECTORS, Bridge
from isthmus._classify.adaptive.budget import Encoded
from isthmus._classify.adaptive.pool import Pool
from isthmus._core.arrays import Array

_SHARPNESS = 0.58  # turns adapted log odds into calibrated ones
_LEAST_SUPPORT = 0.36  # below it a text fits no label: more catches more, and doubts more good ones


@dataclass(frozen=True)
class Lesson:
    """The scores of each text of the pool, and the part of them that is linear in each space.

    All have two columns for each label, as a `Head` has. `sentences` holds the sentence vectors
    and their weights, if the budget covered the target: only then may a model keep the encoder.
    """

    scores: Array
    vector_weights: Array
    pivot_weights: Array
    sentences: tuple[Array, Array] | None


def lesson_of(
    pool: Pool,
    bridges: Mapping[str, Bridge],
    factors: Mapping[str, float],
    adapted: Adapted,
    encoded: Encoded | None,
    target: Array,
) -> Lesson:
    """`target` marks the texts in the target's languages."""
    classes = adapted.odds.shape[1]
    unit = np.float32(1 / np.sqrt(classes - 1))  # a perfect score grows with the number of labels

    def weights(name: str, size: int, rows: Array | None = None, end: int | None = None) -> Array:
        first: Array = np.zeros((size, classes), np.float32)
        if name in bridges:
            first = factors[name] * bridges[name].weights
        odds: Array = FIRST * first
        if rows is not None and rows.size and adapted.weights is not None:
            # The regression saw these rows at length one, in the columns that stop at `end`.
            length = np.linalg.norm(pool.centred(rows)[target], axis=1).mean()
            odds = odds + REGRESSION * adapted.weights[:end][-size:] / max(length, 0.1)
        return np.hstack([_SHARPNESS * odds, unit * first])

    vectors, width = pool.vectors.rows, encoded.rows.shape[1] if encoded else 0
    sentences = None
    if encoded and encoded.exact[target].all():
        sentences = encoded.rows, weights(ENCODER, width, encoded.rows)
    return Lesson(
        np.hstack([_SHARPNESS * adapted.odds, unit * adapted.support - _LEAST_SUPPORT]),
        weights(VECTORS, vectors.shape[1], vectors, -width or None),
        weights(LEXICON, len(pool.translation[0])),
        sentences,
    )
