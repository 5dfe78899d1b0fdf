"""The answers for documents that a teacher read. A model keeps them, and so needs no server."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from isthmus._classify.model import Scores, Verdict
from isthmus._classify.translated import original
from isthmus._core.errors import log
from isthmus._core.language_codes import language_name
from isthmus._core.records import Document
from isthmus._core.sampling import shuffle_key
from isthmus._core.wording import counted, joined


def text_mark(document: Document) -> str:
    return f"{shuffle_key(original(document).text):016x}"


def with_verdicts(scores: Scores, verdicts: Sequence[Verdict | None]) -> Scores:
    """There is an entry for each row. The model's words stay if they argue for the same label."""
    trusted: Mapping[int, Verdict] = {i: x for i, x in enumerate(verdicts) if x and x.probabilities}
    probabilities, evidence = scores.probabilities.copy(), scores.evidence and [*scores.evidence]
    misfits = np.zeros(len(verdicts), bool) if scores.misfits is None else scores.misfits.copy()
    for row, verdict in trusted.items():
        probabilities[row], misfits[row] = verdict.probabilities, verdict.is_misfit
        if evidence and probabilities[row].argmax() != scores.probabilities[row].argmax():
            evidence[row] = []
    reasons = {row: reason for row, reason in scores.reasons.items() if row not in trusted}
    return replace(
        scores, probabilities=probabilities, reasons=reasons, misfits=misfits, evidence=evidence
    )


def log_account(account: Mapping[str, Any]) -> None:
    """How the teacher did in one language."""
    shares = {
        "the local model": account["with_model"],
        f"a person's {counted(account['checked'], 'label')}": account["with_person"],
    }
    agreed = joined([f"{x:.0%} with {name}" for name, x in shares.items() if x is not None])
    answers = f"{counted(account['answers'], 'answer')} in {language_name(account['lang'])}"
    start = f"The teacher gave {answers}" + f", and agreed {agreed}" * bool(agreed)
    if account["trust"]:
        log.info(f"{start}. Trust: {account['trust']:.2f}.")
        return
    log.warning(
        f"{start}. That may be chance, so they were not used. If you hold the teacher to be right, "
        "label 30 documents drawn at random, and give them as corrections."
    )
