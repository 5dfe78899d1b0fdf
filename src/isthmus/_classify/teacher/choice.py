"""Which documents a teacher should read."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np

from isthmus._core.arrays import Array
from isthmus._metrics.doubt import most_useful
from isthmus._text.language import main_languages


def choose(
    probabilities: Array, langs: Sequence[str | None], count: int, *, tags: bool = False
) -> list[int]:
    """Rows, the most useful first. They must come in an order that is as good as random.

    Two in three are doubtful. The third is any, since agreement on the doubtful ones alone would
    not show how good the teacher is. For the same reason a language's part grows only with the
    square root of its size.
    """
    main = main_languages(langs)
    groups = np.array([main.index(lang) if lang in main else -1 for lang in langs])
    turns = np.zeros(len(groups))
    for group in set(groups.tolist()):
        rows = np.flatnonzero(groups == group)
        doubtful = most_useful(probabilities[rows], min(count, len(rows)), tags=tags)
        order = in_turn([doubtful[::2], doubtful[1::2], range(len(rows))])
        turns[rows[order]] = np.arange(1, len(rows) + 1) / np.sqrt(len(rows))
    return np.argsort(turns, kind="stable")[:count].tolist()


def in_turn(orders: Iterable[Iterable[int]]) -> list[int]:
    """One from each at a time, and none twice."""
    return [row for row in dict.fromkeys(chain(*zip_longest(*orders))) if row is not None]
