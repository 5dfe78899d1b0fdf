import random
from dataclasses import replace

import numpy as np
import pytest

from isthmus._classify.choices import Settings
from isthmus._classify.default import tutoring
from isthmus._classify.default.fitting import fitted, learn
from isthmus._classify.default.scoring.margins import least_margin, loss
from isthmus._classify.default.scoring.scorer import Scorer
from isthmus._classify.documents import as_documents
from isthmus._classify.training import gather
from isthmus._formats.labels.reading import read_labels
from isthmus._models.encoders.encoder import Encoder

LABELS = ("a", "b")
WORDS = {x: [f"{x}{y}{z}" for y in "cdefghijklmnopqrstuv" for z in "cdefghijkl"] for x in LABELS}


def rows(count, seed, words=3):
    """Few words of many, so that a new text often has none that was seen."""
    draw = random.Random(seed)
    labels = [LABELS[i % 2] for i in range(count)]
    return [
        {"text": " ".join(draw.sample(WORDS[x], words)), "label": x, "lang": "en"} for x in labels
    ]


@pytest.fixture(scope="module")
def learned(build_encoder):
    meanings = [[f"▁{word}" for word in words] for words in WORDS.values()]
    folders = [str(build_encoder(meanings, width=width, seed=width)) for width in (32, 16)]
    target = as_documents([{"text": x["text"], "lang": "en"} for x in rows(120, 1)])
    return learn(gather(Settings(encoders=folders), read_labels(rows(20, 0)), target, None))


@pytest.fixture
def asked(monkeypatch):
    """The width of the encoder, for each text that one is given."""
    widths, encode = [], Encoder.encode

    def counted(self, texts, window=None):
        vectors = encode(self, texts, window)
        widths.extend([vectors.shape[1]] * len(texts))
        return vectors

    monkeypatch.setattr(Encoder, "encode", counted)
    return widths


def with_margins(scorer, *margins):
    pairs = zip(scorer.fallback.stages, (*margins, 0), strict=True)
    stages = [replace(stage, least_margin=margin) for stage, margin in pairs]
    return replace(scorer, least_margin=np.inf, fallback=replace(scorer.fallback, stages=stages))


def test_the_margin_is_the_lowest_whose_loss_is_tolerated():
    found, losses = np.array([1.0, 4, 2, 3]), np.array([0.4, 0, 0.2, 0.1])
    assert least_margin(found, losses, 0.05) == pytest.approx(2, abs=1e-3)
    assert least_margin(found, losses, 0.2) == 0
    odds = np.log([[0.7, 0.3], [0.7, 0.3]])
    assert loss(np.array([[1, 0], [0, 1]]), odds, None) == pytest.approx([0, 0.4])


def test_fitted_texts_get_their_adapted_answers_with_no_encoder(learned, asked):
    scorer = Scorer.from_state(with_margins(fitted(learned).model, np.inf, np.inf).state())
    texts = [each.text for each in learned.features.texts]
    found = scorer.score(texts, "en", explain=False).probabilities
    assert found == pytest.approx(learned.adapted.probabilities, abs=1e-5)
    assert asked == []


@pytest.mark.parametrize(
    ("margins", "widths"), [((0, 0), []), ((np.inf, 0), [16]), ((np.inf, np.inf), [16, 32])]
)
def test_a_text_goes_to_the_quicker_encoder_first_and_no_further_than_it_must(
    learned, asked, margins, widths
):
    scorer, new = with_margins(fitted(learned).model, *margins), rows(30, 2)
    found = scorer.score([x["text"] for x in new], "en", explain=False).probabilities
    assert [LABELS[i] for i in found.argmax(axis=1)] == [x["label"] for x in new]
    assert asked == [width for width in widths for _ in new]


def test_an_answer_does_not_depend_on_how_far_the_others_go(learned, asked):
    texts, scorer = [x["text"] for x in rows(30, 2)], fitted(learned).model
    odds = with_margins(scorer, 0, 0).sums(texts, "en")[0]
    scorer = with_margins(scorer, np.median(abs(odds[:, 0] - odds[:, 1])), np.inf)
    together = scorer.sums(texts, "en")[0]
    assert len(asked) == 2 * 15
    alone = np.vstack([scorer.sums([text], "en")[0] for text in texts])
    assert together == pytest.approx(alone, abs=1e-9)


def test_on_a_large_collection_the_ngrams_learn_to_do_without_the_cascade(
    learned, asked, monkeypatch
):
    monkeypatch.setattr(tutoring, "_BATCH", 200)
    untaught = with_margins(fitted(learned).model, np.inf, np.inf)
    untaught = replace(untaught, weights=0 * untaught.weights, least_margin=1)
    pile = tutoring.texts_of(as_documents(rows(1200, 3, 8)), ["en"])
    scorer, new = tutoring.tutored(untaught, lambda: pile), rows(100, 4, 8)
    assert scorer.least_margin == 0
    assert len(asked) < len(pile)
    asked.clear()
    found = scorer.score([x["text"] for x in new], "en", explain=False).probabilities
    assert np.mean(found.argmax(axis=1) == [LABELS.index(x["label"]) for x in new]) > 0.95
    assert len(asked) < 10
    assert tutoring.tutored(scorer, None) is scorer
