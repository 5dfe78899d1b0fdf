"""Start ONNX Runtime in the quickest way that gives the right vectors on this machine."""

import platform
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import onnxruntime

from isthmus._core.arrays import Array
from isthmus._core.cache import cached_state
from isthmus._core.cores import usable_cores
from isthmus._core.errors import log
from isthmus._models.encoders import probe
from isthmus._models.encoders.bert import Bert
from isthmus._models.encoders.precisions import FLOAT32, GPU, INT8
from isthmus._models.encoders.quantization import Scale
from isthmus._models.encoders.weights import short_hash

_CPU = "CPUExecutionProvider"
_ACCELERATORS: dict[str, dict[str, str]] = {
    "CUDAExecutionProvider": {"use_tf32": "0"},
    "CoreMLExecutionProvider": {"ModelFormat": "MLProgram"},
    "DmlExecutionProvider": {},
}
_NARROWEST = 128  # a model of less width spends its time elsewhere than in products


class Session:
    """A loaded graph."""

    def __init__(
        self, graph: bytes, precision: str, provider: str = _CPU, threads: int | None = None
    ) -> None:
        onnxruntime.disable_telemetry_events()  # on Windows, sessions are logged to the system
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or usable_cores()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # it would keep a plan for every length of text
        options.log_severity_level = 3
        if precision == INT8:  # fusing would put a slower normalisation in
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        providers = [(provider, _ACCELERATORS.get(provider, {}))]
        self._session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=0)
        if provider not in self._session.get_providers():
            raise RuntimeError("its libraries or its device are missing")
        self.precision = precision

    def __call__(self, values: Array) -> Array:
        return self._session.run(None, {"input": values})[0]


@dataclass
class Starter:
    """`identity` differs wherever the model does. `ids` cuts texts into its tokens."""

    bert: Bert
    identity: str
    ids: Callable[[Sequence[str]], list[list[int]]]

    def start(self, wanted: str | None) -> Session:
        """What is `wanted` need not be the quickest. Floats stand in for whatever is not right."""
        if wanted == FLOAT32 or self.bert.config["hidden_size"] < _NARROWEST:
            return self._floats()
        if wanted:
            found = self._eight_bits() if wanted == INT8 else self._accelerated()
            if found is None:
                log.info(f"The encoder cannot run as {wanted} on this machine, so it uses floats.")
            return found or self._floats()
        own = self._eight_bits() if _remembered("int8", _bytes_are_quicker) else None
        own = own or self._floats()
        if _installed() and _remembered(f"gpu-{self.identity}", partial(self._gpu_beats, own)):
            return self._accelerated() or own
        return own

    def _floats(self, provider: str = _CPU) -> Session:
        from isthmus._models.encoders.graphs import bert_graph

        return Session(bert_graph(self.bert, {}), FLOAT32 if provider == _CPU else GPU, provider)

    def _eight_bits(self) -> Session | None:
        return self._tried(INT8, lambda: Session(self._prepared["graph"].tobytes(), INT8))

    def _accelerated(self) -> Session | None:
        tried = (self._tried(each, partial(self._floats, each)) for each in _installed())
        return next(filter(None, tried), None)

    def _gpu_beats(self, own: Session) -> bool:
        if (accelerated := self._accelerated()) is None:
            return False
        batch = self.bert.embedded(np.array([self._prepared["probe"][0]] * 64))
        return probe.first_is_quicker([partial(accelerated, batch), partial(own, batch)], 5)

    def _tried(self, name: str, load: Callable[[], Session]) -> Session | None:
        """The session, if it gives the probe's texts the vectors that the formulas give."""
        texts, expected = self._prepared["probe"], self._prepared["expected"]
        try:
            session = load()
            found = [session(self.bert.embedded(np.array([ids])))[0] for ids in texts]
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            log.debug(f"{name} does not start: {error}")
            return None
        return session if probe.agree(self._pooled(found), expected) else None

    @cached_property
    def _prepared(self) -> dict[str, Any]:
        return cached_state(f"graph-{self.identity}", self._prepare)

    def _prepare(self) -> dict[str, Any]:
        from isthmus._models.encoders.graphs import bert_graph

        sample, texts = self.ids(probe.CALIBRATION), self.ids(probe.PROBE)
        scales: dict[str, Scale] = {}
        after_gelu = {f"{layer}.output.dense" for layer in self.bert.layers}

        def measure(name: str, values: Array) -> None:
            if name not in after_gelu:
                scales[name] = Scale.of(values[: sum(map(len, sample))])

        expected = self._pooled(self.bert.outputs(sample + texts, measure)[len(sample) :])
        graph = np.frombuffer(bert_graph(self.bert, scales), np.uint8)
        return {"graph": graph, "probe": texts, "expected": expected}

    def _pooled(self, outputs: Sequence[Array]) -> Array:
        return np.array([x[0] if self.bert.first_only else x.mean(axis=0) for x in outputs])


def _installed() -> list[str]:
    return [each for each in _ACCELERATORS if each in onnxruntime.get_available_providers()]


def _remembered(question: str, decide: Callable[[], bool]) -> bool:
    """A race is run once on a machine, so that a close one cannot change a later run's answers."""
    machine = short_hash(platform.node(), platform.machine(), onnxruntime.__version__, _installed())
    return cached_state(f"race-{question}-{machine}", lambda: {"won": decide()})["won"]


def _bytes_are_quicker() -> bool:
    """Each run takes under a millisecond, so that some are undisturbed under any load."""
    from isthmus._models.encoders.graphs import product_graphs

    values = np.ones((1, 64, 384), np.float32)
    graphs = zip(product_graphs(values.shape[2]), (INT8, FLOAT32), strict=True)
    return probe.first_is_quicker([partial(Session(*x, threads=1), values) for x in graphs], 50)
