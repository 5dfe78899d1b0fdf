"""Our vectors against those of sentence-transformers: python -m benchmarks.peers.encoders DATA

Both run in float32, at the model's own window. Names or folders after DATA replace the known four.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.tasks import rows
from isthmus._models.encoders import lookup
from isthmus._models.encoders.spec import KNOWN

TASKS = ("classify/sib200-zh", "special/sib200-ar", "special/sib200-th", "beyond/sib200-sw")
ODD = ["", "  Two  spaces,\ta tab\nand a LINE. ", "ＧＤＰ 5％ 😀 臺灣 naïve İstanbul"]


def sample(data: Path) -> list[str]:
    """A sentence in each of four languages, some odd text, and an article that fills any window."""
    sentences = [rows(data / task / "target.jsonl")[0]["text"] for task in TASKS]
    article = max(
        (row["text"] for row in rows(data / "classify/bbc-thucnews/train.jsonl")), key=len
    )
    return [*sentences, *ODD, article]


def main(data: Path, names: list[str]) -> None:
    from sentence_transformers import SentenceTransformer

    texts = sample(data)
    print("| Encoder | Tokens | Largest difference |")
    for name in names or [spec.name for spec in KNOWN]:
        ours = lookup.locate(name)
        place = name if Path(name).is_dir() else ours.spec.name
        peer = SentenceTransformer(place, revision=ours.spec.revision, device="cpu").float()
        difference = np.abs(ours.encode(texts) - peer.encode(texts, batch_size=1)).max()
        print(f"| {name} | {sum(ours.tokens(texts)):,} | {difference:.0e} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["ISTHMUS_CACHE"]:
        main(Path(sys.argv[1]), sys.argv[2:])
