"""Time and memory of reading each format, at two sizes: python -m benchmarks.reading DATA"""

import gzip
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.cost import cost
from benchmarks.tasks import rows
from isthmus._formats import writing

READ = """
import sys, time, timeit, isthmus
count = lambda: sum(not document.problem for document in isthmus.read(sys.argv[1]))
print(count(), min(timeit.repeat(count, timer=time.process_time, repeat=2, number=1)))
"""
SIZES = {".jsonl": 4_000, ".jsonl.gz": 4_000, ".csv": 4_000, ".parquet": 4_000, ".json": 4_000}
SIZES |= {".xlsx": 4_000, ".warc.gz": 62}


def articles(data: Path, count: int) -> Iterator[dict[str, str]]:
    """The Chinese articles of bbc-thucnews, over and over, each time with another number."""
    texts = [row["text"] for row in rows(data / "classify/bbc-thucnews/target.jsonl")]
    for number, text in enumerate(islice(cycle(texts), count)):
        yield {"id": str(number), "text": f"{text} {number}"}


def write_articles(path: Path, data: Path, count: int) -> Path:
    with writing(path, ("id", "text")) as write:
        for row in articles(data, count):
            write(row)
    return path


def write_crawl(path: Path, data: Path, count: int) -> Path:
    """The saved pages, over and over, each gzipped by itself as crawlers do."""
    records = []
    for page in sorted((data / "web").glob("*/*.html")):
        block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page.read_bytes()
        head = (
            f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.com/{page.name}\r\n"
            f"Content-Type: application/http; msgtype=response\r\n"
            f"Content-Length: {len(block)}\r\n\r\n"
        )
        records.append(gzip.compress(head.encode() + block + b"\r\n\r\n"))
    with path.open("wb") as crawl:
        crawl.writelines(islice(cycle(records), count))
    return path


def main(data: Path) -> None:
    print("| Format | Documents | A second | Time, 10x / 1x | Peak MB, 1x | Peak MB, 10x |")
    print("|---|---|---|---|---|---|")
    for suffix, size in SIZES.items():
        seconds, peaks = [], []
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder:
                write = write_crawl if "warc" in suffix else write_articles
                run = cost(
                    sys.executable, "-c", READ, write(Path(folder, f"a{suffix}"), data, count)
                )
            found, taken = run.output.split()
            assert int(found) == count
            seconds.append(float(taken))
            peaks.append(run.megabytes)
        print(
            f"| {suffix} | {count:,} | {count / seconds[1]:,.0f} | {seconds[1] / seconds[0]:.1f} "
            f"| {peaks[0]:.0f} | {peaks[1]:.0f} |"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
