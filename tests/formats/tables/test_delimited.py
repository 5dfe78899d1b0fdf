import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import isthmus

CLEAN = "id,text,label\n1,股市大幅上涨,财经\n2,The team won,sport\n"
ROWS = [("1", "股市大幅上涨", "财经"), ("2", "The team won", "sport")]

SAVED = {
    "bom": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "full-width commas": CLEAN.replace(",", "，"),
    "spaces after commas": CLEAN.replace(",", ", ").replace("The team won", '"The team won"'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "declared separator": "sep=^\n" + CLEAN.replace(",", "^"),
    "title": "News export, March 2024\n\n" + CLEAN,
    "title that is a column's name": "Content,,\n,,\n" + CLEAN,
    "title with a stray quote": '"Our news\n' + CLEAN,
    "fenced": f"```csv\n{CLEAN}```\n",
    "fenced in a chat's reply": f"Here it is:\n\n```\n{CLEAN}```\n\nShall I add more?",
    "R's escapes": CLEAN.replace("财经", "<U+8D22><U+7ECF>"),
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "padded headers": CLEAN.replace("id,text,label", " ID , Text ,LABEL"),
    "chinese headers": CLEAN.replace("id,text,label", "编号,文本,标签"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "two files joined": CLEAN.replace("\n2,", "\n\ufeffid,text,label\n2,"),
}


@pytest.mark.parametrize("suffix", [".csv", ".TSV", ".txt"])
@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one(save, rows, form, suffix):
    assert rows(save("news" + suffix, SAVED[form])) == ROWS


def test_line_breaks_huge_cells_and_hashes_make_one_row_each(save, rows):
    huge = "长" * 5_000_000
    name = save("a.csv", f'id,text\n1,"第一行\n第二行"\n2,{huge}\n#3,hash\n')
    assert rows(name) == [("1", "第一行\n第二行", None), ("2", huge, None), ("#3", "hash", None)]


def test_values_are_kept_as_typed(save, rows):
    labels = ["NA", "None", "null", "yes", "1.0"]
    name = save("a.csv", "id,text,label\n" + "".join(f"007,x,{label}\n" for label in labels))
    assert rows(name) == [("007", "x", label) for label in labels]


def test_a_row_without_an_id_is_named_by_file_and_number(save, rows):
    assert [row[0] for row in rows(save("a.csv", "text,id\nx,\n\ny,b\nz\n"))] == [
        "a.csv:1",
        "b",
        "a.csv:3",
    ]


def test_a_lone_column_keeps_its_commas_and_its_empty_cells(save, rows):
    name = save("a.csv", 'Reviews of May\ntext\nGood, cheap; fast\n\n""\n\u3000\n')
    assert [row[1] for row in rows(name)] == ["Good, cheap; fast", "", "\u3000"]


def test_a_value_that_is_a_column_name_is_not_taken_for_the_header(save, rows):
    name = save("a.csv", "speech,kind\nHello,review\nBye,comment\n")
    with pytest.raises(isthmus.Error, match="'speech', 'kind'"):
        rows(name)


def test_a_row_with_too_many_cells_is_unreadable_not_shifted(save):
    first, second = isthmus.read(save("a.csv", "text,label\nwell, then,sport\nfine,money\n"))
    assert first.problem.startswith("a.csv, line 2: it has 3 cells under 2 headers")
    assert (second.text, second.label) == ("fine", "money")


@pytest.mark.parametrize("later", ["c", '"c"'])
def test_an_unclosed_quote_costs_only_its_own_row(save, later):
    documents = list(isthmus.read(save("a.csv", f'id,text\n1,"a\n2,b\n3,{later}\n')))
    assert documents[0].problem.startswith("a.csv, line 2: a quote is opened")
    assert [document.text for document in documents] == ["", "b", "c"]


def test_a_table_that_quotes_nothing_may_start_a_cell_with_a_quote(save, rows):
    name = save("a.tsv", 'id\ttext\n1\t"Yes," she said\n2\tno\n')
    assert [row[1] for row in rows(name)] == ['"Yes," she said', "no"]


def test_quotes_that_never_pair_up_are_not_read_over_and_over(save):
    documents = list(isthmus.read(save("a.csv", "id,text\n1,a\n" * 30 + 'x","y\n' * 2_000)))
    assert "quotes do not pair up" in documents[-1].problem


cells = st.text(st.sampled_from('ab中 ,;\t|"\n'), min_size=1).filter(str.strip)


@given(st.lists(cells, min_size=1), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, texts, separator):
    table = io.StringIO(newline="")
    csv.writer(table, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_bytes(table.getvalue().encode())
    assert [document.text for document in isthmus.read(path)] == texts


def test_stray_quotes_between_tabs_swallow_no_rows(save, rows, caplog):
    caplog.set_level("INFO")
    name = save("a.tsv", 'id\ttext\nn1\t"We won\nn2\tShares fell\nn3\tA screen of 6.1"\nn4\tEnd\n')
    assert [row[1] for row in rows(name)] == ['"We won', "Shares fell", 'A screen of 6.1"', "End"]
    assert "a.tsv, lines 2 to 4: stray quotes" in caplog.text


def test_stray_quotes_between_commas_swallow_no_rows(save, rows):
    found = rows(save("a.csv", 'text,label\n"We won,a\nShares fell,b\nIt is 6.1",a\n'))
    assert [row[1] for row in found] == ['"We won', "Shares fell", 'It is 6.1"']


@pytest.mark.parametrize(
    "cell", ["List\n1,apples\n2,pears", "Diary\nDay 1, rain\nDay 2, sun", "Run\n```\nls\n```\nnow"]
)
def test_a_cell_whose_lines_look_a_little_like_rows_stays_whole(save, rows, cell):
    assert rows(save("a.csv", f'id,text\n7,"{cell}"\n')) == [("7", cell, None)]


@pytest.mark.parametrize(
    "table",
    [",text,label\n1,a,x\n2,b,y\n3,c,NA", "age,text,label\n31,a,x\nNA,b,y\n45,c,NA"],
    ids=["numbered rows", "among numbers"],
)
def test_r_is_known_even_where_it_quotes_nothing(save, rows, table):
    assert [row[2] for row in rows(save("a.csv", table))] == ["x", "y", None]


@pytest.mark.parametrize("separator", ",;\t")
def test_rs_bare_na_is_missing_and_its_quoted_one_is_text(save, rows, separator):
    table = '""|"id"|"text"|"label"\n"1"|1|"a|NA|""b""\nc"|NA\n"2"|2|NA|"NA"\n'
    found = rows(save("a.csv", table.replace("|", separator)))
    assert found == [("1", 'a|NA|"b"\nc'.replace("|", separator), None), ("2", "", "NA")]


@pytest.mark.parametrize("separator", ",\t")
def test_a_cell_of_several_lines_is_no_cause_for_doubt(save, rows, caplog, separator):
    table = 'text|label\nWin|a\n"Hello, all\nand goodbye"|a\n'.replace("|", separator)
    assert rows(save("a.csv", table))[1][1] == "Hello, all\nand goodbye"
    assert not caplog.text


@pytest.mark.parametrize(
    "head",
    [
        'ResponseId,Q1\nResponse ID,Why?\n"{""ImportId"":""_recordId""}","{""ImportId"":""Q""}"\n',
        "Respondent ID,Q1,Collector ID\n,Open-Ended Response,\n",
    ],
    ids=["Qualtrics", "SurveyMonkey"],
)
def test_the_further_header_rows_of_a_survey_are_no_documents(save, rows, head):
    assert [row[1] for row in rows(save("a.csv", f"{head}1,Because\n"), text="Q1")] == ["Because"]
