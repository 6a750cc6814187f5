"""A note beside the proof against it, or the notes that one commit hit beside that commit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from attic import Attic, Change, Note
from attic.actions.browsing.api import GROUP, NOTE, UNCHECKED, QueueRow
from attic.actions.evidence import Finding, Fixes, Item
from attic.freshness.verdict import CHANGED_ELSEWHERE, ROTTEN, Verdict
from attic.text.plain import one_line, printable
from attic_app.desktop.model.workspace import OpenProject
from attic_app.desktop.note.evidence import deciding
from attic_app.desktop.note.evidence.code_view import CodeView
from attic_app.desktop.note.evidence.evidence_list import EvidenceList, citations_in
from attic_app.desktop.note.evidence.finding_list import FindingList, faults_in
from attic_app.desktop.note.evidence.loading import NoteCitation, changes
from attic_app.desktop.note.evidence.narrowing import NarrowingOffer
from attic_app.desktop.note.evidence.rows import Row, diff_rows
from attic_app.desktop.note.reader.marks import Marked, PageMarks
from attic_app.desktop.note.reader.note_page import NotePage
from attic_app.desktop.pages.review.after_fix import after_fix
from attic_app.desktop.pages.review.queue_view import QueueView, commit_facts
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.icons import badge_icon
from attic_app.desktop.runtime.timing import Soon
from attic_app.desktop.widgets.basics import frame, label
from attic_app.desktop.widgets.empty_state import EmptyState
from attic_app.desktop.widgets.layouts import Stretch, column, holder, row, split, stack
from attic_app.desktop.widgets.veil import Veil

_SIDE_BY_SIDE = 620
_LISTED, _OPENED, _FINDINGS_LISTED = 20, 6, 4
_OPENED_BELOW_A_COMMIT = 2
_ABOVE_A_CHANGE = 72
_NOTE_FIRST, _COMMIT_FIRST = [5400, 4600], [3800, 6200]


class _Loaded(NamedTuple):
    items: list[Item]
    sources: list[Item]
    commit: list[Row]


class CaseView(QWidget):
    """`answerable` gives out only the notes and verdicts that it shows."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._asked: tuple[OpenProject, QueueRow] | None = None
        self._shown: Sequence[Item] | None = None
        self.sources: Sequence[Item] = ()
        """The outdated documents that the notes were imported from."""
        self.is_provisional = False
        """Whether the verdict shown is what `after_fix` made of the one before."""
        self._editor: QWidget | None = None
        self._warning = ""
        self._from_line = 0
        self._shares = {NOTE: _NOTE_FIRST, GROUP: _COMMIT_FIRST}
        self.page = NotePage(services, no_card := QWidget())
        no_card.hide()
        self.marks = PageMarks(self.page)
        self.members = QueueView(services.theme, ticks=True)
        self.members.setAccessibleName("Notes to answer together")
        self.members.ticked.connect(self.changed)
        self._commit, self._by = label(role="heading", wrap=True), label(role="small", wrap=True)
        heading = column(self._commit, self._by, margins=(18, 20, 18, 4), spacing=6)
        self._batch = holder(column(heading, self.members, spacing=0))
        self._left = stack(self.page, self._batch)
        self._left.setMinimumSize(200, 80)
        self._changes = self._lay_out_proof()
        self.scroller = QScrollArea()
        self.scroller.setAccessibleName("What changed")
        self.scroller.setWidget(self._changes)
        self.scroller.setWidgetResizable(True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setMinimumSize(280, 120)
        self.panes = split(self._left, self.scroller)
        self.panes.setSizes(_NOTE_FIRST)
        self.panes.splitterMoved.connect(self._keep_shares)
        self.setLayout(column(self.panes))
        self.veil = Veil(self, services.theme)
        self.veil.darkened.connect(self.changed)
        self._following = Soon(self, self._follow_finding)  # once the cards have their heights
        self.page.begun.connect(self._uncover)
        self.evidence.outdated.connect(self._look_again)
        self.evidence.arrived.connect(self._code_arrived)
        self.findings.chosen.connect(self._chosen)
        self.narrowing.forget()
        for part in (self._notice, self._card, self.nothing, self.findings, self._commit_card):
            part.hide()

    def _lay_out_proof(self) -> QWidget:
        services = self._services
        self.notice = label(wrap=True)
        self._notice = frame("card", column(self.notice, margins=(12, 8, 12, 8)), "accent")
        self.reason, self._besides = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.commit_diff = CodeView(services.theme)
        self._commit_card = frame("evidence", column(self.commit_diff, margins=(0, 4, 0, 4)))
        self.findings = FindingList(services.theme, keyed=True)
        self.evidence = EvidenceList(services)
        self._card = frame("evidence", column(self.evidence, margins=(0, 0, 0, 4)))
        self.nothing = EmptyState(services.theme)
        self.narrowing = NarrowingOffer(services, framed=True)
        policy = self.narrowing.offer.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the advice would wrap anew when it appears
        self.narrowing.offer.setSizePolicy(policy)
        advice = row(Stretch(self.reason), self.narrowing.offer)
        advice.setAlignment(self.narrowing.offer, Qt.AlignmentFlag.AlignTop)
        self.reason.setContentsMargins(0, 3, 0, 3)
        self.reason.setMinimumWidth(1)
        proof = (self._commit_card, self.findings, self._besides, self._card)
        parts = (self._notice, advice, self.narrowing, *proof, Stretch(self.nothing, 100), None)
        return holder(column(*parts, margins=(16, 12, 16, 16), spacing=10))

    @property
    def ready(self) -> bool:
        return self._shown is not None and not self.evidence.loading

    @property
    def is_up(self) -> bool:
        """Whether the note and all of its proof are on the screen."""
        return self.ready and self.veil.isHidden()

    @property
    def in_focus(self) -> Marked | None:
        """The words that an edit would most likely be about."""
        card = self.findings.current
        return card.fault.finding if card else next(iter(self.marks.marked), None)

    @property
    def shown(self) -> Sequence[Item]:
        return self._shown or ()

    def ticked(self, line: QueueRow) -> int:
        left_out = self.members.left_out
        return sum(case.address not in left_out for case in line.cases)

    def answerable(self) -> list[Item]:
        if not self.veil.seen:
            return []
        left_out = {key for _, key in self.members.left_out}
        return [each for each in self.shown if each.note.key not in left_out]

    def open(self, project: OpenProject, line: QueueRow) -> None:
        """The same line again keeps its place and its ticks."""
        old, self._asked = self._asked, (project, line)
        if not old or old[1].id != line.id:
            self._shown, self._warning, self.members.left_out = None, "", set()
            self._from_line = 0
            self.veil.cover()
        elif old[1].cases == line.cases or _is_unchecked(line):
            return  # it is shown or on its way, and the follower will say if it changes
        self.judge()

    def follow(self) -> None:
        """After the follower has looked again. Judging ahead of it would be the same work twice."""
        if self._asked and self._shown is not None and not _is_unchecked(self._asked[1]):
            self.judge()

    def close_case(self) -> None:
        self._services.background.cancel(self)
        self._asked = self._shown = None
        self.veil.cover(at_once=True)

    def ask_again(self, warning: str) -> None:
        self._shown, self._warning = None, warning
        self.judge()

    def reload(self) -> None:
        """After a write of the user's own, which is no surprise. It goes on where they were."""
        card = self.findings.current
        self._shown, self._from_line = None, card.fault.finding.line if card else 0
        self.judge()

    def show_fixed(self, chosen: Sequence[Fixes], changes: Sequence[Change]) -> None:
        """At once, so that the user can go on while the follower checks the note again."""
        attic, fixed = self.page.attic, chosen[0].note
        is_in_hand = self._asked and self._asked[1].id == self.page.showing
        if not (attic and is_in_hand and [each.note for each in self.shown] == [fixed]):
            self.reload()
            return
        self._services.background.cancel(self)
        self._shown = [after_fix(self.shown[0], chosen, changes)]
        self.sources = [after_fix(each, chosen, changes) for each in self.sources]
        self.is_provisional, self._from_line = True, chosen[0].findings[0].line
        self.page.show_note(attic, self._shown[0].note, self.page.place())
        self._show_findings()
        self._choose_finding()
        self.changed.emit()

    def judge(self) -> None:
        if self._asked:
            project, line = self._asked
            done = partial(self._show, project.attic, line)
            failed = partial(self._failed, done)
            self._services.background.read(
                partial(_load, project, line), done, failed, channel=self
            )

    def set_editor(self, editor: QWidget | None) -> None:
        """It stands in the note's place until None is given."""
        self._editor = editor
        if editor:
            self._left.addWidget(editor)
        self._left.setCurrentWidget(editor or self.page)
        self.findings.set_fixable(editor is None)

    def show_finding(self, marked: Marked) -> None:
        for place, fault in enumerate(self.findings.faults):
            if marked in fault.alike:
                self.findings.choose(place, quietly=True)
                self._following.start()

    def open_code(self) -> None:
        sections = [each for each in self.evidence.sections if each.opener.isEnabled()]
        in_sight = [each for each in sections if not each.visibleRegion().isEmpty()]
        card = self.findings.current
        if card and card.fault.finding.path and not in_sight and self._asked:
            finding, command = card.fault.finding, self._services.preferences.editor
            work = partial(self._asked[0].attic.evidence.open_in_editor, command, finding.path)
            self._services.background.read(work)
        for section in (in_sight or (() if card else sections))[:1]:
            section.open_file()

    def go_to_change(self, step: int) -> None:
        """Through the findings, and then through the diffs."""
        bar, card = self.scroller.verticalScrollBar(), self.findings.current
        if card and not card.visibleRegion().isEmpty() and self.findings.step(step):
            return
        views = [self.commit_diff, *(each.code for each in self.evidence.sections if each.is_open)]
        tops = [
            view.mapTo(self._changes, QPoint(0, view.top_of(change.start))).y()
            for view in views
            for change in changes(view.rows)
        ]
        tops += [card.mapTo(self._changes, QPoint()).y()] if card else []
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

    def _keep_shares(self) -> None:
        self._shares[GROUP if self._left.currentWidget() is self._batch else NOTE] = (
            self.panes.sizes()
        )

    def _look_again(self) -> None:
        if self._asked:
            self._asked[0].follower.refresh()
            self.judge()

    def _failed(self, done: partial[None], error: Exception) -> None:
        self._services.report(error)
        done(_Loaded([], [], []))

    def _show(self, attic: Attic, line: QueueRow, loaded: _Loaded) -> None:
        old, (found, self.sources, _) = self._shown, loaded
        was_provisional = bool(old) and self.is_provisional
        self._shown, self.is_provisional = found, False
        card = self.findings.current
        if old is not None and _gist(old) == _gist(found):
            if was_provisional:
                place = self.findings.cards.index(card) if card else -1
                self._show_findings()
                self.findings.choose(place, quietly=True)
                self.changed.emit()
            return
        if old and not set(_gist(found)) <= set(_gist(old)) and not self._editor:
            if was_provisional and card:
                self._from_line = card.fault.finding.line
            if not was_provisional or card or _alarms(found) - _alarms(old):
                self.veil.allow_a_glance()
        is_own_doing = (
            old and (self._editor or was_provisional) and _stale_code(found) <= _stale_code(old)
        )
        self.notice.setText(
            self._warning or (deciding.CHANGED_SINCE if old and not is_own_doing else "")
        )
        self._notice.setVisible(bool(self.notice.text()))
        together = line.kind == GROUP or not found
        if together:
            self.narrowing.forget()
            self._show_batch(line, found)
        else:
            self.narrowing.consider(attic, *found[0])
            stays = self.page.showing == line.id and self._from_line
            self.page.show_note(attic, found[0].note, self.page.place() if stays else None)
            self.page.references.judged(attic, *found[0])
        self._left.setCurrentWidget(self._editor or (self._batch if together else self.page))
        self.panes.setSizes(self._shares[GROUP if together else NOTE])
        self._show_proof(attic, line, loaded)
        self._uncover()

    def _show_proof(self, attic: Attic, line: QueueRow, loaded: _Loaded) -> None:
        found, sources, commit = loaded
        faults, subjects = faults_in(found), citations_in(attic, found)
        if commit:
            subjects = _beyond(commit, citations_in(attic, _hit_by_others(line, found)), subjects)
        elif faults:
            subjects = [each for each in subjects if each.evidence.stale]
        self.commit_diff.set_rows(commit)
        self._commit_card.setVisible(bool(commit))
        self.evidence.set(
            subjects, listed=_LISTED, opened=_OPENED_BELOW_A_COMMIT if commit else _OPENED
        )
        self._card.setVisible(bool(subjects))
        self._besides.setText(
            "Not only this commit changed these:" if commit else "Cited code has changed too:"
        )
        self._besides.setVisible(bool(subjects and (commit or faults)))
        has_proof = bool(subjects or faults or commit)
        self.reason.setVisible(has_proof)
        self.nothing.setVisible(bool(found) and not has_proof)
        for _, verdict in found[:1]:
            advice = printable(_advice(verdict, sources))
            self.reason.setText(
                "What this commit changed in the files that the notes rest on."
                if commit
                else advice
            )
            self.nothing.set(
                badge_icon(verdict.label, verdict.tone), verdict.label, advice, tone=verdict.tone
            )
        self.scroller.verticalScrollBar().setValue(0)
        self._show_findings()
        if line.kind == NOTE:
            self._choose_finding()

    def _show_findings(self) -> None:
        self.findings.set(faults_in(self.shown), listed=_FINDINGS_LISTED)
        self.findings.set_fixable(self._editor is None)
        self._mark()

    def _choose_finding(self) -> None:
        """The next that has a fix."""
        if faults := self.findings.faults:
            onward = [n for n, each in enumerate(faults) if each.finding.line >= self._from_line]
            mendable = [n for n in (*onward, *range(len(faults))) if faults[n].finding.fix]
            # A save, or a commit meanwhile, must not move the caret.
            self.findings.choose(next(iter(mendable or onward), 0), quietly=bool(self._editor))

    def _mark(self) -> None:
        only = self.shown[0] if len(self.shown) == 1 else None
        marked: list[Marked] = [*only.verdict.findings, *self.evidence.sentences] if only else []
        self.marks.set(only.note if only else None, marked)

    def _code_arrived(self) -> None:
        self._mark()
        if not (self.evidence.loading or self.findings.faults) and self.marks.marked:
            self.marks.reveal(self.marks.marked[0])
        self.changed.emit()

    def _chosen(self, finding: Finding) -> None:
        self.marks.reveal(finding)
        self._following.start()

    def _follow_finding(self) -> None:
        if (card := self.findings.current) and card is not self.findings.cards[0]:
            self._changes.resize(
                self._changes.width(), self._changes.heightForWidth(self._changes.width())
            )
            self.scroller.ensureWidgetVisible(card, 0, 16)
        elif card:
            self.scroller.verticalScrollBar().setValue(0)

    def _uncover(self) -> None:
        typesetting = self._left.currentWidget() is self.page and self.page.waiting
        if self._shown is not None and not typesetting:
            self.veil.lift()
        self.changed.emit()

    def _show_batch(self, line: QueueRow, found: Sequence[Item]) -> None:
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
        self._by.setText(f"{commit_facts(culprit)}\n{told}".strip() if culprit else "")
        self._left.setCurrentWidget(self._batch)


def _claim(note: Note) -> str:
    """What it says beyond its title, in a line."""
    own = note.text("hook") or note.listed_hook
    return one_line(printable(own if own not in ("", note.title) else note.body[:200]))


def _load(project: OpenProject, line: QueueRow) -> _Loaded:
    keys = [case.address[1] for case in line.cases]
    items, rows = project.follower.items(keys), []
    if line.kind == GROUP and line.culprit and (commit := line.culprit.commit):
        paths = frozenset(path for _, verdict in items for path in verdict.rotten_paths)
        rows = _commit_rows(project.attic, commit.id, paths)
    return _Loaded(items, project.follower.sources_of(keys), rows)


@lru_cache(2)
def _commit_rows(attic: Attic, commit: str, paths: frozenset[str]) -> list[Row]:
    """A commit never changes, and its group is loaded again each time that the follower looks."""
    return diff_rows(attic.evidence.changes_of(commit, paths))


def _is_unchecked(line: QueueRow) -> bool:
    return any(case.label == UNCHECKED.label for case in line.cases)


def _hit_by_others(line: QueueRow, found: Sequence[Item]) -> list[Item]:
    keys = {case.address[1] for case in line.cases if case.has_others}
    return [each for each in found if each.note.key in keys]


def _beyond(
    commit: Sequence[Row], by_others: Sequence[NoteCitation], every: Sequence[NoteCitation]
) -> list[NoteCitation]:
    """The changes that the commit's diff does not show, which an answer would vouch for too."""
    shown, others = {each.path for each in commit}, {each.evidence for each in by_others}
    return [
        each
        for each in every
        if each.evidence.state in ROTTEN
        if each.evidence in others or shown.isdisjoint(each.evidence.paths)
    ]


def _gist(judged: Sequence[Item]) -> list[object]:
    """All that the view shows of them."""
    return [
        (n.key, n.version, v.cause, v.evidence, tuple(f._replace(mark="") for f in v.findings))
        for n, v in judged
    ]


def _alarms(judged: Sequence[Item]) -> set[object]:
    return _stale_code(judged) | {each.fault for _, verdict in judged for each in verdict.findings}


def _stale_code(judged: Sequence[Item]) -> set[object]:
    return {(e.citation, e.seen) for _, verdict in judged for e in verdict.evidence if e.stale}


def _advice(verdict: Verdict, sources: Sequence[Item]) -> str:
    """Where the proof below gives the reason, it is not said twice."""
    shown_below = verdict.cause in (*ROTTEN, CHANGED_ELSEWHERE)
    advice = verdict.recommendation if shown_below else f"{verdict.reason} {verdict.recommendation}"
    if sources and verdict.findings:
        advice += f" A fix or “Still true” also goes for the same lines of {sources[0].note.file}."
    return advice
