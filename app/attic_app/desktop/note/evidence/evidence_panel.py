"""The card above a note: how its evidence stands, the code itself, and the user's answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from attic import Attic, Change, Note
from attic.errors import EvidenceChanged
from attic.freshness.verdict import ARCHIVED, CHANGED, FLAGGED, MISSING, Verdict
from attic.text.plain import printable
from attic_app.desktop.note.evidence import deciding
from attic_app.desktop.note.evidence.deciding import Judged
from attic_app.desktop.note.evidence.evidence_list import EvidenceList, citations_in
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

_LISTED = 3
_FEWEST_LINES, _MOST_LINES = 6, 12
_WINDOW_PIXELS_A_LINE = 60


class EvidencePanel(QFrame):
    """A note that needs attention opens with its diff. Any other gets one quiet line."""

    edit_requested = Signal()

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
        self.yes = button("Still true", self.still_true, "primary")
        self.edit = button("Edit", self.edit_requested.emit)
        self.no = button("No longer true", self.no_longer_true)
        services.theme.set_icon(self.yes, "check", "on_accent")
        self._answers = frame(
            "footer", row(self.yes, self.edit, self.no, None, margins=(12, 8, 8, 8))
        )
        self._listing = holder(column(rule(), self.evidence, spacing=0))
        self.setLayout(column(self._head, self.narrowing, self._listing, self._answers, spacing=0))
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
        elif not self._open and any(evidence.stale for evidence in verdict.evidence):
            self.toggle_code()
            self._say("This is what changed. Is the note still true?")
        else:
            self._answer(deciding.confirm, "Verified")

    def no_longer_true(self) -> None:
        self._answer(deciding.deny, "Flagged")

    def toggle_code(self) -> None:
        if self.verdict and self.verdict.evidence:
            self._open = not self._open
            self._show_evidence()

    def _is_showing(self, attic: Attic, key: str) -> bool:
        own, note = self._attic, self._note
        return bool(own and note and (own.project, note.key) == (attic.project, key))

    def _judge(self) -> None:
        if self._attic and self._note:
            work = partial(self._attic.with_verdicts, [self._note.key])
            self._services.background.read(work, self._judged, channel=self)

    def _judged(self, found: Sequence[Judged]) -> None:
        """A verdict on other words than those on the page must not be answered, so it waits."""
        if found and self._note and found[0][0].version == self._note.version:
            self._show(found[0][1], same=True)

    def _show(self, verdict: Verdict | None, *, same: bool) -> None:
        old, self.verdict = self.verdict if same else None, verdict
        if old and verdict and _face_of(old) == _face_of(verdict):
            return
        loud = bool(verdict and verdict.needs_attention)
        if not (old and verdict and old.cause == verdict.cause):
            self._open = loud
        tone = verdict.tone if verdict else "neutral"
        self.badge.set(verdict.label if verdict else "Checking…", tone)
        for part in (self, self._head):
            restyle(part, tone=tone if loud else "")
        explained = verdict and loud and verdict.cause not in (CHANGED, MISSING)
        self._say(printable(verdict.reason) if verdict and explained else "")
        if old and verdict and loud and old.needs_attention and _moved_on(old, verdict):
            self._say(deciding.CHANGED_SINCE)
        self.summary.setText(printable(_summary(verdict)))
        told = f"{verdict.reason}\n{verdict.recommendation}" if verdict else ""
        self._head.setToolTip(plain_tip(printable(told)))
        self.narrowing.forget()
        if self._attic and self._note and verdict:
            self.narrowing.consider(self._attic, self._note, verdict)
        self._show_evidence()

    def _show_evidence(self) -> None:
        attic, note, verdict = self._attic, self._note, self.verdict
        subjects = []
        if attic and note and verdict and self._open:
            subjects = citations_in(attic, [(note, verdict)])
        lines = self.window().height() // _WINDOW_PIXELS_A_LINE
        peephole = min(max(lines, _FEWEST_LINES), _MOST_LINES)
        self.evidence.set(subjects, listed=_LISTED, opened=1, peephole=peephole)
        self._listing.setVisible(bool(subjects))
        stale = verdict and any(evidence.stale for evidence in verdict.evidence)
        self.toggle.setText("Hide" if self._open else "Show diff" if stale else "Show code")
        self.toggle.setVisible(bool(verdict and verdict.evidence))
        answerable = bool(verdict and self._open and verdict.status != ARCHIVED)
        self._answers.setVisible(answerable)
        self.no.setVisible(not (verdict and verdict.cause == FLAGGED))
        restyle(self._head, alone="" if self._open else "yes")

    def _say(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))

    def _answer(self, write: Callable[[Attic, list[Judged]], list[Change]], told: str) -> None:
        attic, note, verdict = self._attic, self._note, self.verdict
        if not (attic and note and verdict) or self._writing or verdict.status == ARCHIVED:
            return
        self._writing = True
        shown = [(note, verdict)]
        message = f"{told} {named([note])}"
        refused = partial(self._refused, attic, note.key)
        written = partial(self._written, attic)
        self._services.write(attic, partial(write, attic, shown), message, written, refused)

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

    def _ask_again(self, attic: Attic, found: Sequence[Judged]) -> None:
        if found and self._is_showing(attic, found[0][0].key):
            self._judged(found)
            if not self._open:
                self.toggle_code()
            self._say(deciding.CHANGED_MEANWHILE)


def _face_of(verdict: Verdict) -> tuple[object, ...]:
    """What the card shows of it. A new commit elsewhere, or a ticked task, changes none of it."""
    return verdict.cause, verdict.reason, verdict.evidence


def _moved_on(old: Verdict, new: Verdict) -> bool:
    seen = {evidence.anchor: evidence.seen for evidence in old.evidence}
    return any(seen.get(each.anchor, each.seen) != each.seen for each in new.evidence)


def _summary(verdict: Verdict | None) -> str:
    if not verdict:
        return ""
    if verdict.needs_attention or not verdict.evidence:
        return verdict.recommendation
    return ", ".join(
        str(cited._replace(path=cited.path.rpartition("/")[2]))
        for cited in (evidence.place or evidence.citation for evidence in verdict.evidence[:10])
    )
