"""The two ways to run a model: our own graph, or sentence-transformers for what that cannot do."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import tokenizers

from isthmus._core.arrays import Array, unit_rows
from isthmus._core.cores import usable_cores
from isthmus._core.errors import Error, require
from isthmus._core.mapping import batches
from isthmus._models.encoders import probe
from isthmus._models.encoders.bert import Bert
from isthmus._models.encoders.layers import ACTIVATIONS, POOLING
from isthmus._models.encoders.precisions import FLOAT32, GPU, INT8
from isthmus._models.encoders.spec import NORMALIZE, Spec
from isthmus._models.encoders.tokenizer import Tokenizer
from isthmus._models.encoders.weights import WORDS, Tensor, Tensors, short_hash

if TYPE_CHECKING:
    from isthmus._models.encoders.runtime import Session

# Tokens at a time. On the processor, larger batches fall out of its cache.
_BATCH_TOKENS = {INT8: 256, FLOAT32: 1024, GPU: 8192}
_TORCH_BATCH = 32  # texts


class OnnxNetwork:
    """Each part is loaded when it is first needed."""

    def __init__(self, spec: Spec, folder: Path, wanted: str | None) -> None:
        self._spec, self._folder, self._wanted = spec, folder, wanted

    @property
    def precision(self) -> str:
        return FLOAT32 if self._wanted == FLOAT32 else self._session.precision

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self._folder / self._spec.files[1])

    @property
    def table(self) -> Tensor:
        """The input embeddings, a row for each token."""
        return self._tensors[WORDS]

    @cached_property
    def width(self) -> int:
        joined = np.zeros((1, self.table.shape[1] * len(self._spec.pooling)), np.float32)
        return self._through_layers(joined).shape[1]

    def run(self, texts: Sequence[str], ids: Sequence[list[int]], window: int) -> Array:
        """A vector for each text. `ids` are its tokens, prompt included, cut to `window`."""
        vectors = np.empty((len(ids), self.width), np.float32)
        most = _BATCH_TOKENS[self.precision] * usable_cores()
        by_length = sorted(range(len(ids)), key=lambda row: len(ids[row]))
        for length, group in groupby(by_length, key=lambda row: len(ids[row])):
            start = min(self._unpooled, length - 1)
            positions = np.arange(start, length, dtype=np.float32) + 1
            for rows in batches(group, max(1, most // length)):
                embedded = self._bert.embedded(np.array([ids[row] for row in rows]))
                tokens = self._session(embedded)[:, start:]
                pooled = [POOLING[mode](tokens, positions) for mode in self._spec.pooling]
                vectors[rows] = self._through_layers(np.hstack(pooled))
        return vectors

    def _through_layers(self, vectors: Array) -> Array:
        for kind, path in self._spec.layers:
            if kind == NORMALIZE:
                vectors = unit_rows(vectors)
                continue
            dense = self._dense[path]
            # BLAS would round differently in batches of different sizes.
            vectors = np.einsum("ti,oi->to", vectors, dense["linear.weight"])
            bias = dense.get("linear.bias", 0)
            vectors = ACTIVATIONS[kind](vectors + bias)
        return vectors

    @cached_property
    def _unpooled(self) -> int:
        """How many first tokens are left out of pooling: the prompt's, but for its end mark."""
        spec = self._spec
        if spec.pools_prompt or not spec.prompt:
            return 0
        prompt = spec.prompt.lower() if spec.lower_case else spec.prompt
        return len(self.tokenizer.ids([prompt.strip()], marks=True)[0]) - 1

    @cached_property
    def _dense(self) -> dict[str, dict[str, Array]]:
        paths = [path for kind, path in self._spec.layers if kind != NORMALIZE]
        stored = {path: Tensors([self._folder / path / "model.safetensors"]) for path in paths}
        return {path: {k: x[k][:] for k in {"linear.weight", *x}} for path, x in stored.items()}

    @cached_property
    def _tensors(self) -> Tensors:
        config, _, *others = (self._folder / name for name in self._spec.files)
        return Tensors(path for path in others if path.parent == config.parent)

    @cached_property
    def _bert(self) -> Bert:
        config = json.loads((self._folder / self._spec.files[0]).read_bytes())
        first_only = self._spec.pooling == ("cls",) and not self._unpooled
        return Bert(self._tensors, config, first_only)

    @cached_property
    def _session(self) -> "Session":
        from isthmus._models.encoders.runtime import Starter

        def ids(texts: Sequence[str]) -> list[list[int]]:
            return [row[: self._spec.window] for row in self.tokenizer.ids(texts, marks=True)]

        identity = short_hash(self._spec.weights, self._bert.first_only)
        return Starter(self._bert, identity, ids).start(self._wanted)


class TorchNetwork:
    def __init__(self, spec: Spec, folder: Path, wanted: str | None) -> None:
        self._spec, self._folder, self._wanted = spec, folder, wanted

    @property
    def precision(self) -> str:
        return FLOAT32 if self._model.device.type == "cpu" else GPU

    @cached_property
    def tokenizer(self) -> Tokenizer:
        own = getattr(self._model.tokenizer, "backend_tokenizer", self._model.tokenizer)
        if not isinstance(own, tokenizers.Tokenizer):
            raise Error(f"The encoder {self._spec.name} has no tokenizer.json. Choose another.")
        return Tokenizer(own)

    @cached_property
    def table(self) -> Array:
        tables = [part.weight for part in self._model.modules() if hasattr(part, "num_embeddings")]
        return max(tables, key=len).detach().cpu().numpy()

    @cached_property
    def width(self) -> int:
        return self._model.encode(["a"], show_progress_bar=False).shape[1]

    def run(self, texts: Sequence[str], ids: Sequence[list[int]], window: int) -> Array:
        if hasattr(self._model[0], "auto_model"):  # static embeddings have no window
            self._model.max_seq_length = min(window, self._limit)
        return self._model.encode(list(texts), batch_size=_TORCH_BATCH, show_progress_bar=False)

    @cached_property
    def _limit(self) -> int:
        return self._model.max_seq_length or self._spec.window

    @cached_property
    def _model(self) -> Any:
        library = sentence_transformers(self._spec)
        try:
            model = library.SentenceTransformer(
                str(self._folder), device="cpu", local_files_only=True
            )
        except (OSError, ValueError, ImportError) as error:
            raise Error(f"Cannot load the encoder {self._spec.name}: {error}") from error
        device = library.util.get_device_name() if self._wanted in (None, GPU) else "cpu"
        return model.float() if device == "cpu" else _moved(model.float(), device)


def _moved(model: Any, device: str) -> Any:
    """On the device if it passes the probe there, and else on the processor."""
    texts = list(probe.PROBE)
    expected = model.encode(texts, show_progress_bar=False)
    with suppress(RuntimeError):
        if probe.agree(model.to(device).encode(texts, show_progress_bar=False), expected):
            return model
    return model.to("cpu")


def sentence_transformers(spec: Spec) -> Any:
    purpose = f"The encoder {spec.name} has {spec.needs_torch}, so it"
    return require("sentence_transformers", extra="encoders", purpose=purpose)
