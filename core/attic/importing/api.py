"""Importing, as the ways in do it. Looking for offers loads none of the converters."""

from __future__ import annotations

from pathlib import Path

from attic.actions.group import Bound, Group
from attic.importing.formats import CLAUDE, DECISIONS, SERENA
from attic.importing.offers import Offer, decline, find_offers, offer_for
from attic.importing.plan import UNCHANGED, Plan, Planned, apply_import
from attic.progress import Progress

__all__ = ["CLAUDE", "DECISIONS", "SERENA", "UNCHANGED", "Imports", "Offer", "Plan", "Planned"]


class Imports(Group):
    offers = Bound(find_offers)
    offer_for = Bound(offer_for)
    decline = Bound(decline)
    apply = Bound(apply_import)

    def plan(self, path: Path, progress: Progress | None = None) -> Plan:
        from attic.importing.planning import plan_import

        return plan_import(self._store, path, progress)
