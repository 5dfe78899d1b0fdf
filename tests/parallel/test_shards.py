import json
import os
import shutil
from pathlib import Path

import pytest

import isthmus
from isthmus._parallel.shards import Shard


def joined(folder):
    return b"".join(path.read_bytes() for path in sorted(Path(folder).glob("*.jsonl")))


@pytest.fixture
def written(monkeypatch):
    """The names of the shards that get written. Writing those in `fatal` interrupts the run."""
    names, write = type("Names", (list,), {"fatal": ()})(), Shard.write

    def watched(shard, start, answers):
        if shard.output.stem in names.fatal:
            raise KeyboardInterrupt
        names.append(shard.output.stem)
        return write(shard, start, answers)

    monkeypatch.setattr(Shard, "write", watched)
    return names


def test_a_folder_gets_an_output_for_each_file(cli, model, crawl, expected):
    assert cli("predict", model, crawl, "-o", "out").stderr == expected.stderr
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == [
        f"part-{n}.jsonl" for n in range(6)
    ]
    assert joined("out") == expected.stdout_bytes


@pytest.mark.parametrize("output", ["out/", "out.jsonl"])
def test_an_interrupted_run_resumes(cli, model, crawl, expected, written, output):
    written.fatal = ["part-4"]
    assert cli("predict", model, crawl, "-o", output).exit_code == 1
    assert not Path("out.jsonl").exists()
    written.fatal = []
    result = cli("predict", model, crawl, "-o", output)
    assert written == [f"part-{n}" for n in range(6)]
    assert result.stderr == "4 of 6 shards were already done.\n" + expected.stderr
    assert joined("out" if output == "out/" else ".") == expected.stdout_bytes
    assert not list(Path().glob(".*"))


def test_only_what_has_changed_is_redone(cli, model, crawl, written):
    cli("predict", model, crawl, "-o", "out")
    written.clear()
    changed = Path("in/part-1.jsonl")
    changed.write_text(changed.read_text().replace('"1-', '"x-'))  # the size stays
    os.utime(changed, (1, 1))
    Path("out/part-2.jsonl").unlink()
    Path("out/part-3.jsonl").write_text("{}\n")
    Path("out/.isthmus/part-4.done").write_text("[")
    cli("predict", model, crawl, "-o", "out")
    assert written == ["part-1", "part-2", "part-3", "part-4"]


@pytest.mark.parametrize("change", ["model", "--explain", "--keep-columns", "--encoding=utf-8"])
def test_another_model_or_option_redoes_everything(cli, model, crawl, written, change):
    shutil.copy(model, "my.model")
    cli("predict", "my.model", crawl, "-o", "out")
    if change == "model":
        isthmus.Classifier(method="nb").fit([("股市", "a"), ("球队", "b")]).save("my.model")
    cli("predict", "my.model", crawl, "-o", "out", *[change] * (change != "model"))
    assert len(written) == 12


def test_standard_input_is_never_taken_for_done(cli, model, crawl):
    for text in ("股市", "球队"):
        cli("predict", model, "-", "-o", "out", "--keep-columns", stdin=text)
    assert json.loads(joined("out"))["text"] == "球队"


def test_pages_share_a_shard_and_like_names_stay_apart(cli, model, crawl):
    for name in ("more/a/1.html", "more/a/2.html", "more/b/x.jsonl", "more/c/X.csv"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("")
    cli("predict", model, "more", "-o", "out")
    lengths = {path.name: len(path.read_bytes().splitlines()) for path in Path("out").glob("[!.]*")}
    assert lengths == {"1.jsonl": 2, "x.jsonl": 0, "X-2.jsonl": 0}


def test_outputs_left_from_other_inputs_are_not_mixed_with_new_ones(cli, model, crawl):
    cli("predict", model, crawl, "-o", "out")
    result = cli("predict", model, "in/part-0.jsonl", "-o", "out")
    assert result.exit_code == 1
    assert "from other inputs: 5, such as part-1.jsonl" in result.stderr


@pytest.mark.parametrize(("source", "output"), [("in/*", "in"), ("in", "in/out/"), (".", "out")])
def test_outputs_may_not_join_the_inputs(cli, model, crawl, source, output):
    before = joined("in")
    result = cli("predict", model, source, "-o", output)
    assert (result.exit_code, joined("in")) == (1, before)
    assert "Name another folder" in result.stderr


def test_a_marker_of_format_1_is_still_honoured(tmp_path):
    shard = Shard([], tmp_path / "part.jsonl", "abc")
    shard.output.write_bytes(b"{}\n")
    shard.marker.parent.mkdir()
    shutil.copy(Path(__file__).parent.parent / "stored" / "shard-1.done", shard.marker)
    assert shard.finished().labels == {"sport": 1}
