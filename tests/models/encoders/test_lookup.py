"""Names, downloads and saved models, against a hub that the tests serve themselves."""

import hashlib
import json
import os
import shlex
import shutil
import ssl
import subprocess
import threading
from contextlib import nullcontext
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants

from isthmus import Error
from isthmus._core.progress import shown_by
from isthmus._models.encoders import download, format_1, lookup
from isthmus._models.encoders.declarations import Folder, declared
from isthmus._models.encoders.spec import KNOWN

PINNED, LATEST = "a" * 40, "b" * 40
MODULES = [
    {"path": "", "type": "sentence_transformers.base.modules.transformer.Transformer"},
    {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
]


def first_token(folder):
    (folder / "modules.json").write_text(json.dumps(MODULES))
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode": "cls"}')
    return folder


@pytest.fixture
def hub(build_encoder, tmp_path, monkeypatch):
    """It has the default pair, us/first and us/second, and them/other."""
    models = {f"us/{x}": build_encoder(seed=seed) for seed, x in enumerate(("first", "second"))}
    rows = tuple(declared(name, PINNED, Folder(folder)) for name, folder in models.items())
    models["them/other"] = first_token(build_encoder(seed=2))
    state = SimpleNamespace(models=models, asked=[], status=None, done=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            state.asked.append(self.path)
            name, _, rest = self.path[1:].partition("/resolve/")
            revision, _, file = rest.partition("/")
            if state.status == "silent":
                state.done.wait()
                return b""
            found = name in models and (models[name] / file).is_file()
            body = (models[name] / file).read_bytes() if found else b""
            self.send_response(state.status or (200 if found else 404))
            self.send_header("X-Repo-Commit", LATEST if revision == "main" else revision)
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(lookup, "KNOWN", rows)
        monkeypatch.setattr(lookup, "DEFAULT", rows)
        monkeypatch.delenv("ISTHMUS_ENCODER")
        yield state
        state.done.set()
        server.shutdown()


def names(encoders):
    return [encoder.spec.name for encoder in encoders]


def test_the_default_pair_is_downloaded_once_at_its_revisions_and_nothing_else_is_asked(hub):
    assert names(lookup.find()) == ["us/first", "us/second"]
    assert all(f"/resolve/{PINNED}/" in path for path in hub.asked)
    hub.asked.clear()
    assert lookup.find()[1].encode(["a"]).shape == (1, 32)
    assert not hub.asked


def test_word_vectors_do_not_fetch_the_second(hub):
    assert lookup.first().vectors.units(["a"]).any()
    assert {path.split("/")[2] for path in hub.asked} == {"first"}


@pytest.mark.parametrize("gone", ["us/first", "us/second"])
def test_a_default_encoder_that_cannot_be_had_stops_the_run(hub, gone):
    del hub.models[gone]
    with pytest.raises(Error, match=f"(?s)Cannot download {gone}.*mirror.*--encoder none"):
        lookup.find()


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("them/other", "modules.json"),
        ("them/other", "1_Pooling/config.json"),
        ("them/other", "sentence_bert_config.json"),
        ("them/other", "tokenizer.json"),
        ("us/first", "config.json"),
    ],
)
def test_a_partial_copy_is_completed_or_refused(hub, name, file):
    (hub.models["them/other"] / "sentence_bert_config.json").write_text('{"max_seq_length": 9}')
    whole = lookup.locate(name)
    (whole.folder / file).unlink()
    hub.status = 503
    with pytest.raises(Error, match="answered 503"):
        lookup.locate(name)
    hub.status = None
    assert lookup.locate(name).spec == whole.spec
    assert (whole.folder / file).exists()


@pytest.mark.parametrize("name", ["us/first", "them/other"])
def test_weights_that_were_cut_short_are_downloaded_again(hub, name):
    path = lookup.locate(name).folder / "model.safetensors"
    whole = path.read_bytes()
    path.write_bytes(whole[:-100])
    assert lookup.locate(name).encode(["a"]).any()
    assert path.read_bytes() == whole


def test_a_large_download_reports_its_megabytes(hub, monkeypatch):
    monkeypatch.setattr(download, "_LARGE", 10**6)
    (hub.models["us/first"] / "large").write_bytes(bytes(3_500_000))
    totals, amounts = [], []
    with shown_by(lambda _, total: totals.append(total) or nullcontext(amounts.append)):
        download.fetch("us/first", PINNED, "large")
    assert totals == [sum(amounts)] == [3]


