import pandas
import pyreadstat
import pytest

import isthmus

TABLE = pandas.DataFrame(
    {"id": [7.0, 8.0, 9.0], "text": ["We won", "Shares fell", ""], "label": [1.0, 2.0, None]}
)
LABELS = {"variable_value_labels": {"label": {1: "体育", 2: "money"}}}


@pytest.mark.parametrize(
    ("name", "write", "options", "labels"),
    [
        ("a.sav", pyreadstat.write_sav, LABELS, ["体育", "money"]),
        ("a.zsav", pyreadstat.write_sav, LABELS | {"compress": True}, ["体育", "money"]),
        (
            "a.sav",
            pyreadstat.write_sav,
            LABELS | {"missing_ranges": {"label": [2]}},
            ["体育", None],
        ),
        ("a.dta", pyreadstat.write_dta, LABELS, ["体育", "money"]),
        ("a.por", pyreadstat.write_por, {}, ["1", "2"]),
        ("a.xpt", pyreadstat.write_xport, {}, ["1", "2"]),
    ],
    ids=["sav", "zsav", "declared missing", "dta", "por", "xpt"],
)
def test_values_are_read_as_their_labels(tmp_path, rows, name, write, options, labels):
    write(TABLE, tmp_path / name, **options)
    expected = [("7", "We won", labels[0]), ("8", "Shares fell", labels[1]), ("9", "", None)]
    assert rows(tmp_path / name) == expected


def test_a_damaged_file_is_named(save, rows):
    with pytest.raises(isthmus.Error, match=r"a\.sav: it is damaged"):
        rows(save("a.sav", b"$FL2 cut off"))
