import pytest

import isthmus

FILES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>主队夺冠</i>\n\n"
    "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}R&D wins\n",
    "a.vtt": "WEBVTT\nKind: captions\n\nNOTE By a machine\n\n"
    "first\n00:01.000 --> 00:02.000 align:start\n"
    "<v Ann>主队<00:00:01.500><c>夺冠</c>\n\nNOTE Check\n\nsecond\n00:02.000 --> 00:03.000\n"
    "主队夺冠\nR&amp;D wins\n",
    "a.ass": "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,A note\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\b1}主队夺冠\\NR&D wins\n",
}


@pytest.mark.parametrize("name", FILES)
def test_subtitles_are_one_document_of_what_is_said(save, rows, name):
    windows = FILES[name].replace("\n", "\r\n")
    for file in (save(name, windows, "utf-16"), save("a.txt", FILES[name], "utf-8-sig")):
        assert rows(file) == [(file, "主队夺冠\nR&D wins", None)]


def test_a_file_with_no_cues_says_so(save, rows):
    with pytest.raises(isthmus.Error, match="no subtitles"):
        rows(save("a.srt", "Just a note"))
