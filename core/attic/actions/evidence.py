"""A note's evidence: its verdict, the code that it cites, and what became of that code."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from attic.actions.cite import cite
from attic.actions.fix import apply_fixes
from attic.actions.group import Bound, Group
from attic.actions.verify import mark_records, verify
from attic.errors import InvalidInput, NotFound
from attic.freshness.anchors.completion import Completer, Completion, check_citation
from attic.freshness.anchors.suggesting import Suggestion, suggest
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.freshness.explain.annotations import annotate
from attic.freshness.explain.blame import Blame, Commit, blame, blame_lines
from attic.freshness.explain.diffs import FileDiff, by_relevance, first_named, most_relevant_first
from attic.freshness.explain.previews import Preview, preview
from attic.freshness.explain.references import Reference, Words, references
from attic.freshness.explain.showing import Excerpt, Shown
from attic.freshness.finding import Annotation, Finding
from attic.freshness.report import Report
from attic.freshness.review import Item, Review
from attic.freshness.verdict import Verdict
from attic.store.layout import Store
from attic.store.note import Note
from attic.store.transaction import Change
from attic.user import programs

__all__ = [
    "Annotation",
    "Blame",
    "CitedCode",
    "Commit",
    "Completer",
    "Completion",
    "Excerpt",
    "FileDiff",
    "Finding",
    "Item",
    "Preview",
    "Reference",
    "Report",
    "Review",
    "Shown",
    "Suggestion",
    "Words",
    "by_relevance",
    "first_named",
    "most_relevant_first",
]


def open_in_editor(store: Store, command: str, path: str, line: int = 1) -> None:
    """`command` is the user's own, `Preferences.editor`, and never a project's."""
    programs.open_in_editor(command, _file(store, path), max(line, 1))


def _file(store: Store, path: str) -> Path:
    with Workspace(store) as workspace:
        try:
            if not workspace.tree.kind(path):
                raise NotFound(f"{path} no longer exists. Repair the citation with `attic cite`.")
        except CannotRead as error:
            raise InvalidInput(f"{path} cannot be opened: {error}.") from None
        return store.code_root / workspace.tree.resolved(path)


class CitedCode(Group):
    blame = Bound(blame)
    blame_lines = Bound(blame_lines)
    annotate = Bound(annotate)
    suggest = Bound(suggest)
    completer = Bound(Completer)
    check_citation = Bound(check_citation)
    references = Bound(references)
    preview = Bound(preview)
    cite = Bound(cite)
    apply_fixes = Bound(apply_fixes)
    mark_records = Bound(mark_records)
    open_in_editor = Bound(open_in_editor)

    def confirm(self, shown: Iterable[tuple[Note, Verdict]]) -> list[Change]:
        """Verifies all or none. Raises EvidenceChanged if any is no longer as it was shown."""
        return verify(self._store, {note.key: verdict.fingerprint for note, verdict in shown})

    def flag(self, notes: Iterable[Note]) -> list[Change]:
        """A flag vouches for no content, so it does not matter if that has changed."""
        return verify(self._store, dict.fromkeys(note.key for note in notes), stale=True)
