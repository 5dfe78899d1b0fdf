"""Fitting and predicting through a translator."""

import json
import shlex
import sys

import pytest

import isthmus
from isthmus import Classifier, Document, Error

SPANISH = {
    "El equipo ganó el partido con un gol.": "The team won the match with a goal.",
    "El banco subió los intereses del préstamo.": "The bank raised the interest on the loan.",
    "El portero salvó al equipo en la final.": "The goalkeeper saved the team in the final.",
    "Las acciones del banco cayeron en la bolsa.": "The shares of the bank fell on the market.",
}
TRAIN = [
    ("The team scored a goal and they won the match.", "sport"),
    ("The goalkeeper and the team lost the final match.", "sport"),
    ("The bank gave a loan at low interest.", "money"),
    ("The market and the shares of the bank rose.", "money"),
]
EXPECTED = ["sport", "money", "sport", "money"]


@pytest.fixture
def translator(tmp_path):
    """It knows these four sentences, and leaves a file behind whenever it runs."""
    (tmp_path / "mt.py").write_text(
        f"import sys\nopen(sys.argv[0] + '.ran', 'w')\nknown = {SPANISH!a}\n"
        "for line in sys.stdin: print(known.get(line.strip(), line.strip()))"
    )
    return shlex.join([sys.executable, "-S", str(tmp_path / "mt.py"), "--key", "hidden"])


@pytest.mark.parametrize("method", ["ib", "nb", "svm", "local-lsa", "auto"])
def test_a_method_scores_as_if_the_text_had_been_translated_beforehand(translator, method):
    answers = isthmus.classify(TRAIN, list(SPANISH), method=method, translator=translator)
    beforehand = isthmus.classify(TRAIN, list(SPANISH.values()), method=method)
    assert [x.scores for x in answers] == [x.scores for x in beforehand]
    assert [(x.label, x.lang) for x in answers] == [(label, "es") for label in EXPECTED]


def test_a_language_that_the_translator_does_not_know_goes_by_the_lexicon(
    translator, small_lexicon, caplog
):
    target = [*SPANISH, "银行，银行", "球队，球队"]
    answers = isthmus.classify(
        TRAIN, target, method="nb", lexicon=small_lexicon, translator=translator
    )
    assert [x.label for x in answers] == [*EXPECTED, "money", "sport"]
    assert "did not translate zh" in caplog.text


def test_a_correction_is_translated_too_and_keeps_its_label(translator):
    target = [Document(text, id=str(number)) for number, text in enumerate(SPANISH)]
    options = {"method": "ib", "translator": translator, "corrections": {"0": "money"}}
    first, *_ = isthmus.classify(TRAIN, target, **options)
    assert (first.label, first.by) == ("money", "person")


def test_a_saved_model_asks_for_its_translator_and_never_runs_one_by_itself(
    translator, cli, tmp_path, monkeypatch
):
    Classifier(method="ib", translator=translator).fit(TRAIN, list(SPANISH)).save(tmp_path / "m")
    (tmp_path / "mt.py.ran").unlink()
    monkeypatch.setenv("ISTHMUS_CACHE", str(tmp_path / "cache"))
    loaded = Classifier.load(tmp_path / "m")
    with pytest.raises(Error, match=r"reads es through a translator.*mt.py --key \.\.\.`"):
        loaded.predict(list(SPANISH))
    assert loaded.predict([TRAIN[0][0]])[0].label == "sport"
    assert not (tmp_path / "mt.py.ran").exists()
    (tmp_path / "new.txt").write_text("\n".join(SPANISH), "utf-8")
    run = cli(
        "predict", tmp_path / "m", tmp_path / "new.txt", "--translator", translator, "--jobs", 2
    )
    assert [json.loads(line)["label"] for line in run.stdout.splitlines()] == EXPECTED


def test_for_the_papers_methods_a_language_model_translates(chat_server):
    chat_server.answer = lambda text, _: {"translation": SPANISH[text]}
    answers = isthmus.classify(
        TRAIN, list(SPANISH), method="ib", llm="tiny", llm_url=chat_server.url
    )
    assert [x.label for x in answers] == EXPECTED and len(chat_server.requests) == 4


def test_a_teacher_reads_the_original(translator, chat_server):
    options = {"translator": translator, "llm": "tiny", "llm_url": chat_server.url}
    answers = isthmus.classify(TRAIN, list(SPANISH), **options)
    assert {x.text for x in chat_server.requests} == set(SPANISH)
    assert {x.llm for x in answers} == {"money"}


@pytest.mark.parametrize("helps", [True, False])
def test_auto_takes_the_translations_only_where_they_make_it_surer(
    chat_server, small_lexicon, tmp_path, helps
):
    chinese = {"球队，蝴蝶": "The team won the match.", "银行，蝴蝶": "The bank gave a loan."}
    if helps:  # to words that the lexicon lacks
        chinese = dict(zip(("蜻蜓，蝴蝶", "蜜蜂，蝴蝶"), chinese.values(), strict=True))
    else:
        chinese = dict.fromkeys(chinese, "There is a team and there is a bank.")
    (tmp_path / "mt.py").write_text(
        f"import sys\nfor line in sys.stdin: print({chinese!a}.get(line.strip(), ''))"
    )
    command = shlex.join([sys.executable, "-S", str(tmp_path / "mt.py")])
    classifier = Classifier(lexicon=small_lexicon, translator=command).fit(TRAIN, list(chinese))
    assert classifier.summary["translation"]["languages"] == ["zh"] * helps
    assert [x.label for x in classifier.predict(list(chinese))] == ["sport", "money"]


def test_the_report_shows_the_translations(translator, tmp_path):
    isthmus.classify(
        TRAIN, list(SPANISH), method="ib", translator=translator, report=tmp_path / "r.html"
    )
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "The bank raised the interest on the loan." in page
    assert (
        "Documents in Spanish were first translated" in page
        and "hidden" not in page.split("<body>")[1]
    )
