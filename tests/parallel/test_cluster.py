import logging
import os
import signal
import socket
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import isthmus
from isthmus._parallel.cluster import cluster_map

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def client():
    """A real scheduler and two worker processes. A worker that dies is replaced."""
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            worker_dashboard_address=f"{LOOPBACK}:0",
            silence_logs=50,
        ) as cluster,
        Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


@pytest.fixture
def killed(client, tmp_path):
    """The first worker to answer a second chunk kills itself before it can hand that over."""
    note = tmp_path / "killed"

    class Killer(WorkerPlugin):
        def setup(self, worker):
            from isthmus._parallel.labelling import Labeller

            answer, calls = Labeller.__call__, []

            def fatal(labeller, chunk):
                calls.append(answer(labeller, chunk))
                if len(calls) == 2 and not note.exists():
                    note.touch()
                    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
                return calls[-1]

            Labeller.__call__ = fatal

    client.wait_for_workers(2)
    client.register_plugin(Killer(), name="killer")
    yield note
    client.unregister_worker_plugin("killer")


def test_a_cluster_gives_the_answers_of_one_process(cli, client, model, crawl, expected):
    on_cluster = ("predict", model, crawl, "--scheduler", client.scheduler.address)
    assert cli(*on_cluster).stdout == expected.stdout
    assert cli(*on_cluster, "-o", "out").stderr == expected.stderr
    parts = sorted(Path("out").glob("*.jsonl"))
    assert b"".join(map(Path.read_bytes, parts)) == expected.stdout_bytes
    assert "6 of 6 shards were already done" in cli(*on_cluster, "-o", "out").stderr


@pytest.mark.parametrize("output", ["out.jsonl", "-"], ids=["shards", "chunks"])
def test_no_row_is_lost_or_doubled_when_a_worker_is_killed(
    cli, client, model, crawl, expected, killed, output
):
    result = cli("predict", model, crawl, "--scheduler", client.scheduler.address, "-o", output)
    assert killed.exists()
    assert (result.stdout_bytes or Path(output).read_bytes()) == expected.stdout_bytes


def test_ib_counts_and_adapts_on_a_cluster_as_in_one_process(
    cli, client, examples, crawl, monkeypatch
):
    monkeypatch.setattr("isthmus._classify.class_counts.CHUNK", 10)
    monkeypatch.setattr("isthmus.estimators._bottleneck.SHARD_ROWS", 200)
    command = ("classify", examples / "english.csv", crawl, "--method", "ib", "--save")
    alone = cli(*command, "a.model")
    spread = cli(*command, "b.model", "--scheduler", client.scheduler.address)
    assert spread.stdout == alone.stdout != ""
    assert Path("a.model").read_bytes() == Path("b.model").read_bytes()


def test_a_mistake_met_by_a_worker_is_one_message(cli, client, model, crawl):
    address = client.scheduler.address
    result = cli("predict", model, crawl, "--strict", "--scheduler", address, "-o", "out.csv")
    assert result.stderr.startswith("Error: in/part-0.jsonl, line 60: it is not valid JSON")


def test_a_scheduler_that_does_not_answer_is_named(cli, model, crawl, monkeypatch):
    monkeypatch.setattr("isthmus._parallel.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{closed.getsockname()[1]}"
        result = cli("predict", model, crawl, "--scheduler", address)
    assert f"No Dask scheduler answers at {address}" in result.stderr


def test_a_scheduler_that_is_lost_is_one_message():
    addresses = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0"}
    with LocalCluster(n_workers=0, processes=True, silence_logs=50, **addresses) as cluster:

        def items():
            yield from range(2)
            cluster.close()
            yield from range(10)

        with (
            pytest.raises(isthmus.Error, match="lost its scheduler"),
            cluster_map(cluster.scheduler_address) as spread,
        ):
            list(spread(str, items()))
        assert not logging.getLogger("distributed.client").isEnabledFor(logging.ERROR)
