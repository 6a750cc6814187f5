"""The card above a note: how its evidence stands, the code itself, and the user's answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from attic import Attic, Change, Note
from attic.actions.evidence import Item, one_fix
from attic.errors import EvidenceChanged
from attic.freshness.verdict import ARCHIVED, ROTTEN, Verdict
from attic.text.plain import printable
from attic_app.desktop.note.evidence import deciding
from attic_app.desktop.note.evidence.evidence_list import EvidenceList, citations_in
from attic_app.desktop.note.evidence.finding_list import Fault, FindingList, faults_in
from attic_app.desktop.note.evidence.narrowing import NarrowingOffer
from attic_app.desktop.runtime.services import Services, named
from attic_app.desktop.widgets.badge import BadgeWidget
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    button,
    frame,
    label,
    plain_tip,
    restyle,
    rule,
)
from attic_app.desktop.widgets.layouts import Stretch, column, holder, row

_LISTED, _FINDINGS_LISTED = 3, 1
_FEWEST_LINES, _MOST_LINES = 6, 12
_WINDOW_PIXELS_A_LINE = 60


class EvidencePanel(QFrame):
    """A note that needs attention opens with its diff. Any other gets one quiet line."""

    edit_requested = Signal()
    marked = Signal(object, object)
    """The note, and the findings and sentences to mark in it."""
    revealed = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._attic: Attic | None = None
        self._note: Note | None = None
        self.verdict: Verdict | None = None
        self._open = self._writing = False
        self.setProperty("role", "evidence")
        self.setAccessibleName("Evidence")
        self.badge = BadgeWidget(services.theme)
        self.summary = ElidedLabel(role="small")
        self.narrowing = NarrowingOffer(services)
        self.toggle = button("", self.toggle_code, "quiet")
        line = row(
            self.badge, 4, Stretch(self.summary), self.narrowing.offer, self.toggle, spacing=4
        )
        self.notice = label(wrap=True)
        self.notice.setContentsMargins(0, 2, 6, 4)
        self._head = frame(
            "evidence-head", column(line, self.notice, margins=(12, 5, 6, 5), spacing=0)
        )
        self.evidence = EvidenceList(services)
        self.evidence.outdated.connect(self._judge)
        self.evidence.arrived.connect(self._mark)
        self.findings = FindingList(services.theme)
        self.findings.chosen.connect(self.revealed)
        self.findings.fix_requested.connect(self._fix)
        self.yes = button("Still true", self.still_true, "primary")
        self.edit = button("Edit", self.edit_requested.emit)
        self.no = button("No longer true", self.no_longer_true)
        services.theme.set_icon(self.yes, "check", "on_accent")
        self._answers = frame(
            "footer", row(self.yes, self.edit, self.no, None, margins=(12, 8, 8, 8))
        )
        self._listing = holder(column(rule(), self.evidence, spacing=0))
        self.setLayout(
            column(
                self._head, self.narrowing, self.findings, self._listing, self._answers, spacing=0
            )
        )
        self._show(None, same=False)

    def show_note(self, attic: Attic, note: Note, verdict: Verdict | None) -> None:
        """Without a verdict on this very text, the panel asks for one itself."""
        same = self._is_showing(attic, note.key)
        self._attic, self._note = attic, note
        self._services.background.cancel(self)
        if verdict and verdict.note_version == note.version:
            self._show(verdict, same=same)
        else:
            self._judge()
            if not same:
                self._show(None, same=False)

    def still_true(self) -> None:
        verdict, note = self.verdict, self._note
        if self.evidence.loading or not (verdict and note and verdict.note_version == note.version):
            self._services.toast("This note is still being checked. Try again in a moment.")
        elif not self._open and _has_changes(verdict):
            self.toggle_code()
            self._say("This is what changed. Is the note still true?")
        elif attic := self._attic:
            shown, sources = [Item(note, verdict)], self._sources(attic, note)
            self._answer(
                lambda: attic.evidence.confirm(shown, sources()), f"Verified {named([note])}"
            )

    def no_longer_true(self) -> None:
        if self._attic and (note := self._note) and not note.is_document:
            answer = partial(self._write, self._attic, note.key)
            deciding.ask_why(self._services, self, self._attic, [note], answer)

    def keep_as_history(self) -> None:
        if self._attic and (note := self._note):
            work = partial(self._attic.evidence.keep_as_history, [note.key])
            self._answer(work, f"Kept {named([note])} as history")

    def toggle_code(self) -> None:
        if self.verdict and (self.verdict.evidence or self.verdict.findings):
            self._open = not self._open
            self._show_evidence()

    def _sources(self, attic: Attic, note: Note) -> Callable[[], list[Item]]:
        """To be called on a thread: the outdated document that it was imported from, if any."""
        snapshot = self._services.notes_of(attic)
        source = (entry := snapshot.entry(note.key)) and snapshot.entry(entry.source)
        return partial(attic.with_verdicts, [source.key] if source and source.is_counted else [])

    def _fix(self, fault: Fault) -> None:
        if attic := self._attic:
            sources = self._sources(attic, fault.note)
            told = deciding.fixed(one_fix(fault.note, fault.alike))
            self._answer(
                lambda: attic.evidence.apply_fixes(one_fix(fault.note, fault.alike, sources())),
                told,
            )

    def _mark(self) -> None:
        findings = self.verdict.findings if self.verdict else ()
        self.marked.emit(self._note, [*findings, *self.evidence.sentences])

    def _is_showing(self, attic: Attic, key: str) -> bool:
        own, note = self._attic, self._note
        return bool(own and note and (own.project, note.key) == (attic.project, key))

    def _judge(self) -> None:
        if self._attic and self._note:
            work = partial(self._attic.with_verdicts, [self._note.key])
            self._services.background.read(work, self._judged, channel=self)

    def _judged(self, found: Sequence[Item]) -> None:
        """A verdict on other words than those on the page must not be answered, so it waits."""
        if found and self._note and found[0].note.version == self._note.version:
            self._show(found[0].verdict, same=True)

    def _show(self, verdict: Verdict | None, *, same: bool) -> None:
        old, self.verdict = self.verdict if same else None, verdict
        if old and verdict and _shown_of(old) == _shown_of(verdict):
            self._mark()
            return
        is_alarm = bool(verdict and verdict.needs_attention)
        if not (old and verdict and old.cause == verdict.cause):
            self._open = is_alarm
        tone = verdict.tone if verdict else "neutral"
        self.badge.set(verdict.label if verdict else "Checking…", tone)
        for part in (self, self._head):
            restyle(part, tone=tone if is_alarm else "")
        explained = verdict and is_alarm and verdict.cause not in ROTTEN
        self._say(printable(verdict.reason) if verdict and explained else "")
        if (
            old
            and verdict
            and is_alarm
            and old.needs_attention
            and _code_changed_again(old, verdict)
        ):
            self._say(deciding.CHANGED_SINCE)
        self.summary.setText(
            printable(_summary(verdict, bool(self._note and self._note.is_document)))
        )
        told = f"{verdict.reason}\n{verdict.recommendation}" if verdict else ""
        self._head.setToolTip(plain_tip(printable(told)))
        self.narrowing.forget()
        if self._attic and self._note and verdict:
            self.narrowing.consider(self._attic, self._note, verdict)
        self._show_evidence()

    def _show_evidence(self) -> None:
        attic, note, verdict = self._attic, self._note, self.verdict
        shown = [Item(note, verdict)] if note and verdict and self._open else []
        subjects, faults = citations_in(attic, shown) if attic else [], faults_in(shown)
        subjects = [each for each in subjects if each.evidence.stale or not faults]
        self.findings.set(faults, listed=_FINDINGS_LISTED)
        lines = self.window().height() // _WINDOW_PIXELS_A_LINE
        fixed_lines = min(max(lines, _FEWEST_LINES), _MOST_LINES)
        self.evidence.set(subjects, listed=_LISTED, opened=1, fixed_lines=fixed_lines)
        self._listing.setVisible(bool(subjects))
        self.toggle.setText("Hide" if self._open else f"Show {_what_opens(verdict)}")
        self.toggle.setVisible(bool(verdict and (verdict.evidence or verdict.findings)))
        answerable = bool(verdict and self._open and verdict.status != ARCHIVED)
        self._answers.setVisible(answerable)
        self.no.setVisible(bool(note and not note.is_document))
        self._mark()
        restyle(self._head, alone="" if self._open else "yes")

    def _say(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))

    def _answer(self, work: deciding.Work, told: str) -> None:
        attic, note, verdict = self._attic, self._note, self.verdict
        if not (attic and note and verdict) or self._writing or verdict.status == ARCHIVED:
            return
        self._write(attic, note.key, work, told)

    def _write(self, attic: Attic, key: str, work: deciding.Work, told: str) -> None:
        self._writing = True
        refused = partial(self._refused, attic, key)
        written = partial(self._written, attic)
        self._services.write(attic, work, told, written, refused)

    def _written(self, attic: Attic, changes: list[Change]) -> None:
        self._writing = False
        if changes and self._is_showing(attic, changes[0].note.key):
            self.show_note(attic, changes[0].note, None)

    def _refused(self, attic: Attic, key: str, error: Exception) -> None:
        self._writing = False
        if not (isinstance(error, EvidenceChanged) and self._is_showing(attic, key)):
            self._services.report(error)
            return
        work = partial(attic.with_verdicts, [key])
        self._services.background.read(work, partial(self._ask_again, attic))

    def _ask_again(self, attic: Attic, found: Sequence[Item]) -> None:
        if found and self._is_showing(attic, found[0].note.key):
            self._judged(found)
            if not self._open:
                self.toggle_code()
            self._say(deciding.CHANGED_MEANWHILE)


def _shown_of(verdict: Verdict) -> tuple[object, ...]:
    """What the card shows of it. A new commit elsewhere, or a ticked task, changes none of it."""
    fixed_in = verdict.note_version if verdict.findings else ""  # a fix is for one very text
    return verdict.cause, verdict.reason, verdict.evidence, verdict.checked, fixed_in


def _has_changes(verdict: Verdict) -> bool:
    return bool(verdict.findings) or any(evidence.stale for evidence in verdict.evidence)


def _what_opens(verdict: Verdict | None) -> str:
    if verdict and verdict.findings:
        return "lines"
    return "diff" if verdict and _has_changes(verdict) else "code"


def _code_changed_again(old: Verdict, new: Verdict) -> bool:
    seen = {evidence.anchor: evidence.seen for evidence in old.evidence}
    return any(seen.get(each.anchor, each.seen) != each.seen for each in new.evidence)


def _summary(verdict: Verdict | None, is_document: bool) -> str:
    if not verdict:
        return ""
    if verdict.tone == "good":
        return verdict.what_was_checked
    if is_document and not verdict.findings:
        return verdict.reason
    if verdict.needs_attention or not verdict.evidence:
        return verdict.recommendation
    return ", ".join(
        str(cited._replace(path=cited.path.rpartition("/")[2]))
        for cited in (evidence.place or evidence.citation for evidence in verdict.evidence[:10])
    )
