"""The decision log and the decision notes, as one timeline."""

from __future__ import annotations

from attic.actions.browsing.catalog import Catalog
from attic.actions.browsing.views import Catalogs
from attic.catalog.entry import Entry, by_date, shown
from attic.store.index_files import read_decision
from attic.store.layout import DECISIONS
from attic.text.dates import read_date


def timeline(catalogs: Catalogs) -> list[Entry]:
    """Newest first, each with the date and `why` of its line. See `has_note`."""
    found = [entry for project, catalog in catalogs.items() for entry in _of(project, catalog)]
    return sorted(found, key=by_date, reverse=True)


def has_note(entry: Entry) -> bool:
    """False for a logged decision whose note is gone, or has been given another title."""
    return not entry.key.startswith(DECISIONS)


def _of(project: str, catalog: Catalog) -> list[Entry]:
    # Later entries win, so a live decision is preferred to anything else of the same title.
    notes = sorted(catalog.entries.values(), key=lambda e: (not e.archived, e.kind == "decision"))
    by_title = {entry.title: entry for entry in notes}
    by_reason = {(entry.date, entry.why): entry for entry in notes if entry.why}
    logged = []
    for place, line in enumerate(dict.fromkeys(catalog.decisions)):
        when, title, why = map(shown, read_decision(line))
        date = read_date(when) or ""
        note = by_title.get(title) or by_reason.get((date, why))
        note = note or Entry(project, f"{DECISIONS}#{place}", "", "", title, kind="decision")
        logged.append(note._replace(date=date, why=why, modified=place))
    keys = {entry.key for entry in logged}
    unlogged = (e for e in notes if e.kind == "decision" and not e.archived and e.key not in keys)
    return [*logged, *unlogged]
