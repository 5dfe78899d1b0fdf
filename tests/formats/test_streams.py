import gzip
import io
import random
import tracemalloc
from itertools import pairwise

import pytest

import isthmus
from isthmus._formats import find_files, streams
from isthmus._formats.streams import split_lines

SIMPLIFIED = "朱镕基会见记者，谈到股市和经济增长。"
TRADITIONAL = "臺北股市今天大幅上漲～投資人的信心增強。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SIMPLIFIED, "gbk"),
        (TRADITIONAL, "cp950"),
        (SIMPLIFIED, "utf-16"),
        *((SIMPLIFIED, f"utf-{form}") for form in ("16-le", "16-be", "32", "32-le", "32-be")),
        ("Le prix du café a augmenté à Genève après un été très sec", "cp1252"),
    ],
)
def test_what_excel_saves_in_any_country_reads_as_utf8_does(save, rows, text, encoding):
    assert rows(save("a.csv", f"id,text\r\n1,{text}\r\n", encoding)) == [("1", text, None)]


def test_excels_unicode_text_is_read_though_its_bytes_look_like_ascii(save, rows):
    text = "这三天天气好，股市的走势也好。主队在比赛最后一分钟进球。"
    table = "ID\tText\r\n" + "".join(f"{number}\t{text}\r\n" for number in range(5_000))
    assert {row[1] for row in rows(save("a.txt", table, "utf-16"))} == {text}


@pytest.mark.parametrize(
    ("text", "encoding", "damage"),
    [
        (SIMPLIFIED * 9, "utf-8", b"\xe4 "),
        ("一杯咖啡在臺北要賣€3‧真是不便宜", "cp950", b""),
        (SIMPLIFIED * 50, "utf-16-le", b""),
    ],
    ids=["damaged", "euro", "no ASCII"],
)
def test_an_encoding_that_cannot_be_told_is_asked_for(save, rows, text, encoding, damage):
    name = save("a.csv", f"text\n{text}\n".encode(encoding) + damage)
    with pytest.raises(isthmus.Error, match="name an --encoding"):
        rows(name)
    assert rows(name, encoding=encoding)[0][1] == text


def test_a_page_in_a_cell_does_not_declare_the_tables_encoding(save, rows):
    assert rows(save("a.csv", "html,text\n<meta charset=gbk>,股市\n"))[0][1] == "股市"


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_long_cell_is_never_cut_inside_a_character(save, rows, encoding):
    assert rows(save("a.csv", f"text\n{SIMPLIFIED * 9_000}", encoding))[0][1] == SIMPLIFIED * 9_000


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        ("a.txt", "", "\nb"),
        ("a.csv", "text\n", "\nb"),
        ("a.jsonl", '{"text": "', '"}\n{"text": "b"}'),
    ],
)
def test_a_line_past_the_limit_costs_only_itself(save, name, start, end):
    long, short = isthmus.read(save(name, start + "a" * 21_000_000 + end))
    assert "limit of 20,000,000" in long.problem
    assert short.text == "b"


