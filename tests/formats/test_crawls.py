import gzip

import pytest

import isthmus

PAGE = "<title>新闻</title><p>股市今天大幅上涨，投资者信心增强。</p>"
TEXT = "新闻\n\n股市今天大幅上涨，投资者信心增强。"


def record(kind, url, block, media="application/http; msgtype=response"):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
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
