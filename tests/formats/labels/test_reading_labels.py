import openpyxl
import pandas as pd
import pytest

from isthmus import Document, Error
from isthmus._core.labels import Author, Label, Vocabulary
from isthmus._formats.labels.reading import read_labels


def test_a_row_says_who_gave_its_label_and_whether_blind(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_text(
        "id,label,Coder,by,blind\n1,a,Ann,,TRUE\n2,b,,teacher,0\n3,c,,model,\n4,,Bo,,\n"
    )
    assert [(x.item.id, x.value, x.author, x.blind) for x in read_labels(path)] == [
        ("1", ("a",), Author("person", "Ann"), True),
        ("2", ("b",), Author("teacher"), False),
        ("3", ("c",), Author("model"), False),
        ("4", None, Author("person", "Bo"), False),
    ]


def test_only_a_null_that_someone_wrote_says_that_no_label_fits():
    rows = [{"id": 1, "label": None}, {"id": 2}, {"id": 3, "label": None, "choices": "a | b"}]
    assert [x.value for x in read_labels(rows, null_is_none=True)] == [(), None, None]
    assert {x.value for x in read_labels(rows)} == {None}
    assert {x.value for x in read_labels(pd.DataFrame(rows), null_is_none=True)} == {None}


@pytest.mark.parametrize("label", ["[(0, 2, 'X')]", {"sport": 1, "health": 0}])
def test_a_structure_is_no_label(label):
    with pytest.raises(Error, match="is no label"):
        list(read_labels([{"id": 1, "label": label}]))


def test_labels_of_spans_are_refused():
    with pytest.raises(Error, match=r"Row 1: .* labels parts of the text"):
        list(read_labels([{"text": "a goal", "label": [[2, 6, "sport"]]}]))


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("SPORT.", ("sport",)),
        ("ورزشي", ("ورزشی",)),
        ('"sci_tech"', ("sci tech",)),
        ("sport#sci tech", ("sport", "sci tech")),
        ("sport, 1", ("sport", "1")),
        ("law, order", ("law, order",)),
        ("None of these.", ()),
        ("NA", None),
    ],
)
def test_a_label_is_spelled_as_it_is_known(typed, spelled):
    known = Vocabulary(["sport", "ورزشی", "sci tech", "law, order", "1"], tags=True)
    assert known.spell(Label(Document(""), "", (typed,))) == spelled


@pytest.mark.parametrize(
    ("typed", "message"), [("-1", "nearest is '1'"), ("sport; 1", "is several labels")]
)
def test_another_label_is_refused(typed, message):
    with pytest.raises(Error, match=f"line 3: .*{message}"):
        Vocabulary(["sport", "1"]).spell(Label(Document(""), "", (typed,), place="line 3"))


def test_a_row_of_a_misspelt_variable_is_not_dropped():
    rows = [{"id": 1, "variable": name, "label": "a"} for name in ("Tone", "aspct")]
    with pytest.raises(Error, match="Row 2: there is no variable 'aspct'; the nearest is 'aspect'"):
        list(read_labels(rows, variables=["tone", "aspect"]))


def test_labels_with_no_text_are_read_from_every_sheet_that_has_them(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for id in "ab":
        sheet = book.create_sheet()
        sheet.append(["id", "label"])
        sheet.append([id, "sport"])
    book.save(tmp_path / "a.xlsx")
    assert [x.item.id for x in read_labels(tmp_path / "a.xlsx")] == ["a", "b"]
