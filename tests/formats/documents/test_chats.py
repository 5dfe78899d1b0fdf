import pytest

import isthmus

ANDROID = """3/5/24, 9:59 PM - Messages and calls are end-to-end encrypted.
3/5/24, 10:00 PM - Ann: We won: 2-1
at last
3/6/24, 8:00 AM - +44 7700: Well done
"""
IOS = """[3/5/24, 21:59:00] Team: \u200eMessages and calls are end-to-end encrypted.
[3/5/24, 22:00:00] Ann: We won: 2-1
at last
[3/6/24, 08:00:00] +44 7700: Well done
"""


@pytest.mark.parametrize("chat", [ANDROID, IOS], ids=["Android", "iOS"])
def test_a_whatsapp_chat_gives_each_message_and_no_text_for_a_notice(save, chat):
    notice, *messages = isthmus.read(save("chat.txt", chat))
    assert notice.text == ""
    assert [dict(message.fields) for message in messages] == [
        {"date": "3/5/24", "from": "Ann", "text": "We won: 2-1\nat last"},
        {"date": "3/6/24", "from": "+44 7700", "text": "Well done"},
    ]
