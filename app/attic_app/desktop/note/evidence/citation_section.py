"""One citation in the evidence card: its name and badge, and when opened its diff or its code."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from attic.actions.evidence import Blame, Sentence
from attic.freshness.verdict import Evidence
from attic.text.plain import one_line, printable
from attic_app.desktop.note.evidence.code_painter import code_face
from attic_app.desktop.note.evidence.code_view import CodeView
from attic_app.desktop.note.evidence.commit_list import CommitList
from attic_app.desktop.note.evidence.loading import (
    CodeRows,
    LoadedCode,
    NoteCitation,
    changes,
    history,
    load_code,
)
from attic_app.desktop.note.evidence.rows import GAP, Row
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.runtime.theme.theme import Theme
from attic_app.desktop.runtime.theme.tokens import Tokens
from attic_app.desktop.widgets.basics import (
    ElidedLabel,
    button,
    icon_button,
    label,
    plain_tip,
    rule,
)
from attic_app.desktop.widgets.buttons import PaintedButton
from attic_app.desktop.widgets.layouts import column, holder, row
from attic_app.desktop.widgets.painting import Brush, ending_at, starting_at

_AFTER_THE_TEXT_MS = 30
_FEWEST_LINES = 5
_MARKUP = re.compile(r"`|(?<!\S)\*\*(?=\w)|(?<=[\w:])\*\*(?!\w)")


class CitationHead(PaintedButton):
    def __init__(self, theme: Theme, evidence: Evidence) -> None:
        super().__init__(theme)
        self._evidence = evidence
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(printable(evidence.summary))
        self.setToolTip(plain_tip(printable(evidence.summary)))
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(120, self.brush.body.height + 18)

    def draw(self, painter: QPainter, area: QRectF, brush: Brush, tokens: Tokens) -> None:
        evidence = self._evidence
        brush.fill(painter, area.adjusted(0, 3, 0, -3), "", self.ring())
        area = area.adjusted(8, 0, -4, 0)
        chevron = "chevron-down" if self.isChecked() else "chevron-right"
        area = starting_at(area, brush.icon(painter, area, chevron, tokens.muted, 14) + 8)
        left = brush.badge_at_right(painter, area, evidence.label, evidence.tone)
        self._paint_name(painter, ending_at(area, left - 12))

    def _paint_name(self, painter: QPainter, area: QRectF) -> None:
        """Short of room, the folders give way first."""
        brush, tokens = self.brush, self.brush.theme.tokens
        place = self._evidence.place or self._evidence.citation
        face = code_face(brush.theme)
        folder, slash, name = printable(place.path).rpartition("/")
        name += printable(f"::{place.symbol}") if place.symbol else ""
        lines = f"{' ' if place.symbol else ':'}{place.lines}" if place.start else ""
        spare = area.width() - face.width(name + lines)
        folder = face.metrics.elidedText(folder + slash, Qt.TextElideMode.ElideLeft, spare)
        name = face.metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, area.width())
        parts = ((folder.strip("…") and folder, tokens.muted), (name, tokens.text))
        for text, colour in parts:
            area = starting_at(area, brush.text(painter, area, text, face, colour))
        if spare >= 0:
            brush.text(painter, area, lines, face, tokens.muted)


class CitationSection(QWidget):
    """With `fixed_lines`, its height is settled before git answers, so nothing below it moves."""

    outdated = Signal()
    """The code is no longer what was judged."""
    arrived = Signal()

    def __init__(self, services: Services, subject: NoteCitation, fixed_lines: int = 0) -> None:
        super().__init__()
        self.subject = subject
        self.loaded: LoadedCode | None = None
        self._services, self._fixed_lines = services, fixed_lines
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
        return self.is_open and self.loaded is None

    def abandon(self) -> None:
        self._services.background.cancel(self)

    def open_file(self) -> None:
        """At the part that matters, if that is known by now."""
        if place := self.subject.evidence.place:
            focus = self._passage().focus
            known = self.code.place_of(focus.start) if focus else None
            self._open_line(*known or (place.path, place.start or 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.loaded:
            self._offer_more()

    def _open_line(self, path: str, line: int) -> None:
        attic, command = self.subject.attic, self._services.preferences.editor
        self._services.background.read(partial(attic.evidence.open_in_editor, command, path, line))

    def _toggled(self, opened: bool) -> None:
        if self._body is None:
            self._body = self._make_body()
            self._layout.addWidget(self._body)
            self._present()
            work = partial(load_code, self.subject)
            # Above a note, it lets the text be painted first: the two would share the interpreter.
            wait = _AFTER_THE_TEXT_MS if self._fixed_lines else 0
            background = self._services.background
            background.read(work, self._arrived, self._failed, channel=self, after_ms=wait)
        self._body.setVisible(opened)

    def _make_body(self) -> QWidget:
        theme = self._services.theme
        self.code = CodeView(theme, opens=True)
        self.code.line_chosen.connect(self._open_line)
        self.commits = CommitList(theme)
        self.more = button("", self._show_more, "quiet")
        line = row(self.commits, self.more, margins=(12, 5, 6, 5), spacing=2)
        line.setAlignment(self.more, Qt.AlignmentFlag.AlignTop)
        self._strip = holder(column(rule(), line, spacing=0))
        self._quotes = column(margins=(12, 0, 12, 6), spacing=4)
        self._one_line = ElidedLabel(" ", "small")
        if self._fixed_lines and self.subject.evidence.stale:
            self._quotes.addWidget(self._one_line)
        code = column(rule(), self.code, spacing=0)
        parts = (code, self._strip) if self._fixed_lines else (self._strip, code)
        return holder(column(self._quotes, *parts, spacing=0))

    def _quote(self, sentences: Sequence[Sentence]) -> None:
        """What the note says of this code. At a fixed height, it gets one line."""
        said = [f"“{one_line(printable(_MARKUP.sub('', each.text)))}”" for each in sentences]
        self._one_line.setText("  ".join(said) or "No sentence of the note names what changed.")
        for words in () if self._fixed_lines else said:
            self._quotes.addWidget(
                quote := label(words.replace("/", "/\u200b"), "quote", wrap=True)
            )
            quote.setMinimumWidth(1)

    def _arrived(self, found: LoadedCode) -> None:
        self.loaded = found
        self._quote(found.sentences)
        self.switch.setEnabled(bool(found.diff.rows and found.live.rows))
        self.commits.set(found.caveat)
        self._present()
        if self.subject.evidence.stale:
            work = partial(history, self.subject, found.diff)
            self._services.background.read(work, self._blamed, channel=self)
        if not found.as_judged:
            self.outdated.emit()
        self.arrived.emit()

    def _blamed(self, blame: Blame) -> None:
        self.commits.set(self.loaded.caveat if self.loaded else "", blame)
        self._offer_more()

    def _failed(self, error: Exception) -> None:
        self._services.report_fault(error)
        self.loaded = LoadedCode(CodeRows([_remark(str(error))]), CodeRows([]))
        self._present()
        self.arrived.emit()

    def _switched(self) -> None:
        self.head.setChecked(True)
        self._present()

    def _show_more(self) -> None:
        self._whole = not self._whole
        self.code.set_fixed_lines(self._reserved())
        self.commits.show_all(self._whole)
        self._offer_more()

    def _passage(self) -> CodeRows:
        if not (found := self.loaded):
            return CodeRows([])
        order = (found.live, found.diff) if self.switch.isChecked() else (found.diff, found.live)
        nothing = CodeRows([_remark(self.subject.evidence.summary)])
        return next((passage for passage in order if passage.rows), nothing)

    def _present(self) -> None:
        self.code.set_rows(*self._passage())
        self.code.set_fixed_lines(self._reserved())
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
        """How many lines high the code is. With 0 it is as high as it needs."""
        evidence = self.subject.evidence
        place = evidence.place or evidence.citation
        most = 0 if self._whole else self._fixed_lines
        if not (most and place.start):
            return most
        lines = place.end - place.start + 1
        if evidence.stale:
            return min(max(lines + 1, _FEWEST_LINES), most)
        if lines > most:
            return most
        # Intact code that nearly fits is not worth a second click for a line that wrapped.
        return 0 if self.loaded else lines


def _remark(text: str) -> Row:
    return Row(GAP, one_line(printable(text)))
