import json
import pickle
import shutil
import sys

import numpy as np
import pytest
from safetensors import TensorSpec, serialize_file
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from isthmus import Error
from isthmus._models.encoders import lookup, networks

TEXTS = ["red blue", "green", "blue red", "blue " * 500]
WORDS = "embeddings.word_embeddings.weight"


@pytest.fixture
def folder(build_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("ISTHMUS_CACHE", str(tmp_path))
    return build_encoder(["red", "green", "blue"], width=8, spread=0.5)


def write(folder, name, content):
    """Add to a file of settings."""
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    before = json.loads(path.read_text()) if path.exists() else type(content)()
    path.write_text(json.dumps(before | content if isinstance(content, dict) else content))


def declare(folder, pooling, *more):
    kinds = ["Transformer", "Pooling", *more]
    modules = [
        {"path": f"{i}_{kind}" if i else "", "type": f"sentence_transformers.models.{kind}"}
        for i, kind in enumerate(kinds)
    ]
    write(folder, "modules.json", modules)
    write(folder, "1_Pooling/config.json", pooling)


def plain_bert(folder, text, *, window=130, first_position=0):
    """The tokens' outputs, by the paper's formulas."""
    tensors = load_file(folder / "model.safetensors")
    ids = Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text.strip()).ids
    ids = [*ids[:-1][: window - 1], ids[-1]]

    def dense(x, name):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * tensors[f"{name}.LayerNorm.weight"] + tensors[f"{name}.LayerNorm.bias"]

    places = {"word": ids, "position": np.arange(len(ids)) + first_position, "token_type": 0}
    x = sum(tensors[f"embeddings.{name}_embeddings.weight"][at] for name, at in places.items())
    x = norm(x, "embeddings")
    for at in ("encoder.layer.0", "encoder.layer.1"):
        parts = [
            np.hsplit(dense(x, f"{at}.attention.self.{y}"), 2) for y in ("query", "key", "value")
        ]
        mixed = np.hstack([softmax(q @ k.T / 2, 1) @ v for q, k, v in zip(*parts, strict=True)])
        x = norm(x + dense(mixed, f"{at}.attention.output.dense"), f"{at}.attention.output")
        wide = dense(x, f"{at}.intermediate.dense")
        wide = wide * (1 + erf(wide / 2**0.5)) / 2
        x = norm(x + dense(wide, f"{at}.output.dense"), f"{at}.output")
    return x


def encoded(folder, texts=TEXTS, window=None):
    return lookup.locate(str(folder)).encode(texts, window)


def close_to(rows):
    return pytest.approx(np.array(rows), abs=1e-4)


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_mean_tokens": True}, lambda x: x.mean(0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda x: x[0]),
        ({"pooling_mode": "cls"}, lambda x: x[0]),
        ({"pooling_mode": "lasttoken"}, lambda x: x[-1]),
        ({"pooling_mode": "mean_sqrt_len_tokens"}, lambda x: x.sum(0) / len(x) ** 0.5),
        (
            {"pooling_mode": "weightedmean"},
            lambda x: np.arange(1, len(x) + 1) @ x / sum(range(len(x) + 1)),
        ),
        ({"pooling_mode": ["mean", "cls"]}, lambda x: np.r_[x.mean(0), x[0]]),
        (
            {"pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": True},
            lambda x: np.r_[x.max(0), x.mean(0)],
        ),
    ],
)
def test_the_graph_computes_bert_with_the_declared_pooling(folder, pooling, pool):
    declare(folder, pooling)
    assert encoded(folder) == close_to([pool(plain_bert(folder, text)) for text in TEXTS])


def test_xlm_r_counts_positions_from_two(folder):
    write(folder, "config.json", {"model_type": "xlm-roberta", "pad_token_id": 1})
    expected = [plain_bert(folder, x, window=128, first_position=2).mean(0) for x in TEXTS]
    assert encoded(folder) == close_to(expected)


