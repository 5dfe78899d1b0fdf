import pytest

from isthmus._text.addresses import without_addresses


@pytest.mark.parametrize(
    "text",
    [
        *(
            "[捂脸]",
            "[发怒] [发怒]",
            "[强]" * 90,
            "[动画表情]",
            '[语音] 5"',
            "[スタンプ]",
            "[Facepalm]",
        ),
        *("[deleted]", "[ Removed by Reddit ]", "<Media omitted>", "<Médias omis>", ":tada: :+1:"),
        *(
            "你撤回了一条消息",
            '"小王" 撤回了一条消息',
            '"小王"邀请"小李"加入了群聊',
            '"小王" 拍了拍我',
        ),
        *("转发微博", "此用户没有填写评价。", "\u200eimage omitted", "This message was deleted."),
        *("Ann sent an attachment.", "N/A", "(空)"),
        *("[思考][思考]~", "[Photo]!", "回复@张三:[思考]", "[思考] http://t.cn/x"),
    ],
    ids=lambda text: text[:12],
)
def test_what_nobody_said_is_empty(text):
    assert without_addresses(text).strip() == ""


@pytest.mark.parametrize(
    "text",
    [
        "[体育]主队夺冠",
        "他拍了拍我的肩膀",
        "公司撤回了上市申请",
        "Nancy",
        "He left the group in 1970",
    ],
)
def test_what_somebody_said_stays(text):
    assert without_addresses(text) == text


def test_emoticons_are_no_words_of_a_text():
    assert without_addresses("央行降息。[足球][篮球][强]") == "央行降息。"
