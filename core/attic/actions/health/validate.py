"""The rules of a valid store, as a function of its files' contents."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from attic.errors import NotFound, StorageError
from attic.files import INDEX_LIMIT, read_bytes
from attic.progress import Progress
from attic.store import credentials
from attic.store.derived import catch_up
from attic.store.document import Document
from attic.store.fields import KINDS
from attic.store.index_files import parse_index
from attic.store.layout import DECISIONS, INDEX, ITEMS, Store
from attic.store.note import Note, slug_of
from attic.store.note_hooks import reads_as_opening
from attic.store.reading import is_note_key, note_keys, parse_note, read_data
from attic.text.naming import HOOK_LENGTH, legacy_slug
from attic.text.plain import is_conflict_marker, plain_text

Level = Literal["error", "warning"]
INDEX_CODES = ("unlisted", "dangling-line", "duplicate-line")
"""The problems in which the index and the notes disagree."""
Contents = Mapping[str, bytes | StorageError]
"""Files by their path inside `.attic/`; an error stands for one that could not be read."""


@dataclass(frozen=True, slots=True)
class Problem:
    level: Level
    code: str
    """What kind of problem it is, for programs."""
    file: str
    """The path inside `.attic/`."""
    message: str
    slug: str | None = None
    fixable: bool = False
    """Whether `repair` mends it."""
    target: str | None = None
    """For a dangling link, the slug it points to."""

    @property
    def is_of_index(self) -> bool:
        return self.code in INDEX_CODES


def validate(store: Store, progress: Progress | None = None) -> list[Problem]:
    return check_contents(read_contents(store), progress=progress)


def read_contents(store: Store) -> Contents:
    """The notes, the two listings, and any other markdown that a team shares with them."""
    store.require()
    catch_up(store)
    extras = [*store.root.glob("*.md")]
    if not (store.root / "templates").is_symlink():
        extras += store.root.glob("templates/*.md")
    contents: dict[str, bytes | StorageError] = {}
    for name in [*(path.relative_to(store.root).as_posix() for path in extras), *note_keys(store)]:
        try:
            if name in (INDEX, DECISIONS):
                contents[name] = read_bytes(store.root / name, INDEX_LIMIT) or b""
            else:
                contents[name] = read_data(store, name)
        except NotFound:
            continue
        except StorageError as error:
            contents[name] = error
    return contents


def check_contents(
    contents: Contents, *, index: bool = True, progress: Progress | None = None
) -> list[Problem]:
    """Errors first. `index=False` leaves out whether the index agrees with the notes."""
    problems: list[Problem] = []
    texts, readable = {}, set()
    for done, (name, data) in enumerate(contents.items()):
        if progress:
            progress(done, len(contents))
        slug = slug_of(name) if is_note_key(name) else None
        try:
            if isinstance(data, StorageError):
                raise data
            text = plain_text(data)
            problems += _credentials(name, slug, text)
        except (StorageError, ValueError) as error:
            advice = f"Cannot read it: {error}. Save it as UTF-8 text."
            message = advice if isinstance(error, ValueError) else str(error)
            problems.append(Problem("error", "unreadable", name, message, slug))
            continue
        readable.add(name)
        if slug is None:
            texts[name] = text
        else:
            problems += _note_problems(parse_note(name, data), Document.from_bytes(data))
    for name in (INDEX, DECISIONS):
        if any(map(is_conflict_marker, texts.get(name, "").split("\n"))):
            message = "It holds conflict markers from a merge."
            problems.append(Problem("error", "index-conflict", name, message, fixable=True))
    if index and (INDEX in texts or INDEX not in contents):
        problems += _index_problems(texts.get(INDEX, ""), contents, readable)
    return sorted(problems, key=lambda problem: problem.level)


def _credentials(name: str, slug: str | None, text: str) -> Iterator[Problem]:
    for finding in credentials.find(text):
        owner = slug
        if name == INDEX:
            start = text.rfind("\n", 0, finding.start) + 1
            owner = next((entry.slug for entry in parse_index(text[start : finding.start])), None)
        way_out = f"`attic redact {owner}` removes it" if owner else "Remove it from the file"
        message = f"Line {finding.line} holds a credential ({finding.kind}). {way_out}."
        yield Problem("error", "credential", name, message, owner)


def _index_problems(index: str, contents: Contents, readable: set[str]) -> Iterator[Problem]:
    entries = parse_index(index)
    listed = Counter(entry.slug for entry in entries)
    live = {slug_of(key): key for key in contents if is_note_key(key) and key.startswith(ITEMS)}
    for slug, count in listed.items():
        if slug not in live:
            message = f"The index lists {slug}, but there is no such note."
            yield Problem("error", "dangling-line", INDEX, message, slug, fixable=True)
        elif count > 1:
            message = f"The index lists {slug} {count} times."
            yield Problem("error", "duplicate-line", INDEX, message, slug, fixable=True)
    for slug, key in live.items():
        if slug not in listed and key in readable:
            yield Problem("error", "unlisted", key, "It is not in the index.", slug, fixable=True)
    for entry in entries:
        if len(entry.hook) > HOOK_LENGTH:
            message = f"The summary of {entry.slug} is over {HOOK_LENGTH} characters. Shorten it."
            yield Problem("warning", "long-hook", INDEX, message, entry.slug)


def _note_problems(note: Note, document: Document) -> Iterator[Problem]:
    error = partial(Problem, "error", file=note.key, slug=note.slug)
    if note.conflicted:
        yield error("conflict", message="It holds conflict markers. Resolve them in the file.")
    if document.is_unclosed:
        message = "Its header does not end with a line of `---`."
        yield error("missing-key", message=message, fixable=not note.conflicted)
    elif missing := [key for key in ("title", "kind", "date") if not note.text(key)]:
        lacks = f"Its header has no {' or '.join(missing)}." if note.meta else "It has no header."
        yield error("missing-key", message=lacks, fixable=not note.conflicted)
    hook = note.text("hook")
    if (
        note.stated_hooks
        and not note.given_hook
        and not reads_as_opening(hook, note.body, note.meta)
    ):
        message = "Its summary was made from an earlier text. `attic rebuild` brings it up to date."
        yield Problem("warning", "old-hook", note.key, message, note.slug)
    if note.text("kind") not in ("", *KINDS):
        yield error("unknown-kind", message=f"Its kind is not one of {', '.join(KINDS)}.")
    if note.text("date") and not note.date:
        message = "Its date is no date, or could be either of two. Write it as YYYY-MM-DD."
        yield error("malformed-date", message=message)
    yield from _note_warnings(note)


def _note_warnings(note: Note) -> Iterator[Problem]:
    warning = partial(Problem, "warning", file=note.key, slug=note.slug)
    for key in note.ignored_keys:
        message = f"Its {key} is ignored: Attic does not know that value. Correct or remove it."
        yield warning("unknown-trust", message=message)
    if any(re.match(r"[/\\~]|[A-Za-z]:[/\\]", path) for path in note.files):
        message = "It cites an absolute path, which no other clone has. `attic cite` repairs that."
        yield warning("absolute-path", message=message)
    if f"{legacy_slug(note.slug)}.md" != note.key.partition("/")[2]:
        message = "Attic 1.6 cannot address this file name. Use a-z, 0-9 and dashes, then `.md`."
        yield warning("unclean-name", message=message)
