"""Everything there is to show for one citation, fetched from git on a thread."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from attic import Attic, Note
from attic.text.ages import age_at
from attic_app.desktop.note.evidence.relevance import change_about, row_about, with_first
from attic_app.desktop.note.evidence.rows import Row, diff_rows, excerpt_rows

if TYPE_CHECKING:
    from attic.actions.evidence import Blame, Commit
    from attic.freshness.verdict import Evidence, Verdict


class NoteCitation(NamedTuple):
    store: Attic
    verdict: Verdict
    evidence: Evidence
    note: Note

    @property
    def alone(self) -> Verdict:
        return self.verdict._replace(evidence=(self.evidence,))


class CodeRows(NamedTuple):
    rows: list[Row]
    focus: range | None = None
    """The rows that the note is most likely about."""


class LoadedCode(NamedTuple):
    live: CodeRows
    diff: CodeRows
    caveat: str = ""
    as_judged: bool = True
    """False if the code has moved on since the verdict."""


def load_code(subject: NoteCitation) -> LoadedCode:
    (shown,) = subject.store.evidence.show(subject.alone, history=False)
    cited = subject.evidence.citation
    rows = diff_rows(shown.diffs, cited.path)
    change = change_about(rows, subject.note)
    diff = CodeRows(*with_first(rows, change)) if change else CodeRows(rows)
    live = CodeRows(excerpt_rows(shown.live) if shown.live else [])
    if cited.whole:
        live = CodeRows(live.rows, row_about(live.rows, subject.note))
    return LoadedCode(live, diff, shown.caveat, shown.seen_as_judged)


def history(subject: NoteCitation, diff: CodeRows) -> Blame:
    """Slower than the diff, so asked for after it. Commits behind the change in focus lead."""
    (found,) = subject.store.evidence.blame([subject.alone])
    if (
        len(found.commits) < 2
        or not diff.focus
        or diff.rows[0].path != subject.evidence.citation.path
    ):
        return found
    near = diff.rows[max(diff.focus.start - 2, 0) : diff.focus.stop + 2]
    if not (lines := [row.old for row in near if row.old]) or lines != sorted(lines):
        return found
    nearest = subject.store.evidence.blame_lines(subject.evidence, lines[0], lines[-1]).commits
    return found._replace(commits=tuple(sorted(found.commits, key=lambda c: c not in nearest)))


def byline(commit: Commit) -> str:
    when = age_at(commit.time)
    return " · ".join(filter(None, (commit.author, f"{when} ago" if when.endswith(" d") else when)))
