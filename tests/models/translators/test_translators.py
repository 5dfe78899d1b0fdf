import csv
import json
import shlex
import shutil
import sys

import pytest

import isthmus
from benchmarks.stand_in import completion
from isthmus import Document, Error

CAPITALS = "for line in sys.stdin: print(line.rstrip('\\n').upper())"
SPANISH = "El equipo ganó el partido de ayer en la capital."
ENGLISH = "The team has a red shirt, and they won the match with it."


@pytest.fixture
def program(tmp_path):
    def write(code, *arguments):
        (tmp_path / "program.py").write_text(f"import sys\n{code}")
        return shlex.join([sys.executable, "-S", str(tmp_path / "program.py"), *arguments])

    return write


def translated(documents, **options):
    return [row["translation"] for row in isthmus.translate(documents, **options)]


def test_rows_stay_aligned_whatever_their_line_breaks_and_never_meet_a_shell(program, tmp_path):
    shell = f"uno; touch {tmp_path}/made $(touch {tmp_path}/made)"
    texts = ["uno\ndos", "", "tres\r\n\r\ncuatro.", " \n", "a\u2028b\x85c\x0bd\x1ce", shell]
    expected = ["UNO DOS", "", "TRES CUATRO.", " \n", "A B C D E", shell.upper()]
    assert translated(texts, translator=program(CAPITALS, ">", f"{tmp_path}/made")) == expected
    assert not (tmp_path / "made").exists()


def test_translations_are_kept_until_the_program_changes(program, tmp_path):
    command = program(f"open(sys.argv[1], 'a').write('x')\n{CAPITALS}", str(tmp_path / "runs"))
    assert translated(["uno"], translator=command) == translated(["uno"], translator=command)
    assert (tmp_path / "runs").read_text() == "x"
    assert translated(["uno"], translator=program("print('one')", str(tmp_path / "runs"))) == [
        "one"
    ]


def test_in_a_mixed_pile_each_language_is_named_and_the_wanted_one_is_left(program):
    command = program("for line in sys.stdin: print(sys.argv[1])", "from-{lang}")
    texts = [SPANISH, ENGLISH, "球队昨天赢了比赛。", Document("Red", lang="en")]
    assert translated(texts, translator=command) == ["from-es", ENGLISH, "from-zh", "Red"]


def test_a_program_that_is_not_told_the_language_of_a_mixed_pile_is_a_warning(program, caplog):
    translated([SPANISH, "球队昨天赢了比赛。"] * 20, translator=program(CAPITALS))
    assert "given texts in es, zh" in caplog.text


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("sys.exit('no such pair')", "exit status 1: no such pair"),
        ("print('one')", "was given 2 lines and wrote 1"),
        ("print('1\\n2\\n3')", "was given 2 lines and wrote 3"),
        ("sys.stdout.buffer.write(b'\\xff\\n\\n')", "not UTF-8"),
        ("print('\\n')", "translated none of 2"),
        ("while True: print('y' * 99)", "far more"),
        ("import os, time; hasattr(os, 'fork') and os.fork(); time.sleep(60)", "did not finish"),
    ],
)
def test_a_faulty_program_is_an_error_and_leaves_no_file(
    program, tmp_path, monkeypatch, code, message
):
    if "sleep" in code:
        monkeypatch.setenv("ISTHMUS_TIMEOUT", "0.3")
    with pytest.raises(Error, match=message):
        isthmus.translate(["uno.", "dos."], translator=program(code), output=tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give one translator"),
        ({"translator": "no-such-translator -u"}, "no program 'no-such-translator'"),
        ({"translator": "'open"}, "split"),
        ({"translator": sys.executable, "to": "zz"}, "not taken for a language"),
    ],
)
def test_bad_options_name_their_cause(options, message):
    with pytest.raises(Error, match=message):
        isthmus.translate(["uno"], **options)


@pytest.mark.skipif(not shutil.which("apertium"), reason="apertium is not installed")
def test_apertium_moves_no_word_from_one_document_to_the_next():
    found = translated(["la casa", "blanca es grande"], translator="apertium -u spa-eng")
    assert [text.lower() for text in found] == ["the house", "white is big"]


def test_a_language_model_translates_long_texts_in_pieces_and_all_or_nothing(chat_server):
    chat_server.answer = lambda text, _: (
        completion(None, refusal="No.") if "malo" in text else {"translation": text.upper()}
    )
    long = " ".join(f"Esta es la frase {number}." for number in range(150))
    found = translated([long, f"{long} Es malo."], llm="tiny", llm_url=chat_server.url, to="fr")
    assert found == [long.upper(), None]
    assert all(len(x.text) < 1_510 and x.text.endswith(".") for x in chat_server.requests)
    assert "into French" in chat_server.requests[0].instructions


def test_the_command_writes_a_table_and_the_record(cli, chat_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ISTHMUS_LLM_URL", chat_server.url)
    (tmp_path / "pile.csv").write_text(f"id,text\n7,{SPANISH}\n", "utf-8")
    cli("translate", "pile.csv", "-o", "out.csv", "--llm", "tiny", "--llm-record", "record.jsonl")
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert rows == [["id", "translation"], ["7", SPANISH.upper()]]
    record = json.loads((tmp_path / "record.jsonl").read_text("utf-8"))
    assert record["request"] == chat_server.requests[0].body
    assert record["response"]["model"] == "stand-in-1"


def test_a_tilde_in_the_command_is_the_home_folder(program, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert translated(["uno"], translator=program(CAPITALS).replace(str(tmp_path), "~")) == ["UNO"]
