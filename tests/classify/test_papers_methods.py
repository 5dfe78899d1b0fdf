"""What `ib`, `nb`, `svm`, `tsvm` and `local-lsa` all promise."""

from pathlib import Path

import pytest

from isthmus import Classifier, Document, Error

STORED = Path(__file__).parent.parent / "stored"
ENGLISH = [
    ("The team scored a goal in the match", "sport"),
    ("The coach and the team won the match", "sport"),
    ("A late goal pleased the coach", "sport"),
    ("The bank raised the interest on a loan", "money"),
    ("The stock of the bank fell", "money"),
    ("Interest in the stock and the loan is high", "money"),
]
CHINESE = ["球队在比赛中进球", "教练称赞球队", "银行提高贷款利息", "银行的股票下跌"]
GOLD = ["sport", "sport", "money", "money"]
FRENCH = Document("La banque a relevé ses taux d'intérêt cette semaine", lang="fr")


@pytest.fixture(params=["ib", "nb", "svm", "tsvm", "local-lsa"])
def method(request):
    return request.param


@pytest.fixture
def classifier(method, small_lexicon):
    return Classifier(method=method, lexicon=small_lexicon)


def labels(classifier, documents):
    return [answer.label for answer in classifier.predict(documents)]


def test_english_labels_classify_chinese(classifier):
    assert labels(classifier.fit(ENGLISH, CHINESE), CHINESE) == GOLD


def test_chinese_labels_classify_english(classifier):
    texts, gold = map(list, zip(*ENGLISH, strict=True))
    assert labels(classifier.fit(CHINESE, texts, labels=GOLD), texts) == gold


def test_both_sets_may_mix_languages(classifier):
    labelled = [*ENGLISH[:3], ("银行提高贷款利息", "money"), ("股票和贷款", "money")]
    target = ["教练称赞球队", "银行的股票下跌", "The bank gave a loan", "The team lost the match"]
    classifier.fit(labelled, target)
    assert labels(classifier, target) == ["sport", "money", "money", "sport"]


def test_text_that_is_already_translated_needs_no_bridge(classifier):
    target = ["The team has a new coach", "The bank sold its stock"]
    assert labels(classifier.fit(ENGLISH, target), target) == ["sport", "money"]
    assert classifier.summary["bridges"] == []


@pytest.mark.parametrize("seen", [[], ["银行的股票下跌"]])
def test_a_target_of_one_document_or_none_is_enough(classifier, seen):
    assert labels(classifier.fit(ENGLISH, seen), CHINESE) == GOLD


def test_rows_that_cannot_be_answered_say_why(classifier):
    target = [*CHINESE, FRENCH]
    stray, unknown = classifier.fit(ENGLISH, target).predict([FRENCH, "蝴蝶"])
    assert (stray.label, unknown.label) == (None, None)
    assert "(fr)" in stray.reason
    assert "no word" in unknown.reason


def test_a_row_with_no_known_word_takes_no_part_in_adaptation(classifier):
    target = ["The team has a new coach", "The bank sold its stock"]
    without = classifier.fit(ENGLISH, target).predict(target)
    nonsense = Document("qzxv", lang="en")
    *others, answer = classifier.fit(ENGLISH, [*target, nonsense]).predict([*target, nonsense])
    assert (others, answer.label) == (without, None)


def test_a_target_with_no_bridge_is_refused_with_the_remedy(classifier):
    with pytest.raises(Error, match=r"between fr and .*--lexicon"):
        classifier.fit(ENGLISH, [FRENCH])


def test_labelled_text_without_words_is_refused(classifier):
    with pytest.raises(Error):
        classifier.fit([("of the", "sport"), ("and it is", "money")], CHINESE)


def test_explanations_are_the_documents_words_with_glosses(classifier):
    (answer,) = classifier.fit(ENGLISH, CHINESE).predict(["教练和球队"], explain=True)
    assert {(x["word"], x["gloss"]) for x in answer.words} == {("教练", "coach"), ("球队", "team")}


def test_an_answer_does_not_depend_on_its_batch(classifier):
    together = classifier.fit(ENGLISH, CHINESE).predict(CHINESE)
    assert together == [classifier.predict([text])[0] for text in CHINESE]


def test_a_saved_model_gives_the_same_answers(classifier, tmp_path):
    classifier.fit(ENGLISH, CHINESE).save(tmp_path / "model")
    loaded = Classifier.load(tmp_path / "model")
    assert loaded.predict(CHINESE, explain=True) == classifier.predict(CHINESE, explain=True)


@pytest.mark.parametrize("name", ["ib", "svm", "local-lsa"])
def test_models_stored_by_the_first_release_still_work(name):
    assert labels(Classifier.load(STORED / f"{name}-1.model"), CHINESE) == GOLD
