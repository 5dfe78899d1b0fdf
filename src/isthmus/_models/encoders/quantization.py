"""Weights and activations in eight bits, with scales that do not depend on the batch."""

from typing import NamedTuple, Self

import numpy as np

from isthmus._core.arrays import Array

_SMOOTHING = 0.7  # the power of a channel's range that moves from the activations to the weights
_HEADROOM = 1.3  # over the largest value in the sample: clipping against coarser steps


class Scale(NamedTuple):
    """A value x is held as (x - mean) / step, which suits a byte. Each channel has its own."""

    mean: Array
    step: Array

    @classmethod
    def of(cls, sample: Array) -> Self:
        """A few channels are far wider than the rest, and get larger steps, as in SmoothQuant."""
        mean = sample.mean(axis=0)
        reach = np.abs(sample - mean).max(axis=0) + 1e-6
        step = np.maximum(reach, np.median(reach)) ** _SMOOTHING
        step *= (reach / step).max() * _HEADROOM / 127
        return cls(_coarse(mean), _coarse(step))


def quantized(weight: Array) -> tuple[Array, Array]:
    """Signed bytes, and the step of each row.

    Without VNNI, a processor adds the products of two neighbours in 16 bits, and saturates. No
    two neighbours here sum to more than 128, and 255 * 128 fits, so every processor is exact.
    """
    neighbours = weight[:, :-1:2] + weight[:, 1::2]
    reach = np.maximum(np.abs(weight).max(axis=1), np.abs(neighbours).max(axis=1))
    steps = np.maximum(reach, 1e-20) / 127
    return np.rint(weight / steps[:, None]).astype(np.int8), steps


def _coarse(values: Array) -> Array:
    """With eight bits of mantissa, the last digits of a machine's sums make no difference."""
    mantissas, exponents = np.frexp(values)
    return np.ldexp(np.rint(mantissas * 256) / 256, exponents).astype(np.float32)
