"""What an operation adds, changes and removes, told before it is stored or after."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal, NamedTuple, get_args

from isthmus._core.wording import counted
from isthmus._workspace.records import revision_of
from isthmus._workspace.wording import listed

Verb = Literal["add", "change", "remove", "keep"]

_PAST = {"add": "Added", "change": "Changed", "remove": "Removed", "keep": "Kept"}
_NAMED = 5  # things of one effect


@dataclass(frozen=True)
class Effect:
    """`names` are those of the first few, and `why` continues the sentence."""

    verb: Verb
    noun: str
    count: int
    names: Sequence[str]
    why: str

    @property
    def sentence(self) -> str:
        return f"{self.verb.capitalize()} {self._object}."

    @property
    def past(self) -> str:
        return f"{_PAST[self.verb]} {self._object}."

    @property
    def _object(self) -> str:
        more = " and more" * (len(self.names) < self.count)
        names = f"({listed(self.names)}{more})" if self.names else ""
        return " ".join(filter(None, [counted(self.count, self.noun), names, self.why]))


@dataclass(frozen=True)
class Change:
    """`lost` counts the labels and examples that go. The same `token` means the same change.

    `replaces` maps each file that was taken for an edited version of a source to that source.
    """

    description: str
    effects: Sequence[Effect]
    lost: int
    notes: Sequence[str]
    replaces: Mapping[str, str]
    new_documents: int
    token: str

    def count(self, verb: Verb, noun: str) -> int:
        return sum(each.count for each in self.effects if (each.verb, each.noun) == (verb, noun))


class Ledger:
    """An operation's account of itself. `uncut` are the documents that still need passages."""

    def __init__(self, description: str) -> None:
        self.description = description
        self.notes: list[str] = []
        self.replaces: dict[str, str] = {}
        self.uncut: list[int] = []
        self._lost = 0
        self._entries: dict[tuple[Verb, str, str], list[str]] = defaultdict(list)

    def enter(self, verb: Verb, noun: str, names: Iterable[str] | int, why: str = "") -> None:
        """`names` is a number for things that have none."""
        self._entries[verb, noun, why] += [""] * names if isinstance(names, int) else names

    def lose(self, noun: str, count: int) -> None:
        self.enter("remove", noun, count)
        self._lost += count

    def change(self) -> Change:
        entries = sorted(self._entries.items(), key=lambda x: get_args(Verb).index(x[0][0]))
        effects = [
            Effect(verb, noun, len(names), list(filter(None, names[:_NAMED])), why)
            for (verb, noun, why), names in entries
            if names
        ]
        token = revision_of(entries, self.replaces)
        return Change(
            self.description, effects, self._lost, self.notes, self.replaces, len(self.uncut), token
        )


class Operation(NamedTuple):
    """`run` may be tried and rolled back any number of times. `segmenter` cuts what it adds."""

    description: str
    run: Callable[[Connection, Ledger], None]
    segmenter: str | None = None
