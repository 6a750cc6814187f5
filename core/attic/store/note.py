"""A note as it was read."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from attic.store.fields import FIELDS, field_of
from attic.store.header_values import Value
from attic.store.layout import DOCUMENT, file_of
from attic.store.note_hooks import (
    HOOK_FROM,
    as_1_6_writes,
    by_author,
    hook_from,
    is_made,
    reads_as_update,
    still_opens,
)
from attic.store.properties import ALIASES, Property, aliases_in, properties_in
from attic.text.dates import read_date
from attic.text.markdown.links import link_slug, links_in, web_address
from attic.text.naming import HANDLE_PREFIX, make_hook
from attic.text.plain import counted, one_line, unix_lines

UPDATE = re.compile(r"(?m)^## Update (\d{4}-\d\d-\d\d)$")
FORMERLY, SUPERSEDED_BY, MERGED_INTO = "formerly", "superseded_by", "merged_into"
SUCCESSOR_KEYS = (SUPERSEDED_BY, MERGED_INTO)
_SUPERSEDED = f"Superseded by {HANDLE_PREFIX}"
_TRUST_KEYS = tuple(key for key, field in FIELDS.items() if field.trust)
_SEARCHED_KEYS = tuple(key for key, field in FIELDS.items() if field.searched)


@dataclass(frozen=True, slots=True)
class Note:
    """Properties give clean values: a kind, type or confidence we do not know is never echoed."""

    key: str
    """The path inside `.attic/`, such as `items/pool-size.md`. Unlike a slug, it is unique."""
    meta: Mapping[str, Value]
    body: str
    version: str
    """Changes whenever the file's bytes do. Pass it to `edit` to refuse a lost update."""
    conflicted: bool = False
    """Whether the file holds git's conflict markers."""
    listed_hook: str = ""
    """The hook on the note's index line, if it has one."""
    head: str = ""
    """All that stands before the body, so that a line can be numbered as in the file."""

    @property
    def slug(self) -> str:
        return slug_of(self.key)

    @property
    def handle(self) -> str:
        return HANDLE_PREFIX + self.slug

    @property
    def name(self) -> str:
        """What links to it compare equal to."""
        return link_slug(self.slug)

    @property
    def title_name(self) -> str:
        """What links that give its title compare equal to. Empty if that is `name`."""
        return "" if (name := link_slug(self.title)) == self.name else name

    @property
    def former_slugs(self) -> tuple[str, ...]:
        return tuple(filter(None, map(link_slug, self.text(FORMERLY).split())))

    @property
    def superseded(self) -> bool:
        return SUPERSEDED_BY in self.meta and bool(link_slug(self.text(SUPERSEDED_BY)))

    @property
    def successor(self) -> str:
        """The slug of the note that superseded it, or that it was merged into. Else empty."""
        if self.superseded:
            return link_slug(self.text(SUPERSEDED_BY))
        return (
            link_slug(self.text(MERGED_INTO)) if MERGED_INTO in self.meta and self.archived else ""
        )

    @property
    def fate(self) -> str:
        """The words "Superseded by" or "Merged into" with its successor's handle. Else empty."""
        if not (successor := self.successor):
            return ""
        return (_SUPERSEDED if self.superseded else f"Merged into {HANDLE_PREFIX}") + successor

    @property
    def file(self) -> str:
        """The path from the project folder."""
        return file_of(self.key)

    @property
    def is_document(self) -> bool:
        """One of the project's own documents, whose slug and title are its path."""
        return self.key.startswith(DOCUMENT)

    @property
    def first_line(self) -> int:
        """The line of the file, from 1, on which the body begins."""
        return self.head.count("\n") + 1

    def line(self, number: int) -> str:
        """Of the file, from 1."""
        return "".join(f"{self.head}{self.body}".split("\n", number)[number - 1 : number])

    @property
    def in_archive(self) -> bool:
        return self.key.startswith("archive/")

    @property
    def archived(self) -> bool:
        return self.in_archive or self.text("status") == "archived"

    @property
    def title(self) -> str:
        if title := one_line(self.text("title")):
            return title
        heading = re.match(r"#{1,6}[ \t]+(.+)", self.body)
        return one_line(heading[1]) if heading else self.slug.replace("-", " ")

    @property
    def kind(self) -> str:
        return self.value("kind") or "note"

    @property
    def date(self) -> str:
        """YYYY-MM-DD, or empty where the header has no readable date."""
        return self.value("date") or ""

    @property
    def hook(self) -> str:
        if not self.stated_hooks:
            return make_hook(self.title)
        return self.given_hook or self.made_hook

    @property
    def index_hook(self) -> str:
        """On its index line, where Attic 1.6 too can see that it is superseded."""
        return make_hook(f"{self.fate}: {self.hook}") if self.superseded else self.hook

    @property
    def stated_hooks(self) -> tuple[str, ...]:
        """The hooks that are written down: on its index line if that differs, then in its header.

        The index line comes first, since it is the only place that Attic 1.6 writes a hook to.
        """
        own, listed = make_hook(self.text("hook")), self.listed_hook
        if listed and listed != own and not listed.startswith(_SUPERSEDED):
            # 1.6 puts the title there when it has lost a hook, and the new text when it appends.
            lost = listed in (self.title, make_hook(self.title), as_1_6_writes(self.title))
            if not lost and not (own and self._is_no_new_hook(listed, own)):
                return (listed, own) if own else (listed,)
        return (own,) if own else ()

    @property
    def given_hook(self) -> str:
        """Empty if the hook follows the body, or there is none."""
        return next((h for h in self.stated_hooks if not is_made(h, self.body, self.meta)), "")

    @property
    def made_hook(self) -> str:
        own = make_hook(self.text("hook")) if HOOK_FROM in self.meta else ""
        if own and "imported_from" not in self.meta and still_opens(own, self.body):
            return own
        return hook_from(self.body, self.meta) or make_hook(self.title)

    @property
    def may_have_old_hook(self) -> bool:
        """Whether only an earlier version could show that its hook was not given."""
        hook = "" if by_author(self.meta) else self.given_hook
        return bool(hook) and not reads_as_update(hook, self.body)

    def made(self, hook: str) -> bool:
        """Whether that hook was made from this text, or from an update to it."""
        by_append = not by_author(self.meta) and reads_as_update(hook, self.body)
        return by_append or is_made(hook, self.body, self.meta)

    def _is_no_new_hook(self, listed: str, own: str) -> bool:
        return listed == as_1_6_writes(own) or reads_as_update(listed, self.body)

    @property
    def tags(self) -> tuple[str, ...]:
        return self._list("tags")

    @property
    def files(self) -> tuple[str, ...]:
        return self._list("files")

    @property
    def commands(self) -> tuple[str, ...]:
        return self._list("commands")

    @property
    def attachments(self) -> tuple[str, ...]:
        """The names of the files in `.attic/attachments/` that it links to."""
        if "/attachments/" not in self.body:
            return ()
        from attic.store.attachments import linked_in

        return tuple(linked_in(self.body))

    @property
    def pinned(self) -> bool:
        return self.text("pinned") == "true"

    @property
    def flagged(self) -> bool:
        """An append by Attic 1.6 drops the flag, but leaves our count of the updates before it."""
        if self.text("freshness") == "needs-review":
            return True
        count = self.text("flagged_after")
        return bool(count) and not self.verified_at and count != self.updates

    @property
    def updates(self) -> str:
        """How many times it was appended to, as in "2 updates"."""
        return counted(len(UPDATE.findall(self.body)), "update")

    @property
    def type(self) -> str | None:
        return self.value("type")

    @property
    def confidence(self) -> str | None:
        return self.value("confidence")

    @property
    def revision(self) -> str | None:
        """Always hex, so it is safe to hand to git."""
        revision = self.text("revision")
        return revision if re.fullmatch(r"[0-9a-f]{4,64}", revision) else None

    @property
    def verified_at(self) -> str | None:
        return self.value("verified_at")

    @property
    def source_url(self) -> str | None:
        return self.value("source_url")

    @property
    def has_trust_keys(self) -> bool:
        """False for a note from Attic 1.0 to 1.5."""
        return any(key in self.meta for key in _TRUST_KEYS)

    @property
    def ignored_keys(self) -> tuple[str, ...]:
        """Trust keys whose value means nothing to us, and so is never shown as if it did."""
        checked = {key: self.value(key) for key in _TRUST_KEYS} | {"revision": self.revision}
        return tuple(key for key, value in checked.items() if not value and self.text(key))

    @property
    def searched_values(self) -> list[str]:
        own = [value for key in _SEARCHED_KEYS if key in self.meta and (value := self.value(key))]
        return own + [each.text for each in self.properties if each.key not in ALIASES]

    @property
    def properties(self) -> list[Property]:
        """What its header says besides the fields that Attic knows."""
        return properties_in(self.meta)

    @property
    def aliases(self) -> list[str]:
        return aliases_in(self.meta)

    @property
    def alias_names(self) -> tuple[str, ...]:
        """What links that give an alias compare equal to."""
        return tuple(filter(None, map(link_slug, self.aliases)))

    @property
    def links(self) -> tuple[str, ...]:
        """The `link_slug` of each note that its text or its properties link to."""
        stated = (name for each in self.properties for name in links_in(each.value))
        return tuple(dict.fromkeys([*links_in(self.body), *stated]))

    def value(self, key: str) -> str | None:
        """None if it is absent, or is not what its field allows."""
        field, text = field_of(key), self.text(key)
        if field.shape == "date":
            return read_date(text)
        if field.shape == "address":
            return web_address(text)
        return text if text and (not field.choices or text in field.choices) else None

    def text(self, key: str) -> str:
        """A scalar header value as written; empty if absent."""
        value = self.meta.get(key, "")
        return value if isinstance(value, str) else ", ".join(value)

    def _list(self, key: str) -> tuple[str, ...]:
        value = self.meta.get(key, ())
        return (value,) if isinstance(value, str) else value


def slug_of(key: str) -> str:
    if key.startswith(DOCUMENT):
        return file_of(key)
    return unicodedata.normalize("NFC", key.partition("/")[2][: -len(".md")])


def has_conflict_markers(text: str) -> bool:
    """A whole set of markers, outside fenced code: a note may well be about a conflict."""
    if "<<<<<<<" not in text:
        return False
    from attic.text.markdown.blocks import scan_lines

    opened = divided = False
    for line in scan_lines(unix_lines(text)):
        if line.text.startswith("<<<<<<<"):
            # Git labels its markers at the margin; inside a fence it may be just an example.
            opened, divided = not line.in_fence, False
        elif opened and line.text.rstrip() == "=======":
            divided = True
        elif divided and line.text.startswith(">>>>>>>"):
            return True
    return False
