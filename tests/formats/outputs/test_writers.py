import csv
import datetime
import errno
import json
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest

import isthmus
from isthmus._formats import check_output, read_rows, writing

SUFFIXES = [".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".parquet", ".jsonl.gz", ".CSV.gz"]
AWKWARD = ["=1+1", "+1", "-x", "@a", "-1", "'=x", "<script>", "007", 'a,"b"\n股市', "http://a.test"]
ANSWERS = [
    {"id": "1", "label": None, "scores": {}, "reason": "empty"},
    {"id": "2", "label": "财经", "scores": {"财经": 0.75, "sport": 0.25}},
]


def write(path, rows, columns=("id", "label", "scores", "reason")):
    with writing(path, columns) as add:
        for row in rows:
            add(row)
    return Path(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_awkward_text_is_read_back_as_it_was_written(tmp_path, rows, suffix):
    path = write(tmp_path / f"a{suffix}", [{"id": x, "text": x, "label": x} for x in AWKWARD])
    assert rows(path) == [(x, x, x) for x in AWKWARD]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_rows_make_a_valid_file(tmp_path, suffix):
    assert list(read_rows(write(tmp_path / f"a{suffix}", []))) == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_any_value_that_can_be_read_can_be_kept(tmp_path, suffix):
    values = ["a\ud800\x01", 10**30, float("inf"), {"a": [1]}, {}, b"x", datetime.time(9), True]
    rows = [{"id": "1", "mixed": x, f"only {n}": x} for n, x in enumerate(values)]
    assert len(list(read_rows(write(tmp_path / f"a{suffix}", rows)))) == len(values)


def test_csv_has_a_bom_for_excel_and_a_column_for_each_score(tmp_path):
    assert write(tmp_path / "a.csv", ANSWERS).read_bytes().decode() == (
        "\ufeffid,label,scores.财经,scores.sport,reason\r\n1,,,,empty\r\n2,财经,0.75,0.25,\r\n"
    )


def test_csv_cells_cannot_run_as_formulas_and_negative_numbers_stay_numbers(tmp_path):
    path = write(tmp_path / "a.csv", [{"=h": x} for x in ("=A1", "+1", "-a", "@a", "-1.5")], [])
    with path.open(encoding="utf-8-sig") as table:
        assert [x for (x,) in csv.reader(table)] == ["'=h", "'=A1", "'+1", "'-a", "'@a", "-1.5"]


def test_xlsx_keeps_text_numbers_and_dates_apart(tmp_path):
    day = datetime.datetime(2024, 3, 5, 9, 30)
    row = {"a": "=A1", "b": "007", "c": 7, "d": day}
    sheet = openpyxl.load_workbook(write(tmp_path / "a.xlsx", [row], [])).active
    cells = [(cell.value, cell.data_type) for cell in sheet[2]]
    assert cells == [("=A1", "s"), ("007", "s"), (7, "n"), (day, "d")]


def test_a_text_too_long_for_a_cell_goes_on_in_further_columns_and_is_read_whole(tmp_path):
    texts = ["short", " ".join(map(str, range(15_000)))]
    path = write(tmp_path / "a.xlsx", [{"text": text, "n": 1} for text in texts], [])
    header = next(openpyxl.load_workbook(path).active.values)
    assert header == ("text", "n", "text, from character 32,768", "text, from character 65,535")
    assert [dict(x.fields) for x in isthmus.read(path)] == [{"text": x, "n": 1} for x in texts]


def test_xlsx_goes_on_in_another_sheet_when_one_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr("isthmus._formats.outputs.writers._SHEET_ROWS", 3)
    book = openpyxl.load_workbook(write(tmp_path / "a.xlsx", [{"n": n} for n in range(3)], []))
    assert [list(sheet.values) for sheet in book] == [[("n",), (0,), (1,)], [("n",), (2,)]]


def test_parquet_keeps_scores_keyed_by_label(tmp_path):
    table = pyarrow.parquet.read_table(write(tmp_path / "a.parquet", ANSWERS))
    assert table.to_pylist()[1] == ANSWERS[1] | {"reason": None}


def test_without_a_path_rows_go_to_standard_output(capsys):
    with writing(None, []) as add:
        add(ANSWERS[1])
    assert json.loads(capsys.readouterr().out) == ANSWERS[1]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_leaves_the_earlier_output_whole(tmp_path, monkeypatch, suffix):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / f"a{suffix}"
    path.write_text("earlier")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(isthmus.Error, match="No space left"):
        write(path, ANSWERS)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_bad_output_is_refused_early(save):
    Path("link.csv").symlink_to(save("d/a.csv", "text\nx\n"))
    refusals = [
        ("d/../d/a.csv", "also an input"),
        ("link.csv", "also an input"),
        ("a.doc", r"End it in \.jsonl"),
        ("gone/a.csv", "no folder gone"),
    ]
    for output, message in refusals:
        with pytest.raises(isthmus.Error, match=message):
            check_output(output, ["d"])
