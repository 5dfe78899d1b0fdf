"""What `classify` and `predict` share: where the answers go, and what is said of them."""

from collections.abc import Callable
from dataclasses import dataclass

from isthmus._classify.aids import Aids
from isthmus._classify.classifier import Classifier, parts_of, task_of
from isthmus._core.errors import Error, log
from isthmus._formats import Tally
from isthmus._parallel.labelling import Options
from isthmus._parallel.runs import LabellingPass


@dataclass(frozen=True)
class Delivery:
    """Answers are saved to `output`, or to standard output, unless `take` takes them."""

    output: str | None
    options: Options
    jobs: int | None = None
    scheduler: str | None = None
    take: Callable[[LabellingPass], Tally] | None = None

    def spread(self, aids: Aids) -> tuple[int | None, str | None]:
        """The jobs and the scheduler. Workers are sent a model's file, which has no translator."""
        if aids.translator and self.scheduler:
            raise Error(
                "A translator runs on this machine. Use `isthmus translate` before a cluster."
            )
        return 1 if aids.translator else self.jobs, self.scheduler

    def __call__(self, labelling: LabellingPass) -> Tally:
        return self.take(labelling) if self.take else labelling.save(self.output)


def log_answers(tally: Tally, classifier: Classifier) -> None:
    tally.report()
    for variable, part in parts_of(classifier).items():
        task, own = task_of(part), tally.variables.get(variable, tally)
        if total := own.labelled if task.kind == "classes" else own.labelled + own.misfits:
            ranked = task.codebook.order or sorted(task.labels, key=lambda x: -own.labels[x])
            title = {"classes": "Class shares", "tags": "Tag shares", "one": "Share that fits"}
            shares = ", ".join(f"{label} {own.labels[label] / total:.0%}" for label in ranked)
            log.info(f"{title[task.kind]}{variable and f' of {variable}'}: {shares}")
