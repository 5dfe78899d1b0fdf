import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from isthmus import Classifier, Document
from isthmus._classify import class_counts, translation
from isthmus._core.mapping import mapped_by
from isthmus._models.lexicons.pairs import from_pairs
from isthmus.estimators import InformationBottleneckClassifier


def pages(count, seed):
    """Generated pages of three unequal classes. The analyzer leaves their words as they are."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        label = random.choice(3, p=[0.5, 0.3, 0.2])
        words = random.geometric(0.02, 15) + 8 * label
        yield Document(" ".join(f"w{word}" for word in words), label=str(label), lang="en")


TRAIN, TARGET = list(pages(200, 0)), list(pages(150, 1))
GIVEN = [page.label for page in TRAIN]
COUNTS = CountVectorizer(min_df=3).fit_transform(page.text for page in TRAIN + TARGET)


def fit(method, lexicon):
    return Classifier(method=method, lexicon=lexicon).fit(iter(TRAIN), TARGET)


def answers(classifier):
    return np.array([answer.label for answer in classifier.predict(TARGET)])


def test_nb_is_scikit_learns_on_the_terms_of_three_documents_or_more(small_lexicon):
    expected = MultinomialNB().fit(COUNTS[:200], GIVEN).predict(COUNTS[200:])
    assert list(answers(fit("nb", small_lexicon))) == list(expected)


def test_svm_is_scikit_learns_on_unit_length_tf_idf(small_lexicon):
    rows = TfidfTransformer().fit_transform(COUNTS)
    expected = LinearSVC(loss="hinge", random_state=0).fit(rows[:200], GIVEN).predict(rows[200:])
    assert np.mean(answers(fit("svm", small_lexicon)) == expected) > 0.98  # solvers' tolerance


def test_ib_on_streamed_class_counts_is_the_estimator_on_the_whole_matrix(
    small_lexicon, monkeypatch
):
    monkeypatch.setattr(class_counts, "CHUNK", 7)
    monkeypatch.setattr(translation, "CHUNK", 11)
    twin = InformationBottleneckClassifier().fit(COUNTS, GIVEN + [-1] * 150)
    first = MultinomialNB().fit(COUNTS[:200], GIVEN).predict(COUNTS[200:])
    classifier = fit("ib", small_lexicon)
    assert list(answers(classifier)) == list(twin.predict(COUNTS[200:]))
    assert [x["objective"] for x in classifier.summary["rounds"]] == pytest.approx(twin.objective_)
    assert classifier.summary["changed"] == np.sum(first != twin.transduction_[200:]) > 0

    with ThreadPoolExecutor(2) as threads, mapped_by(threads.map):
        mapped = fit("ib", small_lexicon)
    assert mapped.summary == classifier.summary
    assert mapped.predict(TARGET) == classifier.predict(TARGET)


def test_memory_does_not_grow_with_the_labelled_set(monkeypatch):
    monkeypatch.setattr(class_counts, "CHUNK", 100)

    def peak(count):
        tracemalloc.start()
        class_counts.pool_by_language(pages(count, 0))
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(2500)  # what loads on first use is not the set's
    assert peak(500) * 1.5 > peak(2500)


def test_coverage_is_the_share_of_words_that_were_translated(small_lexicon):
    classifier = Classifier(method="ib", lexicon=small_lexicon)
    target = ["球队，银行，球队，蝴蝶"] * 5 + ["球队，银行，球队，蜻蜓"] * 4
    summary = classifier.fit([("team", "a"), ("bank", "b")], target).summary
    assert (summary["coverage"], summary["missed"]) == ({"zh": 0.75}, {"zh": [("蝴蝶", 5)]})


def test_the_language_that_the_target_can_reach_is_chosen(small_lexicon):
    french = [Document("équipe", label="a", lang="fr"), Document("banque", label="b", lang="fr")]
    english = [Document("team", label="a", lang="en"), Document("bank", label="b", lang="en")]
    classifier = Classifier(method="nb", lexicon=small_lexicon).fit(french * 2 + english, ["银行"])
    assert [x.label for x in classifier.predict(["银行", french[0]])] == ["b", "a"]


def test_labelled_text_is_translated_when_the_target_has_the_smaller_vocabulary(tmp_path):
    synonyms = {"bank": ["银号", "钱庄", "银行"], "team": ["队伍", "团队", "球队"]}
    pairs = [(chinese, english, 1) for english in synonyms for chinese in synonyms[english]]
    from_pairs("zh", "en", pairs, "synonyms").save(tmp_path / "lexicon")
    classifier = Classifier(method="ib", lexicon=tmp_path / "lexicon")
    target = [Document("bank", lang="en"), Document("team", lang="en")]
    classifier.fit([("银行", "money"), ("球队", "sport")], target)
    bank, team = classifier.predict(target, explain=True)
    assert (bank.label, team.label) == ("money", "sport")
    assert list(classifier.summary["coverage"]) == ["zh"]
    assert bank.words[0]["gloss"] == "银行"
