import gzip
import json
import string

import openpyxl
import pytest

from isthmus import Error
from isthmus._formats import find_files
from isthmus._models.lexicons.bitext import Layout
from isthmus._models.lexicons.dictionaries import import_lexicon

PAIRS = [("银行", "bank"), ("股市", "stock market"), ("火车", "train"), ("医院", "hospital")]
EXPECTED = {
    "银行": {"bank": 1},
    "股市": {"stock": 0.5, "market": 0.5},
    "火车": {"train": 1},
    "医院": {"hospit": 1},
}
FRENCH = {"maison": {"hous": 0.5, "home": 0.5}, "fromag": {"chees": 1}}


def lines(form, header=""):
    return header + "".join(form.format(*pair, n=n) for n, pair in enumerate(PAIRS, 1))


@pytest.fixture
def imported(tmp_path):
    """Write the files, import those that are named, and give one direction as plain dicts."""

    def run(files, names=None, direction=("zh", "en"), layout=None, vocabularies=(), **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        found, words = (
            find_files(tmp_path / x for x in xs) for xs in (names or files, vocabularies)
        )
        lexicon = import_lexicon(found, layout or Layout(), vocabularies=words, **options)
        table = lexicon.tables[direction]
        return {term: {x: round(p, 3) for x, p in table.translations(term)} for term in table.rows}

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.tsv", lines("{}\t{}\n")),
        ("reversed.tsv", lines("{1}\t{0}\r\n", "# my list\n\n")),
        ("muse.txt", lines("{} {}\n")),
        ("english-first.txt", lines("{1} {0}\n")),
        ("equals.txt", lines("{} = {}\n")),
        ("packed.txt.gz", gzip.compress(lines("{}\t{}\n").encode(), mtime=0)),
        ("plain.csv", lines("{},{}\n")),
        ("header.csv", lines('{};"{} (noun)"\r\n', "\ufeffChinese;English\r\n")),
        ("titled.csv", lines("{},{}\n", "My words,\n,\nword,translation\n")),
        ("excel.csv", lines("{},{}\r\n", "中文,英文\r\n").encode("gbk")),
        ("unicode.txt", lines("{}\t{}\r\n").encode("utf-16")),
        ("more.csv", lines("{n},{0},pinyin,{1},seen\n", "id,zh,pinyin,en,notes\n")),
        ("rows.jsonl", lines('{{"en": "{1}", "zh": "{0}"}}\n')),
        ("mapping.json", json.dumps(dict(PAIRS))),
        ("cedict_ts.u8", lines("{0} {0} [yin2 hang2] /{1}/\n", "# CC-CEDICT\n")),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_word_list_gives_one_lexicon_however_it_was_saved(imported, name, content):
    assert imported({name: content}) == EXPECTED


def test_a_workbook_needs_no_header(imported, tmp_path):
    book = openpyxl.Workbook()
    for pair in PAIRS:
        book.active.append(pair)
    book.save(tmp_path / "words.xlsx")
    assert imported({}, ["words.xlsx"]) == EXPECTED


def test_a_one_way_list_is_normalised_each_way(imported):
    files = {"words.tsv": "银行\tbank\n河岸\tbank; shore\n"}
    assert imported(files) == {"银行": {"bank": 1}, "河岸": {"bank": 0.5, "shore": 0.5}}
    assert imported(files, direction=("en", "zh"))["bank"] == {"银行": 0.5, "河岸": 0.5}


def test_languages_and_columns_can_be_named(imported):
    files = {"words.csv": lines("x,{1},y,{0}\n", "a,b,c,d\n")}
    assert imported(files, layout=Layout(("zh", "en"), ("B", "4"))) == EXPECTED


def test_languages_choose_among_several_columns(imported):
    files = {"words.csv": "en,de,fr\nhouse; home,Haus,maison\ncheese,Käse,fromage\n"}
    assert imported(files, direction=("fr", "en"), layout=Layout(("fr", "en"))) == FRENCH


def test_several_files_are_blended(imported):
    files = {"a.tsv": "银行\tbank\n", "b.tsv": "银行\tfund\n火车\ttrain\n"}
    assert imported(files) == {"银行": {"bank": 0.5, "fund": 0.5}, "火车": {"train": 1}}


GIZA = 'NULL bank 0.5\n银行 bank 0.5\n银行 banks 0.25\n银行 fund 0.25\n银行 noise 1e-03\n, " 0.4\n'


def test_a_giza_table_sums_words_of_one_stem_and_is_pruned(imported):
    assert imported({"zh-en.actual.ti.final": GIZA}) == {"银行": {"bank": 0.75, "fund": 0.25}}


def test_words_of_one_source_stem_are_averaged(imported):
    files = {"lex.e2f": "bank 银行 1.0\nbanks 银行 0.5\nbanks 河岸 0.5\n"}
    assert imported(files, direction=("en", "zh")) == {"bank": {"银行": 0.75, "河岸": 0.25}}


def test_two_giza_tables_of_numbers_are_multiplied(imported):
    files = {
        "forward.t3.final": "0 2 0.1\n2 2 0.5\n2 3 0.5\n",
        "backward.t3.final": "2 2 0.9\n3 2 0.1\n",
        "zh.vcb": "2 银行 7\n",
        "en.vcb": "2 bank 5\n3 fund 2\n",
    }
    names = list(files)
    found = imported(files, names[:2], vocabularies=names[2:], combine=True)
    assert found == {"银行": {"bank": 0.9, "fund": 0.1}}


TEI_P5 = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
<entry><form><orth>maison</orth><pron>mɛzɔ̃</pron></form>
  <sense><cit type="trans"><quote>house</quote></cit>
    <cit type="example"><quote>ma maison</quote><cit type="trans"><quote>my flat</quote></cit></cit>
    <sense><cit type="trans"><quote>home</quote></cit></sense></sense></entry>
<entry><form><orth>fromage</orth></form><sense><cit type="trans"><quote>cheese</quote></cit>
  <sense><def>lait caillé</def></sense></sense></entry>
</body></text></TEI>"""
TEI_P4 = """<?xml version="1.0"?><!DOCTYPE TEI.2 SYSTEM "tei2.dtd"><TEI.2><text><body>
<entry><form><orth>maison</orth></form><trans><tr>house</tr><tr>home</tr></trans></entry>
<entry><form><orth>fromage</orth></form><trans><tr>cheese</tr></trans></entry>
</body></text></TEI.2>"""


@pytest.mark.parametrize("xml", [TEI_P5, TEI_P4], ids=["P5", "P4"])
def test_tei_gives_translations_and_not_examples(imported, xml):
    assert imported({"fra-eng.tei": xml}, direction=("fr", "en")) == FRENCH


@pytest.mark.parametrize("named", ["fra-eng.index", "fra-eng.dict.dz"])
def test_dictd_gives_translations_and_not_notes(imported, named):
    entries = {
        "00databaseshort": "French-English Dictionary\nversion one\n",
        "maison": "maison /mɛzɔ̃/ <n, fem>\n1. house <n>\n2. [fam.] home\n see: {logis}\n",
        "fromage": 'fromage /fʀomaʒ/\ncheese\n      "du fromage" - some dairy\n   Note: food\n',
    }
    digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    index, body = "", b""
    for key, entry in entries.items():
        place = (digits[n // 64] + digits[n % 64] for n in (len(body), len(entry.encode())))
        index, body = index + "\t".join([key, *place]) + "\n", body + entry.encode()
    files = {"fra-eng.index": index, "fra-eng.dict.dz": gzip.compress(body)}
    assert imported(files, [named], direction=("fr", "en")) == FRENCH


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.tsv", "", "two columns of text"),
        ("one.txt", "bank\ntrain\n", "two columns of text"),
        ("documents.csv", "id,text\nfirst,银行\n", "two columns of text"),
        ("same.tsv", "银行\t股市\n", "--languages"),
        ("stop.tsv", "的\tthe\n", "but for stop words"),
        ("t3.final", "2 3 0.5\n", "--vocabularies"),
        ("cut.tei", TEI_P5[:200], "not well-formed"),
        ("other.xml", "<html/>", "no entry"),
        ("alone.index", "a\tA\tB\n", "alone.dict.dz"),
        ("cedict.zip", "PK", "Unpack it"),
        (
            "cut.txt.gz",
            gzip.compress(b"a b\n" * 99, mtime=0)[:-9],
            "cut.txt.gz: the gzip data is cut",
        ),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_a_file_that_gives_no_lexicon_is_refused_with_the_cause(imported, name, content, message):
    with pytest.raises(Error, match=message):
        imported({name: content})
