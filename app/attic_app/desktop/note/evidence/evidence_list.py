"""The citations of some notes, changed ones first. Each opens on its diff or its live code."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from attic import Attic
from attic.actions.evidence import Item, Sentence, most_relevant_evidence
from attic_app.desktop.note.evidence.citation_section import CitationSection
from attic_app.desktop.note.evidence.loading import (
    NoteCitation,
)
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import (
    button,
    rule,
)
from attic_app.desktop.widgets.layouts import clear, column, holder, row

_A_PAGE = 20


class EvidenceList(QWidget):
    outdated = Signal()
    arrived = Signal()
    """The code of one more citation is there."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.sections: list[CitationSection] = []
        self._services = services
        self._subjects: list[NoteCitation] = []
        self._fixed_lines = 0
        self._column = column(spacing=0)
        self.more = button("", lambda: self._add(_A_PAGE), "quiet")
        self._more_line = holder(
            column(rule(), row(self.more, None, margins=(30, 4, 8, 4)), spacing=0)
        )
        self.setLayout(column(self._column, self._more_line, spacing=0))

    @property
    def loading(self) -> bool:
        return any(section.loading for section in self.sections)

    @property
    def sentences(self) -> list[Sentence]:
        """Those that name the changed code which has been loaded."""
        loaded = (section.loaded for section in self.sections if section.loaded)
        return list(
            {
                (each.line, each.column): each for found in loaded for each in found.sentences
            }.values()
        )

    def set(
        self,
        subjects: Sequence[NoteCitation],
        *,
        listed: int = 0,
        opened: int = 0,
        fixed_lines: int = 0,
    ) -> None:
        """Shows `listed` citations at first, and opens `opened` of those that changed.

        If none changed, it opens the first.
        """
        for section in self.sections:
            section.abandon()
        clear(self._column)
        self.sections, self._subjects, self._fixed_lines = [], list(subjects), fixed_lines
        self._add(listed + (len(subjects) == listed + 1))  # "1 more" would take as much room
        stale = [section for section in self.sections if section.subject.evidence.stale]
        for section in (stale or self.sections[:1])[:opened]:
            section.head.setChecked(True)

    def _add(self, count: int) -> None:
        for subject in self._subjects[len(self.sections) :][:count]:
            section = CitationSection(self._services, subject, self._fixed_lines)
            section.outdated.connect(self.outdated)
            section.arrived.connect(self.arrived)
            if self.sections:
                self._column.addWidget(rule())
            self._column.addWidget(section)
            section.show()
            self.sections.append(section)
        rest = self._subjects[len(self.sections) :]
        stale = sum(subject.evidence.stale for subject in rest)
        self.more.setText(f"{len(rest):,} more" + (f", {stale:,} changed" if stale else ""))
        self._more_line.setVisible(bool(rest))


def citations_in(attic: Attic, judged: Sequence[Item]) -> list[NoteCitation]:
    """Evidence that several notes share is listed once."""
    found = {}
    for note, verdict in judged:
        for evidence in verdict.evidence:
            if evidence not in found:
                found[evidence] = NoteCitation(attic, verdict, evidence, note)
    return sorted(found.values(), key=lambda each: most_relevant_evidence(each.note, each.evidence))
