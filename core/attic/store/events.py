"""One write, as a value and as a file: a line of JSON, then the texts before and after."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from attic.store.layout import is_document_key
from attic.store.reading import is_note_key
from attic.text.naming import make_hook

FORMAT = 1


class Version(NamedTuple):
    key: str
    data: bytes


class FileChange(NamedTuple):
    """What one write does to one note. Nothing before means that it makes the note."""

    before: Version | None
    after: Version
    hook: str = ""
    """The hook on its index line before, which for a 1.6 note is in no other place."""


class Event(NamedTuple):
    id: str
    """The time in nanoseconds, so ids sort by age."""
    steps: tuple[FileChange, ...]
    via: str
    action: str
    project: str
    """The worktree it happened in."""
    author: str = ""
    decision: str = ""
    """The line it adds to DECISIONS.md."""
    undoes: str = ""
    draft: str = ""
    """The id of the draft that it applied."""
    reason: str = ""
    """In a draft: why it is proposed."""
    evidence: str = ""
    """In a draft: a fingerprint of the code that its notes cited then."""
    attached: str = ""
    """The attachments that it brought into the store, a name on each line."""
    removed: str = ""
    """The keys, one on each line, that it moved notes to and then took out of the store."""
    pair: str = ""
    """A token that it shares with its other half, a write to the project `partner`."""
    partner: str = ""

    @property
    def time(self) -> float:
        return int(self.id) / 1e9


class Outline(NamedTuple):
    """What an event's first line tells, without its texts."""

    project: str
    steps: tuple[tuple[str, str], ...]
    """Each note's key before, which is empty for a new note, and after."""

    @property
    def first_key(self) -> str:
        _, after = self.steps[0]
        return after


_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
_TEXT_FIELDS = Event._fields[2:]


def serialise(event: Event) -> bytes:
    versions = [version for step in event.steps for version in (step.before, step.after)]
    head = {
        "format": FORMAT,
        **{name: value for name in _TEXT_FIELDS if (value := getattr(event, name))},
        "hooks": [step.hook for step in event.steps],
        "versions": [version and [version.key, len(version.data)] for version in versions],
    }
    texts = (version.data for version in versions if version)
    return b"".join([json.dumps(head).encode(), b"\n", *texts])


def deserialise(event_id: str, data: bytes) -> Event | None:
    """None for a file that is damaged, from a later release, or names a path that is no note."""
    line, _, texts = data.partition(b"\n")
    try:
        head = json.loads(line)
        fields = {name: str(head.get(name) or "") for name in _TEXT_FIELDS}
        return Event(event_id, _steps(head, texts), **fields) if head["format"] == FORMAT else None
    except _DAMAGE:
        return None


def outline(line: bytes) -> Outline | None:
    try:
        head = json.loads(line)
        keys = [str(entry[0]) if entry else "" for entry in head["versions"]]
        steps = tuple(zip(keys[::2], keys[1::2], strict=True))
        return Outline(str(head["project"]), steps) if steps else None
    except _DAMAGE:
        return None


def _steps(head: Any, texts: bytes) -> tuple[FileChange, ...]:
    versions: list[Any] = []
    start = 0
    for entry in head["versions"]:
        if entry is None:
            versions.append(None)
            continue
        key, end = entry[0], start + int(entry[1])
        if not is_note_key(key) and not is_document_key(key):
            raise ValueError("not the key of a note")
        versions.append(Version(key, texts[start:end]))
        start = end
    if not versions or start != len(texts) or None in versions[1::2]:
        raise ValueError("not a whole event")
    for before, after in zip(versions[::2], versions[1::2], strict=True):
        keys = {before and before.key, after.key}
        if len(keys) > 1 and any(key and is_document_key(key) for key in keys):
            raise ValueError("a project document is never made or moved")
    hooks = (make_hook(hook) for hook in head["hooks"])
    return tuple(map(FileChange._make, zip(versions[::2], versions[1::2], hooks, strict=True)))
