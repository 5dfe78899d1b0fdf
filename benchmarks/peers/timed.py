"""The work that benchmarks.speed times. It runs in the peer's environment, or another release's."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

WINDOW = 128
WARM_UP = ["Un mot pour charger le modèle.", "Ein Wort, um das Modell zu laden."]

Encode = Callable[[list[str]], np.ndarray]


def isthmus(name: str, job: dict[str, Any]) -> Encode:
    package = "_models.encoders" if find_spec("isthmus._models") else "_encoders"  # as in 1.1.0
    encoder = import_module(f"isthmus.{package}.lookup").locate(name)
    encoder.tokens(job["texts"] * 100)  # so many load the whole vocabulary, as the peer has
    return lambda texts: encoder.encode(texts, WINDOW)


def ctranslate2(name: str, job: dict[str, Any]) -> Encode:
    """In eight bits, with texts sorted into batches of 512 tokens."""
    import ctranslate2
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    source, converted = Path(job["folder"]), Path(os.environ["ISTHMUS_CACHE"], Path(name).name)
    if not converted.exists():
        ctranslate2.converters.TransformersConverter(str(source)).convert(
            str(converted), quantization="int8"
        )
    model = ctranslate2.Encoder(str(converted), compute_type="int8", intra_threads=1)
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokenizer.enable_truncation(WINDOW)
    tokenizer.no_padding()
    dense = [load_file(source / path / "model.safetensors") for _, path in job["layers"] if path]

    def encode(texts: list[str]) -> np.ndarray:
        ids, found = [x.ids for x in tokenizer.encode_batch_fast(texts)], {}
        order = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        while order:
            size = 512 // len(ids[order[0]])
            batch, order = order[:size], order[size:]
            outputs = np.array(model.forward_batch([ids[row] for row in batch]).last_hidden_state)
            for row, tokens in zip(batch, outputs, strict=True):
                own = tokens[: len(ids[row])]
                found[row] = own[0] if job["pooling"] == ["cls"] else own.mean(axis=0)
        vectors = np.array([found[row] for row in range(len(ids))])
        for layer in dense:
            vectors = np.tanh(vectors @ layer["linear.weight"].T + layer["linear.bias"])
        return vectors

    return encode


def time_encoder(load: Callable[[str, dict[str, Any]], Encode], name: str, path: str) -> None:
    job = json.loads(Path(path).read_text())
    encode, seconds = load(name, job), []
    encode(WARM_UP)
    for _ in range(2):
        with tempfile.TemporaryDirectory() as os.environ["ISTHMUS_CACHE"]:
            started = time.process_time()
            vectors = encode(job["texts"])
            seconds.append(time.process_time() - started)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    print(json.dumps({"seconds": min(seconds), "vectors": vectors.tolist()}))


def time_model(model: str, folder: str) -> None:
    """Texts in languages that it has not seen load all its parts first."""
    from isthmus import Classifier, read

    classifier, documents = Classifier.load(model), list(read(Path(folder, "unseen.jsonl")))
    classifier.predict([*WARM_UP, *(x.text[::-1] for x in documents[:3])])
    started = time.process_time()
    answers = classifier.predict(documents)
    print(1000 * (time.process_time() - started) / len(documents))
    lines = (json.dumps({"label": each.label}) + "\n" for each in answers)
    Path(folder, "answers.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    kind, *arguments = sys.argv[1:]
    if kind == "saved":
        time_model(*arguments)
    else:
        time_encoder({"isthmus": isthmus, "ctranslate2": ctranslate2}[kind], *arguments)
