"""The question that a classifier answers: which labels, how many of them, and what is settled."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, Self

from isthmus._classify.model import Verdict
from isthmus._classify.translated import original
from isthmus._core.archive import State
from isthmus._core.codebook import Codebook
from isthmus._core.records import Document
from isthmus._core.sampling import shuffle_key

# Exactly one of several labels; any number of them; or whether the only label applies.
Kind = Literal["classes", "tags", "one"]


@dataclass(frozen=True)
class Task:
    """`corrected` has the labels that a person gave, under each document's `mark`.

    `taught` is None without a teacher, and else has a verdict under each read text's `text_mark`.
    """

    kind: Kind
    labels: Sequence[str]
    codebook: Codebook = field(default_factory=Codebook)
    corrected: Mapping[str, Sequence[str]] = field(default_factory=dict)
    has_codebook: bool = False  # without one, `codebook` has only the labels
    taught: Mapping[str, Verdict] | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of an answer, but for `words`."""
        used = {
            "labels": self.kind == "tags",
            "parent": self.codebook.parents,
            "by": self.corrected,
            "llm": self.taught is not None,
        }
        return ("id", "label", "confidence", "scores", "lang", *filter(used.get, used), "reason")

    def state(self) -> State:
        """A codebook's examples may quote the documents, so they are left out."""
        return asdict(replace(self, codebook=replace(self.codebook, examples={})))

    @classmethod
    def from_state(cls, state: State) -> Self:
        book = state["codebook"]
        exclusions = {label: tuple(x) for label, x in book.get("exclusions", {}).items()}
        codebook = Codebook(**book | {"labels": tuple(book["labels"]), "exclusions": exclusions})
        taught = state.get("taught") and {x: Verdict(*y) for x, y in state["taught"].items()}
        built: State = {"codebook": codebook, "taught": taught}
        return cls(**state | built)


def mark(document: Document) -> str:
    """Tells a document from all others, even one with the same id, and gives away neither."""
    return f"{shuffle_key(f'{document.id} {original(document).text}'):016x}"
