import json

import pytest

from isthmus._formats import read_rows

TEXT = "\u3000" + "股市上涨。" * 40 + "球队夺冠。" * 40


@pytest.fixture
def documents(tmp_path):
    rows = [{"id": "007", "text": TEXT}, {"id": "blank", "text": " "}, {"id": "b", "text": "Hi."}]
    path = tmp_path / "documents.jsonl"
    path.write_text("\n".join([*map(json.dumps, rows), '{"broken']))
    return path


def test_rows_index_the_original_text_and_every_document_is_accounted_for(cli, documents):
    result = cli("segment", documents)
    assert list(map(json.loads, result.stdout.splitlines())) == [
        {"document": "007", "start": 1, "end": 201, "text": TEXT[1:201]},
        {"document": "007", "start": 201, "end": 401, "text": TEXT[201:]},
        {"document": "b", "start": 0, "end": 3, "text": "Hi."},
    ]
    assert "no passage: 1" in result.stderr
    assert "1 unreadable" in result.stderr


def test_texttiling_writes_a_table(cli, documents, tmp_path):
    cli("segment", documents, "--method", "texttiling", "-o", tmp_path / "out.csv")
    assert [row["document"] for row in read_rows(tmp_path / "out.csv")] == ["007", "007", "b"]


def test_a_text_file_read_by_lines_gets_a_hint(cli, tmp_path):
    path = tmp_path / "article.txt"
    path.write_text("One line.\nAnother line.\n")
    assert "--input-format document" in cli("segment", path).stderr
    assert len(cli("segment", path, "--input-format", "document").stdout.splitlines()) == 1


def test_an_input_is_not_overwritten(cli, documents):
    before = documents.read_bytes()
    assert "also an input" in cli("segment", documents, "-o", documents).stderr
    assert documents.read_bytes() == before
