"""What a method learns from."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from typing import TYPE_CHECKING

from isthmus._classify.choices import Settings
from isthmus._classify.labelled import LabelledSet
from isthmus._classify.methods import TABLE
from isthmus._classify.task import Kind, Task, mark
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log, some
from isthmus._core.labels import Label, Vocabulary, label_key, nearest
from isthmus._core.records import Document
from isthmus._core.sampling import CHARACTERS, Reservoir, shuffle_key
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._models.lexicons.sources import open_lexicon
from isthmus._text.language import languages_of, main_languages, undetectable

if TYPE_CHECKING:
    from isthmus._classify.class_counts import Examples


@dataclass(frozen=True)
class Training:
    """Every document here has its `lang`, and only labels that are among `labels`.

    `labelled` is a bounded sample of the examples, and `counts` has each label's number in all of
    them. `corrections` are documents of the target that a person labelled. Both have `labels`
    whatever the kind, and `label` if that is exactly one; `labels == ()` says that none fits.
    `unlabelled` is the one sample of the rest of the target, in an order that its texts decide.
    `pooled` has the class counts of all examples and corrections, for a method that pools.
    `taught` has a teacher's labels of the target, whose documents stay among the `unlabelled`.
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
    taught: Sequence[Label] = ()
    offered_none: bool = False  # to the teacher, whose every label then also says that one fits

    @property
    def kind(self) -> Kind:
        return self.task.kind

    @property
    def labels(self) -> Sequence[str]:
        """Sorted, unless they have an order of their own. A model's columns follow them."""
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
    labels: Iterable[Label] = (),
    texts: Iterable[Document] = (),
    codebook: Codebook | None = None,
    *,
    is_sample: bool = False,
) -> Training:
    """Read one variable's labels and the texts once, in bounded memory.

    Labels of the target come with their texts. `is_sample` says that `texts` is a sample already.
    """
    method, book = TABLE[settings.method], (codebook or Codebook()).with_exclusions_apart()
    if book.scale == "tags":
        settings = replace(settings, multi_label=True)
    target: Reservoir[Document] = Reservoir(method.target, CHARACTERS)

    def add_to_target(document: Document) -> None:
        if document.text.strip():
            target.add(shuffle_key(document.text), document, len(document.text))

    examples, of_target = LabelledSet(settings, book, add_to_target), list[Label]()

    def stream() -> Iterator[Document]:
        for position, label in enumerate(chain(labels, _quoted(book))):
            if label.blind:
                examples.blind += 1
            elif label.of_target and label.author.kind != "model":
                of_target.append(label)
                examples.notice_tags(label)
            elif not label.of_target and label.item.text.strip():
                for name in examples.add(position, label):
                    yield Document(label.item.text, label=name, lang=label.item.lang)
        examples.close()

    @cache
    def settled() -> tuple[Task, list[Label], list[Label]]:
        return _task(examples, book, sorted(of_target, key=lambda x: mark(x.item)))

    pooled = {}
    if method.pools:
        from isthmus._classify.class_counts import pool_by_language

        def with_corrections() -> Iterator[Document]:
            yield from stream()
            yield from (x for x in _documents(settled()[1]) if x.label is not None)

        pooled = pool_by_language(with_corrections())
    else:
        deque(stream(), 0)
    task, corrections, taught = settled()
    exemplified = (label_key(name) for x in corrections for name in x.value or ())
    _check_method(settings, task, {*examples.counts, *exemplified})

    corrected = {x.item.text for x in corrections}
    for document in texts:
        if document.text not in corrected:
            add_to_target(document)
    rest = with_languages([x for x in target.shuffled() if x.text not in corrected])
    if is_sample := is_sample or not target.whole:
        log.info(f"The target is large: fitting on a sample of {len(rest):,} documents.")
    main = main_languages([document.lang for document in rest])
    known, names = Vocabulary(task.labels, tags=examples.are_tags), examples.vocabulary.names()
    return Training(
        settings,
        task,
        _documents(
            [replace(x, value=known.spell(x)) for x in examples.sample()], undetectable(main)
        ),
        _documents(corrections, main),
        [_with_labels(document, None) for document in rest],
        is_sample,
        {label: examples.counts[label_key(label)] for label in task.labels},
        examples.size,
        examples.without_label,
        {lang: x.renamed(lambda y: names.get(label_key(y), y)) for lang, x in pooled.items()},
        [replace(x, item=item) for x in taught for item in with_languages([x.item], main)],
    )


def in_languages(documents: Sequence[Document], likely: Sequence[str] = ()) -> list[Document]:
    """Each with `lang` set to its code, or to None."""
    pairs = zip(documents, languages_of(documents, likely), strict=True)
    return [x if x.lang == lang else replace(x, lang=lang) for x, lang in pairs]


def with_languages(documents: Sequence[Document], likely: Sequence[str] = ()) -> list[Document]:
    """Those that are in some language."""
    return [document for document in in_languages(documents, likely) if document.lang]


def _with_labels(document: Document, labels: Sequence[str] | None) -> Document:
    label = labels[0] if labels and len(labels) == 1 else None
    held = None if labels is None else tuple(sorted(labels))
    same = document.label == label and document.labels == held
    return document if same else replace(document, label=label, labels=held)


def _quoted(book: Codebook) -> Iterator[Label]:
    for name in book.labels:
        for text in book.examples.get(name, ()):
            yield Label(Document(text), "", (name,), place="The codebook")


def _documents(labels: Sequence[Label], likely: Sequence[str] = ()) -> list[Document]:
    return with_languages([_with_labels(label.item, label.value) for label in labels], likely)


def _task(
    examples: LabelledSet, book: Codebook, of_target: Sequence[Label]
) -> tuple[Task, list[Label], list[Label]]:
    """The task, and spelled as it has them, a person's labels of the target and a teacher's."""
    names, tags = examples.vocabulary.names(), examples.are_tags
    labels = sorted(names[key] for key in {*examples.counts, *map(label_key, book.labels)})
    if book.order:  # a heading with examples has no place in the order
        labels = [*book.order, *(label for label in labels if label not in book.order)]
    # To a search for one label, a correction with another says only that this one does not fit.
    is_search = len(labels) == 1 and not tags
    vocabulary = Vocabulary(labels, tags=tags, closed=bool(labels) and not is_search)
    spelled = [replace(x, value=vocabulary.spell(x)) for x in of_target]
    spelled = [x for x in spelled if x.value is not None]
    if not (labels := labels or sorted({name for x in spelled for name in x.value or ()})):
        raise Error(examples.why_empty())
    corrected = {mark(x.item): list(x.value or ()) for x in spelled if x.author.kind == "person"}
    if is_search:
        spelled = [_in_search(x, labels[0]) for x in spelled]
    kind: Kind = "tags" if tags else "one" if len(labels) == 1 else "classes"
    return (
        Task(kind, labels, replace(book, labels=tuple(labels)), corrected, bool(book.labels)),
        [x for x in spelled if x.author.kind == "person"],
        [x for x in spelled if x.author.kind == "teacher"],
    )


def _in_search(label: Label, sought: str) -> Label:
    if not label.value or label.value == (sought,):
        return label
    if nearest(label.value[0], [sought]):
        Vocabulary([sought]).spell(label)  # which refuses a misspelling
        return replace(label, value=(sought,))
    return replace(label, value=())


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