def test_any_model_on_the_hub_brings_its_declarations(hub):
    encoder = lookup.locate("them/other")
    assert (encoder.spec.pooling, encoder.spec.revision) == (("cls",), LATEST)
    hub.asked.clear()
    assert lookup.relocate(encoder.description()).spec == lookup.locate("them/other").spec
    assert not hub.asked


def test_a_model_that_was_asked_for_by_name_is_not_left_out(hub):
    with pytest.raises(Error, match=r"them/typo.*no such model"):
        lookup.find(["us/first", "them/typo"])


def test_names_come_from_the_call_or_else_from_the_environment(hub, monkeypatch):
    monkeypatch.setenv("ISTHMUS_ENCODER", "them/other, SECOND")
    assert names(lookup.find()) == ["them/other", "us/second"]
    assert len(lookup.find([hub.models["us/first"], "first"])) == 1
    assert lookup.find("none") == ()
    with pytest.raises(Error, match="with another"):
        lookup.find(["none", "first"])


@pytest.mark.parametrize(
    ("status", "cause"), [(429, "too many requests"), (401, "HF_TOKEN"), (503, "answered 503")]
)
def test_a_refusal_is_named(hub, status, cause):
    hub.status = status
    with pytest.raises(Error, match=f"{cause}.*HF_ENDPOINT"):
        lookup.locate("us/first")


def test_a_silent_hub_is_waited_for_once_and_as_long_as_the_user_says(hub, monkeypatch):
    hub.status = "silent"
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.3)
    with pytest.raises(Error, match="timed out"):
        lookup.find()
    assert len(hub.asked) == 1


def test_an_unwritable_cache_is_named(hub, tmp_path):
    (tmp_path / "hub").write_text("in the way")
    with pytest.raises(Error, match=r"hub cannot be written.*HF_HOME"):
        lookup.locate("us/first")


def test_an_untrusted_certificate_is_named(hub, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError from ssl.SSLCertVerificationError("self-signed certificate")

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", refuse)
    with pytest.raises(Error, match=r"certificate of .* is not trusted.*SSL_CERT_FILE"):
        lookup.locate("us/first")


def test_the_remedy_s_command_brings_the_encoder_that_a_saved_model_needs(hub):
    description = lookup.locate("them/other").description()
    shutil.rmtree(constants.HF_HUB_CACHE)
    hub.asked.clear()
    with pytest.raises(Error, match=rf"them/other \(revision {LATEST}\)") as raised:
        lookup.relocate(description)
    assert not hub.asked
    settings = {"HF_ENDPOINT": constants.ENDPOINT, "HF_HUB_CACHE": constants.HF_HUB_CACHE}
    settings["HF_HUB_OFFLINE"] = "0"
    command = shlex.split(str(raised.value).partition("run: ")[2])
    subprocess.run(command, env=os.environ | settings, check=True, capture_output=True)
    assert lookup.relocate(description).spec.pooling == ("cls",)


def test_the_first_row_of_the_table_describes_the_real_files(encoder_name, tmp_path):
    for file in KNOWN[0].files:
        (tmp_path / file).symlink_to(lookup.locate(encoder_name).folder / file)
    assert lookup.locate(str(tmp_path)).spec == replace(KNOWN[0], name=str(tmp_path), revision=None)


def format_1_fingerprint(folder, other=""):
    start = (folder / "model.safetensors").read_bytes()[:4096]
    return hashlib.sha256(other.encode() + start).hexdigest()[:16]


def test_format_1_pooled_a_bert_folder_by_the_mean_of_128_tokens(build_encoder):
    plain, folder, texts = build_encoder(), first_token(build_encoder()), ["ab " * 200, "c"]
    old = format_1.relocate(str(folder), None, format_1_fingerprint(folder))
    assert old.encode(texts).tolist() == lookup.locate(str(plain)).encode(texts, 128).tolist()


def test_format_1_took_word_vectors_from_minilm_beside_another_model(build_encoder, offline):
    minilm = shutil.copytree(build_encoder(seed=1), download.snapshots(KNOWN[0].name) / LATEST)
    other = first_token(build_encoder(seed=2))
    old = format_1.relocate(str(other), LATEST, format_1_fingerprint(minilm, other.name))
    words = lookup.locate(str(minilm)).vectors.units(["ab"])
    assert old.vectors.units(["ab"]).tolist() == words.tolist()
    assert old.encode(["ab"]).tolist() == lookup.locate(str(other)).encode(["ab"]).tolist()
