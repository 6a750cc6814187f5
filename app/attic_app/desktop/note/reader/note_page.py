"""A whole note as one page: title, facts, the freshness card, the body, and its neighbours."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote, urlsplit

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from attic import Attic, Note
from attic.actions.browsing.api import Address, Entry, badge_of
from attic.text.ages import short_date
from attic.text.naming import HANDLE_PREFIX
from attic.text.plain import one_line, printable, shortened
from attic_app.desktop.model.workspace import Workspace
from attic_app.desktop.note.reader.body_view import OVERHANG, BodyView, ScrollPlace
from attic_app.desktop.note.reader.live_references import CODE, LiveReferences
from attic_app.desktop.note.reader.paragraphs import Paragraph, TextRun
from attic_app.desktop.runtime.services import Services
from attic_app.desktop.widgets.text_views import (
    block_rect,
)

_TAG, _KEY, _ALL = "tag:", "key:", "all:"
_FEW, _MANY = 8, 200
_MOST_TAGS = _MOST_COMMANDS = 30
_BREAKS = re.compile(r"(?<=-)|(?=[\u2e80-\ud7af])")
"""Where a line could break inside a tag: after a hyphen, and anywhere in CJK."""
_FEW_PROPERTIES = 6
_PROPERTIES = "properties"


class NotePage(BodyView):
    key_clicked = Signal(str)
    tag_clicked = Signal(str)
    zoom_asked = Signal(int)

    def __init__(
        self, services: Services, card: QWidget, workspace: Workspace | None = None
    ) -> None:
        """With no `workspace`, it lists no other notes."""
        super().__init__(services)
        self._workspace = workspace
        self.note: Note | None = None
        self.attic: Attic | None = None
        self.showing: Address | None = None
        """Whose text is on the page. It becomes `note` once that is typeset."""
        self.begun.connect(self._begun)
        self.references = LiveReferences(self)
        self._card = card
        self._card_place = 0
        """The paragraph that makes room for it."""
        self._related: Sequence[Entry] = ()
        self._unfolded: set[str] = set()
        self._versions: dict[str, str | None] = {}
        self.loaded.connect(self._note_versions)
        self._wheel = 0
        card.setParent(self.viewport())
        card.setCursor(Qt.CursorShape.ArrowCursor)

    def show_note(self, attic: Attic, note: Note, at: ScrollPlace | str | None) -> None:
        if not (self.note and self.note.key == note.key):
            self._related, self._unfolded = (), set()
        self.attic, self.note = attic, note
        self.document_file = note.file if note.is_document else None
        self.setAccessibleName(note.title[:300])
        self.show_markdown(note.body, attic, at=at)
        self.references.judged(attic, note, None)

    def refresh_links(self) -> None:
        """After other notes changed."""
        if self.loading or not self.note:
            return
        retitled = any(self.describe(slug) != was for slug, was in self.setter.links.items())
        if retitled or self._versions != self._embedded_versions():
            self.show_again()
        else:
            self.refresh_foot()

    def set_related(self, related: Sequence[Entry]) -> None:
        self._related = related
        self.refresh_foot()

    def head(self) -> list[Paragraph]:
        if not (note := self.note):
            return []
        title = Paragraph("title", [TextRun(_line(note.title))])
        head = [title, Paragraph("meta", _facts(note)), *self._properties(note)]
        self._card_place = len(head)
        head.append(Paragraph("gap"))
        if successor := note.successor:
            words = "Superseded by " if note.superseded else "Merged into "
            link = TextRun(successor, link=HANDLE_PREFIX + successor)
            head.append(Paragraph("text", [TextRun(words, ("strong",)), link], ("quote",)))
        if (why := _line(note.text("why"), 1000)) and why != note.hook:
            head.append(Paragraph("text", [TextRun(f"Because {why}")], ("quote",)))
        return head

    def foot(self) -> list[Paragraph]:
        note, attic, workspace = self.note, self.attic, self._workspace
        if not (note and attic):
            return []
        foot = [Paragraph("section", [TextRun("Commands")])] if note.commands else []
        foot += [
            Paragraph("code", [TextRun(_line(line, 2000))])
            for line in note.commands[:_MOST_COMMANDS]
        ]
        if not workspace:
            return foot
        linked = [entry for slug in self.setter.links if (entry := workspace.find(attic, slug))]
        backlinks = list(workspace.backlinks(attic, note))
        known = {entry.key for entry in (*linked, *backlinks)}
        # Looked up again, since a verdict may have changed after they were found.
        found = (workspace.find(attic, each.slug) for each in self._related)
        related = [entry for entry in found if entry and entry.key not in known]
        earlier = [entry for entry in backlinks if entry.successor == note.name]
        sections = {
            "Takes the place of": earlier,
            "Links to": [entry for entry in linked if entry.name != note.successor],
            "Linked from": [entry for entry in backlinks if entry not in earlier],
            "Related": related,
        }
        lists = [line for name, found in sections.items() for line in self._section(name, found)]
        return [*foot, Paragraph("rule"), *lists] if lists else foot

    def key_of(self, attic: Attic, slug: str) -> str:
        entry = self._workspace.find(attic, slug) if self._workspace else None
        return entry.key if entry else slug

    def follow(self, link: str) -> None:
        name = unquote(link.partition(":")[2])
        if link.startswith(_TAG):
            self.tag_clicked.emit(name)
        elif link.startswith(_KEY):
            self.key_clicked.emit(name)
        elif link.startswith(CODE):
            self.references.follow(link)
        elif link.startswith(_ALL):
            self._unfolded.add(name)
            if name == _PROPERTIES:
                self.show_again()
            else:
                self.refresh_foot()
        else:
            super().follow(link)

    def arrange(self) -> None:
        card = self._card
        if len(self.setter.placed) > self._card_place:
            width = self.viewport().width() - 2 * OVERHANG
            height = card.heightForWidth(width) if card.hasHeightForWidth() else -1
            height = card.sizeHint().height() if height < 0 else height
            height = 0 if card.isHidden() else max(height, 0)
            self.setter.set_height(
                self._card_place, height + self.look.em * (1.2 if height else 0.3)
            )
            gap = block_rect(
                self.document().findBlock(self.setter.placed[self._card_place].position)
            )
            top = round(gap.top()) - self.verticalScrollBar().value()
            card.setGeometry(OVERHANG, top, width, height)
        super().arrange()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # the card grew, shrank or hid
            self.arrange()
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._wheel += event.angleDelta().y()
        if steps := int(self._wheel / 120):
            self._wheel = 0
            self.zoom_asked.emit(steps)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # QTextBrowser would use these for a history of its own.
        if event.modifiers() & Qt.KeyboardModifier.AltModifier or event.key() == Qt.Key.Key_Escape:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _begun(self) -> None:
        if self.attic and self.note:
            self.showing = str(self.attic.project), self.note.key

    def _note_versions(self) -> None:
        self._versions = self._embedded_versions()

    def _embedded_versions(self) -> dict[str, str | None]:
        if not (self._workspace and self.attic):
            return {}
        found = {slug: self._workspace.find(self.attic, slug) for slug in self.embedded}
        return {slug: entry.version if entry else None for slug, entry in found.items()}

    def _properties(self, note: Note) -> list[Paragraph]:
        found = note.properties
        is_whole = _PROPERTIES in self._unfolded or len(found) <= _FEW_PROPERTIES + 1
        lines = []
        for each in found[: _MANY if is_whole else _FEW_PROPERTIES]:
            name = TextRun(f"{_line(each.label, 18)}\t", ("muted",), tip=_line(each.label))
            parts = ((shortened(w, 60) if w == link else w, link) for w, link in each.parts())
            value = (TextRun(printable(words), link=link) for words, link in parts if words)
            lines.append(Paragraph("property", [name, *value]))
        if not is_whole:
            more = TextRun(f"{len(found) - len(lines):,} more…", ("muted",), _ALL + _PROPERTIES)
            lines.append(Paragraph("property", [more]))
        return lines

    def _section(self, name: str, found: Sequence[Entry]) -> list[Paragraph]:
        own = self.note.key if self.note else ""
        entries = list({entry.key: entry for entry in found if entry.key != own}.values())
        shown = entries[: _MANY if name in self._unfolded else _FEW]
        lines = [Paragraph("entry", _linked(entry)) for entry in shown]
        if rest := len(entries) - len(shown):
            link = "" if name in self._unfolded else _ALL + quote(name)
            lines.append(Paragraph("entry", [TextRun(f"{rest:,} more…", ("muted",), link)]))
        return [Paragraph("section", [TextRun(name)]), *lines] if lines else []


def _linked(note: Entry) -> list[TextRun]:
    label, tone, _ = badge_of(note)
    retired = ("retired",) if note.archived or note.successor else ()
    title = TextRun(_line(note.title), retired, link=_KEY + quote(note.key))
    return [title, TextRun(f" · {label}", ("muted", tone))]


def _facts(note: Note) -> list[TextRun]:
    facts = ["Project document" if note.is_document else note.kind.capitalize()]
    if note.type and note.type != note.kind:
        facts.append(note.type.replace("-", " "))
    if note.date:
        facts.append(_day(note.date))
    if note.confidence == "verified":
        facts.append(f"verified {_day(note.verified_at)}" if note.verified_at else "verified")
    if note.archived:
        facts.append("archived")
    runs = [TextRun("  ·  ".join(facts))]
    if url := note.source_url:
        runs += [TextRun("  ·  "), TextRun(_line(_host(url)), link=url)]
    for tag in note.tags[:_MOST_TAGS]:
        name = _BREAKS.sub("\u2060", _line(tag, 60)).replace(" ", "\xa0")
        runs += [TextRun("    "), TextRun(f"#{name}", ("tag",), _TAG + quote(tag))]
    return runs


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or url
    except ValueError:
        return url


def _day(iso: str) -> str:
    return short_date(iso).replace(" ", "\xa0")


def _line(text: str, most: int = 300) -> str:
    return one_line(printable(shortened(text, most)))
