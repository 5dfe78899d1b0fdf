"""From the tokens' vectors to the text's: pooling, then dense layers."""

from collections.abc import Callable

import numpy as np

from isthmus._core.arrays import Array

# Each takes (texts, tokens, width) and the tokens' positions, counted from 1.
POOLING: dict[str, Callable[[Array, Array], Array]] = {
    "cls": lambda tokens, _: tokens[:, 0],
    "max": lambda tokens, _: tokens.max(axis=1),
    "mean": lambda tokens, _: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens, _: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens, positions: np.average(tokens, axis=1, weights=positions),
    "lasttoken": lambda tokens, _: tokens[:, -1],
}
ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "Identity": lambda values: values,
    "Tanh": np.tanh,
    "ReLU": lambda values: np.maximum(values, 0),
    "Sigmoid": lambda values: (1 + np.tanh(values / 2)) / 2,
}
