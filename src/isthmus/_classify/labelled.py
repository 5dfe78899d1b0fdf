"""One pass over a labelled set of any size: check it, count it, and keep a sample of it."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

from isthmus._classify.choices import Settings
from isthmus._classify.methods import TABLE
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log, some
from isthmus._core.labels import NONE, Label, Vocabulary, label_key, loose_tags, split_tags
from isthmus._core.records import Document
from isthmus._core.sampling import Reservoir, shuffle_key
from isthmus._formats.tables.answer_sheets import VOUCH

_RARE = 20  # examples of each tag that are kept, even if a sample of the whole would lose them

_Entry = tuple[int, Label]  # a position in the labelled set, and the example there


class LabelledSet:
    """Labels are counted under their `label_key`. Rows without one are handed to `unlabelled`."""

    def __init__(
        self, settings: Settings, codebook: Codebook, unlabelled: Callable[[Document], None]
    ) -> None:
        self._has_book = bool(codebook.labels)
        self.vocabulary = Vocabulary(
            codebook.names, tags=settings.multi_label, closed=self._has_book
        )
        self.counts: Counter[str] = Counter()
        self.size = self.without_label = self.blind = self._by_machine = self._of_none = 0
        self._method = method = TABLE[settings.method]
        self._unlabelled = unlabelled
        self._by_label: defaultdict[str, Reservoir[_Entry]]
        self._by_label = defaultdict(lambda: Reservoir(method.per_label))
        self._all: Reservoir[_Entry] = Reservoir(method.examples)
        # Whether a row of no label is an example depends on there being tags, which may show late.
        self._none: Reservoir[_Entry] = Reservoir(method.target)

    @property
    def are_tags(self) -> bool:
        return self.vocabulary.tags

    def notice_tags(self, label: Label) -> None:
        if not self.are_tags and len(label.value or ()) > 1:
            self.vocabulary.tags = True
            log.warning("Some rows have a list of labels, so these are tags: --multi-label is on.")

    def add(self, position: int, example: Label) -> tuple[str, ...]:
        """Returns its labels, if it is an example of any."""
        names = None
        if example.author.kind == "model":
            self._by_machine += 1
        else:
            self.notice_tags(example)
            if not self._has_book and [*map(label_key, example.value or ())] == [NONE]:
                self.vocabulary.admit(NONE)  # among classes, it is one like any other
            names = self.vocabulary.spell(example)
        key, entry = shuffle_key(example.item.text), (position, example)
        if names is None:
            self.without_label += 1
            self._unlabelled(example.item)
        elif not names:
            self._of_none += 1
            self._none.add(key, entry)
        else:
            self.size += 1
            if self._method.any_kind:
                self._all.add(key, entry)
        for name in map(label_key, names or ()):
            self.counts[name] += 1
            self._by_label[name].add(key, entry)
        return names or ()

    def close(self) -> None:
        """Settle and say what could not be known before the last row."""
        if self.are_tags:
            del self.counts[NONE]
            self.size += self._of_none
            for entry in self._none.shuffled():
                self._all.add(shuffle_key(entry[1].item.text), entry)
        elif self._of_none:
            self.without_label += self._of_none
            for _, example in self._none.shuffled():
                self._unlabelled(example.item)
            log.warning(
                f"Rows with an empty list of labels count as unlabelled: {self._of_none:,}. "
                "If they are examples of no tag, add --multi-label."
            )
        self.vocabulary.warn()
        if self.blind:
            log.info(f"Labels that were given blind, which test and never teach: {self.blind:,}.")
        if self._by_machine and self.counts:
            log.warning(
                f"Rows of the labelled set whose label is a model's answer count as unlabelled: "
                f"{self._by_machine:,}. {VOUCH}"
            )
        if not self._has_book:
            self._refuse_joined()
        if not self.are_tags:
            self._warn_of_conflicts()

    def sample(self) -> list[Label]:
        """Tags keep their proportions, since thresholds depend on them. Classes share the room."""
        groups = [self._by_label[key].shuffled() for key in self.counts]
        if self.are_tags:
            kept = dict([*self._all.shuffled(), *(x for group in groups for x in group[:_RARE])])
            kept = _with_all_tags(kept)
        else:
            crowded = sum(map(len, groups)) > self._method.examples
            share = int(self._method.examples // len(groups)) if crowded else None
            kept = dict(entry for group in groups for entry in group[:share])
        if not self._method.any_kind:
            return [kept[position] for position in sorted(kept)]
        return sorted(kept.values(), key=lambda x: (shuffle_key(x.item.text), x.value))

    def why_empty(self) -> str:
        if self._by_machine:
            return f"Every label of the labelled set is an answer that a model gave. {VOUCH}"
        if self.blind:
            return "Every label was given blind, to test and never to teach. Give examples too."
        return (
            "No document has both a text and a label. Give the labelled set a `label` column, "
            "or name the column that holds them. In Python, pass a list of them as labels=."
        )

    def _refuse_joined(self) -> None:
        """A label that is made of others is several tags in one cell."""
        orders = Counter(frozenset(split_tags(key)) for key in self.counts)
        for key in self.counts:
            parts, loose = split_tags(key), loose_tags(key)
            is_joined = any(x in self.counts for x in parts) or orders[frozenset(parts)] > 1
            if (len(parts) > 1 and is_joined) or (len(loose) > 1 and {*loose} <= {*self.counts}):
                raise Error(
                    f"The label {self.vocabulary.names()[key]!r} is made of others. If it is "
                    "several tags, write them as `a; b` and give --multi-label. If it is one "
                    "label, list all labels in a --codebook."
                )

    def _warn_of_conflicts(self) -> None:
        labels: defaultdict[str, dict[str, _Entry]] = defaultdict(dict)
        for key, reservoir in self._by_label.items():
            for entry in reservoir.shuffled():
                labels[" ".join(entry[1].item.text.split())][key] = entry
        clashes = sorted(sorted(each.values()) for each in labels.values() if len(each) > 1)
        if clashes:
            shown = [
                " and ".join(f"{x.place} ({'; '.join(x.value or ())})" for _, x in each)
                for each in clashes
            ]
            count = "1 text has" if len(clashes) == 1 else f"{len(clashes):,} texts have"
            log.warning(
                f"{count} two labels or more in the labelled set: {some(shown, 2)}. Keep one, or "
                "if both apply, write them in one cell as `a; b` and add --multi-label."
            )


def _with_all_tags(examples: dict[int, Label]) -> dict[int, Label]:
    """A table may have a row for each tag of a text. Then no row says that the others are wrong."""
    tags = defaultdict[str, set[str]](set)
    for example in examples.values():
        tags[example.item.text].update(example.value or ())
    return {n: replace(x, value=tuple(sorted(tags[x.item.text]))) for n, x in examples.items()}
