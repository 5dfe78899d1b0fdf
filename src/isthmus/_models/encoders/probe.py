"""Model-written texts from which scales are taken, and others on which a graph is tried."""

import time
from collections.abc import Callable, Sequence

import numpy as np

from isthmus._core.arrays import Array, unit_rows

# Changing these changes the eight-bit vectors, and with them the answers of saved models.
CALIBRATION = (
    "The council approved next year's budget on Monday, despite protests from teachers and nurses.",
    "这家酒店的房间很干净，但是服务太慢了，我们不会再来。",
    "أعلنت الحكومة عن خطة جديدة لدعم المزارعين بعد موسم الجفاف.",
    "¡Qué partidazo! Ganamos 3-1 y ya estamos en la final 😀 #fútbol",
    "Учёные обнаружили новый вид рыб на глубине 4000 метров.",
    "Watoto wengi hawakwenda shuleni kwa sababu ya mafuriko.",
    "मेरा कार्ड अभी तक क्यों नहीं आया?",
    "ok",
)
PROBE = (
    "Shares fell after the merger.",
    "医生建议多休息。",
    "Le film était très drôle.",
    "أين المحطة؟",
)

_LEAST_COSINE = 0.98  # sound eight-bit products give over .99
_GAIN = 1.15  # how many times as quick counts as quicker


def agree(found: Array, expected: Array) -> bool:
    """Compared less their mean, since all of a model's vectors may point much the same way."""
    found, expected = (unit_rows(rows - expected.mean(axis=0)) for rows in (found, expected))
    return bool((found * expected).sum(axis=1).mean() >= _LEAST_COSINE)


def first_is_quicker(runs: Sequence[Callable[[], object]], rounds: int) -> bool:
    """By each one's best time, which other work on the machine hardly moves."""
    seconds = np.zeros((rounds, len(runs)))
    for turn, number in np.ndindex(seconds.shape):
        started = time.perf_counter()
        runs[number]()
        seconds[turn, number] = time.perf_counter() - started
    first, second = seconds.min(axis=0)
    return bool(first * _GAIN < second)
