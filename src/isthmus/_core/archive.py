"""The container of models and lexicons: a zip of one JSON header and NumPy arrays, no pickle."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from isthmus._core.atomic import StrPath, replacing
from isthmus._core.errors import Error
from isthmus._core.limits import ARCHIVE_BYTES
from isthmus._core.version import __version__

# Nested dicts and lists of JSON values, NumPy arrays and CSR arrays.
State = dict[str, Any]
T = TypeVar("T")

_HEADER = "header.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
    MemoryError,
)


def write_archive(path: StrPath, kind: str, version: int, state: Mapping[str, Any]) -> None:
    """Store `state`. The same state always gives the same bytes."""
    names: dict[object, str] = {}  # an array is stored once, as the variables share a lexicon
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:

        def store(value: Any) -> State:
            if hasattr(value, "indptr"):
                return {"$csr": [value.data, value.indices, value.indptr, value.shape]}
            if isinstance(value, np.generic):
                return value.item()
            key = value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
            if key not in names:
                names[key] = f"{len(names)}.npy"
                with archive.open(_member(names[key]), "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, value, allow_pickle=False)
            return {"$array": names[key]}

        header = {"format": f"isthmus-{kind}", "version": version, "made_by": __version__}
        text = json.dumps({**header, "state": state}, default=store, ensure_ascii=False)
        archive.writestr(_member(_HEADER), text, compresslevel=1)


def read_archive(
    path: StrPath,
    kind: str,
    version: int,
    build: Callable[[State], T],
    older: Mapping[int, Callable[[State], T]] | None = None,
) -> T:
    """Call `build` on the stored state, or what `older` has for the file's version.

    Whatever it trips over is reported as damage.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > ARCHIVE_BYTES:
                raise Error(f"{path} unpacks to more than the limit of {ARCHIVE_BYTES >> 30} GiB.")
            header = json.loads(archive.read(_HEADER))
            if header["format"] != f"isthmus-{kind}":
                raise Error(f"{path} holds an {header['format']}. Name a {kind} file.")
            if header["version"] > version:
                raise Error(
                    f"{path} was made by a newer Isthmus ({header['made_by']}, {kind} format "
                    f"{header['version']}); this one reads up to format {version}. Upgrade Isthmus."
                )
            build = (older or {}).get(header["version"], build)
            return build(_restore(header["state"], archive))
    except OSError as error:
        raise Error(f"Cannot open the {kind} {path}: {error.strerror}. Check the path.") from error
    except _DAMAGE as error:
        raise Error(
            f"{path} is damaged, or is not an Isthmus {kind}. Restore a copy, or make it again."
        ) from error


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    # Weights hardly shrink, and packing them is slow.
    member.compress_type = zipfile.ZIP_DEFLATED if name == _HEADER else zipfile.ZIP_STORED
    return member


def _restore(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list) and value and isinstance(value[0], dict | list):
        return [_restore(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"$array"}:
        with archive.open(value["$array"]) as member:
            return np.lib.format.read_array(member, allow_pickle=False)
    if value.keys() == {"$csr"}:
        from scipy import sparse

        *parts, shape = _restore(value["$csr"], archive)
        matrix = sparse.csr_array(tuple(parts), shape=tuple(shape))
        matrix.check_format(full_check=True)
        return matrix
    return {key: _restore(item, archive) for key, item in value.items()}
