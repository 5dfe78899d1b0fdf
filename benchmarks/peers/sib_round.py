"""One IB round beside one pass of sib-clustering: python -m benchmarks.peers.sib_round DATA

Install sib-clustering beside Isthmus first.
The two are kin, not twins. sIB has no labels, and updates its clusters after every document.
"""

import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
from scipy import sparse
from sib import SIB

from benchmarks.paper_size import generated_target
from benchmarks.tasks import classification_task
from isthmus._text.analyzer import terms
from isthmus._text.counts import count
from isthmus.estimators._bottleneck import bottleneck_rounds, pool

CLASSES, SEEDS = 5, 50  # so few labelled rows that IB needs several rounds


def sib_seconds(counts: sparse.csr_matrix, passes: int) -> tuple[float, int]:
    started = time.process_time()
    model = SIB(CLASSES, n_init=1, max_iter=passes, tol=0, n_jobs=1, random_state=0).fit(counts)
    return time.process_time() - started, model.n_iter_


def main(data: Path) -> None:
    documents = generated_target(classification_task(data / "classify/bbc-thucnews"))
    _, counts = count(terms(row["text"], "zh") for row in documents)
    classes = np.unique([row["id"] for row in documents[:SEEDS]], return_inverse=True)[1]
    labelled = pool(counts[:SEEDS], classes, CLASSES).toarray()
    rounds = bottleneck_rounds(labelled, np.bincount(classes), counts)
    times = [time.process_time(), *(time.process_time() for _ in rounds)]
    # The difference of two runs leaves sIB's set-up out.
    (short, few), (long, many) = (sib_seconds(sparse.csr_matrix(counts), n) for n in (1, 6))
    print(f"{counts.shape[0]:,} documents, {counts.shape[1]:,} terms, {counts.nnz:,} counts")
    print(f"Isthmus: {median(b - a for a, b in pairwise(times)) * 1000:.0f} ms a round")
    print(f"sib-clustering: {(long - short) / (many - few) * 1000:.0f} ms a pass")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
