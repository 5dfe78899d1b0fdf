"""Let a teacher's answers count for the documents that it read, and for those like them.

Arrays have the shapes that `trust` describes.
"""

from collections.abc import Callable, Mapping
from itertools import product

import numpy as np

from isthmus._classify.default.stages.algebra import kernel_ridge
from isthmus._classify.default.stages.trust import Reliability, Trial, shares_of
from isthmus._core.arrays import Array, softmax

OTHERS = ""  # stands for the languages of which the teacher read nothing

_STRAY = 20  # with fewer answers, a language has the trust of all together
_BORROWED = 10  # answers' worth of evidence that any other takes from the rest
_LEARNED_FROM = 2_000  # answers: time against what more would add
_PENALTY = 3.0  # of the ridge: more than for examples, since some of these labels are wrong
_KEPT, _GAINS = (1, 0.7, 0.4), (0, 2, 4, 7, 11, 16)  # tried, for the local odds and the lessons


def reliabilities(trials: Mapping[str, Trial], everything: Trial) -> dict[str, Reliability]:
    """For each language. One with few answers is judged mostly by the rest."""
    evidence = {lang: trial.evidence() for lang, trial in trials.items()}
    pooled = everything.evidence()
    share = _BORROWED / max(everything.worth, _BORROWED)
    found = {OTHERS: everything.reliability(pooled)}
    for lang, trial in trials.items():
        is_stray = len(trial.said) + len(trial.said_too) < _STRAY
        own = evidence[lang] + share * (pooled - evidence[lang])
        found[lang] = found[OTHERS] if is_stray else trial.reliability(own)
    return found


def lessons(
    odds: Array, rows: Array, hints: Array, kernel: Callable[[Array], Array]
) -> tuple[Array, float]:
    """New odds for all texts from the `hints` at `rows`, and the factor on the old ones in them.

    Kernel ridge learns how the hints move the chances. A text is never moved by its own hint, so
    the hints can judge how much of the old odds to keep, and how much of the lessons to add.
    """
    rows, hints = rows[:_LEARNED_FROM], hints[:_LEARNED_FROM]
    after = softmax(odds[rows] + hints)
    moves = (after - softmax(odds[rows])).reshape(len(rows), -1)
    likeness = kernel(rows)
    ridge = kernel_ridge(likeness[rows], moves, np.full(len(rows), _PENALTY))
    learned = likeness @ ridge.dual
    learned[rows] = ridge.held_out - ridge.intercept
    learned, usual = learned.reshape(odds.shape), np.log(shares_of(after))

    def mixed(kept: float, gain: float, at: Array | slice) -> Array:
        return kept * odds[at] + (1 - kept) * usual + gain * learned[at]

    def merit(choice: tuple[float, float]) -> float:
        kept, gain = choice
        likelihood = (softmax(mixed(kept, gain, rows)) * np.exp(hints)).sum(axis=-1)
        return float(np.log(likelihood).sum() - 2 * (1 - kept) ** 2 - gain**2 / 32)

    kept, gain = max(product(_KEPT, _GAINS), key=merit)
    return mixed(kept, gain, slice(None)), kept
