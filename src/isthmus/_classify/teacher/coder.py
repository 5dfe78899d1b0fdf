"""Ask a language model for each document's labels. What is not in the codebook is no answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from isthmus._classify.teacher.prompt import Variable, instructions
from isthmus._classify.training import Training
from isthmus._classify.translated import original
from isthmus._core.errors import log
from isthmus._core.labels import NONE, Author, Label, label_key
from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._models.chat import LanguageModel, Plan, Question

PROMPT_CHARACTERS = 20_000  # of a document: the cost of one request against reading to the end

OUTSIDE = "outside the codebook"


class Coding(NamedTuple):
    """A label for each document and variable that got an answer, and for each variable an account
    of the asking, in JSON values.
    """

    labels: list[Label]
    accounts: dict[str, dict[str, Any]]
    prompt: str


@dataclass(frozen=True)
class Teacher:
    """`variables` has the name "" in a study with only one."""

    llm: LanguageModel
    variables: Mapping[str, Variable]

    @classmethod
    def of(
        cls, llm: LanguageModel, trainings: Mapping[str, Training], *, allow_none: bool = False
    ) -> Self:
        """Corrections stay out of the prompt, since they test the teacher."""
        variables = {
            name: Variable(x.kind, x.codebook, x.labelled, allow_none or _has_none(x))
            for name, x in trainings.items()
        }
        return cls(llm, variables)

    @cached_property
    def prompt(self) -> str:
        return instructions({name or "label": x for name, x in self.variables.items()})

    def plan(self, documents: Sequence[Document]) -> Plan:
        return self.llm.plan(self._questions(documents))

    def label(self, documents: Sequence[Document]) -> list[Label]:
        return self.code(documents).labels

    def code(self, documents: Sequence[Document]) -> Coding:
        replies = self.llm.ask(self._questions(documents), "Asking the teacher")
        times = sorted(reply.time[:10] for reply in replies)
        shared: dict[str, Any] = {
            "model": self.llm.name,
            "served": sorted({reply.model for reply in replies} - {""}),
            "dates": list(dict.fromkeys(times[:1] + times[-1:])),
            "settings": next((dict(x.settings) for x in reversed(replies) if x.settings), {}),
            "documents": len(documents),
            "shortened": sum(len(original(x).text) > PROMPT_CHARACTERS for x in documents),
            "tokens": sum(reply.prompt_tokens + reply.reply_tokens for reply in replies),
        }
        if shared["shortened"]:
            log.info(
                f"Of {counted(shared['shortened'], 'long document')}, the teacher read the first "
                f"{PROMPT_CHARACTERS:,} characters."
            )
        coding, author = Coding([], {}, self.prompt), Author("teacher", self.llm.name)
        for name, variable in self.variables.items():
            missing: Counter[str] = Counter()
            for document, reply in zip(documents, replies, strict=True):
                value = _spelled(reply.value[name or "label"], variable) if reply.value else None
                if value is None:
                    missing[reply.problem or OUTSIDE] += 1
                else:
                    coding.labels.append(Label(document, name, value, author, of_target=True))
            coding.accounts[name] = shared | {"missing": dict(missing.most_common())}
            if missing:
                causes = ", ".join(f"{count:,} {cause}" for cause, count in missing.most_common())
                log.warning(
                    f"The teacher's answer{f' for {name}' * bool(name)} is missing for "
                    f"{missing.total():,} of {counted(len(documents), 'document')}: {causes}."
                )
        return coding

    def _questions(self, documents: Sequence[Document]) -> list[Question]:
        fields = {name or "label": variable.field for name, variable in self.variables.items()}
        texts = (original(document).text[:PROMPT_CHARACTERS] for document in documents)
        return [Question(self.prompt, text, fields) for text in texts]


def _has_none(training: Training) -> bool:
    return any(each.labels == () for each in (*training.labelled, *training.corrections))


def _spelled(given: str | Sequence[str], variable: Variable) -> tuple[str, ...] | None:
    """None unless all that is given is among the choices."""
    choices = [*variable.choices, *[NONE] * (variable.kind == "tags")]
    known = {label_key(choice): choice for choice in choices}
    keys = [label_key(x) for x in ([given] if isinstance(given, str) else given)]
    if not known.keys() >= {*keys}:
        return None
    return tuple(sorted({known[key] for key in keys} - {NONE}))
