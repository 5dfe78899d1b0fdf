import json

import pytest

from isthmus import Document, Error


def result_set(workspace, topic="flood"):
    return sorted(passage.document for passage in workspace.passages(topic))


def test_a_topic_holds_what_its_query_finds_in_every_language(flood):
    assert result_set(flood) == ["e1", "e2", "e3", "e4", "z1", "z2"]


def test_a_language_may_have_its_own_query(flood):
    flood.set_topic("flood", queries={"zh-CN": "救援"})
    assert result_set(flood) == ["e1", "e2", "e3", "e4", "z1"]
    assert flood.set_topic("flood", queries={"zh": ""}).queries == {}


def test_with_no_query_a_topic_takes_the_first_passages_of_each_language(flood, caplog):
    flood.set_topic("all", top=2)
    assert result_set(flood, "all") == ["e1", "e2", "z1", "z2"]
    assert "keeps only the first 2 passages in English, and leaves out the rest" in caplog.text


def test_a_topic_counts_all_that_match_and_a_sheet_names_any_cut(empty, cli, path):
    empty.add([Document(f"Flood {n}", lang="en") for n in range(1_005)], segmenter="none")
    assert (empty.set_topic("t", query="flood").top, len(empty.passages("t"))) == (None, 1_005)
    empty.set_topic("t", top=1)
    assert (
        "only the best 1 passage in English"
        in json.loads(cli("aspects", "export", path, "t").stdout)["cut"]
    )
    assert empty.set_topic("t", top=0).top is None


def test_a_change_leaves_the_rest_of_a_topic_as_it_was(labelled):
    topic = labelled.set_topic(" FLOOD ", top=5, aspects=["Rescue ", "health"])
    assert (topic.name, topic.query, topic.top) == ("flood", "flood", 5)
    assert list(topic.aspects.items()) == [
        ("rescue", {"en": 1}),
        ("losses", {"en": 1}),
        ("health", {}),
        ("none of these", {}),
    ]


def test_labels_outlast_a_query_that_no_longer_finds_them(labelled):
    labelled.set_topic("flood", query="football")
    assert result_set(labelled) == ["e1", "e2", "e5"]


def test_a_renamed_aspect_keeps_its_labels(labelled, labels_of):
    before = labels_of(labelled)
    labelled.rename_aspect("flood", "rescue", "救援")
    assert labels_of(labelled) == {t: a.replace("rescue", "救援") for t, a in before.items()}


def test_aspects_merge_only_when_asked_to(labelled):
    with pytest.raises(Error, match="already an aspect"):
        labelled.rename_aspect("flood", "rescue", "Losses")
    labelled.rename_aspect("flood", "rescue", "Losses", merge=True)
    assert labelled.topic("flood").aspects == {"losses": {"en": 2}, "none of these": {}}


def test_deleting_what_has_labels_needs_force(labelled, labels_of):
    with pytest.raises(Error, match="would delete 1 label"):
        labelled.delete_aspect("flood", "rescue")
    with pytest.raises(Error, match="would delete 2 labels"):
        labelled.delete_topic("flood")
    assert len(labels_of(labelled)) == 2

    labelled.delete_aspect("flood", "rescue", force=True)
    assert list(labels_of(labelled).values()) == ["losses"]
    labelled.delete_topic("flood", force=True)
    assert labelled.topics() == []


def test_a_wrong_name_is_answered_with_the_right_ones(labelled):
    with pytest.raises(Error, match=r"no topic 'flod'.*'flood'"):
        labelled.passages("flod")
    with pytest.raises(Error, match=r"no aspect 'loss'.*'rescue', 'losses'"):
        labelled.delete_aspect("flood", "loss")
    with pytest.raises(Error, match="Every topic keeps 'none of these'"):
        labelled.rename_aspect("flood", "None of these", "other")
    with pytest.raises(Error, match="blank name"):
        labelled.set_topic(" ")
