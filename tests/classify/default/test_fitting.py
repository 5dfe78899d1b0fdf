import gc
import weakref
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import isthmus
from isthmus import Classifier, Document
from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.default.fitting import coordinates, fit, learn
from isthmus._classify.default.params import DEFAULT
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.reading.sentences import encode
from isthmus._classify.default.reading.words import Text
from isthmus._classify.training import gather
from isthmus._core.codebook import Codebook
from isthmus._formats.labels.reading import read_labels
from isthmus._models.encoders import lookup

SPORT = ["球队 进球", "比赛 教练 球队", "进球 比赛", "教练 进球 球迷", "球迷 球队"]
MONEY = ["银行 利息", "贷款 股票 银行", "利息 贷款", "股票 利息 基金", "基金 银行"]
PILE = [Document(text, id=n, lang="zh") for n, text in enumerate(SPORT + MONEY)]
EXAMPLES = [Document("team goal coach", label="A"), Document("bank loan stock", label="B")]
TWINS = "cat chat", "dog chien", "red rouge", "blue bleu", "school ecole", "job emploi"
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


@pytest.fixture(scope="module")
def encoder(build_encoder):
    return str(build_encoder([[f"▁{x}" for x in group.split()] for group in TWINS], width=64))


def french(*texts):
    return [Document(text, lang="fr") for text in texts]


def answers(examples, target, encoder, codebook=None, **changes):
    given = [Document(text, label=label, lang="en") for text, label in examples]
    found = gather(Settings(encoders=[encoder]), read_labels(given), target, codebook)
    return learn(found, params=replace(DEFAULT, **changes)).scores(target).probabilities


def test_what_all_texts_of_a_language_share_does_not_drown_what_parts_them(encoder):
    examples = [Document(x, label=x[:3], lang="en") for x in ("cat job", "dog school")]
    texts = [f"{x} emploi emploi emploi {n}" for x in ("chat", "chien") for n in range(40)]
    learned = learn(gather(Settings(encoders=[encoder]), read_labels(examples), french(*texts)))
    view, is_dog = learned.first.views[0], ["chien" in x.text for x in learned.features.texts]
    assert np.ptp(view.scores) > 3 * np.ptp(view.plain)
    assert view.scores.argmax(axis=1).tolist() == is_dog


def test_the_piles_own_words_part_texts_that_the_encoder_confuses(build_encoder):
    settings = Settings(encoders=[str(build_encoder([["▁rouge", "▁bleu"], ["▁chat"], ["▁chien"]]))])
    words = product(("rouge", "bleu"), ("chat", "chien"), range(1, 10))
    rows = coordinates(settings, french(*(f"{x} {y}{'!' * n}" for x, y, n in words)), Cache())
    assert rows[0] @ rows[1] > rows[0] @ rows[19] + 0.1


def test_the_local_kernel_parts_labels_that_no_line_can(encoder):
    square = list(product(range(3), repeat=2))
    labels = [(i + j) % 3 for i, j in square]
    english, target = (
        [f"{words[i]} {words[3 + j]}" for i, j in square]
        for words in zip(*map(str.split, TWINS), strict=True)
    )
    examples = [(f"{x} {y}", str(z)) for x, z in zip(english, labels, strict=True) for y in "qrstu"]
    local, linear = (
        answers(examples, french(*target), encoder, locality=x).argmax(axis=1).tolist()
        for x in (DEFAULT.locality, 0)
    )
    assert local == labels != linear


def test_the_encoder_reads_what_a_long_text_keeps_coming_back_to(encoder):
    asides = " ".join(f"{a}{b}{a}x." for a in "qrstuv" for b in "abcdefghijklmnopqrstuvwxyz")
    texts = [Text("fr", asides + f" Le {x} rouge. Le {x} bleu.") for x in ("chat", "chien")]
    (vectors,) = encode(texts, lookup.find(encoder))
    assert not np.allclose(*vectors, atol=1e-3)


def test_an_exclusion_counts_against_its_label(encoder):
    book = Codebook(("A", "B"), {"A": "job school", "B": "cat dog"})
    target = french("emploi", "ecole", "chat", "chien")
    plain = answers([], target, encoder, book)
    excluding = answers([], target, encoder, replace(book, exclusions={"A": ("school",)}))
    assert excluding[1, 0] < plain[1, 0] - 0.05
    assert excluding[0, 0] > 0.5


def test_labels_that_share_no_word_with_the_collection_are_refused(small_lexicon):
    with pytest.raises(isthmus.Error, match="nothing tells the labels apart"):
        Classifier(lexicon=small_lexicon).fit([], PILE, codebook={"A": "zebra", "B": "violin"})
