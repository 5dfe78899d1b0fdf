import errno
import subprocess
import sys

import pytest

from isthmus import Error
from isthmus._core.atomic import replacing


def test_a_full_disk_leaves_the_earlier_file_and_no_draft(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"earlier")
    with pytest.raises(Error, match="No space left"), replacing(path) as stream:
        stream.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_a_killed_writer_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"earlier")
    script = (
        "import os, sys; from isthmus._core.atomic import replacing\n"
        "with replacing(sys.argv[1]) as s: s.write(b'half'); s.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_bytes() == b"earlier"


def test_a_link_and_the_files_permissions_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"earlier")
    real.chmod(0o600)
    link.symlink_to(real)
    with replacing(link) as stream:
        stream.write(b"later")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"later", 0o600)


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("no/out", "no folder")])
def test_an_impossible_place_is_named(tmp_path, name, cause):
    with pytest.raises(Error, match=cause), replacing(tmp_path / name):
        pass
