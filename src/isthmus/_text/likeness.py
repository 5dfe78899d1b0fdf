"""Whether two copies of a text are the same, after spreadsheets and exports have had their way."""

import re
import unicodedata

COMPARED = 5_000  # characters at the start of a text

_KEY = 2_000  # characters, so that texts whose spacing differs are still cut at the same place
_SHINGLE = 6  # bytes: two Chinese characters, or about a word of English
_SHARED = 0.5  # of the shorter text's shingles; unrelated texts share under a fifth
_NUMBER = re.compile(r"\A0{0,30}(\d+)(?:\.0+)?\Z")


def id_key(id: str) -> str:
    """A spreadsheet saves 007 as 7, and a data frame 7 as 7.0."""
    return _NUMBER.sub(r"\1", id)


def text_key(text: str) -> str:
    """What copies have in common that differ only in case, width, spacing or a far cut."""
    return "".join(unicodedata.normalize("NFKC", text[:COMPARED]).casefold().split())[:_KEY]


def same_text(a: str, b: str) -> bool:
    """Also true if one is a part of the other, or was lightly edited, or has markup."""
    shorter, longer = sorted((_letters(a), _letters(b)), key=len)
    if shorter in longer:
        return True
    shingles = _shingles(shorter)
    return len(shingles & _shingles(longer)) > _SHARED * len(shingles)


def _letters(text: str) -> bytes:
    folded = unicodedata.normalize("NFKC", text[:COMPARED]).casefold()
    return "".join(filter(str.isalnum, folded)).encode()


def _shingles(letters: bytes) -> set[bytes]:
    return {letters[start : start + _SHINGLE] for start in range(len(letters) - _SHINGLE + 1)}
