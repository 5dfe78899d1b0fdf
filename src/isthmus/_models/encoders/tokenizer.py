"""Texts to token ids, without the second that a vocabulary of 250,000 pieces takes to load.

A few texts need only the pieces that occur in them, and are cut by those just as by all. For more,
the whole vocabulary is loaded, once for all the models that share it.
"""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson
import tokenizers
from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer

from isthmus._models.encoders.pieces import Pieces, token_ids, uncut
from isthmus._models.encoders.weights import damaged

_LARGE = 1 << 20  # bytes of a tokenizer.json from which loading it is worth avoiding
_FEW = 150_000  # characters, in all calls, after which loading the whole vocabulary is cheaper
_A_CALL = 2_000  # what one call costs besides, in characters

_vocabularies: dict[str, Any] = {}
_loading = threading.Lock()


class Tokenizer:
    """From a tokenizer.json, an older BERT's vocab.txt, or one that is loaded already."""

    def __init__(self, source: Path | tokenizers.Tokenizer) -> None:
        self._source, self._spent = source, 0

    def ids(self, texts: Sequence[str], *, marks: bool) -> list[list[int]]:
        """With `marks`, each text has those of its start and end. Nothing is cut off."""
        self._spent += _A_CALL + sum(map(len, texts))
        pieces = self._pieces
        if pieces and self._spent < _FEW and pieces.vocabulary not in _vocabularies:
            found = pieces.ids(texts, marks)
            if found is not None:
                return found
        return token_ids(self._whole, texts, marks)

    def spellings(self, ids: Sequence[int]) -> list[str]:
        if self._pieces:
            return self._pieces.spellings(ids)
        return [self._whole.id_to_token(i) or "" for i in ids]

    @cached_property
    def _pieces(self) -> Pieces | None:
        path = self._source
        if isinstance(path, Path) and path.suffix == ".json" and path.stat().st_size > _LARGE:
            return Pieces.of(path)
        return None

    @cached_property
    def _whole(self) -> tokenizers.Tokenizer:
        if not isinstance(self._source, Path):
            return uncut(self._source.to_str())
        if not self._pieces:
            return _read(self._source)
        with _loading:
            if self._pieces.vocabulary not in _vocabularies:
                _vocabularies[self._pieces.vocabulary] = _read(self._source).model
        whole = uncut(self._pieces.pipeline)
        whole.model = _vocabularies[self._pieces.vocabulary]
        return whole


def _read(path: Path) -> tokenizers.Tokenizer:
    try:
        if path.suffix == ".json":
            return uncut(path.read_text("utf-8"))
        settings = path.with_name("tokenizer_config.json")
        config = orjson.loads(settings.read_bytes()) if settings.is_file() else {}
        older = BertWordPieceTokenizer(
            str(path),
            handle_chinese_chars=config.get("tokenize_chinese_chars", True),
            strip_accents=config.get("strip_accents"),
            lowercase=config.get("do_lower_case", True),
        )
        return uncut(older.to_str())
    except Exception as error:  # the library raises nothing narrower
        raise damaged(path.parent, f"{path.name} cannot be read") from error
