"""The encoder of a model saved in format 1, which must keep its answers."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from isthmus._core.arrays import Array
from isthmus._core.errors import Error
from isthmus._models.encoders import download, lookup
from isthmus._models.encoders.encoder import Encoder
from isthmus._models.encoders.precisions import FLOAT32
from isthmus._models.encoders.spec import KNOWN, Spec
from isthmus._models.encoders.vectors import WordVectors
from isthmus._models.encoders.weights import digest

_WINDOW = 128
_MINILM = KNOWN[0]


class Format1Encoder:
    """It read 128 tokens. A BERT folder was pooled by the mean, whatever it declared.

    Any other model gave only the sentence vectors, and MiniLM at `revision` the word vectors.
    """

    def __init__(self, name: str, revision: str | None, fingerprint: str) -> None:
        self._name, self._revision, self._fingerprint = name, revision, fingerprint

    @property
    def vectors(self) -> WordVectors:
        return self._found[0].vectors

    def encode(self, texts: Sequence[str]) -> Array:
        return self._sentences.encode(texts, _WINDOW)

    @cached_property
    def _sentences(self) -> Encoder:
        bert, other = self._found
        try:
            found = bert if other is None else lookup.locate(other, download=False)
        except Error as error:
            raise Error(f"This model needs an encoder. {error}") from error
        return lookup.opened(found.spec, found.folder, FLOAT32)

    @cached_property
    def _found(self) -> tuple[Encoder, str | None]:
        """The BERT model, and the name of another that gives the sentence vectors."""
        places = (self._name, *lookup.chosen())
        revisions = (self._revision, _MINILM.revision, download.cached_revision(_MINILM.name))
        cached = [download.snapshots(_MINILM.name) / each for each in revisions if each]
        for folder in (*(Path(place).expanduser() for place in places), *cached):
            for other in (None, *places):
                with suppress(OSError):
                    if _sampled(folder, other) == self._fingerprint:
                        return self._mean_pooled(folder), other
        # A revision beside another name is that of the word vectors.
        raise lookup.lost(_MINILM.name if self._revision else self._name, self._revision)

    def _mean_pooled(self, folder: Path) -> Encoder:
        if folder == download.snapshots(_MINILM.name) / str(_MINILM.revision):
            return lookup.locate(_MINILM.name, download=False)
        weights = digest(folder / name for name in Spec.files)
        return Encoder(Spec(self._name, self._revision, weights, window=_WINDOW), folder)


@lru_cache(maxsize=2)
def relocate(name: str, revision: str | None, fingerprint: str) -> Format1Encoder:
    """Takes the keys that the model recorded. Nothing is looked for until it is needed."""
    return Format1Encoder(name, revision, fingerprint)


def _sampled(folder: Path, other: str | None) -> str:
    """Format 1's fingerprint: the other model's name, and 4 kB of every 8 MB of the weights."""
    found = hashlib.sha256(Path(other or "").name.encode())
    path = folder / "model.safetensors"
    with path.open("rb") as weights:
        for position in range(0, path.stat().st_size, 8 << 20):
            weights.seek(position)
            found.update(weights.read(4096))
    return found.hexdigest()[:16]
