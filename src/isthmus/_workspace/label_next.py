"""Which passages to label next: those that stand for the most passages that are still in doubt."""

from collections import Counter
from collections.abc import Container, Sequence
from heapq import nlargest

import numpy as np

from isthmus._workspace.likeness import Rows, likeness
from isthmus._workspace.records import Assignment
from isthmus._workspace.shares import leading_languages

_SAMPLE = 800  # passages weighed against each other: time grows as the square


def label_next(
    passages: Sequence[Assignment], rows: Rows, count: int, passed: Container[str] = ()
) -> list[int]:
    """Positions in `passages`, the languages in turn. Ids in `passed` count as labelled."""
    done = np.array([passage.by == "person" or passage.id in passed for passage in passages], bool)
    labelled, pool = np.flatnonzero(done).tolist(), np.flatnonzero(~done).tolist()
    pool = pool[:: len(pool) // _SAMPLE + 1]
    doubt = np.array([_doubt(passages[at]) for at in pool], np.float32)
    languages = np.array([passages[at].lang for at in pool])
    alike = likeness(rows, pool, pool)
    covered = likeness(rows, pool, labelled).max(axis=1, initial=0)
    turns = Counter(passages[at].lang for at in labelled)
    leading = leading_languages(passages)
    chosen: list[int] = []
    free = np.ones(len(pool), bool)
    while len(chosen) < count and free.any():
        lang = min(set(languages[free]), key=lambda x: (x not in leading, turns[x], x))
        gains = np.maximum(alike - covered, 0) @ doubt
        best = int(np.where(free & (languages == lang), gains, -1).argmax())
        chosen.append(pool[best])
        covered, free[best] = np.maximum(covered, alike[best]), False
        turns[lang] += 1
    return chosen


def _doubt(passage: Assignment) -> float:
    """One less the margin between the two likeliest aspects."""
    first, second = nlargest(2, [*passage.scores.values(), 0, 0])
    return 1 - (first - second)
