import hashlib
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from lxml import html

from isthmus import Classifier, Document, read
from isthmus._classify.answers import predictions
from isthmus._classify.choices import METHODS
from isthmus._classify.model import Scores
from isthmus._classify.task import Task
from isthmus._core.codebook import Codebook
from isthmus._formats import Tally
from isthmus._reports import codebook
from isthmus._reports.classification import Classification, write_classification_report

HOSTILE = '<script>alert("x")</script>'


@pytest.fixture
def report(examples, tmp_path, monkeypatch):
    """The parsed page of a run, by default on the examples, and its tally."""
    train, target = str(examples / "english.csv"), str(examples / "chinese.csv")

    def run(labelled=None, documents=None, drawn=False, **settings):
        if not drawn:  # plots take most of the time
            monkeypatch.setattr("isthmus._reports.plots.inline", lambda *given: None)
        labelled, documents = labelled or list(read(train)), documents or list(read(target))
        classifier, tally = Classifier(**settings).fit(labelled, documents), Tally()
        for pair in zip(documents, classifier.predict(documents), strict=True):
            tally.add(*pair)
        sources = {"Labelled set": [train], "Target": [target]}
        described = Classification(classifier, labelled, documents, tally, sources)
        write_classification_report(tmp_path / "report.html", described)
        return html.parse(tmp_path / "report.html").getroot(), tally

    return run


def part(page, title):
    [section] = page.xpath("//section[h2=$title]", title=title)
    return section


def cells(section):
    return {row[0].text_content(): list(row)[1:] for row in section.xpath(".//tbody/tr")}


def assert_self_contained(page):
    assert not page.xpath("//script | //*[@src] | //*[@href != 'data:,']")


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gets_every_part(report, method):
    page, tally = report(method=method, drawn=method == "ib")
    assert_self_contained(page)
    assert page.xpath("//h2/text()") == [
        "Class shares",
        "Telling words",
        "Confidence",
        "Convergence",
        "How the two collections differ",
        "Typical documents",
        "Doubtful documents",
        "Words that the lexicon missed",
        "Signature",
        "Methods paragraph",
    ]
    shares = cells(part(page, "Class shares"))
    assert Counter({label: int(row[0].text) for label, row in shares.items()}) == tally.labels
    assert "医院 hospital" in cells(part(page, "Telling words"))["health"][0].text_content()


def test_labels_ids_and_texts_stay_text(report):
    labelled = [Document("football team", label=HOSTILE), Document("bank loan", label="money")]
    page, _ = report(
        labelled, [Document(f"足球球队赢得了足球比赛{HOSTILE}", id=HOSTILE)], method="nb"
    )
    assert_self_contained(page)
    assert part(page, "Typical documents").text_content().count(HOSTILE) == 3


def test_words_of_one_collection_only_are_marked(report):
    labelled = [Document("football cricket", label="sport"), Document("bank", label="money")] * 5
    page, _ = report(labelled, [Document("足球，乒乓球"), Document("银行")] * 5, method="nb")
    marked = page.xpath("//li[@class='apart']/bdi/text()")
    assert sorted(marked) == ["cricket", "乒乓球"]


def test_the_least_confident_answer_is_the_first_doubtful_one(report):
    labelled = [Document("football team", label="sport"), Document("bank loan", label="money")]
    texts = {"sure": "足球，足球，足球", "torn": "足球，银行", "surer": "银行，银行，贷款，贷款"}
    page, _ = report(labelled, [Document(text, id=id) for id, text in texts.items()], method="nb")
    assert "torn" in part(page, "Doubtful documents").xpath(".//article")[0].text_content()


def test_a_run_with_no_answer_says_why(report):
    page, _ = report(
        documents=[Document(" "), Document("", problem="a.csv, line 3: bad.")], method="nb"
    )
    assert page.xpath("//ul[@class='cautions']/li/text()") == [
        "1 left without a label: the text is empty",
        "1 could not be read. The first: a.csv, line 3: bad.",
    ]


