import json

import pytest

PAIRS = [
    ("Le médecin travaille à l'hôpital.", "The doctor works at the hospital."),
    ("Le médecin regarde le football.", "The doctor watches football."),
    ("L'équipe travaille le samedi.", "The team works on Saturday."),
    ("L'équipe regarde l'hôpital.", "The team watches the hospital."),
]


def shown(cli, *arguments):
    return list(map(json.loads, cli("lexicon", "show", "--json", *arguments).stdout.splitlines()))


@pytest.mark.parametrize(
    "files",
    [
        {"a.tsv": "{}\t{}"},
        {"a.txt": "{1} ||| {0}"},
        {"a.jsonl": '{{"id": 1, "translation": {{"fr": "{}", "en": "{}"}}}}'},
        {"a.fr": "{0}", "a.en": "{1}"},
    ],
    ids=list,
)
def test_training_learns_both_directions(cli, tmp_path, files):
    for name, form in files.items():
        (tmp_path / name).write_text("\n".join(form.format(*pair) for pair in PAIRS), "utf-8")
    cli("lexicon", "train", *(tmp_path / name for name in files), "-o", tmp_path / "out")
    rows = shown(cli, "Médecins", "teams", "--top", 1, "--lexicon", tmp_path / "out")
    assert [(row["lang"], row["translation"]) for row in rows] == [
        ("fr", "doctor"),
        ("en", "équipe"),
    ]


def test_files_of_unequal_length_are_refused_and_nothing_is_written(cli, tmp_path):
    (tmp_path / "a.zh").write_text("银行\n火车\n", "utf-8")
    (tmp_path / "a.en").write_text("bank\n")
    result = cli("lexicon", "train", tmp_path / "a.zh", tmp_path / "a.en", "-o", tmp_path / "out")
    assert "a.en ends after 1 lines" in result.stderr
    assert not (tmp_path / "out").exists()


def test_an_imported_list_bridges_a_new_language(cli, tmp_path):
    words, train, target, lexicon = (tmp_path / x for x in ("w.csv", "a.csv", "b.csv", "fr.lex"))
    words.write_text("French,English\nmédecin,doctor\néquipe,team\n", "utf-8")
    train.write_text("text,label,lang\nthe doctor,health,en\nthe team,sport,en\n")
    target.write_text("text,lang\nles équipes,fr\nun médecin,fr\n", "utf-8")
    cli("lexicon", "import", words, "-o", lexicon)
    result = cli("classify", train, target, "--method", "nb", "--lexicon", lexicon)
    assert [json.loads(line)["label"] for line in result.stdout.splitlines()] == ["sport", "health"]
    assert "fr > en: 2 terms" in cli("lexicon", "show", "--lexicon", lexicon).stdout
    assert "--lexicon" in cli("lexicon", "show", lexicon, "team").stderr
    assert "also an input" in cli("lexicon", "import", words, "-o", words).stderr


def test_show_uses_the_dictionary_and_names_what_it_lacks(cli):
    result = cli("lexicon", "show", "經濟", "qqqzz")
    assert "economy" in result.stdout
    assert "qqqzz" in result.stderr
    assert result.exit_code == 1


def test_a_translation_memory_is_read_without_its_formatting(cli, tmp_path):
    unit = '<tu><tuv xml:lang="en-GB"><seg><ph>bold</ph>{}</seg></tuv>'
    unit += '<tuv xml:lang="zh-CN"><seg>{}</seg></tuv></tu>'
    memory = f"<tmx><body>{unit.format('bank', '银行')}{unit.format('train', '火车')}</body></tmx>"
    (tmp_path / "a.tmx").write_text(memory, "utf-8")
    cli("lexicon", "train", tmp_path / "a.tmx", "-o", tmp_path / "out")
    assert shown(cli, "银行", "--lexicon", tmp_path / "out") == [
        {"word": "银行", "lang": "zh", "translation": "bank", "to": "en", "probability": 1}
    ]
