"""What calamine does not tell of an xlsx: how numbers are shown, errors, and the size to come."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from lxml import etree

from isthmus._core.limits import SHEET_CELLS, WHOLE_SIZE
from isthmus._formats.entries import Unreadable

_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,9})")
_LONG_INTEGER = re.compile(r"-?\d{16,40}")
_UNSHOWN = re.compile(r"\[[^\]]*\]|[_*].|;.*")  # a colour or locale, spacing, later sections
_PIECE = re.compile(r'"([^"]*)"|\\(.)|(.)')


@dataclass(frozen=True, slots=True)
class Survey:
    """`shown` is keyed by row, then column, from 0. `faults` are such as "C3 (#N/A)"."""

    shown: dict[int, dict[int, int | str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


class Package:
    """An xlsx file's parts. Any other kind of workbook has no sheets here."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._parts = {x.lower().replace("\\", "/"): x for x in archive.namelist()}
        self._size = 0
        self._grow(sum(member.file_size for member in archive.infolist()))
        targets = {
            link.get("Id"): link.get("Target", "").lower().lstrip("/").removeprefix("xl/")
            for link in self._elements("_rels/workbook.xml.rels", "Relationship")
        }
        self._sheets = {
            sheet.get("name"): targets.get(value, "")
            for sheet in self._elements("workbook.xml", "sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id")
        }
        self._lengths = [
            len(etree.tostring(item, method="text", encoding="utf-8"))
            for item in self._elements("sharedstrings.xml", "si")
        ]
        codes = {
            x.get("numFmtId"): _padding(x.get("formatCode", ""))
            for x in self._elements("styles.xml", "numFmt")
            if x.getparent().tag.endswith("numFmts")
        }
        self._paddings = {
            str(style): codes.get(x.get("numFmtId"))
            for styles in self._elements("styles.xml", "cellXfs")
            for style, x in enumerate(styles)
        }

    def survey(self, title: str) -> Survey:
        """Refuses a sheet that would take too much memory."""
        found, filled = Survey(), 0
        top = left = 1 << 40
        bottom = right = 0
        for row, column, cell in self._cells(title):
            kind, value = cell.get("t", "n"), _value(cell)
            if kind == "s":
                if value.isdecimal() and len(value) < 10 and int(value) < len(self._lengths):
                    self._grow(self._lengths[int(value)])
            elif kind == "e" or (kind == "n" and not value and cell.find("{*}f") is not None):
                found.faults.append(f"{_name(row, column)} ({value[:20] or 'never calculated'})")
            elif kind == "n" and (shown := _shown(value, self._paddings.get(cell.get("s")))):
                found.shown.setdefault(row, {})[column] = shown
            elif kind == "n" and not value:
                continue
            filled += 1
            if not (top <= row <= bottom and left <= column <= right):
                top, bottom = min(top, row), max(bottom, row)
                left, right = min(left, column), max(right, column)
                if (bottom - top + 1) * (right - left + 1) > max(SHEET_CELLS, 10 * filled):
                    raise Unreadable(_too_far(title, _name(row, column), _name(bottom, right)))
        return found

    def _cells(self, title: str) -> Iterator[tuple[int, int, Any]]:
        """A row or cell that does not give its place follows the one before."""
        row = -1
        for element in self._elements(self._sheets.get(title, ""), "row"):
            number = element.get("r", "")
            row, column = int(number) - 1 if number.isdecimal() else row + 1, -1
            for cell in element:
                place = _REFERENCE.fullmatch(cell.get("r") or "")
                row, column = (int(place[2]) - 1, _column(place[1])) if place else (row, column + 1)
                if len(cell):
                    yield row, column, cell

    def _elements(self, part: str, tag: str) -> Iterator[Any]:
        if not part.endswith((".xml", ".rels")) or f"xl/{part}" not in self._parts:
            return
        settings = {"recover": True, "huge_tree": True, "resolve_entities": False}
        with self._archive.open(self._parts[f"xl/{part}"]) as stream:
            for _, element in etree.iterparse(stream, tag=f"{{*}}{tag}", **settings):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > WHOLE_SIZE:
            raise Unreadable(
                f"it unpacks past the limit of {WHOLE_SIZE:,} bytes, "
                "counting a text once for each cell that holds it. Save it as CSV"
            )


def _value(cell: Any) -> str:
    """Several times quicker than `findtext`."""
    for child in cell:
        if str(child.tag).endswith("v"):
            return child.text or ""
    return ""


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


@cache
def _column(letters: str) -> int:
    return sum((ord(x) - 64) * 26**power for power, x in enumerate(reversed(letters))) - 1


def _name(row: int, column: int) -> str:
    letters, rest = "", column + 1
    while rest:
        rest, digit = divmod(rest - 1, 26)
        letters = chr(65 + digit) + letters
    return f"{letters}{row + 1}"


def _too_far(title: str, cell: str, corner: str) -> str:
    stretch = "" if cell == corner else f" to {corner}"
    return (
        f"in sheet {title!r}, cell {cell} stretches a mostly empty table{stretch}, past the limit "
        f"of {SHEET_CELLS:,} cells. Delete the stray cells far from the table, and save it again"
    )
