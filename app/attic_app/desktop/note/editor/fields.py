"""The part of the editor above the text: title, kind, tags, citations and summary."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QMimeData, QPoint, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextOption
from PySide6.QtWidgets import QFormLayout, QLineEdit, QTextEdit, QWidget

from attic import Attic
from attic.actions.editing.api import CATEGORIES, Form
from attic.text.matching import likely_tags
from attic.text.naming import HOOK_LENGTH, clean_tag
from attic.text.plain import one_line
from attic_app.desktop.note.editor.suggestions import Suggestions
from attic_app.desktop.note.evidence.citation_picker import CitationPicker
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import button, label, restyle
from attic_app.desktop.widgets.inputs import DropDown
from attic_app.desktop.widgets.keys import ENTER
from attic_app.desktop.widgets.layouts import Stretch, column, row

_LONGEST = 2000
_TITLE_LINES = 3
_FEW_CITED, _MOST_CITED = 4, 60
"""How many show at first, and on request. Each is a widget. Any more are kept, unseen."""


class TitleField(QTextEdit):
    """One line of text that wraps, as the title does in the reader."""

    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "title")
        self.setAccessibleName("Title")
        self.setPlaceholderText("Title")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setCursorWidth(2)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def text(self) -> str:
        return self.toPlainText()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in ENTER
        if enter and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.finished.emit()
        elif enter or event.key() == Qt.Key.Key_Escape:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(one_line(source.text()[:_LONGEST]))

    def _fit(self, size: QSizeF) -> None:
        line = self.fontMetrics().lineSpacing()
        self.setFixedHeight(min(max(round(size.height()), line), line * _TITLE_LINES) + 2)


class TagsField(QLineEdit):
    def __init__(self) -> None:
        super().__init__(placeholderText="Separated by commas")
        self.known: Callable[[], Iterable[str]] = tuple
        self.suggestions = Suggestions(self, self._complete)
        self.textEdited.connect(self._suggest)

    def tags(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self.text().split(","))))

    def _suggest(self) -> None:
        *earlier, typed = self.text().split(",")
        taken = {clean_tag(tag) for tag in earlier}
        wanted = clean_tag(typed) if self.cursorPosition() >= len(self.text()) else ""
        found = [
            (tag, "") for tag in likely_tags(wanted, [t for t in self.known() if t not in taken], 8)
        ]
        under = self.mapToGlobal(QPoint(self.cursorRect().left(), self.height()))
        self.suggestions.offer(found if wanted else [], under, self.height())

    def _complete(self, tag: str) -> None:
        earlier = [each.strip() for each in self.text().split(",")[:-1]]
        self.selectAll()
        self.insert(", ".join([*filter(None, earlier), tag, ""]))


class HeaderFields(QWidget):
    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._given = Form()
        self._unseen_citations: tuple[str, ...] = ()
        self._filling = False
        self.title = TitleField()
        self.kind = DropDown({name: name.replace("-", " ").capitalize() for name in CATEGORIES})
        self.tags, self.hook = TagsField(), QLineEdit()
        self.citations = CitationPicker(services)
        self.summarise = button("Summary…", self._open_summary, "quiet")
        self.more_cited = button("", self._show_all_cited, "quiet")
        self.in_order = (self.title, self.kind, self.tags, self.citations.field, self.hook)
        self.hook_count = label(role="small")
        for each in (self.hook, self.summarise):
            each.setToolTip("The line that stands for this note in lists, and for agents")
        for name, field in {"Kind": self.kind, "Tags": self.tags, "Summary": self.hook}.items():
            field.setAccessibleName(name)
            field.setProperty("role", "property")
        self._rows = QFormLayout(horizontalSpacing=8, verticalSpacing=0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        self._rows.addRow(label("Kind", "property"), row(self.kind, None, self.summarise))
        self._rows.addRow(label("Tags", "property"), self.tags)
        self._rows.addRow(
            label("Cites", "property"),
            row(Stretch(self.citations), column(4, self.more_cited, None, spacing=0)),
        )
        self._rows.addRow(label("Summary", "property"), row(self.hook, self.hook_count, 4))
        self.setLayout(column(self.title, self._rows, spacing=8))
        self.title.textChanged.connect(self._changed)
        self.kind.currentIndexChanged.connect(self._changed)
        self.tags.textChanged.connect(self._changed)
        self.hook.textChanged.connect(self._changed)
        self.citations.changed.connect(self._changed)
        self._details_shown, self._summary_shown, self._cited_shown = True, False, _FEW_CITED

    def start_afresh(self, attic: Attic) -> None:
        self._summary_shown, self._cited_shown = False, _FEW_CITED
        self.set_form(Form())
        self.citations.set_attic(attic)

    def form(self, body: str) -> Form:
        """A field that still shows what it was given gives that back, however long or odd."""
        given, title, hook = self._given, self.title.text(), self.hook.text()
        return replace(
            given.as_category(self.kind.currentData()),
            title=given.title if title == given.title[:_LONGEST] else title,
            tags=given.tags if self.tags.text() == _spelled(given.tags) else self.tags.tags(),
            hook=given.hook if hook == given.hook[:_LONGEST] else hook,
            citations=(*dict.fromkeys([*self.citations.citations(), *self._unseen_citations]),),
            body=body,
        )

    def set_form(self, form: Form) -> None:
        """Leaves alone, cursor and all, each field that already says this."""
        now = self.form("")
        self._given, self._filling = form, True
        if now.title != form.title:
            self.title.setPlainText(form.title[:_LONGEST])
        if now.tags != form.tags:
            self.tags.setText(_spelled(form.tags))
            self.tags.setCursorPosition(0)
        if now.hook != form.hook:
            self.hook.setText(form.hook[:_LONGEST])
            self.hook.setCursorPosition(0)
        if now.citations != form.citations:
            self._show_cited(form.citations)
        self.kind.choose(form.category)
        self._filling = False
        self._summary_shown |= bool(form.hook)  # one that was written must be kept true
        self.show_details(self._details_shown)
        self.follow_body(form.body)

    def follow_body(self, body: str) -> None:
        made = Form(body=body).default_hook()
        self.hook.setPlaceholderText(made or "Taken from the text unless you write one")
        self._count()

    def add_citation(self, citation: str) -> None:
        self.citations.set_citations(dict.fromkeys([*self.citations.citations(), citation]))
        self._changed()

    def show_details(self, shown: bool) -> None:
        self._details_shown, last = shown, self._rows.rowCount() - 1
        for number in range(last + 1):
            self._rows.setRowVisible(number, shown and (number < last or self._summary_shown))
        self.summarise.setVisible(shown and not self._summary_shown)
        is_folded = bool(self._unseen_citations) and self._cited_shown < _MOST_CITED
        self.more_cited.setVisible(shown and is_folded)

    def _show_cited(self, citations: tuple[str, ...]) -> None:
        """A long note cites dozens of things, which would leave no room for its text."""
        self.citations.set_citations(citations[: self._cited_shown])
        self._unseen_citations = citations[self._cited_shown :]
        self.more_cited.setText(f"{len(self._unseen_citations):,} more")

    def _show_all_cited(self) -> None:
        self._cited_shown = _MOST_CITED
        self._show_cited(self.form("").citations)
        self.citations.setFocus()
        self.show_details(True)

    def _open_summary(self) -> None:
        self._summary_shown = True
        self.show_details(True)
        self.hook.setFocus()

    def _changed(self) -> None:
        if not self._filling:
            self._count()
            self.changed.emit()

    def _count(self) -> None:
        length = len(one_line(self.hook.text()))
        self.hook_count.setText(f"{length}/{HOOK_LENGTH}" if length else "")
        self.hook_count.setToolTip("The rest will be cut" if length > HOOK_LENGTH else "")
        restyle(self.hook_count, tone="danger" if length > HOOK_LENGTH else "")


def _spelled(tags: tuple[str, ...]) -> str:
    return ", ".join(tags)[: _LONGEST * 10]
