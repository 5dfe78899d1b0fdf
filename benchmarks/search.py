"""MRR@10 of search within and across languages: python -m benchmarks.search DATA"""

import sys
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.tasks import Row, rows
from isthmus import Workspace
from isthmus._models.lexicons.lexicon import Lexicon

ACROSS = (("en", "zh"), ("zh", "en"))
WITHIN = (("en", "en"), ("zh", "zh"))


def reciprocal_rank(workspace: Workspace, question: Row, lang: str, rerank: bool) -> float:
    """Every hit takes a rank, even a second passage of one paragraph."""
    hits = workspace.search(question["text"], lang=lang, top=10, rerank=rerank)
    found = [hit.document for hit in hits]
    wanted = f"{lang} {question['paragraph']}"
    return 1 / (found.index(wanted) + 1) if wanted in found else 0


def main(data: Path, scratch: Path) -> None:
    Lexicon({}, {}, "empty").save(scratch / "empty")
    setups = {
        "Dictionary and word vectors (default)": ({}, ACROSS + WITHIN, False),
        "The same with --rerank": ({}, ACROSS, True),
        "Dictionary alone": ({"encoder": "none"}, ACROSS, False),
        "Word vectors alone": ({"lexicon": scratch / "empty"}, ACROSS, False),
    }
    print("| Bridges |", *(f"{a} finds {b} |" for a, b in ACROSS + WITHIN))
    for name, (bridges, directions, rerank) in setups.items():
        workspace = Workspace(scratch / name, **bridges)
        for lang in ("en", "zh"):
            paragraphs = rows(data / f"paragraphs.{lang}.jsonl")
            workspace.add({**row, "id": f"{lang} {row['id']}"} for row in paragraphs)
        scores = [
            mean(
                reciprocal_rank(workspace, q, lang, rerank)
                for q in rows(data / f"questions.{asked}.jsonl")
            )
            for asked, lang in directions
        ]
        print(f"| {name} |", *(f"{score:.3f} |" for score in scores), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) / "search", Path(folder))
