"""The tensors in a model's folder, and the digest by which they are known."""

import hashlib
import json
import struct
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.cache import cache_folder
from isthmus._core.errors import Error

WORDS = "embeddings.word_embeddings.weight"

_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}  # NumPy has no bfloat16


class Tensors(dict[str, Array]):
    """Mapped, not read: the safetensors library would copy all 380 MB of the embedding table."""

    def __init__(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._folder = path.parent
            try:
                file = np.asarray(np.memmap(path, np.uint8, "r"))
                (size,) = struct.unpack("<Q", file[:8].tobytes())
                header, data = json.loads(file[8 : 8 + size].tobytes()), file[8 + size :]
                for name, entry in header.items():
                    if kind := _TYPES.get(entry.get("dtype")):
                        values = data[slice(*entry["data_offsets"])].view(kind)
                        self[_standard(name)] = values.reshape(entry["shape"])
            except (OSError, ValueError, struct.error) as error:
                raise damaged(path.parent, f"{path.name} is cut short or unreadable") from error

    def __missing__(self, name: str) -> Array:
        raise damaged(self._folder, f"it has no floating-point tensor {name}")


def _standard(name: str) -> str:
    """A model saved with a task's head has a prefix, and one from TensorFlow has older names."""
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace(
        "LayerNorm.beta", "LayerNorm.bias"
    )


def widened(values: Array) -> Array:
    """As float32, of which a bfloat16 is the upper half."""
    if values.dtype == np.uint16:
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32, copy=False)


def digest(paths: Iterable[Path]) -> str:
    """Of every byte of these files, wherever they lie."""
    parts = []
    for path in paths:
        about = path.stat()
        parts.append(_file_digest(path, about.st_size, about.st_mtime_ns, about.st_ctime_ns))
    return short_hash(*parts)


@cache
def _file_digest(path: Path, *version: int) -> str:
    """Reading a model takes seconds, so the result is kept until the file is next written."""
    note = cache_folder() / "digests" / short_hash(path.resolve(), *version)
    with suppress(OSError):
        if len(kept := note.read_bytes()) == hashlib.sha256().digest_size:
            return kept.hex()
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").digest()
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(found)
    return found.hex()


def short_hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:16]


def damaged(folder: Path, cause: object) -> Error:
    return Error(
        f"The model in {folder} is damaged: {cause}. Delete it, and download or copy it again."
    )
