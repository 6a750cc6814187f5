"""One citation: its state and, once opened, its diff with the commits, or its live code."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from attic.errors import AtticError
from attic.text.plain import one_line, printable
from attic_app.desktop.note.evidence.citation_head import CitationHead
from attic_app.desktop.note.evidence.code_view import CodeView
from attic_app.desktop.note.evidence.commit_list import CommitList
from attic_app.desktop.note.evidence.exhibit import LoadedCode, CodeRows, NoteCitation, load_code, history
from attic_app.desktop.note.evidence.relevance import changes
from attic_app.desktop.note.evidence.rows import GAP, Row
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, column, icon_button, row, rule

if TYPE_CHECKING:
    from attic.actions.evidence import Blame

_FEWEST_LINES = 5


class CitationSection(QWidget):
    """With a `peephole`, its height is settled before git answers and then stays as it is."""

    outdated = Signal()
    """The code is no longer what was judged."""

    def __init__(self, services: Services, subject: NoteCitation, peephole: int = 0) -> None:
        super().__init__()
        self.subject = subject
        self.exhibit: LoadedCode | None = None
        self._services, self._peephole = services, peephole
        self._whole = False
        self._body: QWidget | None = None
        theme, evidence = services.theme, subject.evidence
        self.head = CitationHead(theme, evidence)
        self.head.toggled.connect(self._toggled)
        self.opener = icon_button(theme, "external", "Open in your editor", self.open_file)
        self.opener.setEnabled(evidence.place is not None)
        self.switch = icon_button(theme, "code", "Show the code as it is now", self._switched)
        self.switch.setCheckable(True)
        line = row(self.head, self.switch, self.opener, margins=(4, 0, 6, 0), spacing=0)
        self._layout = column(line, spacing=0)
        self.setLayout(self._layout)
        self.switch.setVisible(evidence.stale and evidence.place is not None)

    @property
    def is_open(self) -> bool:
        return self.head.isChecked()

    @property
    def loading(self) -> bool:
        return self.is_open and self.exhibit is None

    def abandon(self) -> None:
        self._services.background.cancel(self)

    def open_file(self) -> None:
        """At the part that matters, if that is known by now."""
        if place := self.subject.evidence.place:
            focus = self._passage().focus
            known = self.code.place_of(focus.start) if focus else None
            self._open_line(*known or (place.path, place.start or 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.exhibit:
            self._offer_more()

    def _open_line(self, path: str, line: int) -> None:
        store, command = self.subject.store, self._services.preferences.editor
        self._services.background.read(partial(store.evidence.open_in_editor, command, path, line))

    def _toggled(self, opened: bool) -> None:
        if self._body is None:
            self._body = self._make_body()
            self._layout.addWidget(self._body)
            self._present()
            work = partial(load_code, self.subject)
            self._services.background.read(work, self._arrived, self._failed, channel=self)
        self._body.setVisible(opened)

    def _make_body(self) -> QWidget:
        theme = self._services.theme
        self.code = CodeView(theme, opens=True)
        self.code.line_chosen.connect(self._open_line)
        self.commits = CommitList(theme)
        self.more = button("", self._show_more, "quiet")
        line = row(self.commits, self.more, margins=(12, 5, 6, 5), spacing=2)
        line.setAlignment(self.more, Qt.AlignmentFlag.AlignTop)
        self._strip, body = QWidget(), QWidget()
        self._strip.setLayout(column(rule(), line, spacing=0))
        code = column(rule(), self.code, spacing=0)
        parts = (code, self._strip) if self._peephole else (self._strip, code)
        body.setLayout(column(*parts, spacing=0))
        return body

    def _arrived(self, found: LoadedCode) -> None:
        self.exhibit = found
        self.switch.setEnabled(bool(found.diff.rows and found.live.rows))
        self.commits.set(found.caveat)
        self._present()
        if self.subject.evidence.stale:
            work = partial(history, self.subject, found.diff)
            self._services.background.read(work, self._blamed, channel=self)
        if not found.as_judged:
            self.outdated.emit()

    def _blamed(self, blame: Blame) -> None:
        self.commits.set(self.exhibit.caveat if self.exhibit else "", blame)
        self._offer_more()

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, AtticError):
            self._services.report(error)
        self.exhibit = LoadedCode(CodeRows([_remark(str(error))]), CodeRows([]))
        self._present()

    def _switched(self) -> None:
        self.head.setChecked(True)
        self._present()

    def _show_more(self) -> None:
        self._whole = not self._whole
        self.code.set_peephole(self._reserved())
        self.commits.show_all(self._whole)
        self._offer_more()

    def _passage(self) -> CodeRows:
        if not (found := self.exhibit):
            return CodeRows([])
        order = (found.live, found.diff) if self.switch.isChecked() else (found.diff, found.live)
        nothing = CodeRows([_remark(self.subject.evidence.summary)])
        return next((passage for passage in order if passage.rows), nothing)

    def _present(self) -> None:
        self.code.set_rows(*self._passage())
        self.code.set_peephole(self._reserved())
        self._offer_more()

    def _offer_more(self) -> None:
        count = len(changes(self.code.rows)) if self.code.hides_rows else 0
        more = f"All {count} changes" if count > 1 else "Show all"
        if not self.code.hides_rows:
            more = f"{self.commits.hidden} more"
        self.more.setText("Show less" if self._whole else more)
        offered = self._whole or self.code.hides_rows or self.commits.hidden > 0
        self.more.setVisible(offered)
        self._strip.setVisible(offered or self.subject.evidence.stale)

    def _reserved(self) -> int:
        evidence = self.subject.evidence
        place = evidence.place or evidence.citation
        peephole = 0 if self._whole else self._peephole
        if not (peephole and place.start):
            return peephole
        lines = place.end - place.start + 1
        if evidence.stale:
            return min(max(lines + 1, _FEWEST_LINES), peephole)
        # Intact code that nearly fits is not worth a second click for a line that wrapped.
        return peephole if lines > peephole else 0 if self.exhibit else lines


def _remark(text: str) -> Row:
    return Row(GAP, one_line(printable(text)))
