"""What the editor holds, as a value."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from attic.freshness.anchor import citations_of
from attic.store.document import trim_body
from attic.store.fields import TYPES
from attic.store.note import Note
from attic.store.note_hooks import hook_from
from attic.text.markdown.blocks import blocks
from attic.text.naming import clean_tags
from attic.text.plain import one_line

_SPECIAL = ("failed-approach", "workaround")
CATEGORIES = ("finding", "decision", *_SPECIAL, "plan", "output", "note")
"""The kinds, and the types that say more than a kind, as one choice."""
_OPENING = 4000
_SAID_OTHERWISE = ("title", "kind", "type", "tags", "hook", "hook_from", "files", "anchors")
_LONG_LINE = re.compile(r"(?m)^.{600,}")


@dataclass(frozen=True, kw_only=True)
class Form:
    title: str = ""
    kind: str = "finding"
    type: str = ""
    tags: tuple[str, ...] = ()
    hook: str = ""
    """Empty while it follows the body."""
    citations: tuple[str, ...] = ()
    body: str = ""

    def tidied(self) -> Form:
        """Forms that would be saved alike are equal once tidied."""
        return replace(
            self,
            title=one_line(self.title),
            tags=clean_tags(self.tags),
            hook=one_line(self.hook),
            body=trim_body(self.body),
        )

    @property
    def category(self) -> str:
        return self.type if self.type in _SPECIAL else self.kind

    def as_category(self, category: str) -> Form:
        if category == self.category:
            return self
        if category in _SPECIAL:
            return replace(self, kind="finding", type=category)
        return replace(self, kind=category, type=category if category in TYPES else "")

    def default_hook(self) -> str:
        """What the index shows while `hook` is empty."""
        return hook_from(self.body)

    def label(self) -> str:
        """Its title, or what will stand in for one."""
        first = next((b.text for b in blocks(self.body[:_OPENING]) if b.text.strip()), "")
        return one_line(self.title) or one_line(first.strip().partition("\n")[0])[:80]


def form_of(note: Note) -> Form:
    return Form(
        title=note.title,
        kind=note.kind,
        type=note.type or "",
        tags=note.tags,
        hook=note.given_hook if note.stated_hooks else note.hook,
        citations=citations_of(note),
        body=note.body,
    )


def readable(note: Note | None) -> str:
    """For a diff that people read: no hashes, no derived hook, a long paragraph by sentences."""
    if note is None:
        return ""
    form = form_of(note)
    fields = {"title": form.title, "kind": form.kind, "type": form.type, "hook": form.hook}
    fields |= {"tags": ", ".join(form.tags), "cites": ", ".join(form.citations)}
    fields |= {key: note.text(key) for key in note.meta if key not in _SAID_OTHERWISE}
    head = "".join(f"{name}: {value}\n" for name, value in fields.items() if value)
    body = _LONG_LINE.sub(lambda line: line[0].replace(". ", ".\n"), note.body)
    return f"{head}\n{body}\n"
