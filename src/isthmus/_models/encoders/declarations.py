"""Reading a `Spec` from what a sentence-transformers folder declares."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from isthmus._core.errors import Error
from isthmus._models.encoders.layers import ACTIVATIONS, POOLING
from isthmus._models.encoders.spec import KNOWN, NORMALIZE, Spec
from isthmus._models.encoders.weights import damaged, digest

_WIDEST = 8192  # tokens, for a model that declares no window
# Older folders have a switch for each mode. The results are joined in this order.
_SWITCHES = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
# What our graph computes. The first value of each is also the default.
_ARCHITECTURE = {
    "model_type": ("bert", "xlm-roberta"),
    "hidden_act": ("gelu",),
    "position_embedding_type": ("absolute", None),
    "is_decoder": (False,),
    "auto_map": (None,),
    "quantization_config": (None,),
}


@dataclass(frozen=True)
class Folder:
    """`fetch` brings a file that is not there yet, if the model has it."""

    path: Path
    fetch: Callable[[str], object] = lambda name: None

    def has(self, name: str) -> bool:
        if not (self.path / name).is_file():
            self.fetch(name)
        return (self.path / name).is_file()

    def read(self, name: str) -> Any:
        return json.loads((self.path / name).read_bytes()) if self.has(name) else {}


class _NeedsTorch(Exception):
    pass


def declared(name: str, revision: str | None, folder: Folder) -> Spec:
    """The small files are asked for first, so that nothing large is fetched in vain."""
    spec = Spec(name, revision, "")
    try:
        try:
            spec = _computable(spec, folder)
        except _NeedsTorch as obstacle:
            spec = replace(spec, needs_torch=str(obstacle))
            folder.has("tokenizer.json")  # without it, the library would make up an empty one
            return _with_text_settings(spec, folder, PurePosixPath())
        paths = [folder.path / file for file in spec.files]
        spec = replace(spec, weights=digest(paths), size=sum(x.stat().st_size for x in paths))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(folder.path, f"its settings cannot be read ({error!r})") from error
    except OSError as error:
        raise Error(f"Cannot read {error.filename}: {error.strerror}.") from error
    known = next((row for row in KNOWN if row.weights == spec.weights), None)
    if known and not (folder.path / "modules.json").exists():  # only its `files` were copied
        return replace(known, name=name, revision=revision)
    return replace(spec, languages=known.languages) if known else spec


def first_position(config: dict[str, Any]) -> int:
    """XLM-R counts positions from just after the padding token's id."""
    return config.get("pad_token_id", 1) + 1 if config["model_type"] == "xlm-roberta" else 0


def _computable(spec: Spec, folder: Folder) -> Spec:
    modules = [
        (_short(module["type"], "sentence_transformers."), PurePosixPath(module["path"]))
        for module in folder.read("modules.json")
    ] or [("Transformer", PurePosixPath()), ("Pooling", PurePosixPath("1_Pooling"))]
    kinds, paths = zip(*modules, strict=True)
    if any(path.is_absolute() or ".." in path.parts for path in paths):
        raise ValueError("a module lies outside the folder")
    for kind, path in modules[1:] if folder.has("modules.json") else ():
        if kind in ("Pooling", "Dense") and not folder.has(f"{path}/config.json"):
            raise damaged(folder.path, f"{path}/config.json is missing")
    general = folder.read("config_sentence_transformers.json")
    if kinds[:2] != ("Transformer", "Pooling") or set(kinds[2:]) - {"Dense", NORMALIZE}:
        raise _NeedsTorch(f"the modules {', '.join(kinds)}")
    spec = _with_transformer(spec, folder, paths[0])
    spec = _with_pooling(spec, folder.read(f"{paths[1]}/config.json"))
    prompt = general["prompts"][key] if (key := general.get("default_prompt_name")) else ""
    if general.get("truncate_dim"):
        raise _NeedsTorch("truncate_dim")
    layers = tuple(_layer(folder, *module) for module in modules[2:])
    dense = [f"{path}/model.safetensors" for kind, path in layers if kind != NORMALIZE]
    if not all(map(folder.has, dense)):
        raise _NeedsTorch("a dense layer that is not in safetensors")
    files = (*_transformer_files(folder, paths[0]), *dense)
    return replace(spec, prompt=prompt or "", layers=layers, files=files)


def _with_transformer(spec: Spec, folder: Folder, path: PurePosixPath) -> Spec:
    config = folder.read(str(path / "config.json"))
    if "model_type" not in config:
        raise damaged(folder.path, "no config.json names its model_type")
    for key, values in _ARCHITECTURE.items():
        if config.get(key, values[0]) not in values:
            raise _NeedsTorch(f"{key} {config[key]!r}")
    spec = _with_text_settings(spec, folder, path)
    positions = config.get("max_position_embeddings", Spec.window) - first_position(config)
    return replace(spec, window=min(spec.window, positions))


def _with_text_settings(spec: Spec, folder: Folder, path: PurePosixPath) -> Spec:
    own = folder.read(str(path / "sentence_bert_config.json"))
    general = folder.read(str(path / "tokenizer_config.json"))
    window = min(own.get("max_seq_length") or general.get("model_max_length") or _WIDEST, _WIDEST)
    # Other classes ignore the tokenizer's switch, and MiniLM, which keeps case, has it on.
    is_bert = str(general.get("tokenizer_class")).startswith("BertTokenizer")
    lower_case = own.get("do_lower_case") or (is_bert and general.get("do_lower_case"))
    return replace(spec, window=int(window), lower_case=bool(lower_case))


def _with_pooling(spec: Spec, config: dict[str, Any]) -> Spec:
    modes = config.get("pooling_mode") or [x for key, x in _SWITCHES.items() if config.get(key)]
    pooling = (modes,) if isinstance(modes, str) else tuple(modes or ["mean"])
    if set(pooling) - set(POOLING):
        raise _NeedsTorch(f"the pooling mode {', '.join(pooling)}")
    return replace(spec, pooling=pooling, pools_prompt=config.get("include_prompt", True))


def _layer(folder: Folder, kind: str, path: PurePosixPath) -> tuple[str, str]:
    if kind == NORMALIZE:
        return NORMALIZE, ""
    config = folder.read(f"{path}/config.json")
    activation = _short(config.get("activation_function", "Tanh"), "torch.")
    if activation not in ACTIVATIONS:
        raise _NeedsTorch(f"a dense layer with the activation {activation}")
    if config.get("use_residual") or config.get("module_input_name") == "token_embeddings":
        raise _NeedsTorch("a dense layer with a residual, or on each token")
    return activation, str(path)


def _transformer_files(folder: Folder, path: PurePosixPath) -> list[str]:
    """Its settings, its tokenizer, then its tensors."""

    def present(*names: str) -> str | None:
        return next((name for name in names if folder.has(str(path / name))), None)

    tokenizer = present("tokenizer.json", "vocab.txt")
    if not tokenizer:
        raise _NeedsTorch("no tokenizer.json")
    tensors = present("model.safetensors", "model.safetensors.index.json")
    if not tensors:
        raise _NeedsTorch("no model.safetensors")
    shards = [tensors]
    if tensors.endswith(".json"):
        shards = sorted(set(folder.read(str(path / tensors))["weight_map"].values()))
    if missing := [shard for shard in shards if not present(shard)]:
        raise damaged(folder.path, f"{missing[0]} is missing")
    return [str(path / name) for name in ("config.json", tokenizer, *shards)]


def _short(name: str, library: str) -> str:
    """A class's own name if it is the library's, whose modules move between releases."""
    return name.rpartition(".")[2] if name.startswith(library) else name
