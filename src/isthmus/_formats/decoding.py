"""Bytes to text. Which encoding they are in is left to chardet."""

import codecs
import json
import re
from dataclasses import dataclass

from isthmus._core.errors import Error
from isthmus._formats.entries import BAD_BYTE, Unreadable

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le")
# What spreadsheets write. Each rarer candidate makes short files harder to tell.
_USUAL = (
    *("utf-32-be", "gb18030", "big5hkscs", "cp932", "euc_jis_2004", "iso2022_jp_2", "cp949"),
    *("cp874", "koi8-r", *(f"cp{page}" for page in range(1250, 1259))),
)
# What a template or a server declares by default, for Chinese pages too.
_MAY_MEAN = {name: (name, "gb18030", "big5hkscs") for name in ("utf-8", "cp1252")} | {"": _USUAL}
# What Windows really writes under these names.
_AS_WRITTEN = {
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("big5", "big5hkscs"), "cp950"),
    **dict.fromkeys(("ascii", "iso8859-1"), "cp1252"),
    **dict.fromkeys(("shift_jis", "shift_jis_2004"), "cp932"),
    "euc_kr": "cp949",
}
# Long stretches of ASCII say nothing, yet make chardet overlook a little Chinese among them.
_SILENT = re.compile(rb"([\s -~]{8})(?:[\s -~]{64}|[\s -~]{4})+(?=[\s -~]{4})")
_LEAST_CONFIDENCE = 0.005  # below this, chardet has only found a code page that has all the bytes

codecs.register_error("isthmus", lambda error: (BAD_BYTE, error.end))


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

    def encoding(self, data: bytes, declared: str | None = None) -> str:
        """`declared` is the charset that a page or a mail gives for itself."""
        named = self.named and codecs.lookup(self.named).name
        named = named if named == "big5hkscs" else _AS_WRITTEN.get(named or "", named)
        if named and not self.or_unicode:
            return named
        if self.is_json and not named:  # a UTF by its standard, so a broken line misleads nobody
            return json.detect_encoding(data)
        import chardet.registry

        label = chardet.registry.lookup_encoding(declared or "") or ""
        declared = str(_AS_WRITTEN.get(label, label))
        guess = chardet.detect(
            data if declared else _SILENT.sub(rb"\1", data),
            include_encodings=(*_UNICODE, *_MAY_MEAN.get(declared, [declared])),
            no_match_encoding=declared or "utf-8",
            compat_names=False,
            max_bytes=len(data) + 1,
        )
        found = guess["encoding"] or ""
        is_sure = bool(declared) or found == "utf-8" or guess["confidence"] >= _LEAST_CONFIDENCE
        if named and not found.startswith("utf"):
            return named
        if not found or not is_sure:
            cause = "its encoding is unclear, or bytes are damaged" if found else "it is not text"
            raise Unreadable(f"{cause}. To read it, name an --encoding, such as utf-8 or utf-16-le")
        return _AS_WRITTEN.get(found, found)

    def text(self, data: bytes, declared: str | None = None) -> str:
        return data.decode(self.encoding(data, declared), "replace").removeprefix("\ufeff")
