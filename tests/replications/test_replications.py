"""Both protocols, on generated data whose outcome is known."""

import json
import random

import pytest

from isthmus import Classifier, read
from isthmus._models.lexicons.pairs import from_pairs
from isthmus._replications import wu_runs

WORDS = {
    "sport": {"team": "球队", "goal": "进球", "coach": "教练"},
    "money": {"bank": "银行", "loan": "贷款", "stock": "股票"},
    "health": {"doctor": "医生", "virus": "病毒", "drug": "药物"},
}
CHINESE = {word: zh for words in WORDS.values() for word, zh in words.items()}


@pytest.fixture
def lexicon(tmp_path):
    pairs = [(zh, en, 1) for en, zh in CHINESE.items()]
    from_pairs("zh", "en", pairs, "a word list").save(tmp_path / "words")
    return tmp_path / "words"


def write(path, lang, noise, each=8):
    draw = random.Random(lang)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as lines:
        for number, label in enumerate([*WORDS] * each):
            words = [*draw.sample([*WORDS[label]], 2), *draw.choices([*CHINESE], k=noise)]
            text = "，".join(CHINESE[x] for x in words) if lang == "zh" else " ".join(words)
            print(
                json.dumps({"id": number, "text": text, "label": label, "lang": lang}), file=lines
            )


def replicate(cli, paper, data, lexicon):
    result = cli("replicate", paper, data, "--lexicon", lexicon, "--json")
    assert result.exit_code == 0, result.stderr
    found = json.loads(result.stdout)
    return found, {claim["claim"]: claim["holds"] for claim in found["claims"]}


@pytest.fixture
def tasks(tmp_path):
    for task, target in [("news", "zh"), ("monolingual", "en")]:
        for name, lang in [("train", "en"), ("target", target), ("gold", target)]:
            write(tmp_path / "tasks" / task / f"{name}.jsonl", lang, noise=5)
    return tmp_path / "tasks"


def test_ling_runs_every_pair_and_scores_what_the_product_answers(cli, tasks, lexicon):
    found, claims = replicate(cli, "ling2008", tasks, lexicon)
    tables = {table["title"]: table["rows"] for table in found["tables"]}
    pairs = [row[1] for row in tables["Table 4, pairs of labels: F1"]]
    assert pairs == ["health / money", "health / sport", "money / sport"]
    assert claims["The objective never rises (Theorem 1, here with smoothing)"]

    train, target = (list(read(tasks / "news" / f"{x}.jsonl")) for x in ("train", "target"))
    ((_, _, *recalls),) = tables["Table 5, whole tasks: Recall with intervals"]
    for method, recall in zip(("nb", "svm", "tsvm", "ib"), recalls, strict=True):
        answers = Classifier(method=method, lexicon=lexicon).fit(train, target).predict(target)
        right = sum(x.label == y.label for x, y in zip(answers, target, strict=True))
        assert recall["value"] == pytest.approx(right / len(target))
        assert recall["low"] < recall["value"] < 1


def test_the_terminal_and_the_report_give_verdicts_beside_published_figures(cli, tasks, lexicon):
    page = tasks / "page.html"
    shown = cli("replicate", "ling2008", tasks, "--lexicon", lexicon, "--report", page).stdout
    for text in (shown, page.read_text("utf-8")):
        assert all(part in text.lower() for part in ("on other data", "0.847", "does not hold"))
    assert "<svg" in page.read_text("utf-8")


def test_wu_finds_that_foreign_examples_help_noisy_passages(cli, tmp_path, lexicon, monkeypatch):
    monkeypatch.setattr(wu_runs, "ROUNDS", 5)
    for lang in ("en", "zh"):
        write(tmp_path / "topic" / f"{lang}.jsonl", lang, noise=2, each=20)
    found, claims = replicate(cli, "wu2008", tmp_path, lexicon)
    assert [len(table["rows"]) for table in found["tables"]] == [15, 15, 14]
    assert [row[2] for row in found["tables"][2]["rows"][:7]] == [1, 2, 3, 4, 4, 3, 2]
    alone = found["figures"][0]["curves"]["English"]
    assert alone["0"]["value"] == pytest.approx(1 / 3)
    assert alone["0"]["value"] < alone["1"]["value"] < alone["6"]["value"]
    assert claims["Adding as many foreign examples as native ones usually helps"]


@pytest.mark.parametrize(("paper", "file"), [("ling2008", "gold.jsonl"), ("wu2008", "zh.jsonl")])
def test_a_folder_of_something_else_is_told_what_it_should_hold(
    cli, tmp_path, lexicon, paper, file
):
    result = cli("replicate", paper, tmp_path, "--lexicon", lexicon)
    assert result.exit_code == 1
    assert file in result.stderr
