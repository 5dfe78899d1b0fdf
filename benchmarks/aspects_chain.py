"""Cut, search, import spans and suggest: python -m benchmarks.aspects_chain DATA

All topics share one workspace, whose documents are stitched from their labelled texts. A text is
given the aspect of the passage that holds its middle, so a bad cut or a missed passage costs F1.
"""

import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.tasks import NONE, Row, Task, aspect_round
from isthmus import Document, Workspace
from isthmus._text.language import detect

SECTION_BYTES = 300  # short texts of one aspect are joined into sections of at least this size
SECTIONS = 6  # in a document


def stitch(task: Task, lang: str) -> tuple[list[Document], list[Row]]:
    """Documents, and a span for each text of the round. The examples' spans have `example` set."""
    texts = [{**row, "example": True} for row in task.train]
    texts += [{**row, "label": gold} for row, gold in zip(task.target, task.gold, strict=True)]
    draw, sections, open_section = random.Random(0), [], defaultdict(list)
    for row in draw.sample(texts, len(texts)):
        if detect(row["text"], ("en", "zh")) == lang:
            open_section[row["label"]].append(row)
            if sum(len(x["text"].encode()) for x in open_section[row["label"]]) >= SECTION_BYTES:
                sections.append(open_section.pop(row["label"]))
    sections += open_section.values()
    documents, spans = [], []
    for first in range(0, len(sections), SECTIONS):
        name, text = f"{task.name} {lang} {first}", ""
        for section in sections[first : first + SECTIONS]:
            for row in section:
                end = len(text) + len(row["text"])
                spans.append({**row, "document": name, "start": len(text), "end": end})
                text += row["text"] + " "
            text += "\n\n"
        documents.append(Document(text, id=name))
    return documents, spans


def score(workspace: Workspace, topic: str, spans: list[Row]) -> tuple[float, float, float]:
    """The share of texts that search found, macro-F1 on those, and macro-F1 on all."""
    aspects = sorted({span["label"] for span in spans})
    workspace.set_topic(topic, query=" ".join([topic, *aspects]))
    workspace.import_labels(topic, [span for span in spans if "example" in span])
    passages = defaultdict(list)
    for passage in workspace.suggest(topic):
        passages[passage.document].append(passage)
    pairs = []
    for span in spans:
        if "example" not in span:
            middle = (span["start"] + span["end"]) // 2
            holders = [p.aspect for p in passages[span["document"]] if p.start <= middle < p.end]
            pairs.append((span["label"], holders[0] if holders else NONE))
    found = [pair for pair in pairs if pair[1] != NONE]
    return len(found) / len(pairs), macro_f1(found), macro_f1(pairs)


def macro_f1(pairs: list[tuple[str, str]]) -> float:
    gold, answers = zip(*pairs, strict=True)
    return Task("", [], [], list(gold)).macro_f1(answers)


def main(data: Path, workspace: Workspace) -> None:
    spans = defaultdict(list)
    for folder in sorted(data.iterdir()):
        for lang in ("en", "zh"):
            documents, stitched = stitch(aspect_round(folder, 0), lang)
            workspace.add(documents)
            spans[folder.name] += stitched
    print("| Topic | Found by search | F1 on those | F1 on all |")
    results = []
    for topic in spans:
        results.append(score(workspace, topic, spans[topic]))
        print(f"| {topic} |", *(f"{value:.3f} |" for value in results[-1]), flush=True)
    print("| Mean |", *(f"{value:.3f} |" for value in np.mean(results, axis=0)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) / "aspects", Workspace(Path(scratch) / "workspace"))
