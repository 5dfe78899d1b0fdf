import pytest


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
        ("央行宣布降低贷款利率。".encode("gbk"), "央行宣布降低贷款利率。"),
        (rb"\ansicpg1252 " + "最后一分钟进球".encode(), "最后一分钟进球"),
        ("Le café est fermé.".encode("cp1252"), "Le café est fermé."),
    ],
    ids=range(15),
)
def test_rtf_gives_the_text_that_word_shows(save, rows, markup, text):
    assert rows(save("a.rtf", rb"{\rtf1\ansi %s}" % markup))[0][1] == text