def test_dense_layers_and_normalising_follow_the_pooling(folder):
    declare(folder, {"pooling_mode": "cls"}, "Dense", "Normalize")
    write(
        folder, "2_Dense/config.json", {"activation_function": "torch.nn.modules.activation.Tanh"}
    )
    weight, bias = np.linspace(-1, 1, 24, dtype="f4").reshape(3, 8), np.ones(3, "f4")
    save_file({"linear.weight": weight, "linear.bias": bias}, folder / "2_Dense/model.safetensors")
    rows = [np.tanh(weight @ plain_bert(folder, text)[0] + bias) for text in TEXTS]
    assert encoded(folder) == close_to([row / np.linalg.norm(row) for row in rows])
    assert encoded(folder, []).shape == (0, 3)


@pytest.mark.parametrize(("asked", "read"), [(None, 20), (6, 6), (100, 20)])
def test_a_window_lies_within_the_declared_one(folder, asked, read):
    write(folder, "sentence_bert_config.json", {"max_seq_length": 20})
    expected = plain_bert(folder, TEXTS[-1], window=read).mean(0)
    assert encoded(folder, TEXTS[-1:], asked) == close_to([expected])
    assert lookup.locate(str(folder)).tokens(["red", TEXTS[-1]], asked) == [4, read]


@pytest.mark.parametrize(("include", "start"), [(True, 0), (False, 3)])
def test_the_default_prompt_comes_first(folder, include, start):
    declare(folder, {"pooling_mode": "mean", "include_prompt": include})
    prompts = {"prompts": {"query": "green ", "other": "x"}, "default_prompt_name": "query"}
    write(folder, "config_sentence_transformers.json", prompts)
    assert encoded(folder, ["red"]) == close_to([plain_bert(folder, "green red")[start:].mean(0)])


@pytest.mark.parametrize("name", ["sentence_bert_config.json", "tokenizer_config.json"])
def test_text_is_lower_cased_only_if_declared(folder, name):
    write(folder, "tokenizer.json", {"normalizer": None})
    write(folder, "tokenizer_config.json", {"do_lower_case": True})
    assert encoded(folder, ["RED"]) != close_to(encoded(folder, ["red"]))
    write(folder, name, {"do_lower_case": True, "tokenizer_class": "BertTokenizer"})
    assert encoded(folder, ["RED"]) == close_to(encoded(folder, ["red"]))


@pytest.mark.parametrize("kind", ["float16", "bfloat16"])
def test_half_precision_weights_are_widened(folder, kind):
    path = folder / "model.safetensors"
    exact = {name: np.round(x * 32) / 32 for name, x in load_file(path).items()}
    save_file(exact, path)
    expected = [plain_bert(folder, text).mean(0) for text in TEXTS]
    halves = {
        name: x.astype("f2") if kind == "float16" else x.view("u2")[..., 1::2].copy()
        for name, x in exact.items()
    }
    specs = {
        name: TensorSpec(dtype=kind, shape=x.shape, data_ptr=x.ctypes.data, data_len=x.nbytes)
        for name, x in halves.items()
    }
    serialize_file(specs, path)
    assert encoded(folder) == close_to(expected)
    assert lookup.locate(str(folder)).vectors.units(["blue"]) == close_to(
        normalize(exact[WORDS][-1:])
    )


def test_prefixed_and_older_names_are_read_from_shards(folder):
    expected = [plain_bert(folder, text).mean(0) for text in TEXTS]
    renamed = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): x
        for name, x in load_file(folder / "model.safetensors").items()
    }
    (folder / "model.safetensors").unlink()
    shards = {name: f"part-{i % 2}.safetensors" for i, name in enumerate(renamed)}
    for shard in set(shards.values()):
        save_file({k: x for k, x in renamed.items() if shards[k] == shard}, folder / shard)
    write(folder, "model.safetensors.index.json", {"weight_map": shards})
    assert encoded(folder) == close_to(expected)


def test_an_older_bert_s_vocabulary_file_serves_as_its_tokenizer(folder):
    (folder / "tokenizer.json").unlink()
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\nred\n##s\n")
    table = load_file(folder / "model.safetensors")[WORDS]
    found = lookup.locate(str(folder)).vectors.units(["Reds"])
    assert found == close_to(normalize([table[4] + table[5]]))


