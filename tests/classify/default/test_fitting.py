import gc
import weakref

import numpy as np
import pytest

import isthmus
from isthmus import Classifier, Document
from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.default.fitting import coordinates, fit, learn
from isthmus._classify.default.reading.features import Features
from isthmus._classify.training import gather
from isthmus._formats.labels.reading import read_labels

SPORT = ["球队 进球", "比赛 教练 球队", "进球 比赛", "教练 进球 球迷", "球迷 球队"]
MONEY = ["银行 利息", "贷款 股票 银行", "利息 贷款", "股票 利息 基金", "基金 银行"]
PILE = [Document(text, id=n, lang="zh") for n, text in enumerate(SPORT + MONEY)]
EXAMPLES = [Document("team goal coach", label="A"), Document("bank loan stock", label="B")]
RIGHT = [0] * 5 + [1] * 5


def training(settings, examples=(), corrected=()):
    given = [Document(PILE[row].text, id=row, label="AB"[RIGHT[row]]) for row in corrected]
    return gather(settings, [*read_labels(examples), *read_labels(given, of_target=True)], PILE)


@pytest.fixture
def settings(small_lexicon):
    return Settings(lexicon=[str(small_lexicon)])


@pytest.mark.parametrize(("examples", "corrected"), [(EXAMPLES, []), ([], [1, 6]), (EXAMPLES, [0])])
def test_the_distilled_model_gives_the_target_its_adapted_answers(settings, examples, corrected):
    given = training(settings, examples, corrected)
    adapted = learn(given).scores(PILE).probabilities
    distilled = fit(given).model.score(SPORT + MONEY, "zh", explain=False).probabilities
    assert adapted.argmax(axis=1).tolist() == RIGHT
    assert distilled == pytest.approx(adapted, abs=0.03)


def test_a_cache_changes_no_answer(settings):
    cache = Cache()
    for labels in [([], [1, 6]), (EXAMPLES, []), (EXAMPLES, [0]), (EXAMPLES, [0, 7]), ([], [1, 6])]:
        given = training(settings, *labels)
        assert np.array_equal(learn(given, cache).adapted.odds, learn(given).adapted.odds)


def test_with_a_cache_the_target_is_read_once(settings):
    cache = Cache()
    rows = coordinates(settings, PILE, cache)
    one, other = (learn(training(settings, corrected=x), cache) for x in ([1, 6], [1, 2, 6]))
    assert one.features is other.features
    assert rows[0] @ rows[2] > rows[0] @ rows[7]


def test_a_classifier_lets_go_of_the_texts(examples, monkeypatch):
    made, of = [], Features.of
    monkeypatch.setattr(Features, "of", lambda *x: made.append(of(*x)) or made[0])
    sides = (isthmus.read(examples / name) for name in ("english.csv", "chinese.csv"))
    classifier = Classifier().fit(*sides)
    features = weakref.ref(made.pop())
    gc.collect()
    assert features() is None
    assert classifier.predict(["球队"])[0].label == "sport"


def test_the_second_encoder_tells_what_the_first_cannot(build_encoder):
    first = build_encoder(["cat chat", "dog chien", "red rouge blue bleu"])
    second = build_encoder(["cat chat dog chien", "red rouge", "blue bleu"], seed=1)
    labelled = [(f"{x} {y}", f"{x}{y}") for x in ("cat", "dog") for y in ("red", "blue")]
    target = [Document(f"{x} {y}", lang="fr") for x in ("chat", "chien") for y in ("rouge", "bleu")]
    answers = Classifier(encoder=[first, second]).fit(labelled, target).predict(target)
    assert [each.label for each in answers] == [label for _, label in labelled]
