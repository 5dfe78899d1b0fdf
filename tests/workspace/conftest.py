import pytest

from isthmus import Document, Workspace
from isthmus._jobs.topics import changes
from isthmus._workspace.opened import OpenWorkspace
from tests.workspace.studies import BOOK, Study

TEXTS = {
    "e1": "Rescue teams saved families from the flood with boats.",
    "e2": "The flood caused losses of a billion dollars to farms.",
    "e3": "Soldiers in boats rescued villagers after the flood.",
    "e4": "Insurers put the flood's losses at two billion dollars.",
    "e5": "The football team won the cup.",
    "z1": "洪水过后，救援队用船救出村民。",
    "z2": "洪水造成十亿美元的损失。",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "flood.isthmus"


@pytest.fixture
def empty(path):
    return Workspace(path)


@pytest.fixture
def opened(path):
    """The same file, as the commands and the app hold it."""
    return OpenWorkspace(path)


@pytest.fixture
def flood(empty):
    """Seven documents of one passage each, and a topic that finds six of them."""
    empty.add([Document(text, id=id) for id, text in TEXTS.items()], source="news")
    empty.set_topic("flood", query="flood")
    return empty


@pytest.fixture
def labelled(flood):
    rows = [{"document": "e1", "aspect": "rescue"}, {"document": "e2", "aspect": "losses"}]
    flood.import_labels("flood", rows)
    return flood


@pytest.fixture
def labels_of():
    """A topic's labels, as a map from the labelled text to its aspect."""
    return lambda workspace, topic="flood": {
        passage.text: passage.aspect for passage in workspace.passages(topic) if passage.by
    }


@pytest.fixture
def study(path):
    """Sixty reports in first.csv, and a codebook of two aspects."""
    study = Study(path)
    with study.workspace.store.writing() as db:
        db.execute("UPDATE topics SET seed = 0")
    study.add("first.csv", range(60))
    study.agree(changes.import_codebook(study.id, BOOK))
    return study
