"""A verdict as the command line shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attic_app.cli.terminal import Styled

if TYPE_CHECKING:
    from attic.freshness.verdict import Evidence, Verdict

_MARKS = {"good": "✓", "warning": "▲", "danger": "✕", "neutral": "○"}


def badge(verdict: Verdict | Evidence) -> Styled:
    return Styled(f"{_MARKS[verdict.tone]} {verdict.label}", verdict.tone)
