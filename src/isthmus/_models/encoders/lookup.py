"""From names to encoders: in a folder, in the Hugging Face cache, or by download."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import filterfalse
from pathlib import Path
from typing import Any, TypeAlias

from isthmus._core.errors import Error
from isthmus._models.encoders import download as hub
from isthmus._models.encoders.declarations import Folder, declared
from isthmus._models.encoders.download import Unavailable
from isthmus._models.encoders.encoder import Encoder
from isthmus._models.encoders.networks import sentence_transformers
from isthmus._models.encoders.precisions import FLOAT32, asked_for
from isthmus._models.encoders.spec import DEFAULT, KNOWN, Spec
from isthmus._models.encoders.weights import digest, is_whole

Names: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None

NONE = "none"

_WITHOUT = f"To go on with a lexicon alone, which gives weaker answers, use --encoder {NONE}."
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def given(names: Names) -> tuple[str, ...]:
    """One name, several or none, as a tuple."""
    several = [names] if isinstance(names, str | os.PathLike) else names or ()
    return tuple(dict.fromkeys(os.fspath(name) for name in several if name))


def named(names: Names = None) -> tuple[str, ...]:
    """Those given, else those of ISTHMUS_ENCODER."""
    listed = os.environ.get("ISTHMUS_ENCODER", "")
    return given(names) or given(
        listed if os.path.isdir(listed) else map(str.strip, listed.split(","))  # noqa: PTH112
    )


def chosen(names: Names = None) -> tuple[str, ...]:
    """Those named, else the default pair. Empty for "none"."""
    found = named(names)
    if NONE not in map(str.lower, found):
        return found or tuple(spec.name for spec in DEFAULT)
    if len(found) > 1:
        raise Error(f'The encoder "{NONE}" cannot be used with another. Name one or the other.')
    return ()


def find(
    names: Names = None, *, download: bool = True, most: int | None = None
) -> tuple[Encoder, ...]:
    """The chosen encoders, in order. Once it has `most`, the rest are not touched.

    One that cannot be had raises `Unavailable`, since going on without it would give other
    answers. With `download` off, the caller can do without a default one, and it is left out.
    """
    found: dict[str, Encoder] = {}
    for name in chosen(names):
        if len(found) == most:
            break
        try:
            encoder = locate(name, download=download)
            found.setdefault(encoder.spec.fingerprint, encoder)
        except Unavailable as error:
            if download:
                raise Unavailable(f"{error}\n{_WITHOUT}") from error
            if _row(name) not in DEFAULT:
                raise
    return tuple(found.values())


def first(names: Names = None, *, download: bool = True) -> Encoder | None:
    """The one that gives the word vectors."""
    return next(iter(find(names, download=download, most=1)), None)


def why_none(names: Names = None) -> str:
    """The cause and the remedy, for when `find` gave nothing and something needs an encoder."""
    if not (wanted := chosen(names)):
        return f'The multilingual model is switched off. Use an encoder other than "{NONE}".'
    return str(_absent(_full(wanted[0])))


def locate(name: str, *, revision: str | None = None, download: bool = True) -> Encoder:
    """A folder, or else a name on the hub. A known model is pinned to its revision."""
    folder = Path(name).expanduser()
    if any(os.path.isfile(folder / x) for x in ("modules.json", "config.json")):  # noqa: PTH113
        return _declared(str(folder.resolve()), None, Folder(folder.resolve()))
    if not _HUB_NAME.fullmatch(name) or (os.path.exists(folder) and not _row(name)):  # noqa: PTH110
        raise Error(
            f"{name} holds no model. Name a sentence-transformers folder, which has a "
            "modules.json or config.json in it, or a model on the Hugging Face hub."
        )
    name, row = _full(name), _row(name)
    revision = revision or (row.revision if row else None)
    if found := _cached(name, revision, whole=download):
        return found
    if not download:
        raise _absent(name, revision)
    try:
        return _downloaded(name, revision)
    except Unavailable as error:
        raise Unavailable(f"{error} {hub.remedy(name, revision)}") from error


def is_downloaded(spec: Spec) -> bool:
    return _cached(spec.name, spec.revision) is not None


def relocate(description: Mapping[str, Any]) -> Encoder:
    """The encoder that a saved model was fitted with, wherever it is now. It never downloads."""
    name, revision = description["name"], description["revision"]
    for place in (name, *chosen(), *(row.name for row in KNOWN)):
        with suppress(Error):
            found = locate(place, revision=revision if place == name else None, download=False)
            if found.spec.fingerprint == description["fingerprint"]:
                spec = replace(found.spec, window=description["window"])
                return opened(spec, found.folder, description.get("precision", FLOAT32))
    with suppress(Unavailable):
        if revision or Path(name).is_dir():
            locate(name, revision=revision, download=False)  # if it is there but unusable, say why
    raise lost(name, revision)


def lost(name: str, revision: str | None) -> Unavailable:
    """The error for a saved model whose encoder is not found."""
    if revision or _HUB_NAME.fullmatch(name):
        return Unavailable(f"This model needs an encoder. {_absent(_full(name), revision)}")
    state = "has changed since" if Path(name).is_dir() else "is not on this machine"
    return Unavailable(
        f"This model was fitted with the encoder in {name}, which {state}. Set ISTHMUS_ENCODER to "
        "a folder with that encoder as it was, or fit the model again."
    )


def opened(spec: Spec, folder: Path, precision: str | None = None) -> Encoder:
    """`precision` is that with which a saved model was fitted."""
    return _encoder(spec, folder, asked_for() or precision)


def _row(name: str) -> Spec | None:
    """A known model answers to its name without the owner's too."""
    spellings = ((row, (row.name, row.name.partition("/")[2])) for row in KNOWN)
    return next((row for row, own in spellings if name.lower() in map(str.lower, own)), None)


