import json

import pytest

import isthmus

ROW = {"key": {"n": 3}, "post": {"speech": "We won"}, "votes": [{"for": "a"}, {}, {"for": "b"}]}


def test_dotted_names_reach_into_objects_and_lists(save, rows):
    name = save("a.json", json.dumps([ROW, ROW | {"votes": []}]))
    found = rows(name, text="post.speech", id="key.n", label="votes.2.for")
    assert found == [("3", "We won", "b"), ("3", "We won", None)]
    gathered = isthmus.read(name, text="post.speech", label="votes.for")
    assert [each.labels for each in gathered] == [("a", "b"), None]


def test_a_wrong_path_is_answered_with_the_paths_that_there_are(save, rows):
    with pytest.raises(isthmus.Error, match=r"no column 'post.text'.*'post.speech'"):
        rows(save("a.json", json.dumps([ROW])), text="post.text")


def test_usual_names_are_found_beside_a_nested_text(save, rows):
    row = {"user": {"id": 9}, "_source": {"id": 1, "title": "Win", "body": "We won", "topic": "a"}}
    assert rows(save("a.json", json.dumps([row]))) == [("1", "Win\n\nWe won", "a")]


def test_two_nested_texts_are_ambiguous(save, rows):
    row = {"question": {"text": "Who won?"}, "answer": {"text": "We did"}}
    with pytest.raises(isthmus.Error, match=r"'question.text', 'answer.text'.*--text-column"):
        rows(save("a.json", json.dumps([row])))