@pytest.mark.parametrize(
    ("setting", "value"),
    [("hidden_act", "silu"), ("position_embedding_type", "relative_key"), ("model_type", "mpnet")],
)
def test_what_the_graph_cannot_compute_is_named(folder, monkeypatch, setting, value):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    description = lookup.locate(str(folder)).description()
    write(folder, "config.json", {setting: value})
    with pytest.raises(Error, match="'encoders' extra"):
        lookup.relocate(description)
    with pytest.raises(Error, match=f"{setting} '{value}'.*'encoders' extra"):
        lookup.locate(str(folder))


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_a_vector_does_not_depend_on_its_batch(folder, tmp_path, monkeypatch, pooling):
    declare(folder, {"pooling_mode": pooling}, "Normalize")
    together = encoded(folder)
    monkeypatch.setenv("ISTHMUS_CACHE", str(tmp_path / "another"))
    assert together.tolist() == [encoded(folder, [text])[0].tolist() for text in TEXTS]


def test_word_vectors_are_the_embedding_table(folder):
    found = lookup.locate(str(folder)).vectors.units(["green", "紫"])
    assert found == close_to(
        normalize([load_file(folder / "model.safetensors")[WORDS][-2], [0] * 8])
    )


@pytest.mark.parametrize("damaged", [False, True])
def test_the_same_tokens_are_encoded_once(folder, tmp_path, monkeypatch, damaged):
    if damaged:
        (tmp_path / "encodings.sqlite").write_bytes(b"not a database" * 100)
    asked, run = [], networks.OnnxNetwork.run
    monkeypatch.setattr(
        networks.OnnxNetwork, "run", lambda self, x, *rest: asked.extend(x) or run(self, x, *rest)
    )
    encoder = lookup.locate(str(folder))
    before = encoder.encode(["red", "blue", "red"])
    assert encoder.encode(["green", "red"], 50)[1].tolist() == before[0].tolist()
    assert asked.count("red") == 1 + damaged


def test_an_encoder_retrained_in_place_is_another_encoder(folder):
    description, before = lookup.locate(str(folder)).description(), encoded(folder)
    tensors = load_file(folder / "model.safetensors")
    tensors[WORDS][-1, 3] += 1
    save_file(tensors, folder / "retrained")
    (folder / "retrained").replace(folder / "model.safetensors")
    assert encoded(folder) != close_to(before)
    with pytest.raises(Error, match="has changed since"):
        lookup.relocate(description)


def test_a_saved_model_finds_its_weights_after_they_move(folder, monkeypatch, offline):
    description = json.loads(json.dumps(lookup.locate(str(folder)).description()))
    moved = shutil.move(folder, folder.with_name(f"{folder.name}-moved"))
    with pytest.raises(Error, match="not on this machine"):
        lookup.relocate(description)
    monkeypatch.setenv("ISTHMUS_ENCODER", f"LaBSE, {moved}")
    assert lookup.relocate(description).folder == moved


def test_an_encoder_in_use_can_be_sent_to_a_worker(folder):
    before = encoded(folder)
    assert pickle.loads(pickle.dumps(lookup.locate(str(folder)))).encode(TEXTS) == close_to(before)


def test_a_declared_pooling_that_is_missing_is_not_taken_for_the_mean(folder):
    declare(folder, {"pooling_mode": "cls"})
    shutil.rmtree(folder / "1_Pooling")
    with pytest.raises(Error, match=r"1_Pooling/config\.json is missing"):
        lookup.locate(str(folder))


def test_a_folder_without_a_model_is_named(folder):
    with pytest.raises(Error, match="holds no model"):
        lookup.locate(str(folder / "missing"))


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_file_that_is_cut_off_is_reported(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(Error, match="damaged"):
        encoded(folder)


@pytest.mark.parametrize("text", ["red " * 99, "紫" * 200 + " red" * 9, "ab" * 90])
def test_a_long_text_is_cut_as_if_all_of_it_had_been_tokenized(folder, text):
    expected = plain_bert(folder, text, window=30).mean(0)
    assert encoded(folder, [text], 30) == close_to([expected])
