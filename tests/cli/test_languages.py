import json

from lxml import html

import isthmus


def test_lang_settles_the_language_of_the_target_alone(cli, tmp_path):
    train, target = tmp_path / "train.csv", tmp_path / "target.csv"
    train.write_text("text,label\nfootball team,sport\nbank loan,money\n")
    target.write_text("text,lang\n足球,ja\n银行,\n", "utf-8")
    result = cli("classify", train, target, "--lang", "Chinese")
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert [(row["label"], row["lang"]) for row in rows] == [("sport", "zh"), ("money", "zh")]
    assert "(en)" in result.stderr


def test_a_lang_that_is_no_language_stops_the_run(cli, examples):
    result = cli("classify", examples / "english.csv", examples / "chinese.csv", "--lang", "Chinse")
    assert result.exit_code and "'Chinse' is no language" in result.stderr


def test_python_takes_it_as_language(tmp_path):
    (tmp_path / "page.html").write_text("<p>Terrible</p>")
    assert [x.lang for x in isthmus.read(tmp_path / "page.html", language="ht")] == ["ht"]
    train = [("dlo pou bwè", "water"), ("manje pou timoun", "food")]
    answers = isthmus.classify(
        [isthmus.Document(x, label=y, lang="ht") for x, y in train], ["dlo"], language="ht"
    )
    assert [(x.label, x.lang) for x in answers] == [("water", "ht")]


def test_the_report_and_its_methods_paragraph_repeat_every_caution(cli, examples, tmp_path, caplog):
    train = tmp_path / "train.csv"
    train.write_text((examples / "english.csv").read_text().replace("\nsport,", "\nSport,", 1))
    report = tmp_path / "report.html"
    cli("classify", train, examples / "chinese.csv", "--report", report)
    page = html.parse(report).getroot()
    cautions = [x.getMessage() for x in caplog.records if x.levelname == "WARNING"]
    assert any("'Sport'" in caution for caution in cautions)
    for caution in cautions:
        assert caution in page.xpath("//ul[@class='cautions']/li/text()")
        assert caution in page.xpath("string(//section[h2='Methods paragraph'])")


def test_an_explaining_word_keeps_its_negation(cli, tmp_path):
    train, target = tmp_path / "train.csv", tmp_path / "target.csv"
    train.write_text("text,label\ncomplain,anger\nfootball,sport\n")
    target.write_text("text\n我没有抱怨\n足球\n", "utf-8")
    row = json.loads(cli("classify", train, target, "--explain").stdout.splitlines()[0])
    assert [(x["word"], x["gloss"]) for x in row["words"]] == [("没有抱怨", "not complain")]
