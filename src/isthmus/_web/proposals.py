"""Changes that the user has been shown, and may still agree to."""

import secrets
from collections.abc import Sequence
from typing import Any

from isthmus._web.study import Study
from isthmus._web.wording import for_page
from isthmus._workspace.ledger import Operation
from isthmus._workspace.records import Outdated

Proposal = dict[str, Any]

EXPIRED = "Isthmus no longer has this at hand, so nothing was changed. Cancel, and start it again."

_KEPT = 4  # each may hold a whole upload


class Proposals:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._open: dict[str, Operation] = {}

    def offer(self, operation: Operation, notes: Sequence[str] = ()) -> Proposal:
        with self._study.working() as logged:
            change, id = self._study.workspace.preview(operation), secrets.token_hex(8)
        self._open = dict([*self._open.items(), (id, operation)][-_KEPT:])
        return {
            "id": id,
            "token": change.token,
            "description": change.description,
            "effects": [{"verb": x.verb, "sentence": x.sentence} for x in change.effects],
            "notes": list(map(for_page, [*notes, *logged, *change.notes])),
            "replaces": bool(change.replaces),
        }

    def accept(self, id: str, token: str) -> Proposal | None:
        """Make the change. If it would now be another, offer that instead."""
        if (operation := self._open.get(id)) is None:
            raise Outdated(EXPIRED)
        try:
            with self._study.working():
                self._study.workspace.apply(operation, token)
        except Outdated:
            return self.offer(operation)
        self._open.pop(id, None)
        return None
