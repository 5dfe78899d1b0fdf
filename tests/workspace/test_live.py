import operator
import threading
from types import SimpleNamespace

import pytest

from isthmus import Document, Error
from isthmus._core import progress
from isthmus._core.errors import log
from isthmus._jobs.topics import live
from isthmus._jobs.topics.background import Latest, Step
from isthmus._jobs.topics.sheets import Coding, assignments


@pytest.fixture
def topic(flood, opened):
    return live.LiveTopic(opened, opened.id_of("flood"))


def shown(view):
    return {each.document: view.shown(each.id) for each in view.contents.passages}


def documents(view, ids):
    return [passage.document for passage in view.passages(ids)]


def test_kept_work_changes_no_answer(labelled, topic, opened):
    def both():
        now = topic.final()
        return assignments(opened, Coding(now.contents, now.model)), labelled.suggest("flood")

    for row in ({"id": "e3", "label": "army"}, {"id": "e5", "label": "none of these"}):
        assert operator.eq(*both())
        labelled.import_labels("flood", [row])
    assert operator.eq(*both())


def test_there_are_no_suggestions_before_two_aspects_have_labels(labelled, topic):
    topic.final()
    labelled.delete_aspect("flood", "losses", force=True)
    view = topic.view()
    assert ({by for _, by in shown(view).values()}, view.model) == ({"person", None}, None)


def test_labels_and_suggestions_do_not_wait_for_encoding(labelled, topic, monkeypatch):
    release, coordinates = threading.Event(), live.coordinates

    def slow(settings, *rest):
        if settings.method == "auto":
            release.wait(60)
        return coordinates(settings, *rest)

    monkeypatch.setattr(live, "coordinates", slow)
    monkeypatch.setattr(live, "lookup", SimpleNamespace(chosen=lambda names: ["some model"]))
    view = topic.view(None)
    release.set()
    assert (view.fresh, view.settled) == (True, False)
    assert sorted(by for _, by in shown(view).values()) == ["model"] * 4 + ["person"] * 2
    assert topic.final().model.classifier().summary["method"] == "auto"


def test_passages_with_no_words_can_still_be_labelled(flood, topic):
    flood.add(["10/10", "👍"])
    flood.remove(source="news")
    flood.set_topic("flood", query="")
    view = topic.final()
    assert (len(view.queue(5)), view.problem) == (2, None)


def test_a_listing_puts_an_aspects_labels_before_its_suggestions(labelled, topic):
    view = topic.final()

    def listed(aspect, by):
        return {lang: documents(view, ids) for lang, ids in view.listing(aspect, by).items()}

    assert listed("losses", None) == {"en": ["e2", "e4"], "zh": ["z2"]}
    assert listed("rescue", "person") == {"en": ["e1"], "zh": []}


def test_the_nearest_labelled_passage_is_on_the_same_subject(flood, topic):
    subjects = ("Flood boats rescue villagers", "Flood insurers count losses")
    flood.add([Document(f"{subjects[n % 2]} {n}.", id=n, lang="en") for n in range(12)])
    flood.import_labels("flood", [{"id": 0, "label": "rescue"}, {"id": 1, "label": "losses"}])
    view = topic.final()
    ids = {passage.document: passage.id for passage in view.contents.passages}
    nearest = view.nearest_labelled([ids["6"], ids["7"]])
    assert [passage.document for passage in nearest.values()] == ["0", "1"]


def test_of_the_work_asked_for_meanwhile_only_the_last_is_run():
    latest, started, release, run = Latest(), threading.Event(), threading.Event(), []

    def first():
        with progress.step("First", 2) as advance:
            advance(1)
            started.set()
            release.wait(60)
            advance(1)
        run.append(1)

    latest.ask(1, first, 0)
    started.wait()
    latest.ask(2, lambda: run.append(2), 0)
    latest.ask(3, lambda: run.append(3), 0)
    assert latest.steps.outermost() == Step("First", 2, 1)
    release.set()
    assert latest.ask(3, lambda: run.append(3), None).key == 3
    assert run == [3]


def test_work_that_fails_says_why_and_later_work_still_runs():
    def refuse():
        raise Error("No bridge.")

    latest = Latest()
    assert latest.ask(1, refuse, None).problem == "No bridge."
    assert "ZeroDivisionError" in latest.ask(2, lambda: 1 / 0, None).problem
    assert latest.ask(3, lambda: log.warning("Mind.") or 7, None) == (3, 7, None, ["Mind."])
