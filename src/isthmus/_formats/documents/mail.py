"""MIME files: a mail message, or a web page saved as one file."""

import email
import email.policy
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import EmailMessage, MIMEPart
from email.utils import parsedate_to_datetime

from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Row, Unreadable
from isthmus._formats.pages.extraction import markup
from isthmus._formats.pages.layout import lay_out


def saved_page(decoding: Decoding, data: bytes) -> str:
    """The page's own HTML, without its frames, styles and pictures."""
    parts = _bodies(data)[1]
    if "html" not in parts:
        raise Unreadable("it holds no web page. Save the page again")
    return _text(parts["html"], decoding)


def message_row(id: str, decoding: Decoding, data: bytes) -> Row:
    """The subject and the body, without attachments."""
    message, parts = _bodies(data)
    body = _text(parts["plain"], decoding).replace("\r\n", "\n").strip() if "plain" in parts else ""
    if not body and "html" in parts:
        body = "\n\n".join(lay_out(_text(parts["html"], decoding)).texts)
    headers = {name.lower(): value for name, value in message.raw_items()}
    charset = next((part.get_content_charset() for part in parts.values()), None)
    subject, sender = (_header(headers.get(x, ""), decoding, charset) for x in ("subject", "from"))
    return {
        "id": id,
        "subject": subject,
        "from": sender,
        "date": _date(headers.get("date", "")),
        "text": "\n\n".join(filter(None, (subject, body))),
    }


def _bodies(data: bytes) -> tuple[EmailMessage, dict[str, MIMEPart]]:
    """The message, and its "plain" and "html" bodies where it has them."""
    try:
        start = data.removeprefix(b"\xef\xbb\xbf").lstrip()
        message = email.message_from_bytes(start, policy=email.policy.default)
        bodies = {kind: part for kind in ("plain", "html") if (part := message.get_body((kind,)))}
        *_, last = message.walk()
    # The standard parser reports most damage as a defect, but raises these on some.
    except (RecursionError, IndexError, AttributeError, ValueError) as error:
        raise Unreadable("its MIME structure is damaged. Save it again") from error
    if not len(message):
        raise Unreadable("it has no mail headers. If it is plain text, name it .txt")
    is_cut = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    if is_cut and last in bodies.values():
        raise Unreadable("it is cut off. Copy or save the file again")
    return message, bodies


def _text(part: MIMEPart, decoding: Decoding) -> str:
    if coding := part["Content-Transfer-Encoding"]:  # `get_payload` ignores one with a space after
        part.replace_header("Content-Transfer-Encoding", coding.cte)
    body = part.get_payload(decode=True)
    return markup(body if isinstance(body, bytes) else b"", decoding, part.get_content_charset())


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
