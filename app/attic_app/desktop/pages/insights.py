"""`attic stats` on the Overview. It is worked out in the worker process, and only while shown."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLayout, QPushButton, QWidget

from attic import Attic, Change
from attic.errors import AtticError
from attic.insights import report as wording
from attic.insights.report import Activity, Fix, NoteReference, Report, Suggestion
from attic.text.plain import counted, printable
from attic_app.desktop.pages.page import Context
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.runtime.wording import without_commands
from attic_app.desktop.widgets.badge import Glyph
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    button,
    frame,
    icon_button,
    label,
    plain_tip,
    rule,
)
from attic_app.desktop.widgets.layouts import Part, Stretch, clear, column, holder, row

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
Answer = tuple[Report, Activity | None]
_WAIT_MS = 300
_AT_FIRST, _MORE = 4, 20
_READING_KEEPS_SECONDS = 600


def card(title: str, body: QLayout, *beside: Part) -> QFrame:
    top = row(label(title, "strong"), *beside)
    top.addStrut(24)
    return frame("card", column(top, body, margins=(18, 12, 18, 16)))


def sentence(text: str, role: str = "muted") -> QLabel:
    """Wrapped, and unable to widen the page however long a path in it is."""
    made = label(printable(without_commands(text)[:_LONGEST_SENTENCE]), role, wrap=True)
    made.setMinimumWidth(1)
    return made


def suggestion_row(
    theme: Theme, suggestion: Suggestion, project: str, buttons: Sequence[QPushButton]
) -> QWidget:
    facts = QGridLayout()
    facts.setHorizontalSpacing(8)
    facts.setVerticalSpacing(2)
    facts.setColumnStretch(1, 1)
    risk = f"{suggestion.risk.level.capitalize()}. {suggestion.risk.summary}"
    told = {
        "Verdict": suggestion.freshness,
        "Fix": suggestion.fix.summary,
        "Saving": suggestion.saving.summary,
        "Risk": risk,
    }
    for place, (name, text) in enumerate(told.items()):
        facts.addWidget(label(name, "small"), place, 0, Qt.AlignmentFlag.AlignTop)
        facts.addWidget(sentence(text, "small"), place, 1)
    title = sentence(" · ".join(filter(None, (project, suggestion.title))), "")
    words = column(title, sentence(" ".join(suggestion.evidence)), spacing=2)
    top = row(Stretch(words), column(row(*buttons), None, spacing=0))
    tone = "warning" if suggestion.kind == "stale-recalled" else "neutral"
    glyph = column(1, Glyph(theme, _ICONS[suggestion.kind], tone), None, spacing=0)
    return holder(row(glyph, 2, Stretch(column(top, facts, spacing=4)), margins=(0, 4, 0, 4)))


def activity_card(
    theme: Theme, activity: Activity, project: str, most: int, show_more: Callable[[], object]
) -> QFrame:
    costly = activity.balance.costs_more
    glyph = Glyph(theme, "warning", "warning") if costly else Glyph(theme, "info")
    conclusion = Stretch(sentence(wording.conclusion(activity.balance), ""))
    body = column(row(column(1, glyph, None, spacing=0), 2, conclusion), spacing=4)
    for title, basis, rows, more in wording.sections(activity, most):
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
            body.addLayout(row(button(f"Show {min(more, _MORE)} more", show_more, "link"), None))
    body.addSpacing(8)
    body.addWidget(sentence(" ".join(wording.footnotes(activity)), "small"))
    period = " · ".join(filter(None, (project, wording.period_line(activity))))
    return card("Agents", body, ElidedLabel(period, "muted"), None)


class InsightsPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._services = context, context.services
        self.answers: dict[Path, Answer] | None = None
        self._attics: list[Attic] = []
        self._readings: dict[Path, tuple[float, Activity]] = {}
        self._limit, self._rows, self._outdated = _AT_FIRST, _ROWS, False
        self._soon = Soon(self, self._ask, _WAIT_MS)
        self._count = label(role="muted")
        self._suggestions, self._agents = column(), column(spacing=16)
        again = icon_button(self._services.theme, "refresh", "Look again", self._look_again)
        suggestions = card("Worth tending", self._suggestions, self._count, None, again)
        self.setLayout(column(suggestions, self._agents, spacing=16))
        self._say("Looking…")

    def refresh(self) -> None:
        projects = [attic.project for attic in self._context.workspace.attics]
        if projects != [attic.project for attic in self._attics]:
            self._services.background.cancel(self)
            self._limit, self._rows = _AT_FIRST, _ROWS
            self._say("Looking…")
        self._soon.start()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self.window().isVisible():
            self._soon.stop()  # another page: entering this one asks again

    def _look_again(self) -> None:
        self._readings.clear()
        self._ask()

    def _ask(self) -> None:
        workspace = self._context.workspace
        if workspace.busy:  # the list, the badges and the search index come first
            self._soon.start()
            return
        fresh = time.monotonic() - _READING_KEEPS_SECONDS
        self._readings = {key: each for key, each in self._readings.items() if each[0] > fresh}
        self._attics = workspace.attics
        known = {project: activity for project, (_, activity) in self._readings.items()}
        if asked := [(attic, known.get(attic.project)) for attic in self._attics]:
            self._services.background.compute(
                _stats_of_each, asked, done=self._answered, failed=self._failed, channel=self
            )
        else:
            self._say("No notes here.")

    def _answered(self, found: list[Answer]) -> None:
        answers = dict(zip((attic.project for attic in self._attics), found, strict=True))
        for project, (_, activity) in answers.items():
            if activity:
                self._readings.setdefault(project, (time.monotonic(), activity))
        if self._outdated or answers != self.answers:
            self.answers, self._outdated = answers, False
            self._show_suggestions()
            self._show_agents(answers)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, AtticError):
            self._say(str(error))
        else:
            self._services.report(error)

    def _say(self, text: str) -> None:
        self.answers = None
        self._count.clear()
        clear(self._suggestions)
        clear(self._agents)
        self._suggestions.addWidget(sentence(text))

    def _show_suggestions(self) -> None:
        reports = [(s, self.answers[s.project][0]) for s in self._attics if self.answers]
        ranked = [
            (attic, suggestion) for attic, report in reports for suggestion in report.suggestions
        ]
        ranked.sort(key=lambda pair: -pair[1].score)
        self._count.setText(counted(len(ranked), "suggestion") if ranked else "")
        clear(self._suggestions)
        for attic, suggestion in ranked[: self._limit]:
            self._suggestions.addWidget(self._row(attic, suggestion))
            self._suggestions.addWidget(rule())
        if not ranked:
            self._suggestions.addWidget(sentence("Nothing to suggest."))
        if (more := min(_MORE, len(ranked) - self._limit)) > 0:
            link = button(f"Show {more} more", self._show_more, "link")
            self._suggestions.addLayout(row(link, None))
        for attic, report in reports:
            said = " ".join((wording.use_line(report.totals), *report.caveats))
            named = ": ".join(filter(None, (self._name(attic.project), said)))
            self._suggestions.addWidget(sentence(named, "small"))

    def _show_more(self) -> None:
        self._limit += _MORE
        self._show_suggestions()

    def _show_more_rows(self) -> None:
        self._rows += _MORE
        self._show_agents(self.answers or {})

    def _show_agents(self, answers: dict[Path, Answer]) -> None:
        clear(self._agents)
        for project, (_, activity) in answers.items():
            if activity and activity.conversations:
                theme, name = self._services.theme, self._name(project)
                made = activity_card(theme, activity, name, self._rows, self._show_more_rows)
                self._agents.addWidget(made)
        if not self._agents.count():
            files = sum(activity.files for _, activity in answers.values() if activity)
            self._agents.addWidget(card("Agents", column(sentence(wording.nothing_read(files)))))

    def _name(self, project: Path) -> str:
        return project.name if len(self._attics) > 1 else ""

    def _row(self, attic: Attic, suggestion: Suggestion) -> QWidget:
        fix, buttons = suggestion.fix, []
        if len(fix.notes) == 1:
            for text, note in zip(("Open", "Open other"), fix.subjects, strict=False):
                buttons.append(button(text, partial(self._open, attic, note), "flat"))
        number = f" {len(fix.notes)}" if len(fix.notes) > 1 else ""
        apply = button(fix.action.capitalize() + number)
        apply.clicked.connect(lambda: self._apply(attic, fix, apply))
        for each in (*buttons, apply):
            each.setAccessibleDescription(suggestion.title)
        theme = self._services.theme
        return suggestion_row(theme, suggestion, self._name(attic.project), (*buttons, apply))

    def _open(self, attic: Attic, note: NoteReference) -> None:
        if entry := self._context.workspace.entry((str(attic.project), note.key)):
            self._context.navigator.show_note(entry)

    def _apply(self, attic: Attic, fix: Fix, pressed: QPushButton) -> None:
        # The row stays until the next answer, so that a double click cannot reach the one below.
        pressed.setEnabled(False)
        self._outdated = True
        self._services.background.cancel(self)
        write = partial(attic.insights.apply_fix, fix)
        self._services.write(attic, write, wording.outcome(fix), self._fixed, self._refused)

    def _fixed(self, changes: list[Change]) -> None:
        self._soon.start()

    def _refused(self, error: Exception) -> None:
        self._services.report(error)
        self._soon.start()


def _stats_of_each(asked: list[tuple[Attic, Activity | None]]) -> list[Answer]:
    """In the worker. Transcripts are read where no earlier reading is given."""
    found = (attic.insights.stats(activity or True) for attic, activity in asked)
    return [(each.report, each.activity) for each in found]
