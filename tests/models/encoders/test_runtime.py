"""Eight bits and accelerators: when they are chosen, and that they give the right vectors."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest

from isthmus import Error
from isthmus._models.encoders import graphs, lookup, probe, runtime
from isthmus._models.encoders.encoder import Encoder
from isthmus._models.encoders.quantization import quantized

TEXTS = ["red blue", "green", "blue red", "the rest is spelled out", "blue " * 500]
CUDA = "CUDAExecutionProvider"


@pytest.fixture
def fresh(build_encoder, tmp_path, monkeypatch):
    """Makes an encoder as a new process would, on a machine where eight bits are quicker."""
    monkeypatch.setenv("ISTHMUS_CACHE", str(tmp_path))
    monkeypatch.delenv("ISTHMUS_PRECISION", raising=False)
    monkeypatch.setattr(runtime, "_bytes_are_quicker", lambda: True)
    found = lookup.locate(str(build_encoder(["red", "green", "blue"], width=128, spread=0.08)))
    return lambda wanted=None: Encoder(found.spec, found.folder, wanted)


def cosines(first, second):
    first, second = (x - x.mean(axis=0) for x in (first, second))
    return (first * second).sum(1) / np.linalg.norm(first, axis=1) / np.linalg.norm(second, axis=1)


def test_no_pair_of_products_overflows_sixteen_bits():
    weight = np.random.default_rng(0).normal(size=(50, 64)).astype("f4")
    weight[0] = 3
    held, steps = quantized(weight)
    assert 255 * abs(held.astype(int).reshape(50, 32, 2).sum(axis=2)).max() < 2**15
    assert (abs(held * steps[:, None] - weight) <= 0.501 * steps[:, None]).all()


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_eight_bits_are_close_to_floats_and_never_share_their_cache(fresh, pooling):
    folder = fresh().folder
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode": pooling}))
    chosen = lookup.locate(str(folder))
    eight, floats = chosen.encode(TEXTS), Encoder(chosen.spec, folder, "float32").encode(TEXTS)
    assert chosen.precision == "int8"
    assert cosines(eight, floats).min() > 0.99
    assert abs(eight - floats).max() > 1e-3


def test_a_vector_depends_neither_on_its_batch_nor_on_the_cache(fresh, tmp_path, monkeypatch):
    together = fresh().encode(TEXTS)
    monkeypatch.setenv("ISTHMUS_CACHE", str(tmp_path / "another"))
    encoder = fresh()
    assert together.tolist() == [encoder.encode([text])[0].tolist() for text in TEXTS]


def test_the_graph_and_the_race_are_kept_on_disk(fresh, monkeypatch):
    assert fresh().precision == "int8"
    monkeypatch.setattr(graphs, "bert_graph", None)
    monkeypatch.setattr(runtime, "_bytes_are_quicker", lambda: False)
    assert fresh().precision == "int8"


def test_floats_stay_where_eight_bits_are_wrong(fresh, monkeypatch):
    def saturated(weight):
        held, steps = quantized(weight)
        return held.clip(-20, 20), steps

    monkeypatch.setattr(graphs, "quantized", saturated)
    assert fresh().precision == fresh("int8").precision == "float32"


def test_floats_stay_where_eight_bits_are_no_quicker_unless_they_are_wanted(fresh, monkeypatch):
    monkeypatch.setattr(runtime, "_bytes_are_quicker", lambda: False)
    assert (fresh().precision, fresh("int8").precision) == ("float32", "int8")


def test_a_race_is_judged_by_the_best_times(monkeypatch):
    clock, seconds = [0.0], iter([9, 2, 1, 2, 1, 1.1])
    monkeypatch.setattr(probe, "time", SimpleNamespace(perf_counter=lambda: sum(clock)))
    runs = [lambda: clock.append(next(seconds))] * 2
    assert probe.first_is_quicker(runs, 2)
    assert not probe.first_is_quicker(runs, 1)


def test_a_saved_model_keeps_its_precision_and_a_released_one_floats(fresh, monkeypatch):
    released = fresh().description()
    assert lookup.relocate(released).precision == "float32"
    assert lookup.relocate(released | {"precision": "int8"}).precision == "int8"
    monkeypatch.setenv("ISTHMUS_PRECISION", "float32")
    assert lookup.relocate(released | {"precision": "int8"}).precision == "float32"
    monkeypatch.setenv("ISTHMUS_PRECISION", "half")
    with pytest.raises(Error, match="int8, float32 or gpu"):
        lookup.relocate(released)


@pytest.mark.parametrize(
    ("card", "expected"),
    [("sound", "gpu"), *((x, "int8") for x in ("slow", "wrong", "absent", "crashing"))],
)
def test_an_accelerator_is_used_if_it_is_right_and_quicker(fresh, monkeypatch, card, expected):
    class StandIn(onnxruntime.InferenceSession):
        def __init__(self, graph, options, providers, **more):
            self.on_card = providers[0][0] == CUDA
            if self.on_card and card == "crashing":
                raise RuntimeError("no driver")
            super().__init__(graph, options, ["CPUExecutionProvider"], **more)

        def get_providers(self):
            return [CUDA] * (self.on_card and card != "absent") + super().get_providers()

        def run(self, *arguments):
            (found,) = super().run(*arguments)
            return [found[..., ::-1] if self.on_card and card == "wrong" else found]

    monkeypatch.setattr(onnxruntime, "InferenceSession", StandIn)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA])
    monkeypatch.setattr(probe, "first_is_quicker", lambda *_: card != "slow")
    encoder = fresh()
    assert encoder.precision == expected
    assert cosines(encoder.encode(TEXTS), fresh("float32").encode(TEXTS)).min() > 0.99


@pytest.mark.parametrize(
    ("wanted", "error", "expected"),
    [(None, 0, "gpu"), (None, 9, "float32"), ("float32", 0, "float32")],
)
def test_torch_uses_its_device_if_that_passes_the_probe(
    fresh, monkeypatch, wanted, error, expected
):
    class Model:
        device = SimpleNamespace(type="cpu")

        def __init__(self, *_, **__):
            self.float = lambda: self

        def to(self, device):
            self.device = SimpleNamespace(type=device)
            return self

        def encode(self, texts, **_):
            return np.eye(len(texts)) + error * (self.device.type == "cuda")

    util = SimpleNamespace(get_device_name=lambda: "cuda")
    library = SimpleNamespace(SentenceTransformer=Model, util=util)
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    config = fresh().folder / "config.json"
    config.write_text('{"model_type": "mpnet"}')
    found = lookup.locate(str(config.parent))
    assert Encoder(found.spec, found.folder, wanted).precision == expected
