"""Sharing a store through git."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attic.actions.group import Bound, Group
from attic.sharing.checkup import check_problems
from attic.sharing.setup import refresh, remove, set_up

if TYPE_CHECKING:
    from attic.sharing.staged import StagedProblem


class Sharing(Group):
    set_up = Bound(set_up)
    remove = Bound(remove)
    refresh = Bound(refresh)
    problems = Bound(check_problems)

    def check_staged(self) -> list[StagedProblem]:
        from attic.sharing.staged import check_staged

        return check_staged(self._store)
