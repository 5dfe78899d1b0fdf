import shutil

import pytest
from matplotlib.figure import Figure

from isthmus._reports import plots
from isthmus._reports.names import short_names
from isthmus._reports.page import table, tag, write_page

LONG = "Government spending on the building and the upkeep of public places"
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
    ("names", "telling"),
    [
        ([f"{LONG} for {x} and {LONG}" for x in ("schools", "prisons")], ["schools", "prisons"]),
        (["政府" * 30 + x for x in ("支持", "反对")], ["支持", "反对"]),
        ([f"{LONG} {x} {LONG} {y}" for x in "ab" for y in "cd"], ["(1)", "(2)", "(3)", "(4)"]),
    ],
)
def test_long_labels_that_start_alike_are_told_apart(names, telling):
    for short, word in zip(short_names(names), telling, strict=True):
        assert word in short
        assert len(short) < 64


def test_bars_are_as_long_as_their_values():
    axes = Figure().subplots()
    plots.draw_bars(axes, ["a", "b"], {"s": [0.2, 0.6]}, {"s": [(0.1, 0.3), (0.5, 0.9)]}, str)
    assert [bar.get_width() for bar in axes.patches] == [0.2, 0.6]
    assert axes.collections[0].get_segments()[1][:, 0].tolist() == [0.5, 0.9]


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
        plots.confusion_matrix(NAMES, [[1_234_567] * 6] * 6, [10**7] * 6),
        plots.confusion_matrix(["a"], [[1]], [1]),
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
