import json

import pytest

import isthmus
from isthmus._formats import writing


def tags(*sources, **options):
    return [(each.label, each.labels) for each in isthmus.read(*sources, **options)]


@pytest.mark.parametrize("column", ["label", "labels"])
def test_a_json_list_is_tags_and_one_tag_is_the_label_too(save, column):
    values = [["b", "a", "b "], ["a"], [], "a; b", None, [1, 2.0]]
    name = save("a.jsonl", "\n".join(json.dumps({"text": "x", column: v}) for v in values))
    assert tags(name) == [
        (None, ("b", "a")),
        ("a", ("a",)),
        (None, ()),
        ("a; b", None),
        (None, None),
        (None, ("1", "2")),
    ]


@pytest.mark.parametrize(
    "cell", ['["a", "体育"]', "['a', '体育']", "['a' '体育']", '{"choices": ["a", "体育"]}']
)
def test_a_list_may_be_written_in_a_cell(save, cell):
    quoted = cell.replace('"', '""')
    assert tags(save("a.csv", f'text,label\nx,"{quoted}"\n')) == [(None, ("a", "体育"))]


@pytest.mark.parametrize("cell", ["[other]", "[1-5]", "['a'"])
def test_a_label_in_brackets_is_no_list(save, cell):
    assert tags(save("a.csv", f"text,label\nx,{cell}\n")) == [(cell, None)]


def test_repeated_label_columns_are_tags(save):
    name = save("a.csv", "text,Sport,health\nw,1,TRUE\nx,０,1.00\ny,0,\nz,,\n")
    assert tags(name, label=["sport", "health"]) == [
        (None, ("Sport", "health")),
        ("health", ("health",)),
        (None, ()),
        (None, None),
    ]


def test_a_cell_that_is_not_0_or_1_stops_the_reading(save):
    name = save("a.csv", "text,a,b\nx,1,0\ny,0,maybe\n")
    with pytest.raises(isthmus.Error, match=r"a.csv, line 3: column 'b' holds 'maybe', not 0 or 1"):
        tags(name, label=["a", "b"])


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_written_tags_read_back(tmp_path, suffix):
    given = [["a", "b"], ["a"], [], ["a;b", "c"], ["[1]"]]
    with writing(path := tmp_path / f"a.{suffix}", ["label", "labels", "confidence"]) as write:
        for each in given:
            write({"text": "x", "label": [*each, None][0], "labels": each, "confidence": 0.5})
    assert [list(found) for _, found in tags(path)] == given
    assert suffix != "csv" or "x,a,a; b," in path.read_text("utf-8")


def test_label_studio_gives_each_task_its_first_finished_annotation(save):
    def done(*choices):
        return {"result": [{"value": {"start": 0}}, {"value": {"choices": choices}}]}

    skipped = {"result": [], "was_cancelled": True}
    annotations = [[done("a")], [skipped, done("a", "b"), done("c")], [], [skipped]]
    tasks = [{"id": 7, "annotations": each, "data": {"text": "x"}} for each in annotations]
    name = save("a.json", json.dumps(tasks))
    assert tags(name) == [("a", ("a",)), (None, ("a", "b")), (None, None), (None, None)]
    assert {(each.id, each.text) for each in isthmus.read(name)} == {("7", "x")}
