import itertools
import multiprocessing
import operator
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

import isthmus
from isthmus._parallel.processes import process_map


def test_two_processes_give_the_answers_and_the_summary_of_one(cli, model, crawl, expected):
    result = cli("predict", model, crawl, "--jobs", 2, "-o", "out.jsonl")
    assert Path("out.jsonl").read_bytes() == expected.stdout_bytes
    assert result.stderr == expected.stderr


def test_the_map_keeps_the_order_and_reads_only_a_little_ahead():
    numbers = itertools.count()
    with process_map(2) as spread:
        assert list(itertools.islice(spread(str, numbers), 50)) == list(map(str, range(50)))
        assert next(numbers) < 100
        with pytest.raises(ValueError, match="'x'"):
            list(spread(int, ["1", "x"]))


def test_by_default_only_large_input_starts_workers(monkeypatch):
    monkeypatch.setattr("isthmus._parallel.processes.usable_cores", lambda: 2)
    with process_map(None) as spread:
        assert set(spread(operator.call, [os.getpid] * 3)) == {os.getpid()}
        assert set(spread(operator.call, [os.getpid] * 50)) - {os.getpid()}


def test_a_worker_that_dies_ends_the_run_with_a_message():
    with process_map(2) as spread, pytest.raises(isthmus.Error, match="worker process died"):
        list(spread(os._exit, [1, 1]))


def test_workers_leave_when_their_parent_is_killed():
    script = """
import sys, time
from isthmus._parallel.processes import process_map
with process_map(2) as spread:
    print(next(spread(time.sleep, [0, 3600, 3600])), flush=True)
    sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        parent.stdout.readline()
        parent.kill()
        # The workers share the pipe, so it ends only when the last of them has gone.
        assert parent.communicate()[0] == b""


def test_a_stopped_run_does_not_wait_for_its_workers():
    with process_map(2) as spread:
        assert next(spread(time.sleep, [0, 3600, 3600])) is None
    assert multiprocessing.active_children() == []


def test_an_error_in_the_main_process_waits_for_the_results_before_it():
    found = []
    with process_map(2) as spread, pytest.raises(ValueError, match="'x'"):
        found.extend(spread(int, ["1", "2", "3", "4", "x"]))
    assert found == [1, 2, 3, 4]


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    @contextmanager
    def pool(size):
        yield SimpleNamespace(map=lambda function, items, join_in: [size])

    monkeypatch.setattr("isthmus._parallel.pool.worker_pool", pool)
    monkeypatch.setattr("isthmus._parallel.processes.sys", SimpleNamespace(platform="win32"))
    with process_map(128) as spread:
        assert list(spread(str, range(2))) == [61]


def test_a_temporary_folder_that_cannot_be_written_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    message = "Cannot write a temporary file in .*gone: .*TMPDIR"
    with process_map(2) as spread, pytest.raises(isthmus.Error, match=message):
        list(spread(str, range(2)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_workers_are_forked_only_from_a_process_with_one_thread():
    script = """
import sys, threading
from isthmus._parallel.processes import process_map
def inherited():
    with process_map(2) as spread:
        return next(spread(eval, ["'marked' in __import__('sys').modules"] * 2))
sys.modules["marked"] = sys
print(inherited())
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(inherited())
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert printed.split() == [b"True", b"False"]
