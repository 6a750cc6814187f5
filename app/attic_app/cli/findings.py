"""Findings as a compiler would print them, and annotations as GitHub Actions reads them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from attic.store import credentials
from attic.text.ages import local_day
from attic_app.cli.terminal import Styled, Terminal

if TYPE_CHECKING:
    from attic import Note
    from attic.actions.evidence import Annotation, Finding

_AROUND = 60


def print_finding(out: Terminal, file: str, note: Note, finding: Finding) -> None:
    place = Styled(f"{file}:{finding.line}:{finding.column + 1}: ", "strong")
    out.line(place, Styled(f"{finding.rule}: ", "danger"), finding.message)
    line = note.line(finding.line)
    before, after = line[: finding.column].lstrip(), line[finding.column + len(finding.text) :]
    before = f"…{before[-_AROUND:]}" if len(before) > _AROUND else before
    after = f"{after[:_AROUND]}…" if len(after) > _AROUND else after
    if not credentials.find(line):
        out.line(Styled("  | ", "muted"), before, Styled(finding.text, "match"), after)
    if commit := finding.commit:
        when = f"  {local_day(commit.time)}  {commit.subject}"
        out.line(Styled("  since ", "muted"), Styled(commit.id[:8], "warning"), when)
    else:
        out.line(Styled("  not committed yet", "muted"))
    for row in finding.proof if finding.rule != "path" else ():
        out.line("  ", Styled(f"{row[0]} {row[1:].strip()}", "good" if row[0] == "+" else "danger"))
    if fix := finding.fix:
        out.line(Styled("  fix: " if fix.certain else "  perhaps: ", "muted"), fix.replacement)


def print_annotations(out: Terminal, annotations: Iterable[Annotation]) -> None:
    for each in annotations:
        place = f"file={_property(each.path)},line={each.line},title={_property(each.title)}"
        out.line(f"::warning {place}::{_data(each.message)}")


def _data(text: str) -> str:
    """Escaped, so that a note's text cannot begin a workflow command of its own."""
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
