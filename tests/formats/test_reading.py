import gzip
import io
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import isthmus
from isthmus._formats import Reader, find_files, read_rows


def test_in_a_folder_a_file_is_a_document_and_its_subfolder_the_label(save, rows):
    save("news/sport/1.TXT", "We won\nat last")
    save("news/sport/2024/2", "A draw")
    save("news/money/3.html", "<p>Shares fell</p>")
    save("news/money/more.csv", "id,text,label\n4,Gold rose,\n5,Rain,weather\n")
    save("news/loose.txt", "Hello")
    for junk in (
        ".DS_Store",
        "Thumbs.db",
        "~$a.xlsx",
        ".git/x",
        "__MACOSX/x",
        "money/3_files/a.js",
    ):
        save(f"news/{junk}", "junk")
    Path("news/sport/up").symlink_to("..", target_is_directory=True)
    assert rows("news") == [
        ("news/loose.txt", "Hello", None),
        ("news/money/3.html", "Shares fell", "money"),
        ("4", "Gold rose", "money"),
        ("5", "Rain", "weather"),
        ("news/sport/1.TXT", "We won\nat last", "sport"),
        ("news/sport/2024/2", "A draw", "sport"),
    ]


def test_a_text_file_named_by_itself_is_a_document_a_line_unless_told(save, rows):
    name = save("a.txt", "We won, at last\n\nThe text was long\n")
    assert [row[1] for row in rows(name)] == ["We won, at last", "The text was long"]
    assert rows(name, format="document")[0][1] == "We won, at last\n\nThe text was long\n"
    assert [row[1] for row in rows(save("b.txt", "text\nx\n"), format="lines")] == ["text", "x"]


def test_patterns_are_expanded_in_order_and_a_real_name_comes_first(save, rows):
    for name in ("d/b.html", "d/e/a.html", "d/[b].html"):
        save(name, "x")
    assert [row[0] for row in rows("d/**")] == ["d/[b].html", "d/b.html", "d/e/a.html"]
    assert [row[0] for row in rows("d/[b].html")] == ["d/[b].html"]


@pytest.mark.parametrize(
    "data",
    [
        b'{"text": "a b"}\n',
        b"text;label\na b;\n",
        b"a b\n",
        b"<html>a b",
        gzip.compress(b"a b", mtime=0),
    ],
)
def test_standard_input_is_recognised_by_its_content(monkeypatch, rows, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert [row[1] for row in rows("-")] == ["a b"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("b.html", bytes(range(256)) * 9, "not text"),
        ("b.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("b.pdf", b"%PDF-1.7", "PDF is damaged"),
        ("b.docx", b"PK\x03\x04", "not a Word document"),
        ("b.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
        ("b.mbox", b"From a", "Save each message as .eml"),
        ("b.css", b"p { color: red }", "not prose"),
        ("b.min.js.下载", b"<!-- a()", "not prose"),
        ("b.svg", b"<?xml ?><svg/>", "not prose"),
        ("b.xz", b"\xfd7zXZ\0", "Unpack it first"),
        ("b.parquet", b"PAR1\x15\0", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_counted_among_others(save, name, data, cause):
    names = [save("d/a.html", "a"), save(f"d/{name}", data), save("d/c.html", "c")]
    for sources in (["d"], names):
        first, bad, last = isthmus.read(*sources)
        assert (first.text, bad.id, last.text) == ("a", f"d/{name}", "c")
        assert bad.problem.startswith(f"d/{name}: ")
        assert cause in bad.problem
    with pytest.raises(isthmus.Error, match=cause):
        list(isthmus.read("d", strict=True))


def test_mistakes_in_naming_an_input_are_raised_at_once(save):
    save("empty/.keep", "")
    for source, message in [("gone.csv", "no file"), ("*.csv", "no file"), ("empty", "no files")]:
        with pytest.raises(isthmus.Error, match=message):
            isthmus.read(source)


def test_records_can_be_parsed_in_another_process(save):
    save("d/a.jsonl", '{"text": "a"}\n{broken\n')
    save("d/b.html", "<p>b")
    save("d/c.pdf", "")
    records = pickle.loads(pickle.dumps(list(Reader().records(find_files(["d"])))))
    assert [record.document() for record in records] == list(isthmus.read("d"))


def test_rows_need_no_text_but_must_all_be_readable(save):
    assert list(read_rows(save("a.csv", "Gold\nid;label\n1;x\n"))) == [{"id": "1", "label": "x"}]
    with pytest.raises(isthmus.Error, match=r"b\.jsonl, line 2"):
        list(read_rows(save("b.jsonl", '{"id": 1}\n{\n')))


def test_reading_json_lines_loads_nothing_heavy(save):
    script = "import sys, isthmus; list(isthmus.read('a.jsonl')); print(*sys.modules)"
    save("a.jsonl", '{"text": "股市"}\n')
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pyarrow", "lxml", "chardet", "fastwarc", "python_calamine"} & set(loaded)
