"""For a way in that stays open: following projects, listing and searching them, and reviewing."""

from __future__ import annotations

import os

from attic.actions.browsing.checkout import Branch, Checkout, checkout, notes_elsewhere
from attic.actions.browsing.code_tree import (
    ROOT,
    CodeTree,
    Tally,
    TreeRow,
    cited_like,
    list_files,
    tally,
)
from attic.actions.browsing.review_queue import (
    GROUP,
    HEADING,
    NOTE,
    SNOOZED,
    URGENT,
    Culprit,
    Explanation,
    QueueRow,
    ReviewQueue,
    explain,
)
from attic.actions.browsing.searching import Found, Match, SearchIndex, Spans, find_by_title
from attic.actions.browsing.views import (
    ALL,
    DOCUMENTS,
    SORTS,
    UNCHECKED,
    Badge,
    Figures,
    View,
    badge_of,
    citing,
    count,
    documents_in,
    documents_of,
    has_note,
    listed,
    newest_first,
    timeline,
    with_open_tasks,
    within,
)
from attic.actions.group import Bound, Group
from attic.actions.snooze import snooze, wake
from attic.catalog.catalog import Catalog
from attic.catalog.entry import Address, Entry, by_date, shown
from attic.catalog.follower import FEW, Follower, Listener, follow
from attic.catalog.snapshot import Snapshot
from attic.store.layout import FOLDER
from attic.store.note import Note
from attic.store.reading import read_note

__all__ = [
    "ALL",
    "DOCUMENTS",
    "FEW",
    "FOLDER",
    "GROUP",
    "HEADING",
    "NOTE",
    "ROOT",
    "SNOOZED",
    "SORTS",
    "UNCHECKED",
    "URGENT",
    "Address",
    "Badge",
    "Branch",
    "Browsing",
    "Checkout",
    "CodeTree",
    "Culprit",
    "Entry",
    "Explanation",
    "Figures",
    "Follower",
    "Found",
    "Listener",
    "Match",
    "QueueRow",
    "ReviewQueue",
    "SearchIndex",
    "Snapshot",
    "Spans",
    "Tally",
    "TreeRow",
    "View",
    "badge_of",
    "by_date",
    "cited_like",
    "citing",
    "count",
    "documents_in",
    "documents_of",
    "find_by_title",
    "has_note",
    "listed",
    "newest_first",
    "shown",
    "tally",
    "timeline",
    "with_open_tasks",
    "within",
]


class Browsing(Group):
    follow = Bound(follow)
    explain = Bound(explain)
    checkout = Bound(checkout)
    notes_elsewhere = Bound(notes_elsewhere)
    list_files = Bound(list_files)
    code_tree = Bound(CodeTree)
    snooze = Bound(snooze)
    wake = Bound(wake)

    def read(self, entry: Entry) -> Note:
        """The entry has the hook, which saves reading the whole index for it."""
        return read_note(self._store, entry.key, {entry.slug: entry.hook})

    def entries(self) -> list[Entry]:
        """Of a project that is not being followed, newest first. It judges no note."""
        return Catalog(self._store).ask(lambda view: view.entries()) if self._store.exists() else []

    def search_index(self, *others: Browsing) -> SearchIndex:
        """Of this project and the others. Slow to import, so call it on a thread."""
        return SearchIndex([each._store for each in (self, *others)])

    def left_behind(self) -> list[str]:
        """The paths that the project has moved from, where nothing has taken its place."""
        paths = self._store.identity.paths_of(self._store.project)
        return [path for path in paths if not os.path.lexists(path)]
