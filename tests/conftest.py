import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import isthmus
from isthmus._cli import main

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """Tests leave the user's cache alone, and use no encoder unless they ask for one."""
    os.environ["ISTHMUS_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["ISTHMUS_ENCODER"] = "none"


@pytest.fixture(scope="session")
def encoder_name():
    """The default encoder, downloaded if need be."""
    from isthmus._bridges.hub import DEFAULT_ENCODER, locate

    try:
        locate(DEFAULT_ENCODER)
    except isthmus.Error as error:
        pytest.skip(str(error))
    return DEFAULT_ENCODER


@pytest.fixture
def with_encoder(encoder_name, monkeypatch):
    monkeypatch.setenv("ISTHMUS_ENCODER", encoder_name)


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture
def cli():
    """Run a command in this process. A traceback fails the test."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run


@pytest.fixture
def offline(monkeypatch):
    """A machine with no network, on which the model was never downloaded."""
    from isthmus._bridges import hub

    monkeypatch.setattr(hub, "_cached", lambda revision: None)
    monkeypatch.setattr(hub, "_download", lambda: None)
    hub.relocate.cache_clear()
