"""The part of the editor above the text: title, kind, type, tags, hook and citations."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QMimeData, QPoint, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextOption
from PySide6.QtWidgets import QFormLayout, QLineEdit, QTextEdit, QWidget

from attic.actions.editing.api import Form
from attic.store.fields import KINDS, TYPES
from attic.text.naming import HOOK_LENGTH, clean_tag
from attic.text.plain import one_line
from attic_app.desktop.note.editor.suggestions import Suggestions, best
from attic_app.desktop.note.evidence.citation_picker import CitationPicker
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.basics import label, restyle
from attic_app.desktop.widgets.inputs import DropDown
from attic_app.desktop.widgets.layouts import column, row

_LONGEST = 2000
_TITLE_LINES = 3
_MOST_CITED = 60
"""Each is a widget. Any more are kept, unseen."""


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
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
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
        found = best(wanted, ((tag, "") for tag in self.known() if tag not in taken))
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
        self.kind = DropDown({kind: kind.capitalize() for kind in KINDS})
        types = {name: name.replace("-", " ").capitalize() for name in TYPES}
        self.type = DropDown({"": "No type", **types})
        self.tags, self.hook = TagsField(), QLineEdit()
        self.citations = CitationPicker(services)
        self.in_order = (
            self.title,
            self.kind,
            self.type,
            self.tags,
            self.hook,
            self.citations.field,
        )
        self.hook_count = label(role="small")
        self.hook.setToolTip("The line that stands for this note in the index that agents read")
        names = {"Kind": self.kind, "Type": self.type, "Tags": self.tags, "Hook": self.hook}
        for name, field in names.items():
            field.setAccessibleName(name)
            field.setProperty("role", "property")
        self.type.setMinimumWidth(80)
        self._rows = QFormLayout(horizontalSpacing=8, verticalSpacing=0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        kinds = row(self.kind, 4, label("Type", "muted"), self.type, None, spacing=4)
        self._rows.addRow(label("Kind", "property"), kinds)
        self._rows.addRow(label("Tags", "property"), self.tags)
        self._rows.addRow(label("Hook", "property"), row(self.hook, self.hook_count, 4))
        self._rows.addRow(label("Cites", "property"), self.citations)
        self.setLayout(column(self.title, self._rows, spacing=8))
        self.title.textChanged.connect(self._changed)
        self.kind.currentIndexChanged.connect(self._kind_chosen)
        self.type.currentIndexChanged.connect(self._changed)
        self.tags.textChanged.connect(self._changed)
        self.hook.textChanged.connect(self._changed)
        self.citations.changed.connect(self._changed)
        self._last_kind = self._derived_hook = ""

    def form(self, body: str) -> Form:
        """A field that still shows what it was given gives that back, however long or odd."""
        given, title, hook = self._given, self.title.text(), self.hook.text()
        return replace(
            given,
            title=given.title if title == given.title[:_LONGEST] else title,
            kind=self.kind.currentData(),
            type=self.type.currentData(),
            tags=given.tags if self.tags.text() == _spelled(given.tags) else self.tags.tags(),
            hook=given.hook if hook == given.hook[:_LONGEST] else hook,
            citations=(*self.citations.citations(), *self._unseen_citations),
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
            self.citations.set_citations(form.citations[:_MOST_CITED])
            self._unseen_citations = form.citations[_MOST_CITED:]
        self.kind.choose(form.kind)
        self.type.choose(form.type)
        self._filling, self._last_kind = False, form.kind
        self.follow_body(form.body)

    def follow_body(self, body: str) -> None:
        self._derived_hook = Form(body=body).default_hook()
        self.hook.setPlaceholderText(
            self._derived_hook or "Taken from the text unless you write one"
        )
        self._count()

    def show_details(self, shown: bool) -> None:
        for number in range(self._rows.rowCount()):
            self._rows.setRowVisible(number, shown)

    def _kind_chosen(self) -> None:
        kind = self.kind.currentData()
        # A type that only repeated the kind goes on repeating it.
        if not self._filling and self.type.currentData() == self._last_kind:
            self.type.setCurrentIndex(max(0, self.type.findData(kind)))
        self._last_kind = kind
        self._changed()

    def _changed(self) -> None:
        if not self._filling:
            self._count()
            self.changed.emit()

    def _count(self) -> None:
        length = len(one_line(self.hook.text()) or self._derived_hook)
        self.hook_count.setText(f"{length}/{HOOK_LENGTH}")
        self.hook_count.setToolTip("The rest will be cut" if length > HOOK_LENGTH else "")
        restyle(self.hook_count, tone="danger" if length > HOOK_LENGTH else "")


def _spelled(tags: tuple[str, ...]) -> str:
    return ", ".join(tags)[: _LONGEST * 10]
