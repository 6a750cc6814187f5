"""The `anchors:` header value: for each citation, what its content was.

    v1 REVISION VERIFIED_AT; PATH key=value ...; PATH key=value ...

It holds hashes and never code. docs/internals/formats.md describes each key.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from attic.freshness.citation import Citation, tidy_path

if TYPE_CHECKING:
    from attic.store.note import Note

FORMAT = "v1"
_ESCAPED = re.compile("[ ;%#:,]")
_HEX = re.compile(r"[0-9a-f]{4,64}")


class Hashes(NamedTuple):
    """Hashes of some text: without any white space, by normalised lines, and by tokens."""

    compact: str
    layout: str
    tokens: str = ""

    @property
    def of_text(self) -> tuple[str, str]:
        """The two that need no grammar."""
        return self.compact, self.layout


class Meaning(NamedTuple):
    """Hashes of what the lines alone do not show. Anchors of Attic 2.0 have none."""

    form: str = ""
    """Of the code in its normal form; empty with no grammar."""
    comments: str = ""
    size: int = 0
    """Of the normal form, in bytes."""
    twins: int = 0
    """How often a span's own scopes held that form."""
    spacing: str = ""
    """Of white space that means something; empty if there is none."""
    related: str = ""
    """Of other statements that go to define a symbol."""
    scopes: tuple[str, ...] = ()

    @property
    def content(self) -> tuple[str, str]:
        """The same before and after a formatter has run."""
        return self.form, self.comments

    @property
    def context(self) -> tuple[object, ...]:
        return self.spacing, self.related, self.scopes


class Anchor(NamedTuple):
    """With no `hashes`, the baseline is the path at `revision`; with neither, there is none."""

    citation: Citation
    revision: str = ""
    blob: str = ""
    """Empty for a folder."""
    hashes: Hashes | None = None
    size: int = 0
    """Of a span or symbol, in bytes that are not white space."""
    copies: int = 1
    """How often the file held this very text."""
    scope: str = ""
    """The symbol around a span."""
    before: str = ""
    after: str = ""
    """Hashes of a span's neighbouring lines; empty if they do not tell it from a twin."""
    block: str = ""
    """A hash of the line that a span is indented under, or `q` inside a comment or string."""
    unique: bool = False
    """Whether it is known that no other file held this text."""
    meaning: Meaning | None = None
    unique_file: bool = False
    """Where other files held the text: whether none was a copy of the whole file."""
    automatic: bool = False
    """Whether the note's text made it, and nobody chose it."""


class Anchors(NamedTuple):
    """`revision` and `verified_at` are the note's own, as they were when we last wrote them."""

    anchors: tuple[Anchor, ...] = ()
    revision: str = ""
    verified_at: str = ""
    damaged: bool = False
    newer: bool = False
    """Written in a later format than we know."""


def write_anchors(anchors: Iterable[Anchor], revision: str, verified_at: str) -> str | None:
    entries = [write_anchor(anchor) for anchor in anchors]
    head = f"{FORMAT} {revision or '-'} {verified_at or '-'}"
    return "; ".join([head, *entries]) if entries else None


def write_anchor(anchor: Anchor) -> str:
    citation = anchor.citation
    fields = {
        "l": citation.lines if citation.start else "",
        "s": _escape(citation.symbol),
        "in": _escape(anchor.scope),
        "r": anchor.revision,
        "b": anchor.blob,
        "h": ".".join(anchor.hashes or ()).rstrip("."),
        "n": anchor.size or "",
        "c": anchor.copies if anchor.copies != 1 else "",
        "x": f"{anchor.before}.{anchor.after}" if anchor.before else "",
        "u": anchor.block,
        "o": "1" if anchor.unique else "",
        "f": "1" if anchor.unique_file else "",
        "a": "1" if anchor.automatic else "",
    }
    if meaning := anchor.meaning:
        form = (meaning.form, meaning.comments, meaning.size or "", meaning.twins or "")
        fields["m"] = ".".join(map(str, form)).rstrip(".") or "-"
        fields |= {"w": meaning.spacing, "d": meaning.related, "p": ".".join(meaning.scopes)}
    pairs = (f"{key}={value}" for key, value in fields.items() if value)
    return " ".join([_escape(citation.path), *pairs])


