"""A note, or all the notes that one commit hit, beside the code that changed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from attic import Attic, Note
from attic.actions.browsing.api import GROUP, NOTE, QueueRow
from attic.freshness.verdict import CHANGED, CHANGED_ELSEWHERE, MISSING, Verdict
from attic.text.plain import one_line, printable
from attic_app.desktop.model.workspace import OpenProject
from attic_app.desktop.note.evidence import deciding
from attic_app.desktop.note.evidence.deciding import Judged
from attic_app.desktop.note.evidence.evidence_list import EvidenceList, citations_in
from attic_app.desktop.note.evidence.loading import changes
from attic_app.desktop.note.evidence.narrowing import NarrowingOffer
from attic_app.desktop.note.reader.note_page import NotePage
from attic_app.desktop.pages.review.queue_view import QueueView, told_of
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.icons import TONE_ICONS
from attic_app.desktop.widgets.basics import frame, label
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import Stretch, column, holder, row, split, stack
from attic_app.desktop.widgets.veil import Veil

_SIDE_BY_SIDE = 620
_LISTED, _OPENED = 20, 6
_ABOVE_A_CHANGE = 72


class CaseView(QWidget):
    """`answerable` gives out only the notes and verdicts that it shows."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._asked: tuple[OpenProject, QueueRow] | None = None
        self._shown: Sequence[Judged] | None = None
        self._warning = ""
        self.page = NotePage(services, no_card := QWidget())
        no_card.hide()
        self.members = QueueView(services.theme, ticks=True)
        self.members.setAccessibleName("Notes to answer together")
        self.members.ticked.connect(self.changed)
        self._commit, self._by = label(role="heading", wrap=True), label(role="small", wrap=True)
        heading = column(self._commit, self._by, margins=(18, 20, 18, 4), spacing=6)
        self._batch = holder(column(heading, self.members, spacing=0))
        self._left = stack(self.page, self._batch)
        self._left.setMinimumSize(200, 80)
        self.notice = label(wrap=True)
        self._notice = frame("card", column(self.notice, margins=(12, 8, 12, 8)), "accent")
        self.reason = label(role="muted", wrap=True)
        self.evidence = EvidenceList(services)
        self.evidence.outdated.connect(self._look_again)
        self._card = frame("evidence", column(self.evidence, margins=(0, 0, 0, 4)))
        self.nothing = EmptyState(services.theme)
        self.narrowing = NarrowingOffer(services, framed=True)
        policy = self.narrowing.offer.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the advice would wrap anew when it appears
        self.narrowing.offer.setSizePolicy(policy)
        advice = row(Stretch(self.reason), self.narrowing.offer)
        advice.setAlignment(self.narrowing.offer, Qt.AlignmentFlag.AlignTop)
        self.reason.setContentsMargins(0, 3, 0, 3)
        parts = (self._notice, advice, self.narrowing, self._card, Stretch(self.nothing, 100), None)
        self._changes = holder(column(*parts, margins=(16, 12, 16, 16), spacing=10))
        self.scroller = QScrollArea()
        self.scroller.setAccessibleName("What changed")
        self.scroller.setWidget(self._changes)
        self.scroller.setWidgetResizable(True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setMinimumSize(280, 120)
        self.panes = split(self._left, self.scroller)
        self.panes.setSizes([3800, 6200])
        self.setLayout(column(self.panes))
        self.veil = Veil(self, services.theme)
        self.veil.darkened.connect(self.changed)
        self.page.begun.connect(self._uncover)
        self.narrowing.forget()
        for part in (self._notice, self._card, self.nothing):
            part.hide()

    @property
    def ready(self) -> bool:
        return self._shown is not None and not self.evidence.loading

    def ticked(self, line: QueueRow) -> int:
        left_out = self.members.left_out
        return sum(case.address not in left_out for case in line.cases)

    def answerable(self) -> list[Judged]:
        if not self.veil.seen:
            return []
        left_out = {key for _, key in self.members.left_out}
        return [each for each in self._shown or () if each[0].key not in left_out]

    def open(self, project: OpenProject, line: QueueRow) -> None:
        """The same line again keeps its place and its ticks."""
        old, self._asked = self._asked, (project, line)
        if not old or old[1].id != line.id:
            self._shown, self._warning, self.members.left_out = None, "", set()
            self.veil.cover()
        elif self._shown is not None and old[1].cases == line.cases:
            return
        self.judge()

    def close_case(self) -> None:
        self._services.background.cancel(self)
        self._asked = self._shown = None
        self.veil.cover(at_once=True)

    def ask_again(self) -> None:
        self._shown, self._warning = None, deciding.CHANGED_MEANWHILE
        self.judge()

    def judge(self) -> None:
        if self._asked:
            project, line = self._asked
            work = partial(project.follower.items, [case.address[1] for case in line.cases])
            done = partial(self._show, project.attic, line)
            self._services.background.read(work, done, channel=self)

    def _look_again(self) -> None:
        if self._asked:
            self._asked[0].follower.refresh()
            self.judge()

    def open_code(self) -> None:
        if not self.veil.isHidden():
            return
        sections = [each for each in self.evidence.sections if each.opener.isEnabled()]
        in_sight = [each for each in sections if not each.visibleRegion().isEmpty()]
        for section in (in_sight or sections)[:1]:
            section.open_file()

    def go_to_change(self, step: int) -> None:
        bar = self.scroller.verticalScrollBar()
        tops = [
            section.code.mapTo(self._changes, QPoint(0, section.code.top_of(change.start))).y()
            for section in self.evidence.sections
            if section.is_open
            for change in changes(section.code.rows)
        ]
        ahead = [top - _ABOVE_A_CHANGE - bar.value() for top in tops]
        nearest = min((way * step for way in ahead if way * step > 0), default=bar.maximum())
        bar.setValue(bar.value() + nearest * step)

    def turn_page(self, step: int) -> None:
        bar = self.scroller.verticalScrollBar()
        bar.setValue(bar.value() + step * (bar.pageStep() - _ABOVE_A_CHANGE // 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= _SIDE_BY_SIDE
        self.panes.setOrientation(Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical)
        super().resizeEvent(event)

    def _show(self, attic: Attic, line: QueueRow, found: Sequence[Judged]) -> None:
        old, self._shown = self._shown, found
        if old is not None and _gist(old) == _gist(found):
            return
        if old and not set(_gist(found)) <= set(_gist(old)):
            self.veil.allow_a_glance()
        self.notice.setText(self._warning or (deciding.CHANGED_SINCE if old else ""))
        self._notice.setVisible(bool(self.notice.text()))
        if line.kind == GROUP or not found:
            self.narrowing.forget()
            self._show_batch(line, found)
        else:
            self.narrowing.consider(attic, *found[0])
            self.page.show_note(attic, found[0][0], None)
            self._left.setCurrentWidget(self.page)
        subjects = citations_in(attic, found)
        self.evidence.set(subjects, listed=_LISTED, opened=_OPENED)
        self._card.setVisible(bool(subjects))
        self.reason.setVisible(bool(subjects))
        self.nothing.setVisible(bool(found) and not subjects)
        for _, verdict in found[:1]:
            advice = printable(_advice(verdict))
            self.reason.setText(advice)
            self.nothing.set(TONE_ICONS[verdict.tone], verdict.label, advice, tone=verdict.tone)
        self.scroller.verticalScrollBar().setValue(0)
        self._uncover()

    def _uncover(self) -> None:
        typesetting = self._left.currentWidget() is self.page and self.page.waiting
        if self._shown is not None and not typesetting:
            self.veil.lift()
        self.changed.emit()

    def _show_batch(self, line: QueueRow, found: Sequence[Judged]) -> None:
        notes = {note.key: note for note, _ in found}
        cases = [
            case._replace(detail=_claim(note) or case.detail)
            for case in line.cases
            if (note := notes.get(case.address[1]))
        ]
        self.members.set_lines([QueueRow(NOTE, line.section, (case,)) for case in cases])
        culprit = line.culprit if found else None
        self._commit.setText(culprit.title if culprit else "This note is no longer there")
        told = "One answer goes for every ticked note."
        self._by.setText(f"{told_of(culprit)}\n{told}".strip() if culprit else "")
        self._left.setCurrentWidget(self._batch)


def _claim(note: Note) -> str:
    """What it says beyond its title, in a line."""
    own = note.text("hook") or note.listed_hook
    return one_line(printable(own if own not in ("", note.title) else note.body[:200]))


def _gist(judged: Sequence[Judged]) -> list[object]:
    return [(note.key, note.version, verdict.cause, verdict.evidence) for note, verdict in judged]


def _advice(verdict: Verdict) -> str:
    """Where the citations below give the reason, it is not said twice."""
    shown_below = verdict.cause in (CHANGED, CHANGED_ELSEWHERE, MISSING)
    return verdict.recommendation if shown_below else f"{verdict.reason} {verdict.recommendation}"
