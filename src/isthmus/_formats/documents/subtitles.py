"""Subtitles and transcripts: what is said, without times, styles and notes."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError

import pysubs2

from isthmus._formats.entries import Unreadable

_WORD_TIME = re.compile(r"<[\d:.]+>")  # in automatic captions


def text(markup: str) -> str:
    markup = markup.replace("\r\n", "\n").replace("\r", "\n")
    try:
        cues = pysubs2.SSAFile.from_string(markup, fps=25)
    except (pysubs2.Pysubs2Error, ParseError, ValueError, LookupError):
        cues = pysubs2.SSAFile()
    if not cues:
        raise Unreadable("it holds no subtitles. If it is plain text, name it .txt")
    return "\n".join(_lines(cues))


def _lines(cues: pysubs2.SSAFile) -> Iterator[str]:
    """Rolling captions show each line again in the next cue."""
    shown: list[str] = []
    for cue in filter(lambda cue: cue.is_text, cues):
        said = cue.plaintext.partition("\n\n")[0]  # then come notes, and the next cue's name
        lines = [x.strip() for x in html.unescape(_WORD_TIME.sub("", said)).splitlines()]
        yield from (line for line in lines if line and line not in shown)
        shown = lines
