import gzip
import random
import zlib
from itertools import pairwise

import brotli
import pytest

import isthmus

PAGE = "<title>新闻</title><p>股市今天大幅上涨，投资者信心增强。</p>"
TEXT = "新闻\n\n股市今天大幅上涨，投资者信心增强。"


def record(kind, url, block, media="application/http; msgtype=response"):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
        "WARC-Date: 2024-03-01T08:00:00Z\r\n"
        f"Content-Type: {media}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(url, body, *headers, status="200 OK", media="text/html"):
    head = "\r\n".join([f"HTTP/1.1 {status}", f"Content-Type: {media}", *headers, "", ""])
    return record("response", url, head.encode() + body)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_each_page_of_a_crawl_is_a_document_named_by_its_url(save, rows, pack, caplog):
    caplog.set_level("INFO")
    packed = gzip.compress(PAGE.encode())
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    records = [
        record("request", "http://a.test/", b"GET / HTTP/1.1\r\n\r\n"),
        response("http://a.test/", PAGE.encode("gbk")),
        response("http://a.test/logo", b"\x89PNG", media="image/png"),
        response("http://a.test/old", b"Moved", status="301 Moved"),
        response(
            "<http://b.test/>", chunked, "Transfer-Encoding: chunked", "Content-Encoding: gzip"
        ),
        record("conversion", "http://c.test/", b"1 <b 2", "text/plain"),
    ]
    assert rows(save("crawl", b"".join(map(pack, records)))) == [
        ("http://a.test/", TEXT, None),
        ("http://b.test/", TEXT, None),
        ("http://c.test/", "1 <b 2", None),
    ]
    assert "2 pictures, scripts, redirects" in caplog.text


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_crawl_cut_at_any_byte_never_ends_silently(save, pack):
    first, second = (pack(response(f"http://{x}.test/", PAGE.encode())) for x in "ab")
    for length in range(1, len(second) - 4):
        *pages, last = isthmus.read(save("a.warc", first + second[:length]))
        assert pages[0].text == TEXT
        assert last.problem.startswith("a.warc, after record "), length


def test_a_damaged_or_oversized_response_costs_only_itself(save):
    bomb = gzip.compress(b" " * 21_000_000)
    crawl = (
        response("http://a.test/", b"\x1f\x8b not gzip", "Content-Encoding: gzip")
        + response("http://b.test/", bomb, "Content-Encoding: gzip")
        + response("http://c.test/", PAGE.encode())
    )
    damaged, huge, good = isthmus.read(save("a.warc", crawl))
    assert damaged.problem.startswith("a.warc, record 1 (http://a.test/): ")
    assert "limit of 20,000,000" in huge.problem
    assert good.text == TEXT


def chunks(data):
    parts = [data[start : start + 40] for start in range(0, len(data), 40)]
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])


@pytest.mark.parametrize(
    ("header", "pack"),
    [
        ("Content-Encoding: x-gzip", gzip.compress),
        ("Content-Encoding: deflate", zlib.compress),
        ("Content-Encoding: deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("Content-Encoding: br", brotli.compress),
        ("transfer-encoding: Chunked", chunks),
        ("Content-Encoding: gzip, br", lambda data: brotli.compress(gzip.compress(data))),
        ("Content-Encoding: utf-8", bytes),
        ("Content-Encoding: zstd", bytes),
    ],
)
def test_a_body_is_read_whether_or_not_the_crawler_unpacked_it(save, rows, header, pack):
    bodies = (pack(PAGE.encode()), PAGE.encode())
    crawl = b"".join(response("http://a.test/", body, header) for body in bodies)
    assert [row[1] for row in rows(save("a.warc", crawl))] == [TEXT, TEXT]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_response_that_the_crawler_cut_short_gives_what_it_has(save, rows, pack):
    body = chunks(pack((PAGE + "".join(f"<p>{n}" for n in range(99))).encode()))[:-50]
    headers = ("Transfer-Encoding: chunked", "Content-Encoding: gzip")
    assert rows(save("a.warc", response("http://a.test/", body, *headers)))[0][1].startswith(TEXT)


def test_the_http_header_outranks_the_meta_tag_and_the_date_is_a_column(save):
    page = "<meta charset=windows-1252><p>Привет".encode("koi8-r")
    crawl = response("http://a.test/", page, media='text/html; Charset="KOI8-R"')
    [document] = isthmus.read(save("a.warc", crawl))
    assert (document.text, document.fields["date"]) == ("Привет", "2024-03-01T08:00:00Z")


def test_revisits_and_the_crawlers_own_records_are_counted(save, rows, caplog):
    caplog.set_level("INFO")
    crawl = (
        response("http://a.test/robots.txt", b"User-agent: *", media="text/plain")
        + response("http://a.test/a.js?v=2", b"a()", media="text/plain")
        + response("http://a.test/node.js", PAGE.encode())
        + record("revisit", "http://a.test/again", b"HTTP/1.1 200 OK\r\n\r\n")
        + record("resource", "<metadata://gnu.org/software/wget/warc/wget.log>", b"a", "text/plain")
    )
    assert rows(save("a.warc", crawl)) == [("http://a.test/node.js", TEXT, None)]
    assert "2 crawler's logs and robots.txt files; 1 pictures" in caplog.text
    assert "1 revisit records" in caplog.text


def test_chunks_of_any_sizes_join_up_and_a_cut_leaves_their_start(save, rows):
    dice = random.Random(0)
    text = "line 1\r\n0\r\nff\r\n" * 9
    for _ in range(100):
        cuts = [0, *sorted(dice.sample(range(1, len(text)), 4)), len(text)]
        body = "".join(f"{b - a:X};x=y\r\n{text[a:b]}\r\n" for a, b in pairwise(cuts)) + "0\r\n\r\n"
        crawl = b"".join(
            response("http://a.test/", x.encode(), "Transfer-Encoding: chunked", media="text/plain")
            for x in (body, body[: dice.randrange(9, len(body))])
        )
        whole, cut = (row[1] for row in rows(save("a.warc", crawl)))
        assert whole == text
        assert text.startswith(cut)
