"""What the app's routes share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from isthmus._core import progress
from isthmus._jobs.topics.background import Step, Steps, noting
from isthmus._jobs.topics.live import live_topics
from isthmus._jobs.topics.results import Results
from isthmus._models.chat import LanguageModel
from isthmus._workspace.opened import OpenWorkspace


class Study:
    """`llm` and the `translator` command come from the command line, and never from the page.

    Otherwise whoever has the token could run a program, or have the key sent anywhere.
    """

    def __init__(
        self,
        workspace: OpenWorkspace,
        llm: LanguageModel | None = None,
        translator: str | None = None,
    ) -> None:
        self.workspace, self.llm, self.translator = workspace, llm, translator
        self.live = live_topics(workspace)
        self._working: list[Steps] = []

    @contextmanager
    def working(self, check: Callable[[], None] = lambda: None) -> Iterator[list[str]]:
        """For work that the page waits for, and that `check` may stop by raising.

        It gives the messages that are logged meanwhile.
        """
        self._working.append(steps := Steps(check))
        try:
            with progress.shown_by(steps), noting() as notes:
                yield notes
        finally:
            self._working.remove(steps)

    def step(self) -> Step | None:
        return next(filter(None, map(Steps.outermost, self._working[::-1])), None)

    def results(self, id: int) -> Results:
        return Results.of(self.workspace, self.live, id)
