"""What a method learns from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from isthmus._classify.choices import Settings
from isthmus._classify.labelled import LabelledSet, given_labels
from isthmus._classify.methods import TABLE
from isthmus._classify.task import Kind, Task, mark
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log, some
from isthmus._core.labels import NONE, label_key, trimmed
from isthmus._core.records import Document
from isthmus._core.sampling import CHARACTERS, Reservoir, shuffle_key
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._models.lexicons.sources import open_lexicon
from isthmus._text.language import languages_of

if TYPE_CHECKING:
    from isthmus._classify.ling.pooling import Examples


@dataclass(frozen=True)
class Training:
    """Every document here has its `lang`, and only labels that are among `labels`.

    `labelled` is a bounded sample of the examples, and `counts` has each label's number in all of
    them. `corrections` are documents of the target that a person labelled. Both have `labels`
    whatever the kind, and `label` if that is exactly one; `labels == ()` says that none fits.
    `unlabelled` is the one sample of the rest of the target, in an order that its texts decide.
    `pooled` has the class counts of all examples and corrections, for a method that pools.
    """

    settings: Settings
    task: Task
    labelled: Sequence[Document]
    corrections: Sequence[Document]
    unlabelled: Sequence[Document]
    is_sample: bool
    counts: Mapping[str, int]
    examples: int
    without_label: int
    pooled: Mapping[str, "Examples"] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        return self.task.kind

    @property
    def labels(self) -> Sequence[str]:
        """Sorted, which is the order of a model's columns."""
        return self.task.labels

    @property
    def codebook(self) -> Codebook:
        """Its `labels` are those above."""
        return self.task.codebook

    @property
    def with_label(self) -> list[Document]:
        """The examples and corrections that have one label."""
        return [x for x in chain(self.labelled, self.corrections) if x.label is not None]

    @cached_property
    def lexicon(self) -> Lexicon:
        return open_lexicon(self.settings.lexicon)


def gather(
    settings: Settings,
    labelled: Iterable[Document] = (),
    unlabelled: Iterable[Document] = (),
    *,
    codebook: Codebook | None = None,
    corrections: Sequence[Document] = (),
    is_sample: bool = False,
) -> Training:
    """Read each side once, in bounded memory. A language that is known is not detected again.

    `corrections` come with their texts. `is_sample` says that `unlabelled` is a sample already.
    """
    method, book = TABLE[settings.method], codebook or Codebook()
    target: Reservoir[Document] = Reservoir(method.target, CHARACTERS)
    corrected = {document.text for document in corrections}

    def add_to_target(document: Document) -> None:
        if document.text.strip() and document.text not in corrected:
            target.add(shuffle_key(document.text), document, len(document.text))

    examples = LabelledSet(settings, book, add_to_target)
    stream, pooled = examples.read(labelled, corrections), {}
    if method.pools:
        from isthmus._classify.ling.pooling import pool_by_language

        known = (x for x in corrections if examples.is_label(x.label))
        pooled = pool_by_language(chain(stream, known))
    else:
        for _ in stream:
            pass
    for document in unlabelled:
        add_to_target(document)

    names = examples.names()
    task = _task(examples, names, book, corrections)
    _check_method(settings, task, {*examples.counts, *_keys(corrections, examples.are_tags)})
    rest = [_with_labels(document, None) for document in with_languages(target.shuffled())]
    if is_sample := is_sample or not target.whole:
        log.info(f"The target is large: fitting on a sample of {len(rest):,} documents.")
    answers = {label_key(label): label for label in task.labels}

    def spelled(documents: Iterable[Document]) -> list[Document]:
        return [
            _with_labels(x, [answers[k] for k in _keys([x], examples.are_tags) if k in answers])
            for x in with_languages(list(documents))
        ]

    return Training(
        settings,
        task,
        spelled(examples.sample()),
        spelled(sorted(corrections, key=mark)),
        rest,
        is_sample,
        {label: examples.counts[label_key(label)] for label in task.labels},
        examples.size,
        examples.without_label,
        {lang: each.renamed(lambda x: answers[label_key(x)]) for lang, each in pooled.items()},
    )


def with_languages(documents: Sequence[Document]) -> list[Document]:
    """Those that are in some language, with `lang` set to its code."""
    return [
        document if document.lang == lang else replace(document, lang=lang)
        for document, lang in zip(documents, languages_of(documents), strict=True)
        if lang
    ]


def _with_labels(document: Document, labels: Sequence[str] | None) -> Document:
    label = labels[0] if labels and len(labels) == 1 else None
    held = None if labels is None else tuple(sorted(labels))
    same = document.label == label and document.labels == held
    return document if same else replace(document, label=label, labels=held)


def _keys(documents: Iterable[Document], tags: bool) -> list[str]:
    typed = (label for document in documents for label in given_labels(document, tags))
    return list(dict.fromkeys(map(label_key, typed)))


def _task(
    examples: LabelledSet, names: dict[str, str], book: Codebook, corrections: Sequence[Document]
) -> Task:
    """`names` spells the labels and headings of the examples and of the codebook."""
    keys = {*examples.counts, *map(label_key, book.labels)}
    brought = {
        key: trimmed(label)
        for document in corrections
        for label in given_labels(document, examples.are_tags)
        if (key := label_key(label)) not in keys and key != NONE
    }
    names = brought | names
    # To a search for one label, a correction with another says only that this one does not fit.
    is_search = len(keys) == 1 and not examples.are_tags
    if keys and brought and not is_search:
        new = some([repr(names[key]) for key in brought])
        log.warning(f"The corrections bring new labels: {new}. Check their spelling.")
    labels = sorted(names[key] for key in (keys if is_search else {*keys, *brought}))
    if not labels:
        raise Error(examples.why_empty())
    return Task(
        "tags" if examples.are_tags else "one" if len(labels) == 1 else "classes",
        labels,
        replace(book, labels=tuple(labels)),
        {
            mark(x): [names[key] for key in _keys([x], examples.are_tags) if key in names]
            for x in sorted(corrections, key=mark)
        },
        has_codebook=bool(book.labels),
    )


def _check_method(settings: Settings, task: Task, exemplified: set[str]) -> None:
    if TABLE[settings.method].any_kind:
        return
    name, remedy = f"The method {settings.method}", "use --method auto or fast"
    if task.kind == "tags":
        raise Error(f"{name} gives each document one label. For tags, {remedy}.")
    if bare := [repr(label) for label in task.labels if label_key(label) not in exemplified]:
        raise Error(
            f"{name} cannot learn from a codebook, and there is no example of {some(bare)}. "
            f"Add some, or {remedy}."
        )
    if task.kind == "one":
        raise Error(
            f"{name} cannot learn from one label, and the only one is {task.labels[0]!r}. "
            f"Add examples of a second label, or {remedy}."
        )
    if task.codebook.descriptions:
        log.warning(f"{name} makes no use of the codebook's descriptions.")
