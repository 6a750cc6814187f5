"""What is left of a verdict after a fix, worked out without checking the text again. No Qt."""

from __future__ import annotations

from collections.abc import Sequence

from attic import Change
from attic.actions.evidence import Finding, Fixes, Item


def after_fix(item: Item, chosen: Sequence[Fixes], changes: Sequence[Change]) -> Item:
    """The note as the fix left it, with its other findings at their new places.

    A finding that the fix itself causes is missing, so this only stands in for a real check.
    """
    old, verdict = item
    note = next((each.note for each in changes if each.note.key == old.key), old)
    fixed = [finding for each in chosen if each.note.key == old.key for finding in each.findings]
    left = []
    for finding in verdict.findings:
        beside = [each for each in fixed if each.line == finding.line]
        if not any(_overlap(each, finding) for each in beside):
            grown = sum(_growth(each) for each in beside if each.column < finding.column)
            line = finding.line + note.first_line - old.first_line
            if note.line(line).startswith(finding.text, finding.column + grown):
                left.append(finding._replace(line=line, column=finding.column + grown))
    return Item(note, verdict._replace(checked=verdict.checked._replace(findings=tuple(left))))


def _overlap(one: Finding, other: Finding) -> bool:
    return one.column < other.column + len(other.text) and other.column < one.column + len(one.text)


def _growth(fixed: Finding) -> int:
    return len(fixed.fix.replacement) - len(fixed.text) if fixed.fix else 0
