"""Code and diffs as rows that are ready to paint. No Qt, so they are made on a thread."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from attic import Note
from attic.actions.evidence import Excerpt, FileDiff, Finding
from attic.freshness.verdict import Evidence
from attic.text.diff import DiffRun, align, hunks
from attic.text.plain import counted, printable
from attic_app.desktop.note.evidence.changed_words import Spans, changed_words
from attic_app.desktop.note.evidence.code_colours import Colours, colours

SAME, REMOVED, ADDED, GAP, FILE = " ", "-", "+", "gap", "file"
_LONGEST_LINE = 1000
_AROUND = 24
_MOST_ROWS = 4000
_MOST_COLOURED = 1500
_CUT_SHORT = "The rest is too long to show here"


class Row(NamedTuple):
    kind: str
    text: str
    old: int | None = None
    new: int | None = None
    colours: Colours = ()
    marks: Spans = ()
    """The words that differ from the row's counterpart."""
    path: str = ""
    is_meant: bool = False
    """The one line that was asked for, among its neighbours."""

    @property
    def changed(self) -> bool:
        return self.kind in (REMOVED, ADDED)

    @property
    def is_code(self) -> bool:
        return self.kind not in (GAP, FILE)


def excerpt_rows(excerpt: Excerpt) -> list[Row]:
    numbered = enumerate(excerpt.lines[:_MOST_ROWS], excerpt.first_line)
    plain = [Row(SAME, text, None, number) for number, text in numbered]
    rows = _finished(plain, excerpt.path, (), excerpt.source, coloured=len(plain) < _MOST_COLOURED)
    cut = excerpt.truncated or len(excerpt.lines) > _MOST_ROWS
    return [*rows, Row(GAP, _CUT_SHORT)] if cut else rows


def diff_rows(diffs: Sequence[FileDiff], cited: str = "") -> list[Row]:
    """A file gets a heading unless it is the `cited` one."""
    rows: list[Row] = []
    for diff in diffs:
        renamed = diff.old_path and diff.old_path != diff.path
        if renamed or diff.path != cited:
            name = f"{diff.old_path} → {diff.path}" if renamed else diff.path
            rows.append(Row(FILE, printable(name), path=diff.path))
        hunks = [
            [Row(line.sign, line.text, line.old_number, line.new_number) for line in hunk.lines]
            for hunk in diff.hunks
        ]
        _add_hunks(rows, hunks, diff.path, diff.before, diff.after)
        if diff.binary:
            rows.append(Row(GAP, "A binary file, so there are no lines to compare"))
        if diff.truncated:
            rows.append(Row(GAP, _CUT_SHORT))
    return _limited(rows)


def fix_rows(note: Note, finding: Finding, around: int = _AROUND) -> list[Row]:
    """Its line, as it is and as the fix would leave it, cut to so many letters on either side."""
    if not finding.fix:
        return []
    line, number = note.line(finding.line), finding.line
    before, after = line[: finding.column].lstrip(), line[finding.column + len(finding.text) :]
    before = printable(f"…{before[-around:]}" if len(before) > around else before)
    after = f"{after[:around]}…" if len(after) > around else after
    sides = (REMOVED, finding.text, number, None), (ADDED, finding.fix.replacement, None, number)
    return [
        Row(
            kind,
            _shown(before + words + after),
            old,
            new,
            marks=((len(before), len(before) + len(words)),),
        )
        for kind, words, old, new in sides
    ]


def proof_rows(finding: Finding) -> list[Row]:
    """For a path, the message has said all."""
    if finding.rule == "path" or not finding.proof:
        return []
    hunk = [Row(line[0], line[1:]) for line in finding.proof]
    return [
        Row(FILE, printable(finding.path)),
        *_finished(hunk, finding.path, (), (), coloured=True),
    ]


def move_rows(moved: Evidence) -> list[Row]:
    sides = (REMOVED, moved.citation), (ADDED, moved.place)
    rows = [Row(kind, printable(f"Cites {cited}")) for kind, cited in sides]
    _mark_words(rows, [0, 1])
    return rows


def text_rows(before: str, after: str, path: str = "") -> list[Row]:
    """The diff of two plain texts. The ending of `path` chooses the colours."""
    old, new = _lines(before), _lines(after)
    rows: list[Row] = []
    groups = hunks(align(old, new))
    changed = [[row for run in group for row in _rows_of(run, old, new)] for group in groups]
    _add_hunks(rows, changed, path, old, new)
    return _limited(rows) or [Row(GAP, "No difference")]


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _rows_of(run: DiffRun, old: list[str], new: list[str]) -> list[Row]:
    if run.same:
        return [Row(SAME, new[j], i + 1, j + 1) for i, j in zip(run.old, run.new, strict=True)]
    removed = [Row(REMOVED, old[i], i + 1) for i in run.old]
    return removed + [Row(ADDED, new[j], None, j + 1) for j in run.new]


def _add_hunks(
    rows: list[Row], hunks: list[list[Row]], path: str, old: Sequence[str], new: Sequence[str]
) -> None:
    """The hunks need not be in the file's order."""
    last, firsts = 0, [next((row.new for row in hunk if row.new), 0) for hunk in hunks]
    for hunk in hunks:
        if len(rows) > _MOST_ROWS:
            return
        numbers = [row.new for row in hunk if row.new]
        if last and numbers and numbers[0] <= last:
            rows.append(Row(GAP, "Earlier in this file"))
        elif last and numbers and any(last < first < numbers[0] for first in firsts):
            rows.append(Row(GAP, "Later in this file"))
        elif last and numbers and numbers[0] > last + 1:
            rows.append(Row(GAP, counted(numbers[0] - last - 1, "unchanged line")))
        last = numbers[-1] if numbers else last
        hunk = hunk[: _MOST_ROWS + 1]
        rows += _finished(hunk, path, old, new, coloured=len(rows) + len(hunk) < _MOST_COLOURED)


def _limited(rows: list[Row]) -> list[Row]:
    return rows if len(rows) <= _MOST_ROWS else [*rows[:_MOST_ROWS], Row(GAP, _CUT_SHORT)]


def _finished(
    hunk: list[Row], path: str, old: Sequence[str], new: Sequence[str], *, coloured: bool
) -> list[Row]:
    rows = [row._replace(text=_shown(row.text), path=path) for row in hunk]
    if not coloured:
        return rows
    for other, whole in ((ADDED, old), (REMOVED, new)):
        side = [place for place, row in enumerate(rows) if row.kind != other]
        if side and (other == REMOVED or any(row.kind == REMOVED for row in rows)):
            first = (rows[side[0]].old if other == ADDED else rows[side[0]].new) or 1
            found = colours([rows[place].text for place in side], path, whole[: first - 1])
            for place, spans in zip(side, found, strict=True):
                rows[place] = rows[place]._replace(colours=spans)
    for changed, run in groupby(range(len(rows)), lambda place: hunk[place].changed):
        if changed:
            _mark_words(rows, list(run))
    return rows


def _mark_words(rows: list[Row], run: list[int]) -> None:
    sides = [[place for place in run if rows[place].kind == kind] for kind in (REMOVED, ADDED)]
    found = changed_words(*([rows[place].text for place in side] for side in sides))
    for side, marks in zip(sides, found, strict=True):
        for place, spans in zip(side, marks, strict=True):
            rows[place] = rows[place]._replace(marks=spans)


def _shown(text: str) -> str:
    line = printable(text[:_LONGEST_LINE].rstrip("\r\n")).replace("\n", "\ufffd")
    return line + "…" if len(text) > _LONGEST_LINE else line
