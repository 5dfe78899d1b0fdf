"""A large unigram vocabulary as arrays, from which the pieces of a few texts are picked."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import tokenizers

from isthmus._core.arrays import Array
from isthmus._core.cache import cached_state
from isthmus._models.encoders.weights import damaged, digest

_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # of the polynomial hash


class Pieces:
    """They are read from the cache in milliseconds, and cut a text just as the whole would.

    `pipeline` is the rest of the tokenizer. `hashes` are sorted, and `order` gives their ids.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        self.vocabulary, self.pipeline = state["vocabulary"], state["pipeline"]
        self._unknown, self._scores = state["unknown"], state["scores"]
        self._letters, self._ends = state["letters"].tobytes().decode("utf-16-le"), state["ends"]
        self._hashes, self._order = state["hashes"], state["order"]

    @classmethod
    def of(cls, path: Path) -> "Pieces | None":
        """None for another kind of vocabulary."""
        try:
            name = f"pieces-{digest([path])}"
            state = cached_state(name, lambda: _arrays(orjson.loads(path.read_bytes())))
        except (ValueError, LookupError, TypeError) as error:
            raise damaged(path.parent, f"{path.name} cannot be read") from error
        return cls(state) if state else None

    def spellings(self, ids: Sequence[int]) -> list[str]:
        starts, stops = (self._ends.take(np.array(ids, int) + i, mode="clip") for i in (0, 1))
        return [self._letters[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]

    def ids(self, texts: Sequence[str], marks: bool) -> list[list[int]] | None:
        """None where an added token could not be told from a renumbered piece."""
        tokenizer = uncut(self.pipeline)
        added = tokenizer.get_added_tokens_decoder()
        if any(token.content in text for token in added.values() for text in texts):
            return None
        # The first ids are the marks'. An unknown character's cost follows from the rarest piece's.
        always = [*range(16), self._unknown, self._scores.argmin()]
        chosen = np.union1d(self._occurring(texts, tokenizer), always).tolist()
        if any(i < len(chosen) and chosen[i] != i for i in added):
            return None
        scored = list(zip(self.spellings(chosen), self._scores[chosen].tolist(), strict=True))
        model = {"type": "Unigram", "unk_id": chosen.index(self._unknown), "vocab": scored}
        tokenizer.model = tokenizers.Tokenizer.from_buffer(orjson.dumps({"model": model})).model
        original = dict(enumerate(chosen))
        return [[original.get(i, i) for i in ids] for ids in token_ids(tokenizer, texts, marks)]

    def _occurring(self, texts: Sequence[str], tokenizer: tokenizers.Tokenizer) -> Array:
        normalise, split = (
            tokenizer.normalizer.normalize_str,
            tokenizer.pre_tokenizer.pre_tokenize_str,
        )
        words = {word for text in texts for word, _ in split(normalise(text))}
        codes = _codes("\0".join(words) + "\0")
        places = np.flatnonzero(codes)
        hashes, found = np.zeros(len(places), np.uint64), [np.zeros(0, int)]
        for _ in range(np.diff(self._ends).max()):
            hashes = hashes * _FACTOR + codes[places]
            wanted = np.sort(hashes)
            rows = np.searchsorted(self._hashes, wanted, "right") - 1
            found.append(self._order[rows[self._hashes[rows] == wanted]])
            goes_on = codes[places + 1] > 0
            places, hashes = places[goes_on] + 1, hashes[goes_on]
        return np.concatenate(found)


def _arrays(declared: dict[str, Any]) -> dict[str, Any]:
    model = declared["model"]
    is_plain = (
        declared["normalizer"] and declared["pre_tokenizer"] and not model.get("byte_fallback")
    )
    if not is_plain or model.get("unk_id") is None:  # only a unigram model has that
        return {}
    pieces = [piece for piece, _ in model["vocab"]]
    letters, sizes = "".join(pieces), np.fromiter(map(len, pieces), np.int32)
    codes, ends = _codes(letters), np.r_[0, sizes.cumsum()].astype(np.int32)
    hashes = np.zeros(len(pieces), np.uint64)
    for place in range(sizes.max()):
        rows = np.flatnonzero(sizes > place)
        hashes[rows] = hashes[rows] * _FACTOR + codes[ends[rows] + place]
    order = hashes.argsort(kind="stable").astype(np.int32)
    scores = np.array([score for _, score in model["vocab"]])
    # Added tokens take their ids from the model as they are read, so a stand-in holds them.
    added = {token["content"]: token["id"] for token in declared["added_tokens"]}
    stand_in = {"type": "WordLevel", "vocab": added, "unk_token": ""}
    whole = b"".join(x.tobytes() for x in (np.int32(model["unk_id"]), codes, ends, scores))
    return {
        "vocabulary": hashlib.sha256(whole).hexdigest(),
        "pipeline": orjson.dumps(declared | {"model": stand_in}).decode(),
        "unknown": model["unk_id"],
        "scores": scores,
        "letters": np.frombuffer(letters.encode("utf-16-le"), np.uint8),
        "ends": ends,
        "hashes": hashes[order],
        "order": order,
    }


def _codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def token_ids(
    tokenizer: tokenizers.Tokenizer, texts: Sequence[str], marks: bool
) -> list[list[int]]:
    encodings = tokenizer.encode_batch_fast(list(texts), add_special_tokens=marks)
    return [encoding.ids for encoding in encodings]


def uncut(declared: str) -> tokenizers.Tokenizer:
    tokenizer = tokenizers.Tokenizer.from_str(declared)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
