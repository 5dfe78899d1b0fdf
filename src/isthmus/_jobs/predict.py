"""Label files with a saved model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from isthmus._classify.classifier import Classifier, aids_of
from isthmus._formats import Reader, find_files
from isthmus._jobs.answers import Delivery, log_answers
from isthmus._parallel.destinations import check_destination
from isthmus._parallel.labelling import Labeller
from isthmus._parallel.runs import LabellingPass, workers


def predict(
    model: str,
    inputs: Sequence[str],
    reading: Mapping[str, Any],
    deliver: Delivery,
    **translating: str | None,
) -> None:
    """`reading` has keywords of `read`, and `translating` those of `Classifier.load`."""
    reader, files = Reader.of(**reading).unlabelled(), find_files(inputs)
    classifier = Classifier.load(model, **translating)
    check_destination(deliver.output, inputs, files, model)
    labeller = Labeller(classifier, deliver.options, Path(model))
    with workers(*deliver.spread(aids_of(classifier))) as pool:
        tally = deliver(LabellingPass(labeller, reader, files, pool))
    log_answers(tally, classifier)
