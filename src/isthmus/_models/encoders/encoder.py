"""A pretrained model at work: sentence vectors, each computed once, and word vectors."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.mapping import batches
from isthmus._core.progress import step
from isthmus._models.encoders import vector_cache
from isthmus._models.encoders.networks import OnnxNetwork, TorchNetwork
from isthmus._models.encoders.precisions import FLOAT32
from isthmus._models.encoders.spec import Spec
from isthmus._models.encoders.vectors import WordVectors

_CHARACTERS_A_TOKEN = 12  # more than any text has, so cutting there first loses nothing
# So many bytes mostly fill the window, and are tried first. A cut moves only the last few tokens.
_BYTES_A_TOKEN, _SPARE = 7, 16
_SAVE_EVERY = 8192  # tokens; an interrupted run keeps what it had encoded


class Encoder:
    """Making one loads nothing. A `window` is the most tokens to read, within the model's own.

    With no `wanted` precision, it takes the quickest that is right on this machine.
    """

    def __init__(self, spec: Spec, folder: Path, wanted: str | None = None) -> None:
        self.spec, self.folder, self._wanted = spec, folder, wanted
        self._network = (TorchNetwork if spec.needs_torch else OnnxNetwork)(spec, folder, wanted)

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.spec, self.folder, self._wanted)  # a worker loads its own

    @property
    def precision(self) -> str:
        """The one in use. Asking loads the model."""
        return self._network.precision

    @cached_property
    def cost(self) -> float:
        """The work a token: layers times width squared, those of BERT-base if not declared."""
        path = self.folder / self.spec.files[0]
        config = json.loads(path.read_bytes()) if path.is_file() else {}
        return float(config.get("num_hidden_layers", 12) * config.get("hidden_size", 768) ** 2)

    @cached_property
    def vectors(self) -> WordVectors:
        return WordVectors(self._network.tokenizer, self._network.table, self.spec.weights)

    def encode(self, texts: Sequence[str], window: int | None = None) -> Array:
        """One float32 row a text, from its first tokens. It does not depend on the other texts."""
        window = self._within(window)
        ids = self._ids(texts, window)
        keys = self._keys(ids)
        known = vector_cache.recall(set(keys))
        rows = {key: row for row, key in enumerate(keys) if key not in known}.values()
        missing = sorted(rows, key=lambda row: len(ids[row]))
        with step("Encoding", len(missing)) as advance:
            for batch in batches(missing, _SAVE_EVERY // window + 1):
                heads = [_head(texts[row], window) for row in batch]
                vectors = self._network.run(heads, [ids[row] for row in batch], window)
                pairs = zip(batch, vectors.astype("<f4"), strict=True)
                new = {keys[row]: vector.tobytes() for row, vector in pairs}
                vector_cache.remember(new)
                known.update(new)
                advance(len(batch))
        packed = bytearray().join(known[key] for key in keys)
        return np.frombuffer(packed, "<f4").reshape(len(keys), -1 if keys else self._network.width)

    def tokens(self, texts: Sequence[str], window: int | None = None) -> list[int]:
        """How many tokens `encode` reads of each text."""
        return [len(ids) for ids in self._ids(texts, self._within(window))]

    def description(self) -> dict[str, Any]:
        """What a saved model records, for `lookup.relocate`. Add `precision` if it encodes."""
        spec = self.spec
        return {
            "name": spec.name,
            "revision": spec.revision,
            "fingerprint": spec.fingerprint,
            "window": spec.window,
        }

    def _within(self, window: int | None) -> int:
        return min(window or self.spec.window, self.spec.window)

    def _ids(self, texts: Sequence[str], window: int) -> list[list[int]]:
        tokenizer, found = self._network.tokenizer, []
        for batch in batches(texts, 1024):
            heads = [(self.spec.prompt + _head(text, window)).strip() for text in batch]
            if self.spec.lower_case:
                heads = [head.lower() for head in heads]
            starts = [x.encode()[: window * _BYTES_A_TOKEN].decode(errors="ignore") for x in heads]
            rows = tokenizer.ids(starts, marks=True)
            short = [i for i, x in enumerate(rows) if len(x) < window + _SPARE]
            if again := [i for i in short if starts[i] != heads[i]]:
                whole = tokenizer.ids([heads[i] for i in again], marks=True)
                for row, ids in zip(again, whole, strict=True):
                    rows[row] = ids
            found += [ids[:-1][: window - 1] + ids[-1:] for ids in rows]
        return found

    def _keys(self, ids: Sequence[list[int]]) -> list[bytes]:
        kind = self.precision if ids and self.precision != FLOAT32 else ""
        model = (self.spec.fingerprint + kind).encode()
        return [
            hashlib.blake2b(np.array(row, "<u4").tobytes(), digest_size=16, key=model).digest()
            for row in ids
        ]


def _head(text: str, window: int) -> str:
    """As much of a text as could be read."""
    return " ".join(text.split(maxsplit=window)[:window])[: window * _CHARACTERS_A_TOKEN]
