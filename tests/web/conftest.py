import shutil
import threading
from contextlib import ExitStack

import pytest

from isthmus import Workspace, read
from isthmus._web.app import labelling_app
from isthmus._web.listening import address, listen, server
from isthmus._web.study import Study
from isthmus._workspace.opened import OpenWorkspace

LABELS = {
    "Rescue crews worked": "rescue",
    "两千名官兵": "rescue",
    "Insurers expect": "losses",
    "据初步统计": "losses",
}


@pytest.fixture
def serving():
    """Serve an app on a free loopback port until the test ends, and give its address."""
    with ExitStack() as stack:

        def serve(app):
            listener, running = stack.enter_context(listen("127.0.0.1", 0, None)), server(app)
            url, thread = address(listener), threading.Thread(target=running.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, running, "should_exit", True)
            return url

        yield serve


@pytest.fixture
def path(tmp_path):
    return tmp_path / "news.isthmus"


@pytest.fixture
def url(path, serving):
    """The address of the app, on the same file as `workspace`."""
    return serving(labelling_app(Study(OpenWorkspace(path))))


@pytest.fixture
def workspace(path, examples):
    """The example, with a topic that has two labels for each of two aspects."""
    workspace = Workspace(path)
    workspace.add(read(examples / "aspects.jsonl"))
    workspace.set_topic("flood", query="flood", aspects=["rescue", "losses", "health"])
    passages = workspace.passages("flood")
    for words, aspect in LABELS.items():
        [passage] = [each for each in passages if words in each.text]
        workspace.label("flood", passage, aspect)
    return workspace


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("There is no chromium on PATH.")
    expect.set_options(timeout=60_000)  # the first search builds the dictionary
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A laptop's window. An error in a script, or a request to elsewhere, fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 720}, locale="en-US") as context:
        context.on("weberror", lambda event: faults.append(event.error))
        context.on("console", lambda x: "Security Policy" in x.text and faults.append(x.text))
        context.set_default_timeout(60_000)
        yield context.new_page()
    assert not faults
