"""Keeps the other notes' links right in the write that renames, merges or cuts a note."""

from __future__ import annotations

from collections.abc import Callable, Collection

from attic.freshness.anchors.rewording import with_alarm_kept
from attic.store.document import Document
from attic.store.header_values import Value
from attic.store.link_targets import link_targets
from attic.store.note import SUCCESSOR_KEYS, Note
from attic.store.reading import read_notes
from attic.store.transaction import Opened, Transaction
from attic.text.markdown.links import link_slug
from attic.text.markdown.rewriting import Link, links_of, retargeted

Redirect = Callable[[Note, Link], str | None]
"""Given a link and the note that it leads to, the slug that it should have; None leaves it."""


class Relinker:
    """Reads every note, so make it once for a write."""

    def __init__(self, write: Transaction) -> None:
        self._write = write
        self.notes = read_notes(write.store).notes
        self.targets = link_targets(self.notes)

    def linking_to(self, note: Note) -> list[Note]:
        def is_it(name: str) -> bool:
            return name in self.targets and self.targets[name].key == note.key

        return [
            other
            for other in self.notes
            if is_it(other.successor) or any(is_it(link.name) for link in links_of(other.body))
        ]

    def in_text(self, text: str, redirect: Redirect) -> str:
        def slug_for(link: Link) -> str | None:
            return redirect(self.targets[link.name], link) if link.name in self.targets else None

        return retargeted(text, slug_for)

    def in_document(self, note: Note, document: Document, redirect: Redirect) -> Document:
        """The links of its text, of a hook that was given, and to its successor."""
        values: dict[str, Value | None] = {}
        if note.given_hook and (hook := self.in_text(note.given_hook, redirect)) != note.given_hook:
            values["hook"] = hook
        for key in SUCCESSOR_KEYS:
            if name := link_slug(note.text(key)):
                slug = self.in_text(f"[[{name}]]", redirect)[2:-2]
                values[key] = None if slug == note.name else slug
        return document.with_values(values).with_body(self.in_text(document.body, redirect))

    def stage_others(self, redirect: Redirect, staged: Collection[str]) -> None:
        """Every note but those at the keys that the caller has `staged` itself."""
        write, keys = self._write, []
        for note in (note for note in self.notes if note.key not in staged):
            texts = (note.body, note.listed_hook, note.text("hook"), f"[[{note.successor}]]")
            if all(self.in_text(text, redirect) == text for text in texts):
                continue
            if note.conflicted:
                write.warnings.append(f"{note.slug} holds conflict markers, so its links stay.")
            else:
                keys.append(note.key)
        for opened in write.open_all(keys):
            self.stage(opened, opened.document, redirect)

    def stage(
        self, opened: Opened, document: Document, redirect: Redirect, key: str | None = None
    ) -> Note:
        write, document = self._write, self.in_document(opened.note, document, redirect)
        return write.stage(opened, with_alarm_kept(write.store, opened.note, document), key)


def stage_retitled(write: Transaction, opened: Opened, document: Document) -> None:
    """As a note gets another title, the links that name its old one take its slug."""
    note, links = opened.note, Relinker(write)

    def redirect(to: Note, link: Link) -> str | None:
        return note.name if (to.key, link.name) == (note.key, note.title_name) else None

    document = document.with_body(links.in_text(document.body, redirect))
    write.stage(opened, with_alarm_kept(write.store, note, document))
    links.stage_others(redirect, [note.key])
