"""Text that another program has mangled on its way here: markup, escapes and mojibake."""

import re

from isthmus._formats.pages.extraction import fragment_text

# Its first two characters outside ASCII could be the bytes of one. Asking ftfy about every clean
# text would take longer than labelling it.
_SUSPECT = re.compile(r"[\0-\x7f]*+[\xa1-\u017f‰√‚РС][\x80-\u25ff]")
# R writes <U+4E3B> or <e4><b8><bb>, and Python \u4e3b or \xe4\xb8\xbb.
_CHARACTERS = re.compile(r"(?:<U\+(?:000|0010)?[0-9A-F]{4,5}>)+|(?:\\u[0-9a-fA-F]{4}){2,}")
_BYTES = re.compile(r"(?:<[89a-f][0-9a-f]>|\\x[89a-f][0-9a-f]){2,}")
# WeChat keeps a picture, a sticker or a notice as XML. Only a link or a reply has words.
_WECHAT = re.compile(
    r"(?:[\w@-]{1,40}:\s*)?(?:<\?xml[^>]*>\s*)?<(?:msg|sysmsg|revokemsg|voipmsg)\b"
)
_TITLE = re.compile(r"<title>(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>)?</title>")


def cell_text(cell: str) -> str:
    """Scraped posts and feeds bring their HTML into a table."""
    if "<" in cell or "\\" in cell:
        cell = unescaped(cell)
        if _WECHAT.match(cell):
            cell = title[1] if (title := _TITLE.search(cell)) else ""
    return repaired(fragment_text(cell) if "<" in cell or "&" in cell else cell)


def repaired(text: str) -> str:
    if text.isascii() or not _SUSPECT.match(text):
        return text
    import ftfy

    return ftfy.fix_encoding(text)


def unescaped(text: str) -> str:
    return _BYTES.sub(_bytes, _CHARACTERS.sub(_characters, text))


def _characters(escapes: re.Match[str]) -> str:
    """An emoji may come as two halves."""
    codes = (min(int(code, 16), 0x10FFFF) for code in re.findall("[0-9a-fA-F]+", escapes[0]))
    return "".join(map(chr, codes)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _bytes(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub(r"[<>\\x]", "", escapes[0])).decode(errors="replace")
