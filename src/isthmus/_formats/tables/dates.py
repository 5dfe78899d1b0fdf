"""A column of dates, as people and programs write them, and the periods that they fall in."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from isthmus._core.errors import Error, log, some
from isthmus._formats.tables.calendars import NUMERAL, in_common_era, number_of
from isthmus._formats.tables.columns import as_text

PERIODS = ("year", "month", "week", "day")

_LONGEST = 80  # characters; anything longer is no date
_PATIENCE = 30  # different cells that are no date, before the column is taken to hold none
_GLANCE = 10  # cells by which `looks_like_dates` judges
_CENTURY_TURN = 69  # as in POSIX: 68 is 2068, and 69 is 1969
_EXCEL_ZERO, _UNIX_ZERO = datetime(1899, 12, 30), datetime(1970, 1, 1)
# Other years are those of another calendar: Persian, Islamic, Nepali or Hebrew.
_YEARS = range(1500, 2051)

_TIME = re.compile(
    r"(?:(?<=\d)T|\bat |[上下]午|(?<![\d:]))\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?"
    r"(?: ?[AaPp]\.?[Mm]\b\.?)?"
    r"(?: ?[A-Z]{1,4}(?![A-Za-z]))?(?: ?[+-]\d\d?(?::?\d\d)?)?(?: ?[(\[].*[)\]])?"  # its zone
)
_HAN = re.compile(
    rf"({NUMERAL}) ?[年년]"
    rf"(?: ?({NUMERAL}) ?[月월](?: ?({NUMERAL}) ?(?:[日号號일]|$))?|$)"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/. ] ?(\d\d?)(?:[-/. ] ?(\d\d?))?)?")
_AMONG_WORDS = re.compile(r"\D*(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:\D*|[+-]\d\d:?\d\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(?:(\d\d)(?:T?\d{6}Z?)?)?")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_THREE_NUMBERS = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d?)")
_SHORT_YEAR = re.compile(r"\s*\d\d(?: ?年|[-/.]\d\d?[-/.]\d\d?(?!\d))")
_COUNT = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})(\.\d+)?")
# A month by its name needs a year of four digits, but for Excel's own 05-Mar-24 and Mar-24.
_NAMED_MONTH = re.compile(r"(?=.*[^\W\d]).*(?<!\d)\d{4}(?!\d).*|(\d\d?-)?[^\W\d]+-\d\d")
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST_ORDER = "day first", "month first", "year first"


class AmbiguousDates(Error):
    """Nothing in the column says whether the day or the month comes first."""


class _Date(NamedTuple):
    year: int
    month: int | None = None
    day: int | None = None

    def period(self, period: str) -> str | None:
        """Its name, which sorts in order of time. None if the date is not that exact."""
        if period == "year":
            return f"{self.year:04}"
        if period == "month":
            return f"{self.year:04}-{self.month:02}" if self.month else None
        if not self.month or not self.day:
            return None
        day = date(self.year, self.month, self.day)
        return day.isoformat() if period == "day" else "{:04}-W{:02}".format(*day.isocalendar())


# What a cell means: one date, or one for each order of its numbers that makes a date.
_Reading = _Date | dict[str, _Date] | None


def periods(
    cells: Sequence[Any], period: str, *, column: str, day_first: bool | None = None
) -> list[str | None]:
    """The year, month, ISO week or day of each cell, as written: time zones are not converted."""
    typed = [as_text(cell) for cell in cells]
    readings = _read_all(typed, column)
    numeric = {cell: x for cell, x in readings.items() if isinstance(x, dict)}
    order = _order(numeric, period, column, day_first) if numeric else ""
    dates = {cell: x[order] if isinstance(x, dict) else x for cell, x in readings.items()}
    names = {cell: x.period(period) if x else None for cell, x in dates.items()}
    unread = [cell for cell, name in names.items() if name is None and cell.strip()]
    if not any(names.values()):
        raise _no_dates(column, period, unread)
    found = [names[cell] for cell in typed]
    if undated := found.count(None):
        log.warning(
            f"Rows with no {period} in the column {column!r} form a group of their own: "
            f"{undated:,}" + (f", such as {_quoted(unread)}." if unread else ".")
        )
    return found


def first_day(name: str) -> date:
    """Of a period that `periods` named."""
    return date.fromisoformat(name if "W" in name else f"{name}-01-01"[:10])


def span(period: str) -> float:
    """Its mean length in days."""
    return {"year": 365.2425, "month": 365.2425 / 12, "week": 7, "day": 1}[period]


def looks_like_dates(cells: Iterable[Any]) -> bool:
    """Whether most of the first filled cells are dates. A bare number could be anything."""
    reader = _Reader()
    filled = (text for text in map(as_text, cells) if text.strip())
    first = [text for _, text in zip(range(_GLANCE), filled, strict=False)]
    hits = [x for x in first if (_COMPACT.fullmatch(x) or not x.isdecimal()) and reader.read(x)]
    return 2 * len(hits) > len(first)


def _read_all(typed: Sequence[str], column: str) -> dict[str, _Reading]:
    reader, readings, unread = _Reader(), {}, []
    for cell in dict.fromkeys(typed):
        readings[cell] = reader.read(cell)
        if readings[cell] is None:
            unread.append(cell)
        if len(unread) > _PATIENCE and 2 * len(unread) > len(readings):
            raise _no_dates(column, "date", unread)
    if reader.has_eras:  # then 99年 may well be a year of the same era, and no 1999
        readings |= {cell: None for cell in readings if _SHORT_YEAR.match(cell)}
    return readings


def _no_dates(column: str, period: str, unread: Sequence[str]) -> Error:
    held = f"holds {_quoted(unread)}" if unread else "is empty"
    return Error(
        f"The column {column!r} gives no {period}: it {held}. "
        "Name a column of dates, such as 2024-03-05."
    )


def _quoted(cells: Sequence[str]) -> str:
    return some([repr(cell[:40]) for cell in cells])


def _order(
    numeric: dict[str, dict[str, _Date]], period: str, column: str, day_first: bool | None
) -> str:
    """The one order in which all the cells are dates, or any of several that agree."""
    orders = [_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST_ORDER]
    if day_first is not None:
        orders = [_DAY_FIRST if day_first else _MONTH_FIRST]
    witness = "the option given"
    for cell, dates in numeric.items():
        fitting = [order for order in orders if order in dates]
        if not fitting:
            raise Error(
                f"In the column {column!r}, {cell!r} has the {' or the '.join(dates)}, but "
                f"{witness} has the {' or the '.join(orders)}. Write all as in 2024-03-25."
            )
        if fitting != orders:
            orders, witness = fitting, repr(cell)
    for cell, dates in numeric.items():
        if len({dates[order].period(period) for order in orders}) > 1:
            either = " or ".join(dict.fromkeys(str(dates[x].period("day")) for x in orders))
            raise AmbiguousDates(
                f"The dates in the column {column!r} are ambiguous: {cell!r} could be {either}. "
                "Add --day-first or --month-first, or write them as in 2024-03-25."
            )
    if day_first is None and len(orders) == 1:
        log.info(f"Dates in {column!r} are read with the {orders[0]}, as {witness} must be.")
    return orders[0]


class _Reader:
    """Numbers are read here, since their order is for the whole column to settle."""

    def __init__(self) -> None:
        self._days: dict[str, _Reading] = {}
        self.has_eras = False

    def read(self, cell: str) -> _Reading:
        if len(cell) > _LONGEST:
            return None
        text = " ".join(_TIME.sub(" ", unicodedata.normalize("NFKC", cell)).split()).strip(" ,.'")
        if text not in self._days:
            common = in_common_era(text)
            self.has_eras |= common != text
            self._days[text] = self._day(common) if common else None
        return self._days[text]

    def _day(self, text: str) -> _Reading:
        for form in (_YEAR_FIRST, _AMONG_WORDS, _COMPACT):
            if match := form.fullmatch(text):
                return _valid(*(int(part) for part in match.groups() if part))
        if match := _MONTH_AND_YEAR.fullmatch(text):
            return _valid(int(match[2]), int(match[1]))
        if match := _THREE_NUMBERS.fullmatch(text):
            return _each_order(*match.groups()) or None
        if match := _COUNT.fullmatch(text):
            return _counted(match[1])
        if match := _HAN.search(text):
            year, *rest = (number_of(part) for part in match.groups() if part)
            # A short year after a word may be that of a reign.
            is_plain = year > 99 or (
                len(match[1]) == 2 and not text[: match.start()][-1:].isalpha()
            )
            return _valid(_full_year(year), *rest) if is_plain else None
        return self._named(text) if _NAMED_MONTH.fullmatch(text) else None

    def _named(self, text: str) -> _Date | None:
        found = self._parser.get_date_data(text)
        years = [int(year) for year in re.findall(r"\d{4}", text)]
        if not (day := found.date_obj) or (years and day.year not in years):
            return None
        # The parser fills in what a date leaves out, and `period` says how much it was given.
        known = {"day": 3, "month": 2}.get(found.period, 1)
        return _valid(*(day.year, day.month, day.day)[:known])

    @cached_property
    def _parser(self) -> Any:
        from dateparser.date import DateDataParser

        return DateDataParser(settings={"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year"]})


def _valid(year: int, month: int | None = None, day: int | None = None) -> _Date | None:
    with suppress(ValueError, OverflowError):
        date(year, 1 if month is None else month, 1 if day is None else day)
        return _Date(year, month, day) if year in _YEARS else None
    return None


def _each_order(first: str, second: str, third: str) -> dict[str, _Date]:
    a, b, c = int(first), int(second), int(third)
    orders = {}
    if len(third) > 1:
        orders = {_DAY_FIRST: (_full_year(c), b, a), _MONTH_FIRST: (_full_year(c), a, b)}
    if len(first) == 2 and len(third) < 4:
        orders[_YEAR_FIRST_ORDER] = (_full_year(a), b, c)
    return {order: found for order, parts in orders.items() if (found := _valid(*parts))}


def _full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year < _CENTURY_TURN else 1900)


def _counted(digits: str) -> _Date:
    """Excel's count of days, or Unix's of seconds or milliseconds, by its length."""
    if len(digits) == 5:
        moment = _EXCEL_ZERO + timedelta(days=int(digits))
    else:
        moment = _UNIX_ZERO + timedelta(seconds=int(digits if len(digits) < 12 else digits[:-3]))
    return _Date(moment.year, moment.month, moment.day)
