import json

import pytest

import isthmus

ONE, TWO = {"id": 1, "text": "股市上涨"}, {"id": 2, "text": "We won"}

SHAPES = {
    "lines": f"{json.dumps(ONE)}\n\n{json.dumps(TWO)}",
    "array": json.dumps([ONE, TWO]),
    "indented array": json.dumps([ONE, TWO], indent=2),
    "an item a line": f"[\n{json.dumps(ONE)},\n{json.dumps(TWO)}\n]",
    "wrapper": json.dumps({"message": "ok", "count": 2, "data": [ONE, TWO]}, indent=1),
    "wrapper in a wrapper": json.dumps({"code": 0, "result": {"items": [ONE, TWO]}}),
    "jq": json.dumps(ONE, indent=2) + "\n" + json.dumps(TWO, indent=2),
    "keyed by id": json.dumps({"1": {"text": "股市上涨"}, "2": {"text": "We won"}}),
    "lists by column": json.dumps({"id": [1, 2], "text": ["股市上涨", "We won"]}),
    "data frame": json.dumps(
        {"id": {"0": 1.0, "1": 2.0}, "text": {"0": "股市上涨", "1": "We won"}}
    ),
    "split": json.dumps({"columns": ["id", "text"], "data": [[1, "股市上涨"], [2, "We won"]]}),
}


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ""])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_export_gives_the_same_rows(save, rows, shape, suffix):
    expected = [("1", "股市上涨", None), ("2", "We won", None)]
    assert rows(save("export" + suffix, SHAPES[shape])) == expected


def test_values_that_python_writes_are_read(save, rows):
    lines = [
        {"id": 10**25, "text": "a\ud800\0", "label": float("nan")},
        {"id": "007", "text": ["a", "b"], "label": False},
        {"id": 0, "text": None, "label": ["sport"]},
    ]
    assert rows(save("a.jsonl", "\n".join(map(json.dumps, lines)))) == [
        (str(10**25), "a\ufffd ", None),
        ("007", "a\nb", "false"),
        ("0", "", "sport"),
    ]


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "not valid JSON"),
        ('{"id": 5}', "no text column"),
        ("7", "not a JSON object"),
        ('{"text": ' + "[" * 150 + "]" * 150 + "}", "limit of 100 levels"),
        ('{"text": ' + "[" * 100_000, "limit of 100 levels"),
    ],
    ids=["cut", "no text", "number", "deep", "very deep"],
)
def test_one_broken_line_is_named_and_the_rest_are_read(save, line, cause, position):
    lines = ['{"text": "a"}', '{"text": "b"}']
    lines.insert(position, line)
    name = save("a.jsonl", "\n".join(lines))
    documents = list(isthmus.read(name))
    broken = documents.pop(position)
    assert broken.problem.startswith(f"a.jsonl, line {position + 1}: ")
    assert cause in broken.problem
    assert [document.text for document in documents] == ["a", "b"]
    with pytest.raises(isthmus.Error, match=cause):
        list(isthmus.read(name, strict=True))


def test_a_record_past_the_size_limit_is_refused_alone(save):
    name = save("a.jsonl", '{"text": "' + "a" * 20_000_000 + '"}\n{"text": "b"}\n')
    huge, small = isthmus.read(name)
    assert "limit of 20,000,000" in huge.problem
    assert small.text == "b"


def test_a_file_with_no_text_in_any_row_is_a_mistake(save, rows):
    with pytest.raises(isthmus.Error, match=r"'id', 'speech'.*--text-column"):
        rows(save("a.jsonl", '{"id": 1, "speech": "x"}\n' * 200))


def test_a_long_array_streams_and_a_cut_in_it_is_named(save):
    texts = [f"{n} ]" + "长" * (n**3 % 90_001) for n in range(60)]
    array = json.dumps([{"text": text} for text in texts], ensure_ascii=False)
    assert [document.text for document in isthmus.read(save("a.json", array))] == texts
    for cut in (1, 9):
        *good, last = isthmus.read(save("a.json", array[:-cut]))
        assert last.problem.startswith(f"a.json, after item {len(good)}: the JSON array is cut off")
        assert [document.text for document in good] == texts[: 60 if cut == 1 else 59]


def test_an_item_too_deep_to_parse_says_that_the_rest_was_not_read(save):
    deep = "[" * 100_000 + "]" * 100_000
    first, second = isthmus.read(save("a.json", f'["a", {{"text": {deep}}}, "c"]'))
    assert first.text == "a"
    assert "after item 1: the next item is nested deeper" in second.problem
    assert second.problem.endswith("The rest of the file was not read.")
