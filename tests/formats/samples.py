"""Model-written files in the forms that other programs write."""

import base64
import io
from email.message import EmailMessage

import docx

NEWS = "朱镕基会见记者，谈到股市和经济增长。"
SCAN = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "


def shown(text):
    lines = (b"<%s> Tj T* " % line.encode("utf-16-be").hex().encode() for line in text.splitlines())
    return b"BT /F 8 Tf 10 TL 20 780 Td %s ET" % b"".join(lines)


def pdf(*contents, trailer=b""):
    font = (
        b"<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts["
        b"<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        b"/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>"
    )
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(contents)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(contents)),
    ]
    for content in contents:
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F%s>>>>"
            b"/Contents %d 0 R>>" % (font, len(objects) + 2),
            b"<</Length %d>>stream\n%s\nendstream" % (len(content), content),
        ]
    body = b"".join(b"%d 0 obj %s endobj\n" % pair for pair in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def word(text="", xml=""):
    document = docx.Document()
    for line in filter(None, text.splitlines()):
        document.add_paragraph(line)
    if xml:
        names = docx.oxml.ns.nsdecls("w")
        document.element.body.insert(0, docx.oxml.parse_xml(f"<w:p {names}>{xml}</w:p>"))
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def rtf(text):
    escaped = "".join(x if x.isascii() else f"\\u{ord(x)}?" for x in text)
    return b"{\\rtf1\\ansi %s}" % escaped.replace("\n", "\\par\r\n").encode()


def mhtml(page, charset="gbk"):
    parts = [("text/html", page.encode(charset)), ("text/css", b"p {}"), ("text/html", b"Advert")]
    return (
        b'From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n'
        + b"".join(
            b"--B\r\nContent-Type: %s\r\nContent-Transfer-Encoding: base64 \r\n\r\n%s\r\n"
            % (kind.encode(), base64.encodebytes(body))
            for kind, body in parts
        )
        + b"--B--\r\n"
    )


def mail(body, subtype="plain"):
    message = EmailMessage()
    message["Subject"], message["From"] = "今日新闻", "Desk <desk@a.test>"
    message["Date"] = "Fri, 01 Mar 2024 08:00:00 +0800"
    message.set_content(body, subtype=subtype, charset="gbk", cte="base64")
    message.add_attachment("An attached note", filename="note.txt")
    message.set_boundary("B")
    return message.as_bytes()
