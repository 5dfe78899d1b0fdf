"""The text of a web page."""

from isthmus._formats.streams import Decoding


def page_text(html: bytes | str) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(html if isinstance(html, str) else Decoding().text(html))
