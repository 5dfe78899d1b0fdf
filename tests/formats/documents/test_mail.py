import base64
from email.message import EmailMessage

import pytest

import isthmus

from ..samples import mail


def test_mail_gives_every_part_that_is_shown_and_joins_flowed_lines(save, rows):
    message = EmailMessage()
    message.set_content("股市今 \n天上涨\n-- \nAnn", params={"format": "flowed", "delsp": "yes"})
    message.add_alternative("<p>The same</p>", subtype="html")
    message.add_attachment(b"x", "image", "png", disposition="inline")
    message.add_attachment("Rates \nfell", disposition="inline", params={"format": "flowed"})
    message.add_attachment("A note", filename="note.txt")
    text = "股市今天上涨\n-- \nAnn\n\nRates fell"
    assert rows(save("a.eml", message.as_bytes()))[0][1] == text


def test_mail_keeps_its_headers_as_columns_and_may_be_html(save):
    [document] = isthmus.read(save("a.eml", mail("<style>p {}</style>股市<b>上涨</b>", "html")))
    assert document.fields == {
        "id": "a.eml",
        "subject": "今日新闻",
        "from": "Desk <desk@a.test>",
        "date": "2024-03-01T08:00:00+08:00",
        "text": "今日新闻\n\n股市上涨",
    }


GBK = "朱镕基".encode("gbk")


@pytest.mark.parametrize("subject", [b"Re: " + GBK, b"Re: =?gb2312?B?%s?=" % base64.b64encode(GBK)])
def test_mail_that_calls_gbk_gb2312_is_read(save, rows, subject):
    data = b"Subject: %s\nContent-Type: text/plain; charset=gb2312\n\n%s\n" % (subject, GBK)
    assert rows(save("a.eml", data))[0][1] == "Re: 朱镕基\n\n朱镕基"


def test_plain_text_goes_on_after_a_related_picture(save, rows):
    parts = [("text/plain", "Before"), ("image/png", "x"), ("text/plain", "After")]
    body = "".join(f"--a\nContent-Type: {kind}\n\n{text}\n" for kind, text in parts)
    message = f"Content-Type: multipart/related; boundary=a\n\n{body}--a--\n"
    assert rows(save("a.eml", message))[0][1] == "Before\n\nAfter"
