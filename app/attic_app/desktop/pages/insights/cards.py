"""How a finding, and what agents did, are laid out."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLayout, QPushButton, QWidget

from attic.insights import report as wording
from attic.insights.report import Activity, Insight
from attic.text.plain import printable
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    Part,
    column,
    frame,
    label,
    plain_tip,
    row,
)
from attic_app.desktop.widgets.theme.theme import Theme

_ICONS = {
    "stale-recalled": "warning",
    "pins-over-budget": "pin",
    "near-duplicate": "copy",
    "never-used": "archive",
    "oversized": "file",
    "whole-file-citation": "code",
    "ageing-inbox": "clock",
}
_LONGEST_SENTENCE = 400
_ROWS = 3


def card(title: str, body: QLayout, *beside: Part) -> QFrame:
    top = row(label(title, "strong"), *beside)
    top.addStrut(24)
    return frame("card", column(top, body, margins=(18, 12, 18, 16)))


def sentence(text: str, role: str = "muted") -> QLabel:
    """Wrapped, and unable to widen the page however long a path in it is."""
    made = label(printable(text[:_LONGEST_SENTENCE]), role, wrap=True)
    made.setMinimumWidth(1)
    return made


def finding_row(
    theme: Theme, finding: Insight, project: str, buttons: Sequence[QPushButton]
) -> QWidget:
    facts = QGridLayout()
    facts.setHorizontalSpacing(8)
    facts.setVerticalSpacing(2)
    facts.setColumnStretch(1, 1)
    risk = f"{finding.risk.level.capitalize()}. {finding.risk.summary}"
    told = {"Fix": finding.fix.summary, "Saving": finding.saving.summary, "Risk": risk}
    for place, (name, text) in enumerate(told.items()):
        facts.addWidget(label(name, "small"), place, 0, Qt.AlignmentFlag.AlignTop)
        facts.addWidget(sentence(text, "small"), place, 1)
    title = sentence(" · ".join(filter(None, (project, finding.title))), "")
    top = row()
    top.addLayout(column(title, sentence(" ".join(finding.evidence)), spacing=2), 1)
    top.addLayout(column(row(*buttons), None, spacing=0))
    tone = "warning" if finding.kind == "stale-recalled" else "neutral"
    glyph = column(1, Glyph(theme, _ICONS[finding.kind], tone), None, spacing=0)
    inside = row(glyph, 2, margins=(0, 4, 0, 4))
    inside.addLayout(column(top, facts, spacing=4), 1)
    made = QWidget()
    made.setLayout(inside)
    return made


def activity_card(theme: Theme, activity: Activity, project: str) -> QFrame:
    costly = activity.balance.costs_more
    glyph = Glyph(theme, "warning", "warning") if costly else Glyph(theme, "info")
    verdict = row(column(1, glyph, None, spacing=0), 2)
    verdict.addWidget(sentence(wording.conclusion(activity.balance), ""), 1)
    body = column(verdict, spacing=4)
    for title, basis, rows, more in wording.sections(activity, _ROWS):
        body.addSpacing(8)
        body.addLayout(row(label(title), label(basis, "small"), None))
        for name, figures in rows:
            named = ElidedLabel(printable(name), "muted", Qt.TextElideMode.ElideMiddle)
            named.setToolTip(plain_tip(named.text()))
            line = row(spacing=16)
            line.addWidget(named, 1, Qt.AlignmentFlag.AlignTop)
            line.addWidget(sentence(figures), 2)
            body.addLayout(line)
        if more:
            body.addWidget(label(f"and {more:,} more, which “attic stats” lists", "small"))
    body.addSpacing(8)
    body.addWidget(sentence(" ".join(wording.footnotes(activity)), "small"))
    period = " · ".join(filter(None, (project, wording.period_line(activity))))
    return card("Agents", body, ElidedLabel(period, "muted"), None)
