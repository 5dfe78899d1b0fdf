"""The parsers of tables, against the standard library's writers and against noise."""

import csv
import io
import json
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import isthmus
from isthmus._formats.tables import json_rows
from isthmus._formats.tables.nesting import field
from isthmus._formats.tables.tags import as_tags, joined

TEXTS = st.text('ab 股,;|"\n{}[]\\', min_size=1, max_size=12).map("x{}".format)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "data", "label", "labels", "0"]), inner)
    ),
    max_leaves=8,
)
TAGS = st.lists(st.text("a1体;,'\"[] ", min_size=1).map(str.strip).filter(bool), unique=True)


def read(name, content, **options):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content.encode())
        return list(isthmus.read(path, encoding="utf-8", **options))


@given(st.lists(TEXTS, min_size=1, max_size=6), st.sampled_from(",;\t|"), st.booleans())
def test_a_written_table_is_read_back(texts, separator, quote_all):
    table = io.StringIO()
    writer = csv.writer(table, delimiter=separator, quoting=int(quote_all))
    writer.writerows([("id", "text"), *enumerate(texts)])
    assert [each.text for each in read("a.csv", table.getvalue())] == texts


@given(st.lists(st.text('ab "', max_size=6).map("x{}".format) | st.just('"x'), min_size=1))
def test_a_table_that_quotes_nothing_loses_no_row(texts):
    lines = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert len(read("a.tsv", f"id\ttext\n{lines}")) == len(texts)


@given(st.lists(VALUES, max_size=5), st.integers(1, 9), st.sampled_from([None, 1]))
def test_an_array_is_the_same_wherever_its_blocks_end(values, size, indent):
    rows = [{"x": value} for value in values]
    text = json.dumps(rows, indent=indent)
    blocks = (text[start : start + size] for start in range(0, len(text), size))
    assert [entry.row() for entry in json_rows.array_entries(blocks)] == rows


@given(VALUES, st.sampled_from([None, "data.text", "data.0"]))
def test_any_json_gives_documents_or_an_error(value, column):
    with suppress(isthmus.Error):
        assert all(isinstance(x.text, str) for x in read("a.json", json.dumps(value), text=column))


@given(st.text('text,"\t\r\n ;a', max_size=60))
def test_any_table_gives_no_more_documents_than_it_has_lines(noise):
    with suppress(isthmus.Error):
        assert len(read("a.csv", f"id,text\n{noise}")) <= len(noise.splitlines())


@given(st.lists(st.sampled_from(["a", "b", 0, 2]), max_size=4), VALUES)
def test_a_path_finds_what_was_put_there(steps, value):
    nested = value
    for step in reversed(steps):
        nested = {step: nested} if isinstance(step, str) else [*["other"] * step, nested]
    assert field({"top": nested}, ".".join(["top", *map(str, steps)])) == value


@given(TAGS)
def test_tags_are_read_as_json_and_python_write_them(tags):
    assert as_tags(json.dumps(tags)) == as_tags(repr(tags)) == tuple(tags)
    cell = joined(tags)
    assert list(as_tags(cell) or filter(None, cell.split("; "))) == tags
