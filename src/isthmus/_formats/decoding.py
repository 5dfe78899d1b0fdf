"""Bytes to text. The detecting is chardet's."""

import codecs
import json
from dataclasses import dataclass

from isthmus._core.errors import Error
from isthmus._formats.entries import Unreadable

# What spreadsheets and web servers write. Each rarer candidate makes short files harder to tell.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", "cp874", "koi8-r"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
# What Windows really writes under these names.
_AS_WRITTEN = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "big5hkscs": "cp950"}


@dataclass(frozen=True, slots=True)
class Decoding:
    """How bytes become text. With `or_unicode`, a UTF file overrules the `named` encoding."""

    named: str | None = None
    or_unicode: bool = False
    is_json: bool = False

    def __post_init__(self) -> None:
        try:
            "".encode(self.named or "utf-8")
        except LookupError:
            raise Error(
                f"There is no encoding {self.named!r}. Try utf-8, gb18030, big5, utf-16 or cp1252."
            ) from None

    def encoding(self, data: bytes) -> str:
        named = self.named and codecs.lookup(self.named).name
        named = named if named == "big5hkscs" else _AS_WRITTEN.get(named or "", named)
        if named and not self.or_unicode:
            return named
        if self.is_json and not named:  # a UTF by its standard, so a broken line misleads nobody
            return json.detect_encoding(data)
        import chardet

        found = chardet.detect(
            data, include_encodings=_ENCODINGS, prefer_superset=True, compat_names=False
        )["encoding"]
        if named and not (found or "").startswith("utf"):
            return named
        if found is None:
            raise Unreadable("it is not text. If it is, name its encoding with --encoding")
        return _AS_WRITTEN.get(found, found)

    def text(self, data: bytes) -> str:
        return data.decode(self.encoding(data), "replace").removeprefix("\ufeff")
