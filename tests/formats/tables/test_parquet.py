import datetime
from decimal import Decimal

import pyarrow as arrow
import pyarrow.parquet
import pytest

import isthmus
from isthmus._formats import find_files, read_rows, with_columns, writing

EPOCH = datetime.datetime(1970, 1, 1)
TICK = datetime.timedelta(microseconds=1)
EAST = datetime.timezone(datetime.timedelta(hours=8))
AWKWARD = {
    "timestamp": (arrow.timestamp("ns"), 1_001, EPOCH + TICK),
    "duration": (arrow.duration("ns"), 1_001, TICK),
    "time": (arrow.time64("ns"), 1_001, datetime.time(microsecond=1)),
    "unknown zone": (arrow.timestamp("ms", "Mars/Gale"), 0, EPOCH.replace(tzinfo=datetime.UTC)),
    "far date": (arrow.date32(), 2_932_897, "10000-01-01"),
    "list": (arrow.list_(arrow.duration("ns")), [1_001], [TICK]),
    "struct": (arrow.struct([("a", arrow.duration("ns"))]), {"a": 1_001}, {"a": TICK}),
    "map": (arrow.map_(arrow.string(), arrow.duration("ns")), [("a", 1_001)], [("a", TICK)]),
    "binary": (arrow.binary(), b"\xff\0", b"\xff\0"),
    "decimal": (arrow.decimal128(10, 2), Decimal("1.50"), Decimal("1.50")),
    "confidence": (arrow.int8(), 3, 3),
}


@pytest.fixture
def awkward(tmp_path):
    columns = {name: arrow.array([value, None], kind) for name, (kind, value, _) in AWKWARD.items()}
    pyarrow.parquet.write_table(arrow.table(columns | {"text": ["a", "b"]}), tmp_path / "a.parquet")
    return tmp_path / "a.parquet"


def test_values_that_python_cannot_hold_do_not_make_a_file_damaged(awkward):
    assert list(read_rows(awkward)) == [
        {name: value for name, (*_, value) in AWKWARD.items()} | {"text": "a"},
        dict.fromkeys(AWKWARD) | {"text": "b"},
    ]


def test_kept_columns_of_parquet_are_copied_exactly(awkward, tmp_path):
    files, output = find_files([awkward, awkward]), tmp_path / "out.parquet"
    with writing(output, ["id", "confidence"], kept_from=files) as write:
        for document in isthmus.read(awkward, awkward):
            write(with_columns(document.fields, {"id": document.id, "confidence": 0.5}))
    given, found = map(pyarrow.parquet.read_table, (awkward, output))
    for name in AWKWARD:
        kept = found["input_confidence" if name == "confidence" else name]
        assert kept.equals(arrow.concat_tables([given, given])[name]), name
    assert found["confidence"].to_pylist() == [0.5] * 4


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([EPOCH.replace(tzinfo=EAST), None], None),
        ([b"\xff", b""], None),
        ([[], [1, 2], [2.5]], None),
        ([{"a": "x"}, None], None),
        ([Decimal("1.5"), Decimal("100.25")], None),
        ([1, 2**60], None),
        ([0.5, 2**60 + 1], ["0.5", "1152921504606846977"]),
        ([[0.5], [2**60 + 1]], ["[0.5]", "[1152921504606846977]"]),
        ([["a"], [1]], ['["a"]', "[1]"]),
        ([EPOCH.date(), EPOCH + TICK], [EPOCH, EPOCH + TICK]),
        (
            [EPOCH, EPOCH.replace(tzinfo=EAST)],
            ["1970-01-01T00:00:00", "1970-01-01T00:00:00+08:00"],
        ),
    ],
)
def test_a_column_keeps_its_values_or_else_is_text(tmp_path, monkeypatch, values, expected):
    monkeypatch.setattr("isthmus._formats.outputs.parquet_output.BATCH", 1)
    with writing(tmp_path / "a.parquet", []) as write:
        for value in values:
            write({"x": value})
    assert [row["x"] for row in read_rows(tmp_path / "a.parquet")] == (expected or values)


def test_tags_are_a_list_of_text_even_if_no_row_has_any(tmp_path):
    with writing(tmp_path / "a.parquet", ["labels"]) as write:
        write({"text": "a", "labels": []})
    assert pyarrow.parquet.read_schema(tmp_path / "a.parquet").types[1].value_type == arrow.string()
    assert next(isthmus.read(tmp_path / "a.parquet")).labels == ()


def test_a_partitioned_folder_gives_its_columns_back(tmp_path):
    import pyarrow.parquet

    rows = [
        {"text": "a", "label": "体育/足球", "year": 2024},
        {"text": "b", "label": None, "year": 7},
    ]
    table = pyarrow.Table.from_pylist(rows)
    pyarrow.parquet.write_to_dataset(table, tmp_path / "set", partition_cols=["year", "label"])
    pyarrow.parquet.write_metadata(table.schema, tmp_path / "set/_metadata")
    found = [(x.text, x.label, x.fields["year"]) for x in isthmus.read(tmp_path / "set")]
    assert found == [("a", "体育/足球", "2024"), ("b", None, "7")]


def test_a_text_that_is_stored_once_is_held_once(tmp_path):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.table({"text": ["ab" * 500] * 9}), tmp_path / "a.parquet")
    assert len({id(x.fields["text"]) for x in list(isthmus.read(tmp_path / "a.parquet"))}) == 1
