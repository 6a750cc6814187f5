"""What the doctor finds in the stores, each with its fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from attic import Attic
from attic.actions.browsing.api import FEW, Entry, badge_of
from attic.actions.health.api import Diagnosis, Problem, Redaction, Repairs
from attic.text.naming import title_for
from attic.text.plain import counted, printable, shortened
from attic_app.desktop.model.navigation import Place
from attic_app.desktop.model.workspace import name_of
from attic_app.desktop.pages.page import Context, Page, scrolling
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.runtime.wording import without_commands
from attic_app.desktop.runtime.worker import gather
from attic_app.desktop.widgets.badge import BadgeWidget, Glyph
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    button,
    frame,
    header,
    icon_button,
    label,
    rule,
)
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import Stretch, clear, column, holder, row, stack

Fix = tuple[str, Callable[[], object]]
_AT_A_TIME = 20
_AGAIN_AFTER_MS = 500


class HealthPage(Page):
    def __init__(self, context: Context, start_note: Callable[[str, Attic], object]) -> None:
        super().__init__(context)
        theme, self._start_note = context.services.theme, start_note
        self.findings: list[Diagnosis] | None = None
        self._entries: list[Entry | None] = []
        """The note of each finding, whose title and badge are shown."""
        self._more = Counter[str]()
        self.summary = label(role="muted")
        self.fix_all = button("", self._fix_all, "primary")
        self.empty = EmptyState(theme)
        self._groups = column(margins=(28, 24, 28, 28))
        self._list = scrolling(self._groups, 920)
        self._body = stack(self.empty, self._list)
        self._check_soon = Soon(self, self.check, _AGAIN_AFTER_MS)
        again = icon_button(theme, "refresh", "Check again", self.check)
        top = header(8, label("Health", "strong"), 4, self.summary, None, again, 4, self.fix_all)
        self.setLayout(column(top, self._body, spacing=0))

    def enter(self, place: Place) -> None:
        self.findings = None
        self._more.clear()
        self.summary.clear()
        self.fix_all.hide()
        self.empty.set("health", "Checking…")
        self._body.setCurrentWidget(self.empty)
        self.check()

    def refresh(self) -> None:
        self._check_soon.start()

    def check(self) -> None:
        self._check_soon.stop()
        workspace, background = self.context.workspace, self.context.services.background
        checks = [
            partial(attic.health.check_up, attic.sharing.problems) for attic in workspace.attics
        ]
        if workspace.figures.live + workspace.figures.archived > FEW:
            background.compute(gather, checks, done=self._show, channel=self)
        else:
            background.read(partial(gather, checks), self._show, channel=self)

    def _show(self, findings: list[Diagnosis]) -> None:
        entries = [self.context.workspace.entry((str(e.project), e.problem.file)) for e in findings]
        if findings and (findings, entries) == (self.findings, self._entries):
            return
        self.findings, self._entries = findings, entries
        fixable = sum(each.problem.fixable for each in findings)
        self.summary.setText(counted(len(findings), "finding") if findings else "")
        self.fix_all.setText(f"Fix {fixable:,} automatically")
        self.fix_all.setVisible(fixable > 0)
        detail = "Every note can be read, the index lists them all, and no link dangles."
        self.empty.set("shield", "All is well", detail, ("Check again", self.check), "good")
        self._body.setCurrentWidget(self._list if findings else self.empty)
        self._show_groups()

    def _show_more(self, title: str) -> None:
        self._more[title] += _AT_A_TIME
        self._show_groups()

    def _show_groups(self) -> None:
        clear(self._groups)
        for title in ("Errors", "Dangling links", "Warnings"):
            if group := [each for each in self.findings or () if _group(each.problem) == title]:
                self._add_group(title, group)
        self._groups.addStretch(1)

    def _add_group(self, title: str, findings: Sequence[Diagnosis]) -> None:
        lines, most = column(spacing=0), self._more[title] + _AT_A_TIME
        for place, finding in enumerate(findings[:most]):
            if place:
                lines.addWidget(rule())
            lines.addWidget(self._line(finding))
        self._groups.addLayout(
            row(label(title, "strong"), label(f"{len(findings):,}", "muted"), None)
        )
        self._groups.addWidget(frame("card", lines))
        if (more := len(findings) - most) > 0:
            words = f"Show {min(more, _AT_A_TIME)} more" + f" of {more:,}" * (more > _AT_A_TIME)
            self._groups.addLayout(
                row(button(words, partial(self._show_more, title), "link"), None)
            )
        self._groups.addSpacing(16)

    def _line(self, finding: Diagnosis) -> QWidget:
        project, problem = str(finding.project), finding.problem
        icon = "link" if problem.target else "alert" if problem.level == "error" else "warning"
        tone = "danger" if problem.level == "error" else "warning"
        entry = self.context.workspace.entry((project, problem.file))
        where = [entry.title] if entry else []
        several = len(self.context.workspace.projects) > 1
        where = [name_of(project)] * several + (where or [printable(problem.file)])
        said = printable(without_commands(problem.message)[:400])
        name = row(ElidedLabel(" · ".join(where), "strong"))
        if entry:
            name.addWidget(BadgeWidget(self.context.services.theme, *badge_of(entry)[:2]))
        name.addStretch()
        words = column(name, label(said, "muted", wrap=True), spacing=2)
        glyph = column(1, Glyph(self.context.services.theme, icon, tone), None, spacing=0)
        inside = row(glyph, 2, Stretch(words), margins=(16, 12, 12, 12))
        for text, run in self._fixes(finding):
            fix = button(text, run)
            fix.setAccessibleDescription(f"{where[-1]}: {said}")
            inside.addWidget(fix)
        return holder(inside)

    def _fixes(self, finding: Diagnosis) -> list[Fix]:
        (project, problem, likely), services = finding, self.context.services
        attic = Attic(project, services.settings)
        entry = self.context.workspace.entry((str(project), problem.file))
        fixes: list[Fix] = []
        if problem.fixable:
            fixes.append(("Fix", partial(self._repair, attic, [problem])))
        elif problem.target and likely:
            mend = partial(attic.health.relink, problem.file, problem.target, likely)
            short = shortened(likely, 23)
            fixes.append((f"Link to {short}", partial(services.write, attic, mend, "Link mended")))
        elif problem.target:
            title = title_for(problem.target)
            fixes.append(("Write that note", partial(self._start_note, title, attic)))
        elif problem.code == "credential" and problem.slug:
            scrub = partial(attic.health.redact, problem.file if entry else problem.slug)
            done = partial(self._redacted, attic)
            fixes.append(("Redact", partial(services.background.write, scrub, done)))
        elif problem.code == "old-hook":
            fixes.append(("Update summaries", partial(self._mend, attic.health.rebuild, "Updated")))
        elif problem.code == "commit-check":
            fixes.append(("Set it up", partial(self._mend, attic.sharing.set_up, "Set up")))
        if entry:
            fixes.append(("Open", partial(self.context.navigator.show_note, entry)))
        elif not fixes:
            path = str(attic.folder / problem.file)
            fixes.append(("Copy path", partial(services.copy, path, "Path copied")))
        return fixes

    def _fix_all(self) -> None:
        for attic in self.context.workspace.attics:
            own = (each for each in self.findings or () if each.project == attic.project)
            if problems := [each.problem for each in own if each.problem.fixable]:
                self._repair(attic, problems)

    def _repair(self, attic: Attic, problems: list[Problem]) -> None:

        def done(repairs: Repairs) -> None:
            fixed = f"Fixed {counted(len(repairs.fixed), 'problem')}"
            self.context.services.announce(attic, repairs.changes, fixed)
            self.check()

        self.context.services.background.write(partial(attic.health.repair, problems), done)

    def _mend(self, work: Callable[[], object], told: str) -> None:
        def done(outcome: object) -> None:
            warnings = getattr(outcome, "warnings", ())
            self.context.services.toast(
                " ".join(warnings) or told, "warning" if warnings else "good"
            )
            self.context.workspace.refresh()
            self.check()

        self.context.services.background.write(work, done)

    def _redacted(self, attic: Attic, redaction: Redaction) -> None:
        self.context.services.announce(attic, [redaction.change, *redaction.others])
        said = "Redacted. If it was ever committed or shared, replace that credential too."
        self.context.services.toast(said, "warning")
        self.check()


def _group(problem: Problem) -> str:
    return (
        "Dangling links" if problem.target else "Errors" if problem.level == "error" else "Warnings"
    )
