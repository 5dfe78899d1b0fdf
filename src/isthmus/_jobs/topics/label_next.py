"""Which passages to label next, and which labelled one is nearest. Rows have unit length."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from isthmus._core.arrays import Array
from isthmus._jobs.topics.coverage import leading_languages

_SAMPLE = 600  # passages weighed against each other: time grows as the square
_ALIKE = 0.15  # the cosine below which two passages have nothing to say about each other


def most_typical(
    rows: Array, languages: Sequence[str], done: Sequence[int], pool: Sequence[int], count: int
) -> list[int]:
    """Of `pool`, those most like the passages that none of `done` is like, the languages in turn.

    This is greedy facility location. It needs no model, and finds the aspects that have no label.
    """
    pool = pool[:: len(pool) // _SAMPLE + 1]
    own = np.array([languages[at] for at in pool])
    alike = _likeness(rows, pool, pool)
    covered = _likeness(rows, pool, done).max(axis=1, initial=0)
    turns, leading = Counter(languages[at] for at in done), leading_languages(languages)
    chosen: list[int] = []
    free = np.ones(len(pool), bool)
    while len(chosen) < count and free.any():
        lang = min(set(own[free]), key=lambda x: (x not in leading, turns[x], x))
        gains = np.maximum(alike - covered, 0).sum(axis=1)
        best = int(np.where(free & (own == lang), gains, -1).argmax())
        chosen.append(pool[best])
        covered, free[best] = np.maximum(covered, alike[best]), False
        turns[lang] += 1
    return chosen


def nearest(rows: Array, these: Sequence[int], labelled: Sequence[int]) -> dict[int, int]:
    """For each of `these`, the likest of `labelled`, if any is like it."""
    return {
        at: labelled[row.argmax()]
        for at, row in zip(these, _likeness(rows, these, labelled), strict=True)
        if (row > _ALIKE).any()
    }


def _likeness(rows: Array, these: Sequence[int], those: Sequence[int]) -> Array:
    return rows[np.array(these, int)] @ rows[np.array(those, int)].T