def test_a_line_past_the_limit_is_not_held():
    tracemalloc.start()
    lines = list(split_lines(("a" * 10_000 for _ in range(2_000)), limit=100_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(lines) == 1
    assert peak < 1_000_000


@pytest.mark.parametrize("padding", [65_530, 100_000, 131_060])
@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_the_encoding_may_show_only_far_into_the_file(save, rows, encoding, padding):
    name = save("a.csv", f"text\n{'a' * padding}\n{SIMPLIFIED}\n", encoding)
    assert rows(name)[1][1] == SIMPLIFIED


def test_a_little_chinese_among_much_english_is_noticed(save, rows):
    labels = ["体育", "财经", "科技"] * 9
    table = "".join(f"The home team won the final after extra time,{x}\n" for x in labels)
    assert [row[2] for row in rows(save("a.csv", f"text,label\n{table}", "gbk"))] == labels


@pytest.mark.parametrize(("header", "encoding"), [("文本,标签", "gbk"), ("文本,標籤", "big5")])
def test_a_chinese_header_over_english_rows_is_noticed(save, rows, header, encoding):
    table = f"{header}\n" + "The home team won the final after extra time,sport\n" * 90
    assert {row[2] for row in rows(save("a.csv", table, encoding))} == {"sport"}


def test_a_named_encoding_overrules_detection(save, rows):
    name = save("a.csv", "text\n茅台\n", "gbk")  # these bytes are valid UTF-8 too
    assert rows(name, encoding="gbk")[0][1] == "茅台"
    with pytest.raises(isthmus.Error, match="no encoding 'gbq'"):
        rows(name, encoding="gbq")


def test_a_row_with_bad_bytes_is_unreadable_but_a_typed_replacement_character_is_text(save):
    name = save("a.csv", "text\n股市\ufffd上涨\n".encode() + b"ab\xff\n")
    typed, bad = isthmus.read(name, encoding="utf-8")
    assert typed.text == "股市\ufffd上涨"
    assert bad.problem.startswith("a.csv, line 3: it holds bytes that do not fit")


@pytest.mark.parametrize("name", ["a.jsonl", "a"])
def test_a_json_line_cut_inside_a_character_does_not_garble_the_others(save, rows, name):
    line = '{"text": "股市上涨"}\n'.encode()
    found = rows(save(name, line + line[:14] + b"\n" + line))
    assert [row[1] for row in found] == ["股市上涨", "", "股市上涨"]


def test_json_is_unicode_unless_told_otherwise(save, rows):
    line = '{"text": "股市上涨"}\n'
    assert rows(save("a", line, "utf-16"))[0][1] == "股市上涨"
    assert rows(save("b.jsonl", line, "gbk"), encoding="gbk")[0][1] == "股市上涨"
    assert "--encoding" in next(isthmus.read("b.jsonl")).problem


def test_a_line_end_split_between_two_blocks_is_one_line_end(save, rows):
    name = save("a.txt", "a" * 65_535 + "\r\nb\r\n")
    assert rows(name)[1] == ("a.txt:2", "b", None)


@pytest.mark.parametrize("name", ["a.csv.gz", "A.CSV.GZ", "a.csv", "a.gz"])
def test_gzip_is_unpacked_whatever_the_name(save, rows, name):
    packed = gzip.compress(b"id,text\n1,x\n") + gzip.compress(b"2,y\n")
    assert rows(save(name, packed)) == [("1", "x", None), ("2", "y", None)]


@pytest.mark.parametrize("count", [20, 5_000])
@pytest.mark.parametrize(("name", "line"), [("a.csv.gz", "{}"), ("a.jsonl.gz", '{{"text": "{}"}}')])
def test_a_cut_off_gzip_file_gives_its_whole_rows_and_then_says_where(save, name, line, count):
    texts = [random.Random(seed).randbytes(20).hex() for seed in range(count)]
    table = "text\n" * (name == "a.csv.gz") + "\n".join(map(line.format, texts))
    packed = gzip.compress(table.encode())
    *good, last = isthmus.read(save(name, packed[: len(packed) * 2 // 3]))
    assert len(good) > count / 2
    assert [document.text for document in good] == texts[: len(good)]
    assert last.problem.startswith(f"{name}, after line ")
    assert "cut off" in last.problem


@pytest.mark.parametrize("filling", [b"a", b"\n"])
def test_a_gzip_file_that_expands_past_the_limit_is_refused(save, rows, filling):
    member = gzip.compress(filling * 10_000_000)
    with pytest.raises(isthmus.Error, match="limit of 200 times"):
        rows(save("a.jsonl.gz", member * 100))


def test_lines_are_the_same_however_the_text_is_cut_into_blocks():
    dice = random.Random(0)
    for _ in range(500):
        text = "".join(dice.choices("a股\r\n\x0c\u2028", k=dice.randrange(20)))
        cuts = [0, *sorted(dice.choices(range(len(text) + 1), k=5)), len(text)]
        found = split_lines(text[start:end] for start, end in pairwise(cuts))
        assert list(found) == io.StringIO(text, newline="").readlines()


def test_gzip_members_of_any_size_join_up_and_a_cut_or_a_flipped_bit_is_noticed(save, monkeypatch):
    monkeypatch.setattr(streams, "_BLOCK", 37)
    dice = random.Random(0)

    def unpacked(data):
        return b"".join(streams.blocks(find_files([save("a.gz", data)])[0]))

    for _ in range(150):
        parts = [dice.randbytes(dice.randrange(60)) * dice.randrange(9) for _ in range(3)]
        members = [gzip.compress(part, dice.choice([0, 9]), mtime=0) for part in parts]
        with gzip.GzipFile("a long name.csv", "wb", fileobj=(named := io.BytesIO())) as file:
            file.write(b"end")
        packed = b"".join(members)
        assert unpacked(packed + named.getvalue() + b"\0" * 50) == b"".join(parts) + b"end"
        with pytest.raises(isthmus.Error, match=r"cut off|damaged"):
            unpacked(packed[: -dice.randrange(1, len(members[-1]))])
        with pytest.raises(isthmus.Error, match="damaged"):
            unpacked(packed[:-5] + bytes([packed[-5] ^ 1]) + packed[-4:])
