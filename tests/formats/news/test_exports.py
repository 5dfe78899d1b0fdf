import random

import pytest

import isthmus

from ..samples import NEWS, mhtml, pdf, rtf, shown, word

NEXIS_CLASSIC = """{n} of 2 DOCUMENTS

          Harbour Post

     March {n}, 2024 Friday

Budget 2024 passes

BYLINE: Staff

LENGTH: 40 words

{body}

LOAD-DATE: March 9, 2024

   Copyright 2024 Harbour Post

"""
NEXIS_UNI = """Budget 2024 passes
Harbour Post
March {n}, 2024 Friday 9:15 AM GMT
Copyright 2024 Harbour Post All Rights Reserved
Length:\xa040 words
Body
{body}
Load-Date:\xa0March 9, 2024
End of Document
"""
FACTIVA = """World
Budget 2024 passes
By a reporter on the staff
1,040 words
March {n}, 2024
09:15
Harbour Post
HARP
English
(c) 2024 Harbour Post
{body}
Document HARP00002024030{n}ek3100001
"""
FACTIVA_CODED = """HD Budget 2024 passes
WC 40 words
PD March {n}, 2024
SN Harbour Post
LP
{body}
NS gcat : General News
AN Document HARP00002024030{n}ek3100001
"""
FACTIVA_HTML = """<div class="article"><div class="article enArticle"><p><div>World</div>
<div id="hd"><span class="enHeadline"><b>Budget</b> 2024 passes</span></div>
<div class="author">Staff</div><div>40 字</div><div>March {n}, 2024</div><div>09:15</div>
<div>Harbour Post</div><div>HARP</div></p><p class="articleParagraph enarticleParagraph">{body}</p>
<p>Harbour Ltd</p><p>文件 HARP00002024030{n}ek3100001</p></div></div>"""
FACTIVA_CODED_HTML = """<div class="article enArticle"><table>
<tr><td><b>HD</b>&nbsp;<td><span class="enHeadline">Budget 2024 passes</span>
<tr><td><b>PD</b>&nbsp;<td>March {n}, 2024<tr><td><b>SN</b>&nbsp;<td>Harbour Post
<tr><td><b>LP</b>&nbsp;<td><p class="articleParagraph">{body}</p></table></div>"""
COVER = "Job Number: 1\nDocuments (2)\n1. Budget\nClient/Matter: -None-\nSearch Terms: a\n\n"
BODIES = [NEWS, "UPDATE: the vote was close."]
CONTAINERS = {
    "a.txt": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "folder/a.txt": lambda text: text.encode("utf-16"),
    "a.docx": word,
    "a.rtf": rtf,
    "a.pdf": lambda text: pdf(shown(text.replace("\xa0", " "))),
}


def export(layout, bodies=BODIES):
    return COVER + "".join(layout.format(n=n, body=body) for n, body in enumerate(bodies, 1))


def articles(source):
    columns = ("headline", "date", "source")
    return [(*map(x.fields.get, columns), x.text) for x in isthmus.read(source)]


def expected(bodies=BODIES):
    return [
        ("Budget 2024 passes", f"March {n}, 2024", "Harbour Post", f"Budget 2024 passes\n\n{body}")
        for n, body in enumerate(bodies, 1)
    ]


LAYOUTS = pytest.mark.parametrize(
    "layout",
    [NEXIS_CLASSIC, NEXIS_UNI, FACTIVA, FACTIVA_CODED],
    ids=["nexis", "nexis-uni", "factiva", "factiva-coded"],
)


@LAYOUTS
@pytest.mark.parametrize("name", CONTAINERS)
def test_an_export_gives_each_article_with_its_headline_date_and_source(save, layout, name):
    save(name, CONTAINERS[name](export(layout)))
    assert articles(name.split("/")[0]) == expected()


@pytest.mark.parametrize(
    "html",
    [export(FACTIVA_HTML), export(FACTIVA_CODED_HTML), export(NEXIS_CLASSIC).replace("\n", "<p>")],
    ids=["factiva", "factiva-coded", "nexis"],
)
def test_an_export_may_be_a_saved_page(save, html):
    assert articles(save("a.html", html)) == expected()
    assert articles(save("a.mhtml", mhtml(html, "utf-8"))) == expected()


@LAYOUTS
def test_any_prose_survives_as_an_articles_body(save, layout):
    dice = random.Random(0)
    words = ["股市", "Body", "of", "Document", "words", "March", "2024", "12", "Copyright", "by:"]
    for _ in range(40):
        lines = [" ".join(dice.choices(words, k=dice.randint(3, 9))) for _ in range(6)]
        bodies = ["\n".join(dice.sample(lines, dice.randint(1, 6))) for _ in range(3)]
        assert articles(save("a.txt", export(layout, bodies))) == expected(bodies)


@pytest.mark.parametrize("layout", [NEXIS_UNI, FACTIVA], ids=["nexis", "factiva"])
def test_a_cut_off_export_says_so(save, layout):
    whole, cut = isthmus.read(save("a.txt", export(layout)[:-45]))
    assert whole.text.endswith(NEWS)
    assert cut.problem.startswith("a.txt, article 2: the export is cut off")


def test_a_factiva_articles_id_is_its_accession_number(save, rows):
    assert rows(save("a.html", export(FACTIVA_HTML)))[1][0] == "HARP000020240302ek3100001"


@pytest.mark.parametrize("mark", ["End of Document", "Document 1 de 2", "Document A1234567"])
def test_a_report_that_shares_a_line_with_an_export_stays_whole(save, rows, mark):
    text = f"Minutes\n\n{mark}\n\nThe board\n\nMarch 1, 2024\n\nIt met.\n\n{mark}"
    assert rows(save("a.docx", word(text))) == [("a.docx", text, None)]


@pytest.mark.parametrize(
    "above",
    [
        "Financial Desk; D\nBank Cuts",
        "Business and Financial News\nBank Cuts\nBy A. Writer and B. Writer",
        "Heard on the Street\nBank Cuts",
        "Bank Cuts\nAlexandra Richardson",
    ],
)
def test_a_factiva_headline_is_neither_the_section_nor_the_byline(save, above):
    layout = above + FACTIVA[FACTIVA.index("\n1,040") :]
    assert articles(save("a.docx", word(export(layout, ["The bank cut."]))))[0][0] == "Bank Cuts"


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_nexis_blogs_publisher_is_no_part_of_the_headline(save, name):
    layout = NEXIS_UNI.replace("Harbour Post\n", "Newstex Blogs\nHarbour Post\n", 1)
    save(name, CONTAINERS[name](export(layout)))
    assert articles(name.split("/")[0]) == expected()


def test_the_list_in_a_nexis_zip_is_no_article(save):
    save("zip/Files(1)_doclist.docx", word(COVER))
    save("zip/Budget.docx", word(NEXIS_UNI.format(n=1, body=NEWS)))
    assert articles("zip") == articles("zip/*.docx") == expected([NEWS])
