import logging
from dataclasses import replace

import pytest

from isthmus import Classifier, Document, Error
from isthmus._models.encoders import lookup
from isthmus._models.encoders.choice import encoders_for
from isthmus._models.encoders.encoder import Encoder
from isthmus._models.encoders.spec import DEFAULT
from isthmus._models.lexicons.pairs import from_pairs

ENGLISH = [("water to drink", "water"), ("clean water", "water")]
ENGLISH += [("food to eat", "food"), ("more food", "food")]
QUECHUA = [Document(text, lang="qu") for text in ("yaku munani", "mikuna munani", "yaku mana")]
SPANISH = [Document(text, lang="es") for text in ("agua ya", "comida ya", "agua hoy", "comida hoy")]


def names(*collections):
    return [spec.name.rpartition("/")[2] for spec in encoders_for(*collections)]


@pytest.mark.parametrize(
    "target", [["zh"] * 9, ["bs"] * 9, ["zh"] * 97 + ["ha"] * 3, ["zh"] * 9 + ["la"], ["qu"] * 9]
)
def test_major_languages_and_strays_download_no_more(target):
    assert encoders_for(["en"] * 9, target) == DEFAULT


@pytest.mark.parametrize("target", [["ha"], ["ht"] * 8 + ["fr"] * 2, ["zh"] * 50 + ["sw"] * 5])
def test_a_language_that_the_small_encoders_lack_gets_labse(target):
    assert "LaBSE" in names(["en"], target)
    assert "LaBSE" in names(target, ["en"])


def test_it_says_why_and_how_large_the_download_is(offline, caplog):
    with caplog.at_level(logging.INFO, "isthmus"):
        encoders_for(["en"], ["ha"])
    assert "do not know Hausa" in caplog.text
    assert "downloaded once, and takes 1.9 GB" in caplog.text


@pytest.fixture
def small_default(build_encoder, monkeypatch):
    """A tiny encoder in the place of the default ones, with their languages."""
    found = lookup.locate(str(build_encoder(["▁water ▁agua", "▁food ▁comida"])))
    encoder = Encoder(replace(found.spec, languages=DEFAULT[0].languages), found.folder)
    monkeypatch.delenv("ISTHMUS_ENCODER")
    monkeypatch.setattr(lookup, "find", lambda *_, **__: (encoder,))


def test_a_language_that_no_model_knows_stops_with_the_remedies(small_default):
    with pytest.raises(Error, match=r"No model knows Quechua.*--lang.*--lexicon.*examples"):
        Classifier().fit(ENGLISH, QUECHUA)


def test_a_lexicon_or_native_examples_go_on_with_a_caution(small_default, tmp_path, caplog):
    words = [("yaku", "water", 1), ("mikuna", "food", 1)]
    from_pairs("qu", "en", words, "a list").save(tmp_path / "qu.lexicon")
    native = [replace(x, label=y) for x, y in zip(QUECHUA, ("water", "food"), strict=False)]
    by_lexicon = Classifier(lexicon=tmp_path / "qu.lexicon").fit(ENGLISH, QUECHUA)
    assert [x.label for x in by_lexicon.predict(QUECHUA)] == ["water", "food", "water"]
    by_examples = Classifier().fit([*ENGLISH, *native], QUECHUA)
    assert [x.reason for x in by_examples.predict(QUECHUA)] == [None] * 3
    assert caplog.text.count("No encoder in use was trained on Quechua") == 2


def test_a_minority_that_no_model_knows_gets_no_answer_even_from_the_file(small_default, tmp_path):
    Classifier().fit(ENGLISH, SPANISH + QUECHUA).save(tmp_path / "model")
    answers = Classifier.load(tmp_path / "model").predict(SPANISH + QUECHUA)
    assert [x.label for x in answers] == ["water", "food", "water", "food", None, None, None]
    assert "(qu)" in answers[-1].reason
