"""What the classification report is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from isthmus._classify.classifier import Classifier
from isthmus._core.records import Document, Prediction
from isthmus._formats import Tally
from isthmus._metrics.evaluation import Evaluation
from isthmus._reports.page import Html
from isthmus._reports.shares import ShareTable


@dataclass(frozen=True)
class Classification:
    """A finished run. `labelled` and `target` may be samples, if `tally` counts all the answers.

    `sources` names the inputs in each role, such as "Target"; their bytes are hashed if they
    `are_files`. `options` are those that the classifier does not know. `answers` are those of
    `target`, if they are at hand. `sections` go into the page, and `sentences` into its methods.
    """

    classifier: Classifier
    labelled: Sequence[Document]
    target: Sequence[Document]
    tally: Tally
    sources: Mapping[str, Sequence[str]] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    checked: Evaluation | None = None
    answers: Sequence[Prediction] | None = None
    are_files: bool = True
    variable: str = ""
    cautions: Sequence[str] = ()  # the warnings of the run
    sections: Sequence[Html | None] = ()
    sentences: Sequence[str] = ()
    corrected: ShareTable | None = None  # shown in place of the shares of the answers

    @property
    def allows_none(self) -> bool:
        return bool(self.options.get("allow_none"))
