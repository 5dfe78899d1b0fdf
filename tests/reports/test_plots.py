import shutil
from xml.etree import ElementTree

import pytest

from isthmus._reports import plots
from isthmus._reports.drawing import Axis
from isthmus._reports.page import table, tag, write_page

NAMES = [
    "a",
    "体育" * 30,
    "W" * 60,
    "<script>alert(1)</script>",
    "Новости ЖКХ и транспорта",
    "😀" * 20,
]

# For each picture, the labels that cross its edge or one another.
CLASHES = """() => [...document.querySelectorAll('svg[role=img]')].flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  const boxes = [...svg.querySelectorAll('text')]
    .map(t => [t.textContent, t.getBoundingClientRect()]);
  const cross = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return boxes.filter(([, a], i) => a.left < frame.left - 1 || a.right > frame.right + 1
    || a.top < frame.top - 2 || a.bottom > frame.bottom + 2
    || boxes.slice(i + 1).some(([, b]) => cross(a, b))).map(([words]) => words);
})"""


def test_text_is_escaped_in_cells_and_attributes():
    assert tag("p", "<b>", tag("i", "&"), title='"x"') == (
        '<p title="&quot;x&quot;">&lt;b&gt;<i>&amp;</i></p>'
    )
    assert "<script>" not in table(["<script>"], [["<script>"]])


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([0.52, 0.61], ["0.52", "0.54", "0.56", "0.58", "0.60", "0.62"]),
        ([0, 2], ["0", "1", "2"]),
        ([0, 0], ["0", "1"]),
        ([-1500, 2400, float("nan")], ["-2,000", "-1,000", "0", "1,000", "2,000", "3,000"]),
    ],
)
def test_an_axis_has_round_ticks_that_span_the_data(values, names):
    assert Axis.over(values).names == names


def test_bars_and_columns_are_as_long_as_their_values():
    def lengths(figure, side):
        return [float(x.get(side)) for x in ElementTree.fromstring(figure).iter("rect")]

    first, second = lengths(plots.bars("t", ["a", "b"], {"s": [0.2, 0.6]}), "width")
    assert second == pytest.approx(3 * first, abs=0.1)
    low, *middle, high = lengths(plots.histogram("t", [0, 1, 1], x_title="", y_title=""), "height")
    assert (high, sum(middle)) == (2 * low, 0)


def test_no_label_is_clipped_or_overlaps_in_a_browser(tmp_path):
    from playwright.sync_api import Error, sync_playwright

    titles = {"x_title": "Across", "y_title": "Up"}
    series = [
        plots.Line(name, [(1e6 * x, 1e9 + x * n) for x in range(11)], [(1e9, 1e9 + 70)] * 11)
        for n, name in enumerate(NAMES)
    ]
    figures = [
        plots.bars("t", NAMES, {"a": [1] * 6, "b": [0] * 6}, intervals={"b": [(0, 1.2)] * 6}),
        plots.lines("t", series, **titles),
        plots.lines("t", [plots.Line("one", [(1, 0.5)])], **titles),
        plots.histogram("t", [1] * 12_345, **titles),
        plots.heat_map("t", NAMES, NAMES, [[("1,234,567", 1)] * 6] * 6, **titles),
        plots.heat_map("t", ["a"], ["a"], [[("1", 1)]], **titles),
    ]
    write_page(tmp_path / "page.html", "Title", "Lead", *figures)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("Chromium is not installed")
        page = browser.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        assert page.locator("svg[role=img]").count() == len(figures)
        assert page.evaluate(CLASHES) == []
