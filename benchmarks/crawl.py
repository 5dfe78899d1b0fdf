"""Time `predict` on a gzipped WARC: python -m benchmarks.crawl DATA"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.cost import ISTHMUS, cost
from benchmarks.reading import write_crawl

PAGES = 1_860
ROUNDS = 3


def main(data: Path, folder: Path) -> None:
    task, model, output = data / "classify/bbc-thucnews", folder / "model", folder / "out.jsonl"
    crawl = write_crawl(folder / "crawl.warc.gz", data, PAGES)
    inputs = task / "train.jsonl", task / "target.jsonl"
    cost(*ISTHMUS, "classify", *inputs, "--method", "fast", "--save", model)
    predict = (*ISTHMUS, "predict", model, crawl, "--jobs", 1, "-o", output)
    seconds = median(cost(*predict).cpu_seconds for _ in range(ROUNDS))
    assert len(output.read_bytes().splitlines()) == PAGES
    print(f"{PAGES / seconds:.0f} pages a CPU second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
