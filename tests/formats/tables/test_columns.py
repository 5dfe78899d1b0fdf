import pytest

import isthmus
from isthmus._formats import Reader, find_files


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("id,speech", "no text column.*'id', 'speech'.*--text-column"),
        ("content,body", "'content' or 'body'.*--text-column"),
        ("text,text", r"'text' or 'text \(2\)'.*--text-column"),
        ("text,category,class", "'category' or 'class'.*--label-column"),
    ],
)
def test_missing_or_ambiguous_columns_are_listed_with_the_option(save, rows, header, message):
    with pytest.raises(isthmus.Error, match=message):
        rows(save("a.csv", f"{header}\nx,y\n"))


def test_named_columns_are_found_in_any_case_and_joined(save, rows):
    name = save("a.csv", "Key,Lead,Story,Desk,text\n1,Win,We won,sport,other\n")
    found = rows(name, id="key", text=["lead", "STORY"], label="desk")
    assert found == [("1", "Win\n\nWe won", "sport")]


def test_html_in_a_cell_gives_its_text_and_the_kept_cell_stays(save):
    cells = ["<p style='x'><a href='https://a.test'>股市</a>上涨<br /></p>", "R&amp;D", "a < b & c"]
    documents = list(isthmus.read(save("a.csv", "\n".join(["text", *cells]))))
    assert [each.text for each in documents] == ["股市上涨", "R&D", "a < b & c"]
    assert [each.fields["text"] for each in documents] == cells


def test_a_named_column_must_be_there(save, rows):
    with pytest.raises(isthmus.Error, match="no column 'body'"):
        rows(save("a.csv", "text\nx\n"), text="body")


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("标题,正文\na,b", "a\n\nb"),
        ("text,title\nb,a", "a\n\nb"),
        ("title,selftext\na,b", "a\n\nb"),
        ("subject,body\na,b", "a\n\nb"),
        ("subject,text\npolitics,b", "b"),
        ("title,text\nWe won…,We won at last", "We won at last"),
    ],
)
def test_a_title_joins_its_body_once(save, rows, table, text):
    assert rows(save("a.csv", table))[0][1] == text


def test_numbers_name_the_columns_of_a_table_with_no_header(save, rows):
    name = save("a.csv", "sport,We won\nmoney,Shares fell\n")
    assert rows(name, text="2", label="1") == [
        ("a.csv:1", "We won", "sport"),
        ("a.csv:2", "Shares fell", "money"),
    ]


def test_options_shared_by_unlike_files_apply_where_they_fit(save):
    files = find_files(
        [save("a.jsonl", '{"text": "Café £5"}'), save("b.txt", "稿件\n股市上涨\n", "gbk")]
    )
    reader = Reader.of(text="稿件", encoding="gbk", format="csv").where_fitting()
    assert [document.text for document in reader.documents(files)] == ["Café £5", "股市上涨"]
