import zipfile

import numpy as np
import pytest
from scipy import sparse

from isthmus import Error
from isthmus._core.archive import read_archive, write_archive

STATE = {"words": ["经济"], "parts": [{"w": np.arange(3.0)}], "m": sparse.csr_array([[0, 2.0]])}


@pytest.fixture
def path(tmp_path):
    write_archive(tmp_path / "file", "model", 1, STATE)
    return tmp_path / "file"


def test_nested_arrays_come_back(path):
    state = read_archive(path, "model", 1, dict)
    assert state["words"] == ["经济"]
    assert state["parts"][0]["w"].tolist() == [0, 1, 2]
    assert state["m"].toarray().tolist() == [[0, 2]]


def test_the_same_state_gives_the_same_bytes(path, tmp_path):
    write_archive(tmp_path / "twin", "model", 1, STATE)
    assert (tmp_path / "twin").read_bytes() == path.read_bytes()


def test_a_newer_format_asks_for_an_upgrade(path):
    write_archive(path, "model", 2, STATE)
    with pytest.raises(Error, match=r"newer Isthmus.*Upgrade"):
        read_archive(path, "model", 1, dict)


def test_another_kind_of_file_is_named(path):
    with pytest.raises(Error, match="holds an isthmus-model"):
        read_archive(path, "lexicon", 1, dict)


def test_any_cut_or_flipped_byte_is_reported_or_harmless(path):
    whole = path.read_bytes()
    for at in range(0, len(whole), 7):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                state = read_archive(path, "model", 1, dict)
            except Error:
                continue
            assert state["parts"][0]["w"].tolist() == [0, 1, 2]


def test_a_pickled_array_is_never_loaded(path):
    with zipfile.ZipFile(path) as archive:
        header = archive.read("header.json")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", header)
        with archive.open("0.npy", "w") as member:
            np.save(member, np.array([{}], dtype=object))
    with pytest.raises(Error, match="damaged"):
        read_archive(path, "model", 1, dict)


def test_equal_arrays_are_stored_once(tmp_path):
    state = {"a": np.zeros(4), "b": np.zeros(4), "c": np.zeros((2, 2)), "d": np.zeros(4, "i8")}
    write_archive(tmp_path / "file", "model", 1, state)
    with zipfile.ZipFile(tmp_path / "file") as archive:
        assert len(archive.namelist()) == 4  # with the header
    found = read_archive(tmp_path / "file", "model", 1, dict)
    assert [(x.shape, x.dtype) for x in found.values()] == [
        (x.shape, x.dtype) for x in state.values()
    ]
