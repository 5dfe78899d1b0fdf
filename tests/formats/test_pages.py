import pytest

import isthmus
from isthmus._formats import page_text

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
    page = f'<meta charset="{declared}"><p>朱镕基访问美国</p>'
    assert page_text(page.encode(encoding)) == "朱镕基访问美国"


def test_deep_nesting_is_refused_by_name():
    assert page_text("<div>" * 1_500 + "deep") == "deep"
    with pytest.raises(isthmus.Error, match="limit of 2,000 elements"):
        page_text("<div>" * 10_000 + "deeper")
