"""Score text extraction from saved web pages: python -m benchmarks.pages DATA

It needs selectolax, whose bare parse is the yardstick, and Resiliparse. It scores trafilatura too,
if installed.
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import harmonic_mean, mean, median

from resiliparse.extract.html2text import extract_plain_text
from selectolax.lexbor import LexborHTMLParser

from benchmarks.tasks import rows
from isthmus._formats.decoding import Decoding
from isthmus._formats.pages import extraction, layout
from isthmus._text.language import detect

ROUNDS = 7


def extractors() -> dict[str, Callable[[bytes], str]]:
    """Each gives the body alone, since the gold text has no title or description."""
    found: dict[str, Callable[[bytes], str]] = {
        "Isthmus": lambda page: extraction.page_parts(page)[2]
    }
    with suppress(ImportError):
        import trafilatura

        found["trafilatura"] = lambda page: trafilatura.extract(page, include_comments=False) or ""
    found["resiliparse, main content"] = lambda page: extract_plain_text(
        extraction.markup(page, Decoding()), main_content=True
    )
    return found


def timed(work: Callable[[bytes], object], saved: list[bytes]) -> float:
    """CPU milliseconds a page. Class names that an earlier round met are forgotten first."""
    layout._names_furniture.cache_clear()
    started = time.process_time()
    for page in saved:
        work(page)
    return (time.process_time() - started) / len(saved) * 1000


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def precision_and_recall(text: str, gold: str) -> tuple[float, float]:
    found, wanted = shingles(text), shingles(gold)
    shared = (found & wanted).total()
    return shared / max(found.total(), 1), shared / wanted.total()


def main(data: Path) -> None:
    pages = [row for row in rows(data / "web-manifest.jsonl") if row["file"].endswith(".html")]
    saved = [(data / "web" / page["file"]).read_bytes() for page in pages]
    chinese = sum(page.get("lang") == "zh" for page in pages)
    print(f"{len(pages)} pages, {sum('gold_text' in page for page in pages)} with gold text\n")
    print("| Extractor | Precision | Recall | F1 | Empty | Chinese, ungarbled | ms | To lexbor |")
    print("|---|---|---|---|---|---|---|---|")
    for name, extract in extractors().items():
        texts = list(zip(pages, map(extract, saved), strict=True))
        rounds = [(timed(extract, saved), timed(LexborHTMLParser, saved)) for _ in range(ROUNDS)]
        cost, ratio = median(x for x, _ in rounds), median(x / bare for x, bare in rounds)
        scores = [precision_and_recall(t, p["gold_text"]) for p, t in texts if "gold_text" in p]
        precision, recall = map(mean, zip(*scores, strict=True))
        empty = sum(not text.strip() for _, text in texts)
        right = sum(
            page.get("lang") == "zh" and detect(text) == "zh" and "\ufffd" not in text
            for page, text in texts
        )
        print(
            f"| {name} | {precision:.3f} | {recall:.3f} | {harmonic_mean([precision, recall]):.3f} "
            f"| {empty} | {right} of {chinese} | {cost:.1f} | {ratio:.1f} |"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
