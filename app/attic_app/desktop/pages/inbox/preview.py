"""The capture in hand, to read before deciding."""

from __future__ import annotations

from attic import Attic
from attic.catalog.entry import shown
from attic.store.note import Note
from attic.text.ages import spelled
from attic_app.desktop.note.reader.body_view import BodyView
from attic_app.desktop.note.reader.paragraphs import Paragraph, TextRun


class Preview(BodyView):
    note: Note | None = None
    address: tuple[str, str] | None = None
    _project = ""

    def show_note(self, store: Attic, note: Note) -> None:
        self.note, self._project = note, store.project.name
        self.address = str(store.project), note.key
        self.show_markdown("" if note.body == note.title else note.body, store)

    def head(self) -> list[Paragraph]:
        if not (note := self.note):
            return []
        facts = (self._project, spelled(note.date), *note.files[:3], note.source_url or "")
        return [
            Paragraph("title", [TextRun(shown(note.title))]),
            Paragraph("meta", [TextRun(shown("  ·  ".join(filter(None, facts))))]),
        ]
