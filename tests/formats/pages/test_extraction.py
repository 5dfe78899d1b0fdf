import random
import re

import pytest

from isthmus._formats import page_text
from isthmus._formats.pages.extraction import fragment_text

FIRST = "The central bank raised its rate on Monday, and said that more would follow. " * 3
SECOND = "Markets had expected the move, and shares ended the day a little higher. " * 3


def test_an_article_gives_title_description_and_body_without_the_furniture():
    page = f"""<html><head><title>Rates rise</title><style>p {{color: red}}</style>
    <meta name="Description" content="Dearer money"><script>var a = "<p>code</p>";</script></head>
    <body class="has-sidebar"><div><a href="/">Home</a> <a href="/sport">Sport</a></div>
    <p>{FIRST}</p><div class="share-bar">Tell your friends about this story today</div>
    <!-- a note --><p>{SECOND}</p><ul><li><a href="/1">Another story, on something else</a></ul>
    <footer>All rights are reserved by the owners of this site.</footer></body></html>"""
    expected = ["Rates rise", "Dearer money", FIRST.strip(), SECOND.strip()]
    assert page_text(page).split("\n\n") == expected


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<p>这<b>不</b>是好事</p>", "这不是好事"),
        ('<ul><li><a href="/1">体育</a><li><a href="/2">财经</a></ul>', "体育\n\n财经"),
        ('<nav><a href="/1">Sport</a><a href="/2">Money</a></nav>', "Sport Money"),
        ("<table><tr><td>a<td>b &amp; c</table>", "a\n\nb & c"),
        ("<html></html>", ""),
        ("", ""),
        ("<p>a" + " " * 200_000 + "b", "a b"),
    ],
    ids=["inline", "links", "menu", "table", "bare", "empty", "spaces"],
)
def test_a_page_that_is_no_article_keeps_all_its_text(page, text):
    assert page_text(page) == text


def test_a_portal_keeps_its_headlines_and_a_forum_its_comments():
    headlines = "".join(f'<li><a href="/">The headline of story {n}</a>' for n in range(900))
    assert "story 899" in page_text(f"<p>{FIRST}{SECOND}</p><ul>{headlines}</ul>")
    assert page_text("<h1>Rates</h1>" + f'<p class="comment">{FIRST}</p>' * 5).count("bank") == 15


@pytest.mark.parametrize("declared", ["gb2312", "utf-8"])
@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_the_characters_are_right_whatever_the_page_declares(declared, encoding):
    for text in ("朱镕基访问美国", "主力前锋因伤缺席比赛"):  # the second's UTF-8 is valid GBK
        assert page_text(f'<meta charset="{declared}"><p>{text}</p>'.encode(encoding)) == text


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("iso-2022-jp", "iso-2022-jp", "東京で会議が開かれた"),
        ("iso-8859-2", "iso-8859-2", "Zażółć gęślą jaźń"),
        ("iso-8859-5", "iso-8859-5", "Привет мир"),
        ("iso-8859-7", "iso-8859-7", "Καλημέρα κόσμε"),
        ("koi8-u", "koi8-u", "Привіт, їжак на ґанку"),
        ("big5", "cp950", "一杯咖啡，三€"),
        ("gb2312", "gb18030", "𠮷野家的朱镕基"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("gb2312", "utf-8-sig", "股市上涨"),
        ("gb2312", "utf-16", "股市上涨"),
        ("nonsense", "utf-8", "股市上涨"),
        ("x-user-defined", "ascii", "plain"),
    ],
)
def test_a_page_is_read_in_the_encoding_of_its_mark_or_else_its_meta_tag(declared, encoding, text):
    assert page_text(f'<meta charset="{declared}"><p>{text}</p>'.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-8"])
def test_a_bad_byte_costs_one_character(encoding):
    start, end = (x.encode(encoding) for x in (f"<meta charset={encoding}><p>股市", "今天大跌"))
    assert page_text(start + b"\xff" + end) == "股市\ufffd今天大跌"


def test_deep_nesting_loses_no_text():
    assert page_text("<div>" * 10_000 + "deep") == "deep"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<p style="a:b"><a href="/"><span>股市</span></a>上涨<br /></p>', "股市上涨"),
        ("<nav>one</nav>two<BR>a < b", "one\n\ntwo\n\na < b"),
        ('好<img src="a.png"><script>x()</script>', "好"),
        ("Tom &amp; Jerry&#39;s &#x4e2d;", "Tom & Jerry's 中"),
    ],
)
def test_a_cell_loses_its_markup_and_none_of_its_text(cell, text):
    assert fragment_text(cell) == text


@pytest.mark.parametrize(
    "text",
    [
        "if a<b and c>d",
        "I <3 you  &\nyours",
        "List<T> in <stdio.h>, <li@a.test>",
        "AT&T; ?a=1&copy=2&notes;",
        "<三体>好看",
        "the <script> tag",
    ],
)
def test_text_that_is_no_markup_is_left_alone(text):
    assert fragment_text(text) == text


def test_tag_soup_loses_no_word_and_a_page_invents_none():
    dice = random.Random(0)
    tags = "p div b li ol td table pre nav br h1 x-y blockquote".split()  # noqa: SIM905
    marks = [
        f"<{slash}{tag}>" for tag in (*tags, "a href=/", "p class=menu") for slash in ("", "/")
    ]
    for _ in range(300):
        words = [f"w{number}w" for number in range(dice.randrange(1, 30))]
        html = (
            "".join("".join(dice.choices(marks, k=dice.randrange(4))) + x for x in words) + "<br>"
        )
        assert sorted(re.findall(r"w\d+w|\S", fragment_text(html))) == sorted(words)
        assert set() < set(re.findall(r"w\d+w|\S", page_text(html))) <= set(words)
