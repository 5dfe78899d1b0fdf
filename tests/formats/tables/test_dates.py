from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isthmus import Error
from isthmus._formats.tables.dates import AmbiguousDates, first_day, looks_like_dates, periods

FIFTH_OF_MARCH = [
    "2024-03-05", "2024/3/5", "2024.03.05", " 2024. 3. 5. ", "20240305", "２０２４－０３－０５",
    "2024-03-05T23:30:00Z", "2024-03-05T23:30:00.123456-08:00", "2024-03-05 00:10:00 +0800 CST",
    "2024/3/5 9:05", "2024/3/5 下午3:05", "2024-03-05 星期二", "20240305233000", "2024-03-05 UTC",
    "2024年3月5日", "2024年03月05日 14:30", "2024 年 3 月 5 号", "24年3月5日",
    "2024年3月5日（周二）", "二〇二四年三月五日", "二零二四年三月五日", "民國113年3月5日",
    "2024년 3월 5일", "2024年3月5日14时30分", "发布时间：2024-03-05 10:00",
    "2024-03-05 10:00 来源：新华社", "2024年3月5", "5 March 2024", "March 5th, 2024",
    "Mar. 5, 2024 at 3:05 p.m.", "05-Mar-24", "5 März 2024",
    "Tue, 5 Mar 2024 23:30:00 -0800 (PST)", "Tue, 05 Mar 2024 23:30:00 GMT", "05MAR2024",
    "Tue Mar 05 23:30:00 +0000 2024", "March 5, 2024 Tuesday", "5 de marzo de 2024", "45356",
    45356, 45356.75, 20240305, 1709640000, 1709640000000,
    date(2024, 3, 5), datetime(2024, 3, 5, 23, 30, tzinfo=UTC),
]  # fmt: skip


def days(*cells, **options):
    return periods(cells, "day", column="when", **options)


def test_a_day_is_read_however_it_is_written():
    found = {cell: days(cell)[0] for cell in FIFTH_OF_MARCH}
    assert found == dict.fromkeys(FIFTH_OF_MARCH, "2024-03-05")


@given(st.dates(date(1900, 1, 1), date(2050, 12, 31)))
def test_every_period_holds_its_date(day):
    cells = [f"{day.year}年{day.month}月{day.day}日", f"{day:%Y%m%d}", f"{day:%d/%m/%Y}"]
    for period, length in {"year": 366, "month": 31, "week": 7, "day": 1}.items():
        [name] = set(periods(cells, period, column="when", day_first=True))
        assert 0 <= (day - first_day(name)).days < length


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("令和6年3月5日", "2024-03-05"),
        ("令和元年五月一日", "2019-05-01"),
        ("平成31年3月5日", "2019-03-05"),
        ("昭和六十四年一月七日", "1989-01-07"),
        ("H31.4.30", "2019-04-30"),
        ("R06/03/05", "2024-03-05"),
        ("113年3月5日", "2024-03-05"),
        ("113/03/05", "2024-03-05"),
        ("中華民國一百一十三年三月五日", "2024-03-05"),
        ("民國99年3月5日", "2010-03-05"),
        ("주체113(2024)년 3월 5일", "2024-03-05"),
        ("단기 4357년 3월 5일", "2024-03-05"),
        ("29/02/2567", "2024-02-29"),
        ("5 มีนาคม พ.ศ. 2567", "2024-03-05"),
        *((cell, None) for cell in ("1402/12/15", "١٤٤٥/٠٨/٢٤", "15 اسفند 1402", "2080-11-22")),
        *((cell, None) for cell in ("光绪34年3月5日", "6年3月5日", "农历2024年1月25日")),
        *((cell, None) for cell in ("25 Adar 5784", "26/06/2016 ዓ.ም", "15 Phalguna 1945 Saka")),
    ],
)
def test_another_calendar_gives_the_right_day_or_none(cell, day):
    assert days("2024-01-01", cell)[1] == day


def test_a_short_year_among_eras_is_not_guessed():
    assert days("100年1月5日", "99年3月5日") == ["2011-01-05", None]


def test_chinese_tens_and_the_week_that_starts_a_year():
    assert days("二〇二三年十二月三十一日", "二〇二三年十月廿日") == ["2023-12-31", "2023-10-20"]
    assert periods(["2024-12-30", "2021-01-03"], "week", column="") == ["2025-W01", "2020-W53"]


def test_a_month_alone_gives_no_day(caplog):
    months = ["2024-03", "2024年3月", "March 2024", "Mar-24", "3/2024", 202403]
    assert set(periods(months, "month", column="when")) == {"2024-03"}
    assert periods([2024, "2024年", 2024.0], "year", column="when") == ["2024"] * 3
    assert days("2024-03-05", *months) == ["2024-03-05", *[None] * 6]
    assert "'2024-03'" in caplog.text


def test_one_date_settles_the_order_of_the_whole_column():
    assert days("03/04/2024", "25/04/2024") == ["2024-04-03", "2024-04-25"]
    assert days("3/4/24 9:00 AM", "4/25/24") == ["2024-03-04", "2024-04-25"]
    assert periods(["03/04/2024"], "year", column="when") == ["2024"]


@pytest.mark.parametrize("cells", [("2024-01-25", "03/04/2024"), ("25/03/24",), ("3.4.2024",)])
def test_an_ambiguous_date_is_named_and_can_be_settled(cells):
    with pytest.raises(AmbiguousDates, match=f"'{cells[-1]}' could be .* or "):
        days(*cells)
    assert days(*cells, day_first=True)[-1] in ("2024-04-03", "2024-03-25")


def test_dates_in_both_orders_are_refused():
    with pytest.raises(Error, match="'04/25/2024' has the month first, but '25/04/2024'"):
        days("25/04/2024", "04/25/2024")


def test_what_is_no_date_is_never_guessed(caplog):
    cells = ["", None, "n/a", "2024-02-30", "3天前", "yesterday", "March 5", "3月5日", "0000-00-00"]
    assert days("2024-03-05", *cells)[1:] == [None] * 9
    assert "group of their own: 9" in caplog.text
    with pytest.raises(Error, match="'outlet 0'"):
        days(*(f"outlet {number}" for number in range(10_000)))


def test_a_column_of_dates_is_told_from_one_of_numbers():
    assert looks_like_dates(["", "2024年3月5日", date(2024, 3, 5), "03/04/2024"])
    assert not looks_like_dates([45356, 12000, 1709640000])
    assert not looks_like_dates(["Xinhua", "Caixin"])
