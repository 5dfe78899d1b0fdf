"""PDF, Word, mail, saved pages, and the news exports that come in them. All are model-written."""

import base64
import io
import random
import zipfile
from email.message import EmailMessage

import docx
import pytest

import isthmus

NEWS = "朱镕基会见记者，谈到股市和经济增长。"
SCAN = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "


def shown(text):
    lines = (b"<%s> Tj T* " % line.encode("utf-16-be").hex().encode() for line in text.splitlines())
    return b"BT /F 8 Tf 10 TL 20 780 Td %s ET" % b"".join(lines)


def pdf(*contents, trailer=b""):
    font = (
        b"<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts["
        b"<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        b"/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>"
    )
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(contents)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(contents)),
    ]
    for content in contents:
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F%s>>>>"
            b"/Contents %d 0 R>>" % (font, len(objects) + 2),
            b"<</Length %d>>stream\n%s\nendstream" % (len(content), content),
        ]
    body = b"".join(b"%d 0 obj %s endobj\n" % pair for pair in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def word(text="", xml=""):
    document = docx.Document()
    for line in filter(None, text.splitlines()):
        document.add_paragraph(line)
    if xml:
        names = docx.oxml.ns.nsdecls("w")
        document.element.body.insert(0, docx.oxml.parse_xml(f"<w:p {names}>{xml}</w:p>"))
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def rtf(text):
    escaped = "".join(x if x.isascii() else f"\\u{ord(x)}?" for x in text)
    return b"{\\rtf1\\ansi %s}" % escaped.replace("\n", "\\par\r\n").encode()


def mhtml(page, charset="gbk"):
    parts = [("text/html", page.encode(charset)), ("text/css", b"p {}"), ("text/html", b"Advert")]
    return (
        b'From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n'
        + b"".join(
            b"--B\r\nContent-Type: %s\r\nContent-Transfer-Encoding: base64 \r\n\r\n%s\r\n"
            % (kind.encode(), base64.encodebytes(body))
            for kind, body in parts
        )
        + b"--B--\r\n"
    )


def mail(body, subtype="plain"):
    message = EmailMessage()
    message["Subject"], message["From"] = "今日新闻", "Desk <desk@a.test>"
    message["Date"] = "Fri, 01 Mar 2024 08:00:00 +0800"
    message.set_content(body, subtype=subtype, charset="gbk", cte="base64")
    message.add_attachment("An attached note", filename="note.txt")
    message.set_boundary("B")
    return message.as_bytes()


SAMPLES = {
    "pdf": pdf(shown(NEWS)),
    "docx": word(NEWS),
    "rtf": rtf(NEWS),
    "mhtml": mhtml(f"<meta charset=gb2312><p>{NEWS}"),
    "eml": mail(NEWS),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_file_is_one_document_by_its_suffix_its_content_or_its_named_format(save, rows, kind):
    text = f"今日新闻\n\n{NEWS}" if kind == "eml" else NEWS
    for name, format in ((f"a.{kind.upper()}", None), ("a", None), ("a.csv", kind)):
        assert rows(save(name, SAMPLES[kind]), format=format) == [(name, text, None)]


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_damaged_file_is_read_or_named_and_never_crashes(save, kind):
    dice = random.Random(0)
    for _ in range(60):
        data = bytearray(SAMPLES[kind])
        start = dice.randrange(len(data))
        data[start : start + dice.choice([1, 9, len(data)])] = dice.randbytes(dice.randrange(4))
        one, other = isthmus.read(save(f"a.{kind}", bytes(data)), save("b.html", "whole"))
        assert other.text == "whole"
        assert one.problem is None or one.problem.startswith(f"a.{kind}: ")


def test_a_pdfs_pages_are_joined_and_so_are_wrapped_chinese_lines(save, rows):
    data = pdf(shown(f"标题\n{NEWS}今天的股\n市上涨"), shown("Page two"))
    assert rows(save("a.pdf", data))[0][1] == f"标题\n{NEWS}今天的股市上涨\n\nPage two"


LOCK = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf(SCAN), "scanned"),
        ("a.pdf", pdf(SCAN + shown("Scanned with an app")), "scanned"),
        ("a.pdf", pdf(shown(NEWS), trailer=LOCK), "locked"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "locked"),
        ("a.rtf", SAMPLES["rtf"][:-9], "cut off"),
        ("a.mhtml", SAMPLES["mhtml"][:200], "cut off"),
        ("a.mhtml", SAMPLES["eml"], "no web page"),
        ("a.pdf", b"", "empty"),
        ("a.eml", b"Just a note", "no mail headers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_no_text_to_give_says_why(save, rows, name, data, cause):
    with pytest.raises(isthmus.Error, match=f"{name}: .*{cause}"):
        rows(save(name, data))


def test_a_scan_with_a_text_layer_is_read_and_the_other_scans_are_counted(save):
    text = "\n".join(["Recognised text"] * 9)
    [document] = isthmus.read(save("a.pdf", pdf(SCAN + shown(text), SCAN, b"", SCAN)))
    assert (document.text, document.fields["scanned_pages"]) == (text, 2)


def placed(x, y, text):
    return b"BT /F 10 Tf %d %d Td <%s> Tj ET " % (x, y, text.encode("utf-16-be").hex().encode())


def test_columns_that_are_drawn_across_are_read_downwards(save, rows):
    left, right = ([f"{side}边的第{n}行是这样写的" for n in "一二三"] for side in "左右")
    heading = "标题" * 20
    page = placed(50, 760, heading) + b"".join(
        placed(50, 700 - 14 * n, left[n]) + placed(320, 700 - 14 * n, right[n]) for n in range(3)
    )
    assert rows(save("a.pdf", pdf(page)))[0][1].replace("\n", "") == "".join(
        [heading, *left, *right]
    )


def test_a_pdfs_running_heads_are_read_once(save, rows):
    pages = [shown(f"Annual report\n{word}\nand more\nPage {n}") for n, word in enumerate("abc", 1)]
    text = "Annual report\na\nand more\nPage 1\n\nb\nand more\n\nc\nand more"
    assert rows(save("a.pdf", pdf(*pages)))[0][1] == text


def test_word_gives_the_text_as_it_shows_with_changes_accepted(save, rows):
    xml = (
        "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>股</w:t></w:r>"
        "<w:del><w:r><w:delText>票</w:delText></w:r></w:del><w:ins><w:r><w:t>市</w:t></w:r></w:ins>"
        "<w:hyperlink><w:r><w:br/><w:t>上涨</w:t></w:r></w:hyperlink>"
        "<w:r><w:instrText>PAGE</w:instrText><w:txbxContent><w:tbl><w:tr><w:tc>"
        "<w:p><w:r><w:t>Cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl></w:txbxContent></w:r>"
    )
    assert rows(save("a.docx", word("End", xml)))[0][1] == "股市\n上涨\n\nCell\n\nEnd"


def test_a_word_file_that_expands_past_the_limit_is_refused(save, rows):
    with zipfile.ZipFile(save("a.docx", b""), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", b" " * 33_000_000)
    with pytest.raises(isthmus.Error, match="limit of 200 times"):
        rows("a.docx")


def test_rtf_gives_code_page_text_and_the_words_of_a_link(save, rows):
    data = (
        rb"{\rtf1\ansi\ansicpg936{\fonttbl{\f0\fcharset134 SimSun;}}\f0 \'b9\'c9\'ca\'d0"
        rb'\u-10179?\u-8704?{\field{\*\fldinst{HYPERLINK "http://a.test"}}{\fldrslt{\ul  rose}}}}'
    )
    assert rows(save("a.doc", data))[0][1] == "股市😀 rose"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (rb"The plan is {\deleted\revauthdel1 bad}{\revised good}.{\v no}", "The plan is good."),
        (rb"a\v b\v0 c\deleted d\plain e", "ace"),
        (rb"{\fonttbl{\f0\fcharset136 M;}}\f0 \'b3\\\'a5\\\'a6n", "許功好"),
        (rb"{\fonttbl{\f0\fcharset128 M;}}\f0 \'96\{\'95\'5c\'94\}", "本表媒"),
        (rb"\ansicpg932 " + "本表示媒".encode("cp932") + rb"\par a", "本表示媒\na"),
        (rb"\ansicpg936 " + "朱镕基".encode("gbk") + rb"\par a", "朱镕基\na"),
        (rb"\ansicpg936{\fonttbl{\f0\fcharset1 S;}}\f0 \'b9\'c9", "股"),
        (rb"{\fonttbl\f0\fcharset0 H;\f1\fcharset78 H;}\f1 \'93\'fa\f0 \'e9", "日é"),
        (rb"{\fonttbl{\f0\fcharset0\cpg65001 A;}}\f0 \'e8\'82\'a1", "股"),
        (rb"\uc2\u32929\'b9\'c9\uc0\u24066 a", "股市a"),
        (rb"a{\shp{\*\shpinst{\sp{\sn x}}{\shptxt Box\par}}{\shprslt Box}}b", "ab\n\nBox"),
        (rb"a{\pict\bin3 }}{}{\header h}{\*\new x}b", "ab"),
    ],
    ids=range(12),
)
def test_rtf_gives_the_text_that_word_shows(save, rows, markup, text):
    assert rows(save("a.rtf", rb"{\rtf1\ansi %s}" % markup))[0][1] == text


def test_a_word_file_needs_nothing_but_its_body_and_may_be_strict(save, rows):
    body = (
        '<w:document xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"><w:p><w:r><w:t>A'
        "</w:t><w:txbxContent><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:txbxContent></w:r>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r><w:r><w:t>B</w:t></w:r></w:p></w:document>"
    )
    with zipfile.ZipFile(save("a.docx", b""), "w") as package:
        package.writestr("word/document2.xml", body)
    assert rows("a.docx")[0][1] == "AB\n\nBox"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.rtf", rb"{\rtf1" + b"{" * 1_600_000),
        ("a.eml", b"Content-Type: multipart/mixed; boundary=B\n" + b"\n--B\n" * 20_000),
        ("a.mhtml", mhtml("<p>" * 3_000_001)),
    ],
    ids=["rtf", "eml", "mhtml"],
)
def test_a_file_of_nothing_but_markup_is_refused(save, rows, name, data):
    with pytest.raises(isthmus.Error, match="limit of 3,000,000 pieces"):
        rows(save(name, data))


def test_mail_gives_every_part_that_is_shown_and_joins_flowed_lines(save, rows):
    message = EmailMessage()
    message.set_content("股市今 \n天上涨\n-- \nAnn", params={"format": "flowed", "delsp": "yes"})
    message.add_alternative("<p>The same</p>", subtype="html")
    message.add_attachment(b"x", "image", "png", disposition="inline")
    message.add_attachment("Rates \nfell", disposition="inline", params={"format": "flowed"})
    message.add_attachment("A note", filename="note.txt")
    text = "股市今天上涨\n-- \nAnn\n\nRates fell"
    assert rows(save("a.eml", message.as_bytes()))[0][1] == text


def test_mail_keeps_its_headers_as_columns_and_may_be_html(save):
    [document] = isthmus.read(save("a.eml", mail("<style>p {}</style>股市<b>上涨</b>", "html")))
    assert document.fields == {
        "id": "a.eml",
        "subject": "今日新闻",
        "from": "Desk <desk@a.test>",
        "date": "2024-03-01T08:00:00+08:00",
        "text": "今日新闻\n\n股市上涨",
    }


GBK = "朱镕基".encode("gbk")


@pytest.mark.parametrize("subject", [b"Re: " + GBK, b"Re: =?gb2312?B?%s?=" % base64.b64encode(GBK)])
def test_mail_that_calls_gbk_gb2312_is_read(save, rows, subject):
    data = b"Subject: %s\nContent-Type: text/plain; charset=gb2312\n\n%s\n" % (subject, GBK)
    assert rows(save("a.eml", data))[0][1] == "Re: 朱镕基\n\n朱镕基"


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