def read_anchors(text: str) -> Anchors:
    if not text:
        return Anchors()
    head, *entries = text.split(";")
    version, *stamp = head.split() or [""]
    if version != FORMAT or len(stamp) != 2:
        newer = version != FORMAT and re.fullmatch(r"v\d+", version) is not None
        return Anchors(damaged=True, newer=newer)
    anchors, damaged = [], False
    for entry in entries:
        try:
            anchors.append(read_anchor(entry))
        except (ValueError, TypeError):
            damaged = True
            # Its path stays cited, with no baseline, even if it has other anchors.
            anchors += [Anchor(Citation(_unescape(path))) for path in entry.split()[:1]]
    revision, verified_at = (word.strip("-") for word in stamp)
    return Anchors(tuple(anchors), revision, verified_at, damaged)


def stored_anchors(note: Note) -> list[Anchor]:
    """As the header has them, without asking git."""
    return anchors_for(note.files, read_anchors(note.text("anchors")), note.revision)


def citations_of(note: Note) -> tuple[str, ...]:
    """Each as `--files` takes it, from the code root."""
    return tuple(dict.fromkeys(str(anchor.citation) for anchor in stored_anchors(note)))


def anchors_for(files: Iterable[str], stored: Anchors, revision: str | None) -> list[Anchor]:
    """`files` decides what is cited: a path with no anchor falls back to `revision`."""
    by_path: dict[str, list[Anchor]] = {}
    for anchor in stored.anchors:
        by_path.setdefault(anchor.citation.path, []).append(anchor)
    # Appends move the revision, so it cannot stand in for an anchor that was lost.
    fallback = "" if stored.damaged else revision or ""
    found = []
    for path in dict.fromkeys(map(tidy_path, files)):
        found += by_path.get(path) or [Anchor(Citation(path), fallback)]
    return found


def read_anchor(entry: str) -> Anchor:
    path, *pairs = entry.split()
    fields = dict(pair.split("=", 1) for pair in pairs)
    start, _, end = fields.get("l", "0").partition("-")
    citation = Citation(
        _unescape(path), int(start), int(end or start), _unescape(fields.get("s", ""))
    )
    revision, blob, size = fields.get("r", ""), fields.get("b", ""), int(fields.get("n", 0))
    hashes = Hashes(*fields["h"].split(".")) if "h" in fields else None
    if (revision and not _HEX.fullmatch(revision)) or (blob and not _HEX.fullmatch(blob)):
        raise ValueError("an object id that is not hex")
    if not 0 <= citation.start <= citation.end or (blob and not hashes):
        raise ValueError("an impossible anchor")
    if not citation.whole and not (blob and size > 0):
        raise ValueError("a part of a file without its content")
    before, _, after = fields.get("x", "").partition(".")
    return Anchor(
        *(citation, revision, blob, hashes, size),
        copies=int(fields.get("c", 1)),
        scope=_unescape(fields.get("in", "")),
        before=before,
        after=after,
        block=fields.get("u", ""),
        unique="o" in fields,
        meaning=_meaning(fields),
        unique_file="f" in fields,
        automatic="a" in fields,
    )


def _meaning(fields: dict[str, str]) -> Meaning | None:
    if "m" not in fields:
        return None
    form, comments, size, twins, *_ = f"{fields['m'].strip('-')}...".split(".")
    scopes = tuple(filter(None, fields.get("p", "").split(".")))
    rest = (fields.get("w", ""), fields.get("d", ""), scopes)
    return Meaning(form, comments, int(size or 0), int(twins or 0), *rest)


def _escape(text: str) -> str:
    """What would end a field here, or a plain value in YAML, becomes %XX."""
    if text.isprintable() and not _ESCAPED.search(text):
        return text
    return "".join(
        "".join(f"%{byte:02X}" for byte in letter.encode(errors="replace"))
        if _ESCAPED.match(letter) or not letter.isprintable()
        else letter
        for letter in text
    )


def _unescape(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)
