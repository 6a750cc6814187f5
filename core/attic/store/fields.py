"""The fields of a note's header, in the order in which they are written.

Reading, quoting, checking, merging and searching all follow from this table.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

KINDS = ("finding", "decision", "plan", "output", "note")
TYPES = ("finding", "decision", "note", "failed-approach", "workaround")
CONFIDENCES = ("unknown", "unverified", "verified")
_STATUSES = ("needs-review", "current", "possibly-stale", "unknown", "archived")


class Field(NamedTuple):
    shape: Literal["text", "word", "date", "address", "list", "text list"] = "text"
    """Text is quoted where a reader would misread it. Attic 1.6 never unquotes, so no other is.

    A word is read in lower case. A new field must be a scalar, since 1.6 breaks unknown lists.
    """
    choices: tuple[str, ...] = ()
    trust: bool = False
    """Whether it is one of the keys that notes from before Attic 1.6 lack."""
    merge: Literal["conflict", "union", "latest", "lowest", "ours", "either", "cited"] = "conflict"
    """When both sides changed it.

    `lowest` is the first of `choices`. With `ours`, their value is kept in the body; with `either`
    it is dropped. The `cited` fields merge together, in `freshness.anchors.merging`.
    """
    scanned_as: str = ""
    """Its name in a refusal, if what a caller gives for it is scanned for credentials."""
    searched: bool = False
    """Whether search reads it as part of the body."""

    @property
    def is_list(self) -> bool:
        return self.shape in ("list", "text list")

    @property
    def is_bare(self) -> bool:
        return self.shape in ("word", "date", "address")


FIELDS = {
    "title": Field(scanned_as="title"),
    "kind": Field("word", KINDS, merge="ours"),
    "date": Field("date", merge="latest"),
    "tags": Field("list", merge="union", scanned_as="tags"),
    "pinned": Field("word"),
    "type": Field("word", TYPES, trust=True, merge="ours"),
    "confidence": Field("word", CONFIDENCES, trust=True, merge="lowest"),
    "freshness": Field("word", _STATUSES, trust=True),
    "status": Field("word", ("archived", "active"), trust=True),
    "revision": Field("word", trust=True, merge="cited"),
    "verified_at": Field("date", trust=True, merge="cited"),
    "files": Field("list", trust=True, merge="cited", scanned_as="cited files"),
    # A command that holds a credential is dropped, not refused.
    "commands": Field("text list", trust=True, merge="union", searched=True),
    "source_url": Field(
        "address", trust=True, merge="ours", scanned_as="source URL", searched=True
    ),
    "hook": Field(merge="ours", scanned_as="hook"),
    "hook_from": Field(merge="either"),
    "why": Field(merge="ours", scanned_as="reason", searched=True),
    "formerly": Field(merge="either"),
    "superseded_by": Field("word", merge="ours"),
    "merged_into": Field("word", merge="ours"),
    "verified_by": Field(merge="cited"),
    "anchors": Field(merge="cited"),
    "verified_text": Field(merge="either"),
    "alarm": Field(merge="either"),
    "flagged_after": Field(merge="either"),
    "earlier_revisions": Field(merge="either"),
    "settled": Field(merge="either"),
    "record": Field("word", ("true", "false")),
}
_UNKNOWN = Field()


def field_of(key: str) -> Field:
    """A key that someone else added is plain text."""
    return FIELDS.get(key, _UNKNOWN)
