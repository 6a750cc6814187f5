"""The citations of one note, or of several, with what changed first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from attic import Attic
from attic.freshness.verdict import URGENCY
from attic_app.desktop.note.evidence.loading import NoteCitation
from attic_app.desktop.note.evidence.section import CitationSection
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, clear, column, row, rule

if TYPE_CHECKING:
    from attic_app.desktop.note.evidence.deciding import Judged

_A_PAGE = 20


class EvidenceList(QWidget):
    outdated = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.sections: list[CitationSection] = []
        self._services = services
        self._subjects: list[NoteCitation] = []
        self._peephole = 0
        self._column = column(spacing=0)
        self.more = button("", lambda: self._add(_A_PAGE), "quiet")
        self._more_line = QWidget()
        self._more_line.setLayout(
            column(rule(), row(self.more, None, margins=(30, 4, 8, 4)), spacing=0)
        )
        self.setLayout(column(self._column, self._more_line, spacing=0))

    @property
    def loading(self) -> bool:
        return any(section.loading for section in self.sections)

    def set(
        self,
        subjects: Sequence[NoteCitation],
        *,
        listed: int = 0,
        opened: int = 0,
        peephole: int = 0,
    ) -> None:
        """Lists so many at first, and opens so many of those that changed, or else the first."""
        for section in self.sections:
            section.abandon()
        clear(self._column)
        self.sections, self._subjects, self._peephole = [], list(subjects), peephole
        self._add(listed + (len(subjects) == listed + 1))
        stale = [section for section in self.sections if section.subject.evidence.stale]
        for section in (stale or self.sections[:1])[:opened]:
            section.head.setChecked(True)

    def _add(self, count: int) -> None:
        for subject in self._subjects[len(self.sections) :][:count]:
            section = CitationSection(self._services, subject, self._peephole)
            section.outdated.connect(self.outdated)
            if self.sections:
                self._column.addWidget(rule())
            self._column.addWidget(section)
            section.show()
            self.sections.append(section)
        rest = self._subjects[len(self.sections) :]
        stale = sum(subject.evidence.stale for subject in rest)
        self.more.setText(f"{len(rest):,} more" + (f", {stale:,} changed" if stale else ""))
        self._more_line.setVisible(bool(rest))


def citations_in(attic: Attic, judged: Sequence[Judged]) -> list[NoteCitation]:
    """Evidence that several notes share is listed once."""
    found = {}
    for note, verdict in judged:
        for evidence in verdict.evidence:
            if evidence not in found:
                found[evidence] = NoteCitation(attic, verdict, evidence, note)
    return sorted(found.values(), key=lambda subject: URGENCY[subject.evidence.state])