def test_the_signature_follows_the_inputs_and_the_settings(report, examples):
    first, again, other = (
        part(report(method=method)[0], "Signature") for method in ("nb", "nb", "ib")
    )
    assert first.findtext("p/code") == again.findtext("p/code") != other.findtext("p/code")
    digest = hashlib.sha256((examples / "english.csv").read_bytes()).hexdigest()
    assert cells(first)["Labelled set"][0].text_content() == f"english.csv sha256:{digest[:16]}"


def test_without_a_lexicon_words_are_glossed_by_vector(report, with_encoder):
    texts = [
        "Le médecin soigne les malades à l'hôpital.",
        "Les joueurs de l'équipe gagnent le championnat.",
        "La banque augmente ses bénéfices.",
    ]
    page, _ = report(
        documents=[replace(Document(text), lang="fr") for text in texts], method="fast"
    )
    assert "hôpital hospital" in part(page, "How the two collections differ").text_content()


def test_the_methods_paragraph_has_the_facts_of_the_run(report):
    documents = [Document("足球比赛"), Document("银行贷款"), Document(" ")]
    text = part(report(documents=documents, method="ib")[0], "Methods paragraph").text_content()
    for fact in (
        "3 documents in Chinese (chinese.csv)",
        "one of 4 labels",
        "24 labelled examples in English (english.csv)",
        "1 got no answer",
        "confidence is an estimate",
        "WWW 2008",
        "CC-CEDICT, a Chinese-English dictionary",
    ):
        assert fact in text
    assert "encoder" not in text


def test_the_methods_paragraph_names_an_encoder_but_not_its_folder(report, build_encoder):
    folder = build_encoder(["goal 进球", "bank 银行"])
    labelled = [Document("goal", label="sport"), Document("bank", label="money")]
    page, _ = report(labelled, [Document("进球"), Document("银行")], encoder=folder)
    assert (
        f"the encoder {folder.name} (fingerprint " in part(page, "Methods paragraph").text_content()
    )
    assert str(folder.parent) not in page.text_content()


def judged(task, rows):
    """Answers with these probabilities, and their tally."""
    documents, tally = [Document("x")] * len(rows), Tally()
    answers = predictions(task, documents, Scores(np.array(rows)))
    for pair in zip(documents, answers, strict=True):
        tally.add(*pair)
    return answers, tally


def table_rows(markup):
    rows = html.fromstring(markup).xpath("//tbody/tr")
    return [[cell.text_content() for cell in row] for row in rows]


def test_a_codebook_gets_totals_by_parent_and_its_weak_labels_named():
    book = Codebook(
        descriptions={"d": "dull"}, parents={"a": "P", "b": "P", "P": "Top", "c": "Top"}
    )
    task = Task("classes", "abcd", book, has_codebook=True)
    torn, sure_b, sure_c = [0.5, 0.4, 0.1, 0], [0, 1, 0, 0], [0, 0, 0.9, 0.1]
    answers, tally = judged(task, [torn] * 4 + [sure_b] * 6 + [sure_c] * 5)
    assert table_rows(codebook.parents(task, tally)) == [
        ["Top", "b, c, a", "15"],
        ["P", "b, a", "10"],
        ["d", "d", "0"],
    ]
    assert table_rows(codebook.faults(task, tally, answers)) == [
        ["a", "b", "4", "40%"],
        ["d", "dull", "c", "0"],
    ]


def test_tags_that_come_together_overlap():
    task = Task("tags", "abc", has_codebook=True)
    answers, tally = judged(task, [[0.9, 0.8, 0]] * 3 + [[0.9, 0, 0.8]])
    assert (tally.labelled, tally.labels) == (4, {"a": 4, "b": 3, "c": 1})
    assert table_rows(codebook.faults(task, tally, answers)) == [["a", "b", "3", "75%"]]
