"""One citation: its state and, once opened, its diff with the commits, or its live code."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from attic.errors import AtticError
from attic.freshness.verdict import Evidence, Verdict
from attic.store.layout import Store
from attic.store.text import printable
from attic_app.desktop.review.citation_head import CitationHead
from attic_app.desktop.review.code_view import CodeView
from attic_app.desktop.review.commit_list import CommitList
from attic_app.desktop.review.exhibit import Exhibit, exhibit
from attic_app.desktop.review.rows import GAP, Row, changes
from attic_app.desktop.services import Services
from attic_app.desktop.widgets.basics import button, column, icon_button, row, rule

_FEW_COMMITS, _MANY_COMMITS = 3, 50
_FEWEST_LINES = 5


class Subject(NamedTuple):
    store: Store
    verdict: Verdict
    evidence: Evidence
    claim: str
    """The note's words, which tell the change that matters from the others."""


class Section(QWidget):
    """With a `peephole`, its height is settled before git answers and then stays as it is."""

    loaded = Signal()
    outdated = Signal()
    """The code is no longer what was judged."""

    def __init__(self, services: Services, subject: Subject, peephole: int = 0) -> None:
        super().__init__()
        self.subject = subject
        self.exhibit: Exhibit | None = None
        self.loading = False
        self._services, self._peephole = services, peephole
        self._whole = self._live = False
        self._body: QWidget | None = None
        self.head = CitationHead(services.theme, subject.evidence)
        self.head.toggled.connect(self._toggled)
        self.opener = icon_button(services.theme, "external", "Open in your editor", self.open_file)
        self.opener.setEnabled(subject.evidence.place is not None)
        self._layout = column(
            row(self.head, self.opener, margins=(4, 0, 6, 0), spacing=0), spacing=0
        )
        self.setLayout(self._layout)

    @property
    def is_open(self) -> bool:
        return self.head.isChecked()

    def abandon(self) -> None:
        self._services.background.cancel(self)

    def open_file(self) -> None:
        """At the change that matters, if it is known by now."""
        found, place = self.exhibit, self.subject.evidence.place
        if found and found.focus and not self._live and place:
            self._open_line(*self.code.place_of(found.focus.start) or (place.path, 1))
        elif place:
            self._open_line(place.path, place.start or 1)

    def _open_line(self, path: str, line: int) -> None:
        from attic.freshness.editor import open_in_editor

        editor = self._services.preferences.editor
        self._services.background.read(
            partial(open_in_editor, self.subject.store, editor, path, line)
        )

    def _toggled(self, opened: bool) -> None:
        if self._body is None:
            self._body = self._make_body()
            self._layout.addWidget(self._body)
            self._present()
            self.loading = True
            work = partial(exhibit, *self.subject)
            self._services.background.read(work, self._arrived, self._failed, channel=self)
        self._body.setVisible(opened)

    def _make_body(self) -> QWidget:
        theme = self._services.theme
        self.code = CodeView(theme, opens=True)
        self.code.line_chosen.connect(self._open_line)
        self.commits = CommitList(theme)
        self.switch = button("", self._switch, "quiet")
        self.more = button("", self._show_more, "quiet")
        strip = row(self.commits, self.switch, self.more, margins=(12, 4, 6, 4), spacing=2)
        body = QWidget()
        parts = (self.code, rule(), strip) if self._peephole else (strip, rule(), self.code)
        body.setLayout(column(rule(), *parts, spacing=0))
        for link in (self.switch, self.more):
            strip.setAlignment(link, Qt.AlignmentFlag.AlignTop)
        return body

    def _arrived(self, found: Exhibit) -> None:
        self.exhibit, self.loading = found, False
        self._live = not found.diff
        self._present()
        self.loaded.emit()
        if not found.as_judged:
            self.outdated.emit()

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, AtticError):
            self._services.report(error)
        self._arrived(Exhibit([], [], None, (), False, str(error), True))

    def _switch(self) -> None:
        self._live = not self._live
        self._present()

    def _show_more(self) -> None:
        self._whole = not self._whole
        self._present()

    def _present(self) -> None:
        found = self.exhibit
        if found:
            rows = found.live if self._live else found.diff
            nothing = [Row(GAP, printable(self.subject.evidence.summary))]
            self.code.set_rows(rows or nothing, _live_focus(found) if self._live else found.focus)
        self.code.set_peephole(0 if self._whole else self._reserved())
        room = _MANY_COMMITS if self._whole else 1 if self._peephole else _FEW_COMMITS
        self.commits.set(found, room)
        self.switch.setText("Diff" if self._live else "Code now")
        self.switch.setVisible(bool(found and found.diff and found.live))
        self._offer_more()

    def _offer_more(self) -> None:
        count = len(changes(self.code.rows)) if self._peephole else 0
        more = f"All {count} changes" if count > 1 else "Show all"
        self.more.setText("Show less" if self._whole else more)
        self.more.setVisible(self._whole or self.code.hides_rows or self.commits.hides_lines)

    def _reserved(self) -> int:
        evidence = self.subject.evidence
        place = evidence.place or evidence.citation
        if not (self._peephole and place.start):
            return self._peephole
        lines = place.end - place.start + 1
        return min(max(lines + 1, _FEWEST_LINES) if evidence.stale else lines, self._peephole)


def _live_focus(found: Exhibit) -> range | None:
    """The live rows at the change that matters."""
    if not (found.focus and found.live):
        return None
    first = found.live[0].new or 1
    line = next((each.new for each in found.diff[found.focus.start :] if each.new), first)
    return range(max(line - first, 0), max(line - first, 0) + 1)
