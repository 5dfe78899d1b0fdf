"""What a variable's random sample shows today, whatever has changed since it was drawn."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil

from isthmus._workspace.records import Value
from isthmus._workspace.store.aspects import Aspect
from isthmus._workspace.store.samples import Draw, Stratum


@dataclass(frozen=True)
class Sample:
    """`draws` are those of passages that the topic still has, in the order of checking.

    `unlabelled` are the passages that could still be drawn. `answers` has a label for each passage
    that a person has seen, which is empty if they could not tell, or disagree.
    """

    strata: Sequence[Stratum]
    draws: Sequence[Draw]
    unlabelled: Collection[str]
    answers: Mapping[str, Value]
    aspects: Sequence[Aspect]
    multi_label: bool

    @cached_property
    def drawn(self) -> list[str]:
        return [draw.passage for draw in self.draws]

    @cached_property
    def reached(self) -> dict[str, Draw]:
        """Each stratum's draws up to the first that nobody has seen. Beyond it, none is random."""
        found, ended = {}, set[int]()
        for draw in self.draws:
            if draw.offered is None:
                ended.add(draw.stratum)
            elif draw.stratum not in ended:
                found[draw.passage] = draw
        return found

    @cached_property
    def used(self) -> dict[str, Draw]:
        """Those that are reached. The unsure ones only widen what the others show, if anything."""
        if any(self.asked(self.reached[id]) for id in self.checked):
            return self.reached
        return {id: self.reached[id] for id in self.checked}

    @property
    def checked(self) -> list[str]:
        return [id for id in self.reached if self.answers.get(id)]

    @property
    def unsure(self) -> list[str]:
        """Those that may have any label: skipped, disputed, or beyond the checker."""
        return [id for id in self.reached if not self.answers.get(id)]

    @cached_property
    def due(self) -> list[str]:
        """Those with no answer, or with one to an earlier question."""
        return [
            draw.passage
            for draw in self.draws
            if draw.passage not in self.answers or self._lacks(draw)
        ]

    @cached_property
    def unasked(self) -> list[str]:
        """The aspects on which the sample says nothing until it has been asked again."""
        lacking = {name for draw in self.reached.values() for name in self._lacks(draw)}
        return [aspect.name for aspect in self.aspects[:-1] if aspect.name in lacking]

    @cached_property
    def later(self) -> list[str]:
        """The passages that came after the last draw, and so had no chance in it."""
        return [id for id in self.unlabelled if self.stratum_of(id) is None] if self.strata else []

    @cached_property
    def catch_up(self) -> int:
        """How many more draws give the later passages the chance that the first ones had."""
        return ceil(round(len(self.later) * self.strata[0].chance, 3)) if self.later else 0

    def stratum_of(self, id: str) -> int | None:
        return next((each.number for each in self.strata if id in each.members), None)

    def asked(self, draw: Draw) -> list[str]:
        """The aspects that its answer speaks of."""
        lacking = self._lacks(draw)
        return [aspect.name for aspect in self.aspects[:-1] if aspect.name not in lacking]

    def sizes(self) -> tuple[Counter[int | None], Counter[int | None]]:
        """By stratum, how many were drawn, and how many were or could be."""
        drawn = Counter[int | None](draw.stratum for draw in self.draws)
        return drawn, drawn + Counter(map(self.stratum_of, self.unlabelled))

    def _lacks(self, draw: Draw) -> list[str]:
        """The aspects that its answer says nothing about.

        With one label a passage, a new aspect takes passages from all the others. And one label is
        no answer to which tags apply.
        """
        if not self.answers.get(draw.passage):
            return []
        names = [aspect.name for aspect in self.aspects[:-1]]
        new = [each.name for each in self.aspects[:-1] if each.number > (draw.offered or 0)]
        if self.multi_label:
            return new if draw.as_tags else names
        return names if new else []
