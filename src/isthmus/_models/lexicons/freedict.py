"""FreeDict's two formats: TEI, its source, and dictd, which Linux distributions install."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from pathlib import Path
from xml.etree.ElementTree import Element

from isthmus._core.errors import Error
from isthmus._core.limits import WHOLE_SIZE
from isthmus._formats import streams
from isthmus._formats.files import File
from isthmus._models.lexicons.delimited import naming, text_lines, xml_elements

Entry = tuple[list[str], list[str]]  # the spellings of a headword, and its translations

_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_DICTD = re.compile(r"\.(index|dict|dict\.dz)$")
_PRONUNCIATION = re.compile(r"(?<!\S)/[^/]*/")
_MARKS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|^\s*(\d+|[IVX]+)\.(?!\S)")
# Cross-references, notes and examples.
_NO_TRANSLATION = re.compile(
    r'\s*(\d+\.\s*)?(see( also)?|synonyms?|antonyms?|note):|\s{3,}|\s+"', re.I
)


def is_dictd(file: File) -> bool:
    return _DICTD.search(file.name) is not None


def dictd_entries(file: File) -> Iterator[Entry]:
    """`file` is either of the index and the body, which lie side by side."""
    stem = _DICTD.sub("", file.path)
    bodies = [path for path in (f"{stem}.dict.dz", f"{stem}.dict") if Path(path).is_file()]
    if not bodies or not Path(f"{stem}.index").is_file():
        name = Path(stem).name
        raise Error(f"A dictd dictionary is {name}.index and {name}.dict.dz. Put both in a folder.")
    with naming(file):
        body = streams.whole(streams.blocks(replace(file, path=bodies[0])), WHOLE_SIZE)
    seen = set()
    for number, line in enumerate(text_lines(replace(file, path=f"{stem}.index"), "utf-8"), 1):
        try:
            key, start, length = line.split("\t")[:3]
            place = slice(_number(start), _number(start) + _number(length))
        except ValueError:
            raise Error(f"Line {number} of {stem}.index is damaged. Copy it again.") from None
        if start not in seen and not key.replace("-", "").startswith("00database"):
            seen.add(start)
            heading, *lines = body[place].decode(errors="replace").strip().split("\n")
            senses = [_MARKS.sub("", line) for line in lines if not _NO_TRANSLATION.match(line)]
            spellings = _MARKS.sub("", _PRONUNCIATION.sub("", heading)).split(",")
            yield spellings, [_PRONUNCIATION.sub("", sense) for sense in senses]


def tei_entries(file: File) -> Iterator[Entry]:
    """P5 has a translation in <cit type="trans">, and P4 in <trans>. Examples lie deeper."""
    for entry in xml_elements(file, "entry"):
        yield _texts(entry.findall("form//orth")), _texts(_translations(entry))


def _translations(parent: Element) -> list[Element]:
    found = []
    for child in parent:
        if child.tag in ("sense", "hom"):
            found += _translations(child)
        elif child.tag == "trans" or child.get("type", "").startswith("trans"):
            found += [*child.findall("quote"), *child.findall("tr"), *child.findall("form/orth")]
    return found


def _texts(elements: list[Element]) -> list[str]:
    return [" ".join("".join(element.itertext()).split()) for element in elements]


def _number(digits: str) -> int:
    return reduce(lambda value, digit: 64 * value + _DIGITS.index(digit), digits, 0)
