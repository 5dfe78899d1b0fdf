import pytest

from isthmus import Document, Error

RESCUE = "Rescue teams saved families from the flood with boats."


def found(workspace, query):
    return sorted((hit.document, hit.text) for hit in workspace.search(query, lang="en"))


def test_adding_twice_changes_nothing(empty, path, caplog):
    documents = [Document("A flood came.", id="1"), "洪水来了。"]
    assert empty.add(documents) == 2
    before = path.read_bytes()
    assert empty.add(documents) == 0
    assert path.read_bytes() == before
    assert not [each for each in caplog.records if each.levelname == "WARNING"]


def test_two_files_that_number_their_rows_alike_both_stay(empty, caplog):
    empty.add([Document("A flood came.", id="1")], source="a.csv")
    empty.add([Document("The flood left.", id="1")], source="b.csv", replace=True)
    assert found(empty, "flood") == [("1", "A flood came."), ("1", "The flood left.")]
    assert "All of them are kept" in caplog.text

    with pytest.raises(Error, match=r"a\.csv and b\.csv.*--source"):
        empty.remove("1")
    assert empty.remove("1", source="a.csv") == 1
    assert found(empty, "flood") == [("1", "The flood left.")]


def test_two_rows_with_one_id_both_stay(empty):
    assert empty.add([Document(t, id="1", lang="en") for t in ("One.", "Two.")], replace=True) == 2
    assert len(found(empty, "one two")) == 2


def test_blank_documents_are_counted_and_left_out(empty, caplog):
    assert empty.add(["", "\u3000", " " * 200_000, "12345"]) == 1
    assert "Left out 3 documents" in caplog.text
    assert [hit.text for hit in empty.search("12345")] == ["12345"]


def test_a_changed_document_is_kept_beside_the_earlier_one(labelled, labels_of, caplog):
    before = labels_of(labelled)
    labelled.add([Document("Helicopters came.", id="e1")], source="news")
    assert labels_of(labelled) == before
    assert found(labelled, "helicopters families") == [("e1", "Helicopters came."), ("e1", RESCUE)]
    assert "--replace" in caplog.text


def test_replacing_moves_labels_with_their_text(labelled, labels_of):
    before = labels_of(labelled)
    labelled.add([Document(f"Update. {RESCUE}", id="e1")], source="news", replace=True)
    assert labels_of(labelled) == before
    assert [p.start for p in labelled.passages("flood") if p.text == RESCUE] == [len("Update. ")]
    assert found(labelled, "families") == [("e1", f"Update. {RESCUE}")]


def test_replacing_spares_a_document_whose_labelled_text_changed(labelled, labels_of):
    before = labels_of(labelled)
    new = [Document("Helicopters came.", id="e1"), Document("The team lost.", id="e5")]
    labelled.add(new, source="news", replace=True)
    assert labels_of(labelled) == before
    assert not found(labelled, "football")
    assert [each.text for each in labelled.passages("flood") if not each.counted] == [RESCUE]


def test_removing_a_labelled_document_needs_force(labelled, labels_of):
    with pytest.raises(Error, match=r"would delete 1 label.*--force"):
        labelled.remove(["e1", "e5"])
    assert len(labels_of(labelled)) == 2
    assert found(labelled, "football")

    assert labelled.remove(["e1", "e5"], force=True) == 2
    assert list(labels_of(labelled).values()) == ["losses"]
    assert not found(labelled, "football families")


def test_a_mistyped_id_removes_nothing(flood):
    with pytest.raises(Error, match="no document 'e9'"):
        flood.remove(["e5", "e9"])
    assert found(flood, "football")


def test_a_whole_source_can_be_removed_and_leaves_no_text_behind(flood, path):
    with pytest.raises(Error, match="The sources are: 'news'"):
        flood.remove()
    assert flood.remove(source="news") == 7
    assert flood.search("flood") == []
    assert b"football" not in path.read_bytes()


def test_the_id_of_a_removed_passage_never_names_another(empty):
    empty.add([Document("A flood came.", id="1")])
    (old,) = empty.search("flood")
    empty.remove("1")
    empty.add([Document("A drought came.", id="1")])
    empty.set_topic("t")
    with pytest.raises(Error, match="no passage"):
        empty.label("t", old.id, "a")


def test_passages_part_where_the_subject_changes_with_no_blank_line(empty):
    text = "股市上涨。" * 40 + "球队夺冠。" * 40
    empty.add([text])
    assert min(hit.start for hit in empty.search("球队")) == 200
    assert max(hit.end for hit in empty.search("股市")) == 200


def test_each_passage_of_a_bilingual_document_has_its_own_language(empty):
    empty.add(["\n" * 9 + "洪水来了。" * 40 + "\n\n" + "The flood came to the town. " * 20])
    assert sorted(hit.lang for hit in empty.search("flood")) == ["en", "zh"]
    empty.set_topic("t")
    empty.label("t", "1:0-10", "a")
    empty.label("t", "1:200-400", "a")
    assert empty.topic("t").aspects["a"] == {"en": 1, "zh": 1}


def test_an_unknown_segmenter_is_refused(empty):
    with pytest.raises(Error, match="cohesion, texttiling or none"):
        empty.add(["A flood came."], segmenter="lines")
