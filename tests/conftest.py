import json
import os
import string
from pathlib import Path

import click
import numpy as np
import pytest
from click.testing import CliRunner
from huggingface_hub import constants
from hypothesis import settings
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

import isthmus
from benchmarks.stand_in import StandIn
from isthmus._cli import main
from isthmus._models.encoders import format_1, lookup
from isthmus._models.encoders.spec import DEFAULT

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="rewrite generated files")


@pytest.fixture
def snapshot(request):
    """Compare a text with the file that keeps it."""

    def compare(path, text):
        if request.config.getoption("--update-snapshots"):
            path.write_text(text, "utf-8")
        assert text == path.read_text("utf-8"), "if this is meant, run pytest --update-snapshots"

    return compare


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """Tests leave the user's cache alone, and use no encoder unless they ask for one."""
    os.environ["ISTHMUS_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["ISTHMUS_ENCODER"] = "none"
    for name in ("ISTHMUS_LLM_URL", "ISTHMUS_LLM_KEY"):
        os.environ.pop(name, None)


@pytest.fixture
def chat_server():
    """A stand-in language model. Its port may have served before, so old replies are dropped."""
    Path(os.environ["ISTHMUS_CACHE"], "replies.sqlite").unlink(missing_ok=True)
    with StandIn() as server:
        yield server


@pytest.fixture(scope="session")
def encoder_name():
    """The first default encoder, downloaded if need be."""
    return _downloaded(DEFAULT[0].name)


@pytest.fixture(scope="session")
def encoder_pair(encoder_name):
    """Both default encoders, downloaded if need be."""
    return [encoder_name, _downloaded(DEFAULT[1].name)]


def _downloaded(name):
    try:
        lookup.locate(name)
    except isthmus.Error as error:
        pytest.skip(str(error))
    return name


@pytest.fixture(scope="session")
def build_encoder(tmp_path_factory):
    """Make the folder of a two-layer BERT with random weights, which loads in milliseconds.

    It reads a to z, and the words of `meanings`: groups of words that share one vector. The
    smaller the `spread` of its layers' weights, the more it is a bag of words.
    """

    def build(meanings=(), *, seed=0, width=32, spread=0.02):
        folder = tmp_path_factory.mktemp("encoder")
        groups = [[x] for x in ("<s>", "<pad>", "</s>", "<unk>", "▁", *string.ascii_lowercase)]
        groups += [group.split() if isinstance(group, str) else group for group in meanings]
        pieces = {word: row for row, group in enumerate(groups) for word in group}
        tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3, False))
        tokenizer.normalizer = normalizers.Lowercase()
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
        tokenizer.save(str(folder / "tokenizer.json"))

        draw = np.random.default_rng(seed).normal
        tensors = {
            "embeddings.word_embeddings.weight": draw(0, 1, (len(groups), width))[
                list(pieces.values())
            ],
            "embeddings.position_embeddings.weight": draw(0, spread, (130, width)),
            "embeddings.token_type_embeddings.weight": draw(0, spread, (2, width)),
        }
        norms = ["embeddings.LayerNorm"]
        for layer in ("encoder.layer.0", "encoder.layer.1"):
            norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
            for part in (
                *(f"attention.self.{x}" for x in ("query", "key", "value")),
                *(f"{x}.dense" for x in ("attention.output", "intermediate", "output")),
            ):
                tensors[f"{layer}.{part}.weight"] = draw(0, spread, (width, width))
                tensors[f"{layer}.{part}.bias"] = draw(0, spread, width)
        for norm in norms:
            tensors[f"{norm}.weight"] = draw(1, spread, width)
            tensors[f"{norm}.bias"] = draw(0, spread, width)
        save_file({k: x.astype("f4") for k, x in tensors.items()}, folder / "model.safetensors")
        config = {"model_type": "bert", "hidden_size": width, "max_position_embeddings": 130}
        config |= {"num_attention_heads": 2, "num_hidden_layers": 2, "layer_norm_eps": 1e-12}
        (folder / "config.json").write_text(json.dumps(config))
        return folder

    return build


@pytest.fixture
def with_encoder(encoder_name, monkeypatch):
    monkeypatch.setenv("ISTHMUS_ENCODER", encoder_name)


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def commands():
    """The context of every command and group, in the order of `--help`."""

    def walk(context):
        yield context
        if isinstance(context.command, click.Group):
            for name in context.command.list_commands(context):
                command = context.command.get_command(context, name)
                yield from walk(click.Context(command, context, name))

    return list(
        walk(click.Context(main, None, "isthmus", terminal_width=100, **main.context_settings))
    )


@pytest.fixture
def cli():
    """Run a command in this process. A traceback fails the test."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run


@pytest.fixture
def offline(monkeypatch, tmp_path_factory):
    """A machine with no network, on which the model was never downloaded."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    format_1.relocate.cache_clear()
    yield
    format_1.relocate.cache_clear()
