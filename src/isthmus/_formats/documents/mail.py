"""MIME files: a mail message, or a web page saved as one file."""

import email
import email.policy
import re
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import EmailMessage, MIMEPart
from email.utils import parsedate_to_datetime
from typing import Any

from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Row, Unreadable
from isthmus._formats.pages.extraction import markup
from isthmus._formats.pages.layout import lay_out
from isthmus._formats.streams import check_marks

_PART_COST = 200  # lines that take as long to parse as a part does
# In flowed text, a line that ends in a space goes on, unless it is the "-- " above a signature.
_SOFT_BREAK = re.compile(r"(?<!^--) \n(?:>+ ?)?(?!\n|-- $)", re.MULTILINE)
_STUFFING = re.compile(r"^ ", re.MULTILINE)


def saved_page(decoding: Decoding, data: bytes) -> str:
    """The page's own HTML, without its frames, styles and pictures."""
    pages = [part for part in _parsed(data)[1] if part.get_content_subtype() == "html"]
    if not pages:
        raise Unreadable("it holds no web page. Save the page again")
    return markup(_payload(pages[0]), decoding, pages[0].get_content_charset())


def message_row(id: str, decoding: Decoding, data: bytes) -> Row:
    """The subject and the body, without attachments."""
    message, parts = _parsed(data)
    body = "\n\n".join(filter(None, (_text(part, decoding) for part in parts)))
    headers = {name.lower(): value for name, value in message.raw_items()}
    charset = next((part.get_content_charset() for part in parts), None)
    subject, sender = (_header(headers.get(x, ""), decoding, charset) for x in ("subject", "from"))
    return {
        "id": id,
        "subject": subject,
        "from": sender,
        "date": _date(headers.get("date", "")),
        "text": "\n\n".join(filter(None, (subject, body))),
    }


def _parsed(data: bytes) -> tuple[EmailMessage, list[MIMEPart]]:
    """The message, and the parts that a mail program shows as its text."""
    check_marks(data.count(b"\n") + _PART_COST * data.count(b"\n--"))
    try:
        start = data.removeprefix(b"\xef\xbb\xbf").lstrip()
        message = email.message_from_bytes(start, policy=email.policy.default)
        shown = _shown(message)
        *_, last = message.walk()
    # The standard parser reports most damage as a defect, but raises these on some.
    except (RecursionError, IndexError, AttributeError, ValueError) as error:
        raise Unreadable("its MIME structure is damaged. Save it again") from error
    if not len(message):
        raise Unreadable("it has no mail headers. If it is plain text, name it .txt")
    is_cut = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    if is_cut and last in shown:
        raise Unreadable("it is cut off. Copy or save the file again")
    return message, shown


def _shown(part: Any) -> list[MIMEPart]:
    """Of alternatives the first that is not blank, and of a page's parts the root."""
    if part.is_attachment():
        return []
    if not part.is_multipart():
        is_text = part.get_content_type() in ("text/plain", "text/html")
        return [part] if is_text and _payload(part).strip() else []
    inner = part.get_payload()
    is_page = part.get_content_subtype() == "related" and any(
        each.get_content_type() == "text/html" for each in part.walk()
    )
    if is_page:
        inner.sort(key=lambda each: each["Content-ID"] != (part.get_param("start") or ""))
    if is_page or part.get_content_subtype() == "alternative":
        return next(filter(None, map(_shown, inner)), [])
    return [text for each in inner for text in _shown(each)]


def _payload(part: MIMEPart) -> bytes:
    if coding := part["Content-Transfer-Encoding"]:  # `get_payload` ignores one with a space after
        part.replace_header("Content-Transfer-Encoding", coding.cte)
    body = part.get_payload(decode=True)
    return body if isinstance(body, bytes) else b""


def _text(part: MIMEPart, decoding: Decoding) -> str:
    data, charset = _payload(part), part.get_content_charset()
    if part.get_content_subtype() == "html":
        return "\n\n".join(lay_out(markup(data, decoding, charset)).texts)
    text = decoding.text(data, charset).replace("\r\n", "\n")
    if str(part.get_param("format")).lower() == "flowed":
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = _SOFT_BREAK.sub(space, _STUFFING.sub("", text))
    return text.strip()


def _header(value: str, decoding: Decoding, charset: str | None) -> str:
    """Decoded as a body is: mail programs write GBK, in encoded words that they label gb2312."""
    raw = " ".join(value.split()).encode("ascii", "surrogateescape")
    try:
        words = decode_header(raw.decode("latin-1"))
    except HeaderParseError:
        words = [(raw, None)]
    return "".join(
        decoding.text(word if isinstance(word, bytes) else raw, label or charset)
        for word, label in words
    )


def _date(value: str) -> str | None:
    try:
        return parsedate_to_datetime(value).isoformat()
    except (ValueError, OverflowError):
        return None
