"""A note's evidence: its verdict, the code that it cites, and what became of that code."""

from __future__ import annotations

from pathlib import Path

from attic.actions.cite import cite
from attic.actions.fix import Fixes, apply_fixes, certain_fixes, one_fix
from attic.actions.group import Bound, Group
from attic.actions.verify import confirm, deny, keep_as_history
from attic.errors import InvalidInput, NotFound
from attic.freshness.anchors.completion import Completer, Completion, check_citation
from attic.freshness.anchors.suggesting import Suggestion, suggest
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.freshness.explain.annotations import annotate
from attic.freshness.explain.blame import Blame, Commit, blame, blame_lines, blame_of
from attic.freshness.explain.diffs import FileDiff
from attic.freshness.explain.previews import Preview, preview
from attic.freshness.explain.references import Reference, Words, references
from attic.freshness.explain.relevance import (
    Sentence,
    by_relevance,
    first_named,
    most_relevant_evidence,
    most_relevant_first,
    sentences_about,
)
from attic.freshness.explain.showing import Excerpt, Shown, changes_of
from attic.freshness.finding import Annotation, Finding, by_fault
from attic.freshness.report import Report
from attic.freshness.review import Item, Review
from attic.store.layout import Store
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
    "Fixes",
    "Item",
    "Preview",
    "Reference",
    "Report",
    "Review",
    "Sentence",
    "Shown",
    "Suggestion",
    "Words",
    "blame_of",
    "by_fault",
    "by_relevance",
    "certain_fixes",
    "first_named",
    "most_relevant_evidence",
    "most_relevant_first",
    "one_fix",
    "sentences_about",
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
    confirm = Bound(confirm)
    deny = Bound(deny)
    keep_as_history = Bound(keep_as_history)
    changes_of = Bound(changes_of)
    open_in_editor = Bound(open_in_editor)
