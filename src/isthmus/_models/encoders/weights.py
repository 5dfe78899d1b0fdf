"""The tensors in a model's folder, and the digest by which they are known."""

import hashlib
import json
import struct
import threading
import weakref
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.cache import cache_folder
from isthmus._core.errors import Error

WORDS = "embeddings.word_embeddings.weight"

_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}  # NumPy has no bfloat16


class Tensor:
    """One that stays on disk. Indexing reads rows, and `[:]` all of it.

    Mapping the file would bring most of LaBSE's 1.5 GB of embeddings into the process's memory.
    """

    def __init__(self, file: "_File", start: int, kind: str, shape: Sequence[int]) -> None:
        self._file, self._start, self._kind, self.shape = file, start, kind, tuple(shape)

    def __getitem__(self, rows: Array | slice) -> Array:
        if isinstance(rows, slice):
            whole = np.empty((1, *self.shape), self._kind)
            self._file.read_into(whole, [self._start])
            return _widened(whole[0, rows])
        wanted, places = np.unique(rows, return_inverse=True)
        if len(wanted) and wanted[-1] >= self.shape[0]:
            raise damaged(self._file.path.parent, "its tokenizer has more tokens than its tensors")
        found = np.empty((len(wanted), *self.shape[1:]), self._kind)
        starts = self._start + wanted.astype(np.int64) * found[:1].nbytes
        self._file.read_into(found, starts.tolist())
        return _widened(found)[places]


class _File:
    """It stays open, so that a model which is replaced on disk is not mixed with the new one."""

    def __init__(self, path: Path) -> None:
        self.path, self._stream, self._lock = path, path.open("rb", buffering=0), threading.Lock()
        weakref.finalize(self, self._stream.close)

    def read_into(self, rows: Array, starts: Sequence[int]) -> None:
        with self._lock:
            for row, start in zip(rows, starts, strict=True):
                self._stream.seek(start)
                if self._stream.readinto(row) != row.nbytes:
                    raise damaged(self.path.parent, f"{self.path.name} is cut short")


class Tensors(dict[str, Tensor]):
    """Those of safetensors files."""

    def __init__(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._folder = path.parent
            try:
                self._add(path)
            except (OSError, ValueError, LookupError, struct.error) as error:
                raise damaged(path.parent, f"{path.name} is cut short or unreadable") from error

    def _add(self, path: Path) -> None:
        file, end = _File(path), path.stat().st_size
        with path.open("rb") as stream:
            (size,) = struct.unpack("<Q", stream.read(8))
            header = json.loads(stream.read(min(size, end)))
        for name, entry in header.items():
            if kind := _TYPES.get(entry.get("dtype")):
                start, stop = (8 + size + offset for offset in entry["data_offsets"])
                if stop > end:
                    raise ValueError(name)
                self[_standard(name)] = Tensor(file, start, kind, entry["shape"])

    def __missing__(self, name: str) -> Tensor:
        raise damaged(self._folder, f"it has no floating-point tensor {name}")


def is_whole(path: Path) -> bool:
    """False for a safetensors file that was cut short."""
    with suppress(Error):
        return path.suffix != ".safetensors" or Tensors([path]) is not None
    return False


def _standard(name: str) -> str:
    """A model saved with a task's head has a prefix, and one from TensorFlow has older names."""
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace(
        "LayerNorm.beta", "LayerNorm.bias"
    )


def _widened(values: Array) -> Array:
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
