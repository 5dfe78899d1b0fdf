"""Files that are alike, through the command that knows where each one lies."""

import csv
import json
import shutil
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from isthmus import Document, Workspace
from isthmus._workspace.store.sources import read_sources

LONG = [f"Guest {n} wrote at length about the room, the staff and the food." for n in range(5)]


@pytest.fixture
def add(cli, path, tmp_path, monkeypatch):
    """Write a sheet if its lines are given, add it, and return the messages."""
    monkeypatch.chdir(tmp_path)

    def run(name, lines=None, *options):
        if lines:
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text("\n".join(lines), "utf-8")
        return cli("aspects", "add", path, name, *options).stderr

    return run


@pytest.fixture
def sources(opened):
    def read():
        with opened.store.reading() as db:
            return {source.name: source.documents for source in read_sources(db)}

    return read


def quoted(texts):
    return ["text", *(f'"{text}"' for text in texts)]


def everything(workspace):
    return workspace.passages(workspace.set_topic("all").name)


def test_files_of_one_name_in_two_folders_are_two_sources(add, sources, tmp_path, monkeypatch):
    for month in ("jan", "feb"):
        (tmp_path / month).mkdir()
        monkeypatch.chdir(tmp_path / month)
        said = add("reviews.csv", ["text", "Good", f"Cold in {month}", f"Dark in {month}"])
    assert "--replace" not in said
    add("reviews.csv", ["text", "Good", "Mild", "Dark in feb"], "--replace")
    assert sources() == {"reviews.csv": 3, "feb/reviews.csv": 3}


def test_two_columns_of_one_sheet_are_two_sources(add, sources):
    sheet = ["id,pros,cons", "1,Quiet,Small", "2,None,None", "3,Cheap,Dirty"]
    add("stays.csv", sheet, "--text-column", "pros")
    assert "--replace" not in add("stays.csv", None, "--text-column", "cons")
    assert "Added 0 new" in add("stays.csv", None, "--text-column", "cons", "--replace")
    assert sources() == {"stays.csv": 3, "stays.csv (cons)": 3}


@pytest.mark.parametrize("texts", [LONG, ["Yes", "No", "Yes", "Yes", "No"]], ids=["long", "short"])
def test_a_renamed_copy_is_passed_over_with_a_note(add, sources, texts):
    add("a.csv", quoted(texts))
    assert "Kept 5 documents already in a.csv" in add(shutil.copy("a.csv", "copy.csv"))
    assert sources() == {"a.csv": 5, "copy.csv": 5}


def test_a_grown_copy_adds_only_its_new_rows(add, sources):
    add("a.csv", quoted(LONG[:3]))
    assert "Added 2 new" in add("b.csv", quoted(LONG[::-1]))
    assert sources() == {"a.csv": 3, "b.csv": 5}


def test_the_same_short_answers_in_another_survey_all_count(add, sources):
    add("a.csv", quoted(["Yes", "No", "Yes", "Yes", "No"]))
    add("b.csv", quoted(["Yes", "Yes", "No", "Yes", "No"]))
    assert sources() == {"a.csv": 5, "b.csv": 5}


def test_a_row_put_in_at_the_top_leaves_the_others_their_labels(add, path, labels_of):
    add("a.csv", quoted(LONG[1:]))
    workspace = Workspace(path)
    workspace.label("all", everything(workspace)[0], "room")
    assert "Added 1 new" in add("a.csv", quoted(LONG), "--replace")
    found = {passage.document: passage.text for passage in everything(workspace)}
    assert found == {f"a.csv:{row}": text for row, text in enumerate(LONG, 1)}
    assert labels_of(workspace, "all") == {LONG[1]: "room"}


def test_a_text_that_was_stored_with_its_markup_is_not_added_again(add, empty):
    empty.add([Document("Bed &amp; breakfast", id="1")], source="a.csv")
    assert "Added 0 new" in add("a.csv", ["id,text,stars", "1,Bed &amp; breakfast,4"])
    assert everything(empty)[0].fields["stars"] == "4"


def test_what_has_no_text_is_named(add):
    assert "blank.csv has no text" in add("blank.csv", ["id,text", "1,"])
    assert "no text in gaps.csv: '2'" in add("gaps.csv", ["id,text", "1,Fine", "2,"])


@pytest.mark.parametrize("name", ["a.csv", "renamed.csv"])
def test_an_edited_file_is_never_counted_twice(add, sources, name):
    add("a.csv", quoted(LONG))
    assert "--replace" in add(name, quoted([f"{LONG[0]} And more.", *LONG[1:]]))
    assert sources() == {"a.csv": 5}
    assert "Changed 1 document" in add(name, None, "--replace", "--source", "a.csv")
    assert sources() == {"a.csv": 5}


@pytest.mark.parametrize(
    ("new", "count"), [(f"{LONG[0]} And more.", 5), (LONG[0].replace("0", "9"), 6)]
)
def test_an_edit_is_told_from_a_new_row_in_a_renamed_and_sorted_file(add, path, new, count):
    add("a.csv", quoted(LONG))
    add("sorted.csv", quoted([*LONG[1:], new]))
    assert len(everything(Workspace(path))) == count


def test_a_folder_that_lost_one_page_and_gained_another_is_no_edited_file(add, sources):
    Path("pages").mkdir()
    for names in ("abc", "bcd"):
        Path("pages/a.html").unlink(missing_ok=True)
        for name, text in zip("abcd", LONG, strict=False):
            if name in names:
                Path(f"pages/{name}.html").write_text(f"<html><body><p>{text}</p></body></html>")
        add("pages")
    assert sources() == {"pages": 4}


def test_columns_come_back_as_they_were_given(empty):
    columns = {
        "outlet": "新华社",
        "day": date(2024, 3, 5),
        "at": datetime(2024, 3, 5, 12, 30),
        "price": Decimal("1.10"),
        "big": 2**70,
        "tags": ["text", 0, 2],
        "more": {"a": None},
        "seen": True,
        "body": "A flood came.",
    }
    empty.add([Document("A flood came.", fields=columns | {"n": np.int8(3), "gap": np.nan})])
    empty.add([{"text": "It left.", "outlet": "BBC"}])
    first, second = everything(empty)
    assert first.fields == columns | {"n": 3, "gap": None}
    assert second.fields["outlet"] == "BBC"


def test_a_passage_carries_the_title_but_only_its_own_part_of_the_text(add, cli, path):
    body = "股市上涨。" * 40 + "球队夺冠。" * 40
    add("a.csv", ["title,body,source,label", f"新闻,{body},Xinhua,kept"])
    cli("aspects", "topic", path, "all", "--aspect", "a")
    cli("aspects", "export", path, "all", "-o", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as sheet:
        rows = list(csv.DictReader(sheet))
    assert "".join(row["body"] for row in rows) == body
    own = {(row["title"], row["input_source"], row["label"], row["source"]) for row in rows}
    assert (own, len(rows) > 1) == ({("新闻", "Xinhua", "kept", "a.csv")}, True)
    assert "No row has a label" in cli("aspects", "label", path, "all", "--from", "out.csv").stderr


def test_changed_columns_are_taken(add, cli, path):
    def stars():
        cli("aspects", "topic", path, "all", "--aspect", "a")
        return json.loads(cli("aspects", "export", path, "all").stdout)["stars"]

    add("a.csv", ["text,stars", "Fine,3"])
    add("a.csv", ["text,stars", "Fine,4"])
    assert stars() == "4"
