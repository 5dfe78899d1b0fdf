import datetime
import zipfile

import openpyxl
import pytest
import xlsxwriter

import isthmus


@pytest.fixture
def workbook(tmp_path):
    def write(name="book.xlsx", hidden=(), **sheets):
        book = openpyxl.Workbook()
        for title, table in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in table:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", ["book.xlsx", "BOOK.XLSX", "misnamed.csv"])
def test_cells_are_kept_as_typed(workbook, rows, name):
    table = [
        ["Survey"],
        [],
        [None, "ID", "文本", "标签"],
        [None, "007", "好", 7],
        [],
        [None, 12, 2.5, True],
        [None, datetime.date(2024, 3, 5), None, "NA"],
    ]
    assert rows(workbook(name, data=table)) == [
        ("007", "好", "7"),
        ("12", "2.5", "TRUE"),
        ("2024-03-05", "", "NA"),
    ]


def test_every_visible_sheet_of_text_is_read_and_the_others_are_named(workbook, rows, caplog):
    caplog.set_level("INFO")
    path = workbook(
        codes=[["label", "description"], ["sport", "About games"]],
        may=[["text"], ["a"]],
        june=[["label", "text"], ["sport", "b"]],
        old=[["text"], ["c"]],
        hidden=["old"],
    )
    assert [row[1:] for row in rows(path)] == [("a", None), ("b", "sport")]
    assert "'may', 'june'. Left out, for lack of the text column: 'codes'" in caplog.text


def test_a_damaged_workbook_is_named(workbook, rows):
    path = workbook(data=[["text"], ["a"]])
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(isthmus.Error, match=r"book\.xlsx: it is damaged"):
        rows(path)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(workbook, rows):
    path = workbook(data=[["text"], ["a"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("xl/more.xml", " " * 33_000_000)
    with pytest.raises(isthmus.Error, match="limit of 200 times"):
        rows(path)


def test_a_merged_label_belongs_to_each_of_its_rows(workbook, rows):
    path = workbook(data=[[], [None, "text", "label"], [None, "a", "x"], [None, "b"], [None, "c"]])
    book = openpyxl.load_workbook(path)
    book["data"].merge_cells("C3:C4")
    book.save(path)
    assert [row[2] for row in rows(path)] == ["x", "x", None]


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (7, "000", "007"),
        (0, "00", "00"),
        (12345, "000", "12345"),
        (1234, "000\\-000", "001-234"),
        (42, '"No. "0000_ ;@', "No. 0042"),
        (7.5, "000", "7.5"),
        (7, "0.00", "7"),
        (1.7e18, "General", "1700000000000000000"),
        (1.23456789012346e17, "0", "123456789012346000"),
    ],
)
def test_an_id_is_read_as_the_sheet_shows_it(workbook, rows, number, code, shown):
    path = workbook(data=[[], [None, "id", "text"], [None, number, "a"]])
    book = openpyxl.load_workbook(path)
    book["data"]["B3"].number_format = code
    book.save(path)
    assert rows(path)[0][0] == shown


def test_digits_that_a_float_cannot_hold_are_kept(workbook, rows, tmp_path):
    path = workbook(data=[["id", "text"], [55, "a"]])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v>55<", b"<v>1700000000000000123<"))
    assert rows(tmp_path / "b.xlsx")[0][0] == "1700000000000000123"


def test_a_cell_with_no_value_is_empty_unless_it_should_hold_the_text(workbook):
    table = [["id", "text", "label"], [1, "a", "#N/A"], [2, "=B2", "x"], [3, "#NAME?", "x"]]
    first, second, third = isthmus.read(workbook(data=table))
    assert first.fields == {"id": 1, "text": "a", "label": ""}
    assert "row 3: cell B3 was never calculated" in second.problem
    assert "row 4: cell B4 holds the error #NAME?" in third.problem


def test_the_limit_on_cells_holds_for_all_sheets_together(tmp_path, rows):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for _ in range(2):
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["text", "a"])
            sheet.write(999, 10_000, "stray")
    with pytest.raises(isthmus.Error, match=r"'Sheet2' spans 1,000 rows .* 20,000,000 cells"):
        rows(tmp_path / "a.xlsx")


def test_a_text_counts_towards_the_limit_for_each_cell_that_shares_it(tmp_path, rows):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["text", *["a" * 30_000] * 1_100])
    with pytest.raises(isthmus.Error, match="limit of 200 times"):
        rows(tmp_path / "a.xlsx")


def test_what_needs_too_much_memory_is_refused_and_the_next_file_is_read(
    workbook, tmp_path, monkeypatch
):
    monkeypatch.setattr("isthmus._formats.isolation.READER_MEMORY", 100_000_000)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        package.writestr(
            "content.xml",
            '<table:table table:name="S"><table:table-row table:number-rows-repeated="900000">'
            f'<table:table-cell office:value-type="string"><text:p>{"a" * 900}</text:p>'
            "</table:table-cell></table:table-row></table:table>",
        )
    refused, read = isthmus.read(tmp_path / "a.ods", workbook(data=[["text"], ["a"]]))
    assert "limit of 100,000,000 bytes of memory" in refused.problem
    assert read.text == "a"


def test_the_questions_under_a_qualtrics_header_are_no_document(workbook, rows):
    header, questions = ["StartDate", "ResponseId", "Q1"], ["开始日期", "响应 ID", "Why?"]
    answer = [datetime.datetime(2024, 3, 1, 9), "R_a1", "Because"]
    for table in ([header, questions, answer], [header, answer]):
        assert rows(workbook(data=table), text="Q1", id="ResponseId") == [("R_a1", "Because", None)]
