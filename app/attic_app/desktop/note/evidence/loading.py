"""Everything there is to show for one citation, fetched from git on a thread."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from attic import Attic, Note
from attic.actions.evidence import (
    Blame,
    Commit,
    Sentence,
    by_relevance,
    first_named,
    most_relevant_first,
    sentences_about,
)
from attic.freshness.verdict import Evidence, Verdict
from attic.text.ages import age_at
from attic_app.desktop.note.evidence.rows import Row, diff_rows, excerpt_rows

_CONTEXT = 3
_NEAR = 4
"""Changes with no more than this many lines between them are read as one."""
_DEFINED = ("Name.Function", "Name.Class")
_ROWS_OF_A_DEFINITION = 8


class NoteCitation(NamedTuple):
    attic: Attic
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
    sentences: Sequence[Sentence] = ()


def load_code(subject: NoteCitation) -> LoadedCode:
    (shown,) = subject.attic.show(subject.alone, history=False)
    cited = subject.evidence.citation
    note, is_stale = subject.note, subject.evidence.stale
    sentences = sentences_about(note, cited, shown.diffs) if is_stale else []
    rows = diff_rows(most_relevant_first(shown.diffs, note, sentences), cited.path)
    diff = CodeRows(rows, change_about(rows, note, sentences))
    live = CodeRows(excerpt_rows(shown.live) if shown.live else [])
    if cited.whole:
        live = CodeRows(live.rows, row_about(live.rows, subject.note))
    return LoadedCode(live, diff, shown.caveat, shown.seen_as_judged, sentences)


def history(subject: NoteCitation, diff: CodeRows) -> Blame:
    """Slower than the diff, so asked for after it. Commits behind the change in focus lead."""
    (found,) = subject.attic.evidence.blame([subject.alone])
    if (
        len(found.commits) < 2
        or not diff.focus
        or diff.rows[0].path != subject.evidence.citation.path
    ):
        return found
    near = diff.rows[max(diff.focus.start - 2, 0) : diff.focus.stop + 2]
    if not (lines := [row.old for row in near if row.old]) or lines != sorted(lines):
        return found
    nearest = subject.attic.evidence.blame_lines(subject.evidence, lines[0], lines[-1]).commits
    return found._replace(commits=tuple(sorted(found.commits, key=lambda c: c not in nearest)))


def byline(commit: Commit) -> str:
    when = age_at(commit.time)
    return " · ".join(filter(None, (commit.author, f"{when} ago" if when.endswith(" d") else when)))


def changes(rows: Sequence[Row]) -> list[range]:
    """The runs of changed rows."""
    found: list[range] = []
    joinable = False
    for place, row in enumerate(rows):
        if row.changed:
            near = joinable and place - found[-1].stop <= _NEAR
            found.append(range(found.pop().start if near else place, place + 1))
        joinable = row.changed or (joinable and row.is_code)
    return found


def change_about(rows: Sequence[Row], note: Note, sentences: Sequence[Sentence]) -> range | None:
    """Within the hunk that leads."""
    found = changes(rows)
    end = next(
        (n for n, row in enumerate(rows) if found and n > found[0].start and not row.is_code),
        len(rows),
    )
    found = [change for change in found if change.start < end]
    passages = (" ".join(row.text for row in _around(rows, change)) for change in found)
    return found[by_relevance(passages, note, sentences)[0]] if found else None


def row_about(rows: Sequence[Row], note: Note) -> range | None:
    """The start of the first definition that the note names."""
    defined: dict[str, int] = {}
    for place, row in enumerate(rows):
        for start, end, role in row.colours:
            if role in _DEFINED:
                defined.setdefault(row.text[start:end], place)
    name = first_named(defined, note)
    return range(defined[name], defined[name] + _ROWS_OF_A_DEFINITION) if name else None


def _around(rows: Sequence[Row], change: range) -> list[Row]:
    near = rows[max(change.start - _CONTEXT, 0) : change.stop + _CONTEXT]
    return [row for row in near if row.is_code]
