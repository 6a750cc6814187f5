"""The notes that an agent's own edits have made stale, to ask about as it ends its turn."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from attic.actions.drafts import pending
from attic.agents.note_lines import note_line, with_verdicts
from attic.agents.outdated_lines import is_one_of
from attic.errors import AtticError
from attic.freshness.judging.branch import invalidated
from attic.freshness.review import Item
from attic.git.runner import Git
from attic.store.layout import Store
from attic.user.settings import Settings

if TYPE_CHECKING:
    from attic.agents.conversation import ConversationState
    from attic.agents.location import ProjectFolders
    from attic.catalog.reader import CatalogReader, StampedView

_MOST_NAMED = 8
_MOST_JUDGED = 300


def made_stale(
    location: ProjectFolders,
    reader: CatalogReader,
    conversation: ConversationState,
    edited: Collection[str],
) -> list[str]:
    """A line for each, but for those that were stale before the turn, or have a draft waiting."""
    began, stale_before = conversation.turn()
    due = conversation.read_list("due", shared=True)

    items = reader.ask_the_library(lambda catalog: _stale_now(catalog, edited, due, stale_before))
    store = Store(Path(location.project), Settings())
    drafted = {each.old_key for draft in pending(store) for each in draft.changes} if items else ()
    items = _since(store, [each for each in items if each.note.key not in drafted], began)
    won = conversation.claim([f"stop {each.note.key}" for each in items])
    keys = [each.note.key for each in items if f"stop {each.note.key}" in won]
    if not keys:
        return []
    rows = reader.ask(lambda catalog: catalog.notes(keys[:_MOST_NAMED]), only=keys[:_MOST_NAMED])
    more = [f"- and {len(keys) - len(rows):,} more"] if len(keys) > len(rows) else []
    return [*with_verdicts(reader, {row: note_line(row) for row in rows}), *more]


def _stale_now(
    catalog: StampedView, edited: Collection[str], due: list[str], stale_before: set[str]
) -> list[Item]:
    view = catalog.view
    assert view
    citing = {key for path in edited for key in view.citers_of(path)}
    # Hundreds may cite a large file, so those that the edit was seen to touch come first.
    for keys in (citing.intersection(due), citing):
        view.judge(keys - stale_before, most=_MOST_JUDGED)
    stale = (key for key in view.in_review() if key not in stale_before)
    outdated = set(view.with_findings())
    items = view.items(key for key in stale if key in citing or key in outdated)
    return [
        each
        for each in items
        if each.verdict.needs_attention
        if any(is_one_of(path, edited) for path in each.verdict.rotten_paths)
    ]


def _since(store: Store, items: list[Item], began: int) -> list[Item]:
    """Less what earlier commits are to blame for, which a large store may not have noticed."""
    with suppress(AtticError):
        if items and store.repository and began:
            until = f"--min-age={began - 1}"
            if base := Git(store.repository).text(
                "rev-list", "-1", "--first-parent", until, "HEAD"
            ):
                blamed = {note.key for note, _ in invalidated(store, items, base)}
                return [each for each in items if each.note.key in blamed]
    return items
