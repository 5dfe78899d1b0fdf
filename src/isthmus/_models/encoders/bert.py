"""BERT and XLM-R: the tensors by name, and the formulas in NumPy, which every graph must match."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from isthmus._core.arrays import Array
from isthmus._models.encoders.declarations import first_position
from isthmus._models.encoders.weights import WORDS, Tensors

ATTENTION_PARTS = ("query", "key", "value")


@dataclass(frozen=True)
class Bert:
    """With `first_only`, just the first token's output is wanted."""

    tensors: Tensors
    config: dict[str, Any]
    first_only: bool

    @property
    def layers(self) -> list[str]:
        return [f"encoder.layer.{number}" for number in range(self.config["num_hidden_layers"])]

    @property
    def epsilon(self) -> float:
        return self.config.get("layer_norm_eps", 1e-12)

    def pair(self, name: str) -> tuple[Array, Array]:
        """A weight and its bias. A matrix has a row for each output."""
        return self.tensors[f"{name}.weight"][:], self.tensors[f"{name}.bias"][:]

    def embedded(self, ids: Array) -> Array:
        """The sum of each token's embeddings. The last axis of `ids` runs along a text."""
        positions, kind = self._places
        return self.tensors[WORDS][ids] + positions[: ids.shape[-1]] + kind

    @cached_property
    def _places(self) -> tuple[Array, Array]:
        positions = self.tensors["embeddings.position_embeddings.weight"]
        kinds = self.tensors["embeddings.token_type_embeddings.weight"]
        return positions[first_position(self.config) :], kinds[:1]

    def outputs(
        self, texts: Sequence[list[int]], see: Callable[[str, Array], object] = lambda *_: None
    ) -> list[Array]:
        """Each text's (tokens, width). `see` is shown the name and the input of each dense layer.

        It is in double precision, so that what is derived from it is the same on every machine.
        """
        from scipy.special import erf, softmax

        sizes, heads = list(map(len, texts)), self.config["num_attention_heads"]
        owners = np.repeat(np.arange(len(texts)), sizes)
        mask = np.where(owners[:, None] == owners, 0, -np.inf)

        def dense(x: Array, name: str) -> Array:
            see(name, x)
            weight, bias = self.pair(name)
            return x @ weight.astype(float).T + bias

        def normalised(x: Array, name: str) -> Array:
            weight, bias = self.pair(f"{name}.LayerNorm")
            x = x - x.mean(axis=1, keepdims=True)
            return x / np.sqrt(x.var(axis=1, keepdims=True) + self.epsilon) * weight + bias

        def added(x: Array, skipped: Array, name: str) -> Array:
            return normalised(dense(x, f"{name}.dense") + skipped, name)

        x = np.vstack([self.embedded(np.array(ids)) for ids in texts], dtype=float)
        x = normalised(x, "embeddings")
        for layer in self.layers:
            query, key, value = (
                np.stack(np.hsplit(dense(x, f"{layer}.attention.self.{part}"), heads))
                for part in ATTENTION_PARTS
            )
            shares = softmax(query @ key.mT / query.shape[2] ** 0.5 + mask, axis=2)
            x = added(np.hstack(shares @ value), x, f"{layer}.attention.output")
            wide = dense(x, f"{layer}.intermediate.dense")
            x = added(wide * (1 + erf(wide / 2**0.5)) / 2, x, f"{layer}.output")
        return np.split(x, np.cumsum(sizes)[:-1])
