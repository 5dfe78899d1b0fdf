"""What calamine does not tell of an xlsx: how numbers are shown, and which cells have no value."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from isthmus._formats.entries import Unreadable

_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,9})")
_LONG_INTEGER = re.compile(r"-?\d{16,40}")
_UNSHOWN = re.compile(r"\[[^\]]*\]|[_*].|;.*")  # a colour or locale, spacing, later sections
_PIECE = re.compile(r'"([^"]*)"|\\(.)|(.)')
# An error, a formula with no value, a long integer. Parsing a sheet with none is a waste of time.
_SIGNS = (rb"t=[\"']e[\"']", rb"f>(?:</|<[\w:]*v ?/>|<[\w:]*v></)", rb"v>-?\d{16}")


class NoValue(Unreadable):
    """A cell that shows an error, or a formula that was never calculated."""


def special_cells(
    archive: zipfile.ZipFile, title: str, *, is_plain: bool
) -> Iterator[tuple[int, int, Any]]:
    """Row and column, from 0, and the value. Any other kind of workbook has none.

    `is_plain` says that calamine gave no empty cell and no long number.
    """
    links = _elements(archive, "_rels/workbook.xml.rels", "Relationship")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = (x for x in _elements(archive, "workbook.xml", "sheet") if x.get("name") == title)
    ids = [value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")]
    part = targets.get(ids[0], "").lstrip("/").removeprefix("xl/") if ids else ""
    paddings = _paddings(archive)
    if not paddings and (is_plain or not _has_signs(archive, part)):
        return
    for cell in _elements(archive, part, "c"):
        if not (place := _REFERENCE.fullmatch(cell.get("r", ""))):
            continue
        kind, value = cell.get("t", "n"), cell.findtext("{*}v", "")
        shown: Any = None
        if kind == "e":
            shown = NoValue(f"cell {place[0]} holds the error {value[:20]}. Type its text again")
        elif kind == "n" and not value and cell.find("{*}f") is not None:
            shown = NoValue(f"cell {place[0]} was never calculated. Open the workbook, and save it")
        elif kind == "n":
            shown = _shown(value, paddings.get(cell.get("s", "")))
        if shown:
            letters = enumerate(reversed(place[1]))
            yield int(place[2]) - 1, sum((ord(x) - 64) * 26**n for n, x in letters) - 1, shown


def _member(archive: zipfile.ZipFile, part: str) -> str | None:
    names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    return names.get(f"xl/{part.lower()}")


def _has_signs(archive: zipfile.ZipFile, part: str) -> bool:
    markup = archive.read(name) if (name := _member(archive, part)) else b""
    return any(re.search(sign, markup) for sign in _SIGNS)


def _elements(archive: zipfile.ZipFile, part: str, tag: str) -> Iterator[Any]:
    from lxml import etree

    if name := _member(archive, part):
        settings = {"recover": True, "huge_tree": True, "resolve_entities": False}
        with archive.open(name) as stream:
            for _, element in etree.iterparse(stream, tag=(f"{{*}}{tag}", "{*}row"), **settings):
                if not element.tag.endswith("row"):
                    yield element
                element.clear()


def _paddings(archive: zipfile.ZipFile) -> dict[str, list[str | None]]:
    """By the number of the style."""
    codes = {
        code.get("numFmtId"): _padding(code.get("formatCode", ""))
        for codes in _elements(archive, "styles.xml", "numFmts")
        for code in codes
    }
    return {
        str(number): padding
        for styles in _elements(archive, "styles.xml", "cellXfs")
        for number, style in enumerate(styles)
        if (padding := codes.get(style.get("numFmtId")))
    }


def _padding(code: str) -> list[str | None] | None:
    """A format for codes, such as `000` or `"No. "00-00`, as its literals and a None a digit."""
    pieces: list[str | None] = []
    for quoted, escaped, bare in _PIECE.findall(_UNSHOWN.sub("", code)):
        if bare and bare not in "0-() +":
            return None
        pieces.append(None if bare == "0" else quoted + escaped + bare)
    return pieces if pieces.count(None) > 1 else None


def _shown(value: str, padding: list[str | None] | None) -> int | str | None:
    """None where the cell's float says it all."""
    if padding and (whole := value.removesuffix(".0")).isdecimal():
        digits = whole.zfill(padding.count(None))
        extra = len(digits) - padding.count(None) + 1  # the first place takes any overflow
        places = iter([digits[:extra], *digits[extra:]])
        return "".join(next(places) if piece is None else piece for piece in padding).strip()
    return int(value) if len(value) > 15 and _LONG_INTEGER.fullmatch(value) else None
