"""The text of an RTF file. Runs of bytes are decoded whole, since a character may take several."""

import codecs
import re
from dataclasses import dataclass, replace

from striprtf.striprtf import destinations

from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Unreadable
from isthmus._formats.streams import check_marks

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})++)|\\(.)|([{}])|([^\\{}\r\n]+)|.",
    re.DOTALL,
)
_SIGNS = {
    **dict.fromkeys(("par", "line", "row", "nestrow", "\n", "\r"), "\n"),
    **dict.fromkeys(("sect", "page"), "\n\n"),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    **dict.fromkeys(("emspace", "enspace", "qmspace"), " "),
    "emdash": "—", "endash": "–", "bullet": "•", "~": "\xa0", "_": "-",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
}  # fmt: skip
_CHARSETS = {
    77: "mac-roman", 78: "cp932", 79: "cp949", 80: "gb18030", 81: "cp950", 84: "mac-arabic",
    85: "mac-greek", 86: "mac-turkish", 88: "mac-latin2", 89: "mac-cyrillic", 128: "cp932",
    129: "cp949", 130: "johab", 134: "gb18030", 136: "cp950", 161: "cp1253", 162: "cp1254",
    163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874",
    238: "cp1250", 254: "cp437", 255: "cp850",
}  # fmt: skip
_DOUBLE_BYTE = ("cp932", "cp949", "cp950", "gb18030", "gbk", "johab")
_BOXES = ("shptxt", "dptxbxtext")
_AROUND_TEXT = ("field", "fldrslt", "shp", "shpinst", "shpgrp", "do", "result", "object")
_UNSEEN = {*destinations, "shprslt", "nonshppict", "nonesttables"} - {*_BOXES, *_AROUND_TEXT}


@dataclass(slots=True)
class _Group:
    """What a pair of braces inherits, and forgets at its end."""

    font: int | None = None
    spare: int = 1  # characters after \u, for programs that do not know it
    is_unseen: bool = False
    is_hidden: bool = False
    is_deleted: bool = False
    flow: int = 0  # the body, or a text box


class _Reader:
    def __init__(self, usual: str) -> None:
        self.groups = [_Group()]
        self.flows: list[list[str]] = [[]]
        self.pending = bytearray()
        self.encodings: dict[int | None, str] = {}  # by font
        self.usual, self.usual_font = usual, 0
        self.skipped = 0
        self.is_optional = False  # after \*, which says to pass over a group that is not known

    def read(self, data: bytes) -> str:
        position = 0
        while token := _TOKEN.match(data, position):
            word, number, codes, symbol, brace, raw = token.groups()
            position = token.end()
            if raw or codes:
                self._add(raw or bytes.fromhex(codes.decode().replace("\\'", "")))
                if raw and self._takes(data[position : position + 3]):
                    self._add(data[position : (position := position + 1)])
            elif symbol and symbol in b"\\{}":
                self._add(symbol)
            elif word == b"bin":
                position += max(int(number or 0), 0)
            elif word or symbol:
                self._obey((word or symbol).decode("latin-1"), int(number) if number else None)
            elif brace == b"{":
                self._say("")
                self.groups.append(replace(self.groups[-1]))
            elif brace:
                self._say("")
                self.groups.pop()
                if len(self.groups) < 2:
                    return "\n\n".join(filter(None, ("".join(x).strip() for x in self.flows)))
        raise Unreadable("it is cut off, or not RTF. Copy or save the file again")

    @property
    def _encoding(self) -> str:
        font = self.groups[-1].font
        return self.encodings.get(self.usual_font if font is None else font, self.usual)

    def _add(self, data: bytes) -> None:
        if not self.groups[-1].is_unseen:
            self.pending += data[self.skipped :]
        self.skipped = max(self.skipped - len(data), 0)

    def _takes(self, following: bytes) -> bool:
        """Whether a backslash or a brace, unescaped, is the second byte of a character."""
        if self._encoding not in _DOUBLE_BYTE or self.pending[-1:] < b"\x81":
            return False
        if following[:1] not in (b"\\", b"{", b"}") or re.match(
            rb"\\(['{}]|\\(?![a-z]))", following
        ):
            return False
        decoder = codecs.getincrementaldecoder(self._encoding)("replace")
        self._say(decoder.decode(self.pending), pending=decoder.getstate()[0])
        return bool(self.pending)

    def _say(self, text: str, pending: bytes | None = None) -> None:
        group = self.groups[-1]
        if pending is None and self.pending:
            text = self.pending.decode(self._encoding, "replace") + text
        self.pending[:], self.skipped = pending or b"", 0
        if text and not (group.is_unseen or group.is_hidden or group.is_deleted):
            self.flows[group.flow].append(text)

    def _obey(self, word: str, number: int | None) -> None:
        group, is_optional, self.is_optional = self.groups[-1], self.is_optional, word == "*"
        self._say(_SIGNS.get(word, ""))
        if word == "u" and number is not None:
            self._say(chr(number % 0x10000))
            self.skipped = group.spare
        elif word == "uc":
            group.spare = max(number or 0, 0)
        elif word == "f":
            group.font = number
        elif word == "plain":
            group.font, group.is_hidden, group.is_deleted = None, False, False
        elif word == "v":
            group.is_hidden = number != 0
        elif word == "deleted":
            group.is_deleted = number != 0
        elif word == "deff":
            self.usual_font = number or 0
        elif word == "ansicpg" and number != 1252:
            self.usual = _code_page(number) or self.usual
        elif word == "fcharset" and number in _CHARSETS:
            self.encodings.setdefault(group.font, _CHARSETS[number])
        elif word == "cpg" and (encoding := _code_page(number)):
            self.encodings[group.font] = encoding
        elif word in _BOXES:
            group.flow = len(self.flows)
            self.flows.append([])
        elif word in _UNSEEN or (is_optional and word not in _AROUND_TEXT):
            group.is_unseen = True


def _code_page(number: int | None) -> str | None:
    try:
        return codecs.lookup(f"cp{number}").name
    except LookupError:
        return None


def text(data: bytes, decoding: Decoding) -> str:
    """As it shows with its changes accepted. Text boxes follow the body."""
    check_marks(data.count(b"\\") - data.count(b"\\'") + 2 * data.count(b"{") + data.count(b"\n"))
    # Word processors escape all but ASCII. Other programs write any bytes under a stock header.
    is_raw = not data.isascii() and not re.search(rb"\0.|\\bin\d|\\ansicpg(?!1252)", data)
    usual = decoding.encoding(data.rstrip(b"\0"), "cp1252") if is_raw else "cp1252"
    said = _Reader(usual).read(data)
    # RTF writes a rare character as two halves.
    said = said.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return said.replace("\t\n", "\n")