def _full(name: str) -> str:
    if row := _row(name):
        return row.name
    return name if "/" in name else f"sentence-transformers/{name}"


def _cached(name: str, revision: str | None, *, whole: bool = False) -> Encoder | None:
    """With `whole`, each file that may declare something is here, or the hub has none such.

    A saved model can do without that, since it knows its encoder by the fingerprint.
    """
    row, latest = _row(name), hub.cached_revision(name)
    if row and revision == row.revision:
        # Another revision serves if it differs only in files that are not used, such as its card.
        for each in filter(None, (revision, latest)):
            paths = [hub.snapshots(name) / each / file for file in row.files]
            size = sum(path.stat().st_size for path in paths if path.is_file())
            if size == row.size and (each == revision or digest(paths) == row.weights):
                return opened(row, hub.snapshots(name) / each)
        return None
    revision = revision or latest
    folder = hub.snapshots(name) / str(revision)

    def missing(file: str) -> None:
        if whole and not hub.known_absent(name, str(revision), file):
            raise Unavailable(file)

    with suppress(Unavailable):
        if revision and (weights := _weight_files(folder)) and all(map(is_whole, weights)):
            return _declared(name, revision, Folder(folder, missing))
    return None


def _downloaded(name: str, revision: str | None) -> Encoder:
    row = _row(name)
    if row and revision == row.revision:
        for file in row.files:
            hub.fetch(name, revision, file)
    elif anchor := hub.fetch(name, revision, "modules.json") or hub.fetch(
        name, revision, "config.json"
    ):
        revision = anchor.parent.name
        for path in filterfalse(is_whole, _weight_files(anchor.parent)):
            hub.fetch(name, revision, path.relative_to(anchor.parent).as_posix())
        spec = declared(name, revision, Folder(anchor.parent, partial(hub.fetch, name, revision)))
        if spec.needs_torch:
            library = sentence_transformers(spec)
            with hub.explained(name, revision):
                library.SentenceTransformer(name, revision=revision, device="cpu")
    if found := _cached(name, revision):
        return found
    problem = f"Cannot download {hub.titled(name, revision)}: the hub answered 404"
    if row:
        raise Unavailable(f"{problem}.")
    raise Error(
        f"{problem}, so it has no such model. Check the name, or the folder's path, and "
        "HF_ENDPOINT if you use a mirror."
    )


def _declared(name: str, revision: str | None, folder: Folder) -> Encoder:
    spec = declared(name, revision, folder)
    if spec.needs_torch:
        if not (weights := _weight_files(folder.path)):
            raise Error(f"{name} holds no model.safetensors. Download or copy the model again.")
        sentence_transformers(spec)
        settings = sorted(folder.path.glob("*/config.json")) + sorted(folder.path.glob("*.json"))
        spec = replace(spec, weights=digest([*weights, *settings]))
    return opened(spec, folder.path)


def _weight_files(folder: Path) -> list[Path]:
    """In the folder and its modules, but not in the checkpoints that training leaves there."""
    found: list[Path] = []
    for place in (folder, *sorted(folder.glob("[0-9]*_*"))):
        found += sorted(place.glob("*.safetensors")) or sorted(place.glob("pytorch_model*.bin"))
    return found


def _absent(name: str, revision: str | None = None) -> Unavailable:
    row = _row(name)
    revision = revision or (row.revision if row else None)
    return Unavailable(
        f"{hub.titled(name, revision)} is not on this machine. {hub.remedy(name, revision)}"
    )


# A loaded model is kept for the next caller. New weights give a new spec, and so a new encoder.
_encoder = lru_cache(maxsize=6)(Encoder)
