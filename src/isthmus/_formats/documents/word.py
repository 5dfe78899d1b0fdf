"""The text of a Word document, from the XML of its body alone: a broken link costs nothing."""

import io
import zipfile
import zlib
from collections.abc import Mapping

from lxml import etree

from isthmus._core.limits import CONTAINER_SIZE
from isthmus._formats.entries import Unreadable
from isthmus._formats.streams import check_expansion, check_marks

_SIGNS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# Tab stops, earlier formats, deleted and moved text, pronunciation guides, copies of text boxes.
_UNSEEN = ("pPr", "rPrChange", "del", "moveFrom", "rt", "Fallback")


class _Body:
    """Filled by the parser's events. Names lose their namespace, as Strict files have another."""

    def __init__(self) -> None:
        self._paragraphs: list[list[str]] = []
        self._open: list[list[str]] = [[]]  # a text box's paragraphs follow the one that holds it
        self._unseen = 0
        self._is_text = self._is_hidden = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = tag.rpartition("}")[2]
        if self._unseen or name in _UNSEEN:
            self._unseen += 1
        elif name == "p":
            self._open.append([])
            self._paragraphs.append(self._open[-1])
        elif name == "vanish":
            self._is_hidden = {"0", "false", "off"}.isdisjoint(attributes.values())
        elif name in _SIGNS and not self._is_hidden:
            self._open[-1].append(_SIGNS[name])
        self._is_text = name == "t" and not self._unseen and not self._is_hidden

    def data(self, text: str) -> None:
        if self._is_text:
            self._open[-1].append(text)

    def end(self, tag: str) -> None:
        self._is_text = False
        if self._unseen:
            self._unseen -= 1
        elif tag.endswith("}p"):
            self._open.pop()
        elif tag.endswith("}r"):
            self._is_hidden = False

    def close(self) -> str:
        return "\n\n".join(filter(None, ("".join(pieces).strip() for pieces in self._paragraphs)))


def text(data: bytes) -> str:
    """As it shows with its changes accepted, with tables and text boxes."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(
            "it is locked, or in Word's old format. Save it as .docx, with no password"
        )
    try:
        package = zipfile.ZipFile(io.BytesIO(data))
        body = package.getinfo(_main_part(package))
        check_expansion(body.file_size, len(data))
        if body.file_size > CONTAINER_SIZE:
            raise Unreadable(f"it unpacks past the limit of {CONTAINER_SIZE:,} bytes. Split it up")
        parser = etree.XMLParser(target=_Body(), resolve_entities=False, huge_tree=True)
        markup = package.read(body)
        check_marks(markup.count(b"<") - markup.count(b"</"))
        return etree.fromstring(markup, parser)
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, etree.XMLSyntaxError),
        *(KeyError, ValueError, RuntimeError),
    ) as error:
        raise Unreadable("it is damaged, or not a Word document. Save it again as .docx") from error


def _main_part(package: zipfile.ZipFile) -> str:
    """Word on the web calls it document2.xml."""
    names = (x for x in package.namelist() if x.replace("\\", "/").startswith("word/document"))
    return min(names)
