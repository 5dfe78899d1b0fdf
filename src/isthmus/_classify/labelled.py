"""One pass over a labelled set of any size: check it, count it, and keep a sample of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from isthmus._classify.choices import Settings
from isthmus._classify.methods import TABLE
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log, some
from isthmus._core.labels import NONE, Spellings, label_key, split_tags
from isthmus._core.limits import LABELS
from isthmus._core.records import Document
from isthmus._core.sampling import Reservoir, shuffle_key
from isthmus._formats.labels.answer_sheets import VOUCH

_RARE = 20  # examples of each tag that are kept, even if a sample of the whole would lose them

_Entry = tuple[int, Document]  # a position in the labelled set, and the example there


def given_labels(document: Document, tags: bool) -> tuple[str, ...]:
    """As they were typed. Only where there are `tags` is `a; b` two of them."""
    if document.labels is not None:
        return tuple(x for x in document.labels if label_key(x) not in ("", NONE if tags else ""))
    if document.label is None or not label_key(document.label):
        return ()
    return split_tags(document.label) if tags else (document.label,)


class LabelledSet:
    """Labels are counted under their `label_key`. Rows without one are handed to `unlabelled`."""

    def __init__(
        self, settings: Settings, codebook: Codebook, unlabelled: Callable[[Document], None]
    ) -> None:
        self.are_tags = settings.multi_label
        self.counts: Counter[str] = Counter()
        self.size = self.without_label = 0
        self._method = method = TABLE[settings.method]
        self._book = {label_key(name): name for name in codebook.names}
        self._unlabelled = unlabelled
        self._spellings = Spellings()
        self._by_label: defaultdict[str, Reservoir[_Entry]]
        self._by_label = defaultdict(lambda: Reservoir(method.per_label))
        self._all: Reservoir[_Entry] = Reservoir(method.examples)
        # What a row with no label means is known only at the end.
        self._blank: Reservoir[_Entry] = Reservoir(method.target)
        self._blanks = self._empty_lists = self._lists = self._by_machine = 0

    def read(
        self, documents: Iterable[Document], corrections: Sequence[Document]
    ) -> Iterator[Document]:
        """Yields each example with one label as it passes. The rest is known once this ends."""
        for position, document in enumerate(documents):
            if not document.text.strip():
                continue
            if document.by == "model":
                self._by_machine += 1
                self.without_label += 1
                self._unlabelled(document)
            elif self._add(position, document) and document.label is not None:
                yield document
        for document in corrections:
            self._notice_tags(document)
        self._settle_blanks()
        self._warn()

    def is_label(self, label: str | None) -> bool:
        """Whether a correction names a label, where "none of these" is one only if examples do."""
        return label is not None and (label_key(label) != NONE or NONE in self.counts)

    def names(self) -> dict[str, str]:
        """For each key, the codebook's spelling, or else the commonest."""
        return self._spellings.commonest() | self._book

    def sample(self) -> list[Document]:
        """Tags keep their proportions, since thresholds depend on them. Classes share the room."""
        groups = [reservoir.shuffled() for reservoir in self._by_label.values()]
        if self.are_tags:
            kept = dict([*self._all.shuffled(), *(x for group in groups for x in group[:_RARE])])
        else:
            crowded = sum(map(len, groups)) > self._method.examples
            share = int(self._method.examples // len(groups)) if crowded else None
            kept = dict(entry for group in groups for entry in group[:share])
        if not self._method.any_kind:
            return [kept[position] for position in sorted(kept)]
        return sorted(kept.values(), key=lambda x: (shuffle_key(x.text), given_labels(x, False)))

    def why_empty(self) -> str:
        if self._by_machine:
            return f"Every label of the labelled set is an answer that a model gave. {VOUCH}"
        return (
            "No document has both a text and a label. Give the labelled set a `label` column, "
            "or name the column that holds them. In Python, pass a list of them as labels=."
        )

    def _add(self, position: int, document: Document) -> bool:
        """Whether the document has a label."""
        self._notice_tags(document)
        self._lists += document.labels is not None
        key, entry = shuffle_key(document.text), (position, document)
        typed = given_labels(document, self.are_tags)
        if not typed and not (self.are_tags and (document.label or "").strip()):
            self._blanks += 1
            self._empty_lists += document.labels is not None
            self._blank.add(key, entry)
            return False
        self.size += 1
        for label in {label_key(label): label for label in typed}.values():
            self._check(label, position, document)
            self._spellings(label)
            self.counts[label_key(label)] += 1
            self._by_label[label_key(label)].add(key, entry)
        if self._method.any_kind:
            self._all.add(key, entry)
        return True

    def _check(self, label: str, position: int, document: Document) -> None:
        if label_key(label) in self.counts:
            return
        if self._book and label_key(label) not in self._book:
            raise Error(
                f"The codebook lacks the label {label!r} of {_row(position, document)}. "
                "Add it to the codebook, or mend its spelling."
            )
        if len(self.counts) == LABELS:
            raise Error(
                f"The labelled set has more than the limit of {LABELS:,} labels. "
                "Check that the right column is read as the label."
            )

    def _notice_tags(self, document: Document) -> None:
        if not self.are_tags and len(document.labels or ()) > 1:
            self.are_tags = True
            del self.counts[NONE]
            log.warning("Some rows have a list of labels, so these are tags: --multi-label is on.")

    def _settle_blanks(self) -> None:
        """Among tags, an empty list is an example of none; with no lists, an empty cell is."""
        of_no_tag = (self._empty_lists if self._lists else self._blanks) if self.are_tags else 0
        self.size += of_no_tag
        self.without_label += self._blanks - of_no_tag
        for position, document in self._blank.shuffled():
            if of_no_tag and (document.labels is not None or not self._lists):
                self._all.add(shuffle_key(document.text), (position, document))
            else:
                self._unlabelled(document)
        if of_no_tag and not self._lists:
            log.info(f"Rows with an empty label count as examples of no tag: {of_no_tag:,}.")
        if self._empty_lists and not self.are_tags:
            log.warning(
                f"Rows with an empty list of labels count as unlabelled: {self._empty_lists:,}. "
                "If they are examples of no tag, add --multi-label."
            )

    def _warn(self) -> None:
        names = self.names()
        self._spellings.warn(names)
        if self._by_machine and self.counts:
            log.warning(
                f"Rows of the labelled set whose label is a model's answer count as unlabelled: "
                f"{self._by_machine:,}. {VOUCH}"
            )
        if self.are_tags:
            return
        joined = [key for key in self.counts if len(split_tags(key)) > 1]
        if joined := [key for key in joined if any(x in self.counts for x in split_tags(key))]:
            log.warning(
                f"The label {names[joined[0]]!r} is read as one class. If it is several tags, "
                "add --multi-label."
            )
        self._warn_of_conflicts()

    def _warn_of_conflicts(self) -> None:
        labels: defaultdict[str, dict[str, _Entry]] = defaultdict(dict)
        for key, reservoir in self._by_label.items():
            for entry in reservoir.shuffled():
                labels[" ".join(entry[1].text.split())][key] = entry
        clashes = sorted(sorted(each.values()) for each in labels.values() if len(each) > 1)
        if clashes:
            shown = [" and ".join(f"{_row(*x)} ({x[1].label})" for x in each) for each in clashes]
            count = "1 text has" if len(clashes) == 1 else f"{len(clashes):,} texts have"
            log.warning(
                f"{count} two labels or more in the labelled set: {some(shown, 2)}. Keep one, or "
                "if both apply, write them in one cell as `a; b` and add --multi-label."
            )


def _row(position: int, document: Document) -> str:
    return f"example {position + 1:,}" if document.id is None else f"example {document.id}"
