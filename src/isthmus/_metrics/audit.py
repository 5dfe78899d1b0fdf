"""A random sample of a run's documents, as a sheet for a person to label."""

import random
from collections.abc import Iterable, Sequence

from isthmus._core.errors import Error
from isthmus._core.records import Document
from isthmus._metrics.evaluation import NONE, Labelled, some, unambiguous

COLUMNS = ("id", "text", "label", "choices")

_SHOWN = 5_000  # characters of a text: enough to judge it by, and within what a cell can hold


def draw_sheet(
    answers: Sequence[Labelled], documents: Iterable[Document], *, size: int, seed: int
) -> list[dict[str, str]]:
    """Rows in random order, so that a sheet left half done is still a random sample.

    The classifier's answers are not shown, since people tend to agree with what they are told.
    """
    ids = list(unambiguous(answers, "predictions"))
    if not ids:
        raise Error("No prediction has an id of its own. Give each row one, and classify again.")
    drawn = random.Random(seed).sample(ids, min(size, len(ids)))
    wanted = set(drawn)
    texts = {each.id: each.text for each in documents if each.id in wanted}
    if missing := wanted - texts.keys():
        raise Error(
            f"The input has no document for the ids {some(missing)}. "
            "Give the inputs that were classified, under the same names and options."
        )
    labels = sorted({label for _, label in answers if label} - {NONE})
    choices = " | ".join([*labels, NONE])
    return [{"id": id, "text": _start(texts[id]), "label": "", "choices": choices} for id in drawn]


def _start(text: str) -> str:
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…"
