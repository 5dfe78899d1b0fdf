"""The text of a Word document, saved as .docx or as RTF."""

import io
import zipfile
import zlib

from isthmus._core.limits import CONTAINER_SIZE, EXPANSION, EXPANSION_FREE_BYTES, WHOLE_SIZE
from isthmus._formats.entries import Unreadable

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Tab stops, the old place of moved text, pronunciation guides, and second copies of text boxes.
_UNSEEN = (f"{_W}pPr", f"{_W}moveFrom", f"{_W}rt", "{*}Fallback")


def docx_text(data: bytes) -> str:
    """With tables, text boxes and tracked insertions, which `Document.paragraphs` leaves out."""
    import docx
    from lxml import etree

    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(
            "it is locked, or in Word's old format. Save it as .docx, with no password"
        )
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)), len(data))
        body = docx.Document(io.BytesIO(data)).element
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, etree.XMLSyntaxError),
        *(KeyError, ValueError, AttributeError, RuntimeError),
    ) as error:
        raise Unreadable("it is damaged, or not a Word document. Save it again as .docx") from error
    etree.strip_elements(body, *_UNSEEN)
    pieces = body.iter(f"{_W}t", *(_W + name for name in _SIGNS))
    text = "".join(_SIGNS.get(x.tag.removeprefix(_W)) or x.text or "" for x in pieces)
    return "\n\n".join(filter(None, map(str.strip, text.split("\n\n"))))


def _check_size(package: zipfile.ZipFile, packed: int) -> None:
    members = package.infolist()
    markup = sum(x.file_size for x in members if x.filename.endswith((".xml", ".rels")))
    whole = sum(member.file_size for member in members)
    if whole > max(EXPANSION * packed, EXPANSION_FREE_BYTES):
        raise Unreadable(f"it expands past the limit of {EXPANSION} times its size")
    for size, limit in ((markup, CONTAINER_SIZE), (whole, WHOLE_SIZE)):
        if size > limit:
            raise Unreadable(f"it unpacks past the limit of {limit:,} bytes. Split it up")


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    if not data.rstrip(b"\0\r\n\t ").endswith(b"}"):
        raise Unreadable("it is cut off, or not RTF. Copy or save the file again")
    # The space means nothing in RTF. It keeps striprtf from writing out the addresses of links.
    markup = data.decode("latin-1").replace("\\fldinst{", "\\fldinst {")
    try:
        text = rtf_to_text(markup, errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise Unreadable("the RTF is damaged. Save it again as .docx") from error
    # RTF writes a rare character as two halves, and striprtf ends a table's cell with a bar.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("|\n", "\n").strip()
