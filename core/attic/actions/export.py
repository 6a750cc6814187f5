"""Notes as JSON lines or as one markdown file, for reading outside Attic."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from attic.actions.group import Bound, Group
from attic.actions.search import select_notes
from attic.errors import InvalidInput, storage_errors
from attic.files import write_atomic
from attic.freshness.anchor import citations_of
from attic.freshness.verdict import Verdict
from attic.search.query import Query
from attic.store import credentials
from attic.store.layout import FOLDER, Store
from attic.store.note import Note
from attic.text.dates import today
from attic.text.markdown.links import link_slug
from attic.text.markdown.portable import code_span, literal, portable_markdown
from attic.text.plain import counted

JSONL, MARKDOWN = "jsonl", "markdown"


class Export(NamedTuple):
    notes: tuple[tuple[Note, Verdict | None], ...]
    project: str
    warnings: tuple[str, ...]

    def markdown(self) -> str:
        return "\n".join(_markdown(self))


def export(
    store: Store, query: Query, *, limit: int | None = None, freshness: bool = True
) -> Export:
    """In the query's order."""
    items, _, warnings = select_notes(store, query, limit, freshness=freshness)
    warnings += [
        f"{note.slug} holds what looks like a credential. `attic redact {note.slug}` removes it."
        for note, _ in items
        if credentials.find("\n".join([*map(note.text, note.meta), note.body]))
    ]
    return Export(tuple(items), store.project.name, tuple(warnings))


def format_for(path: Path | None) -> str:
    return MARKDOWN if path and path.suffix.lower() in (".md", ".markdown") else JSONL


def write_export(path: Path, text: str, *, replace: bool) -> None:
    path = Path(os.path.realpath(path))
    if FOLDER in path.parts:
        raise InvalidInput(f"{path} is inside an attic. Export to a file outside {FOLDER}/.")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InvalidInput(f"{path} is not a file. Give the name of a file to write.")
    if os.path.exists(path) and not replace:
        raise InvalidInput(f"{path} exists. Choose another name, or pass --force to replace it.")
    with storage_errors(f"write {path}"):
        write_atomic(path, text.encode(errors="replace"))


def _markdown(found: Export) -> Iterator[str]:
    slugs = {link_slug(note.slug) for note, _ in found.notes}
    yield f"# Notes on {literal(found.project)}\n"
    yield f"{counted(len(found.notes), 'note')}, as of {today()}.\n"
    for note, _ in found.notes:
        yield f"- [{literal(note.title)}](#{link_slug(note.slug)})"
    for note, verdict in found.notes:
        slug = link_slug(note.slug)
        facts = [
            code_span(note.handle),
            *map(literal, (note.kind, note.date, ", ".join(note.tags))),
        ]
        facts += [f"**{verdict.label}**" if verdict else "", literal(note.source_url or "")]
        yield f'\n<a id="{slug}"></a>\n\n## {literal(note.title)}\n'
        yield " · ".join(filter(None, facts)) + "\n"
        if cited := citations_of(note):
            yield "Cites " + ", ".join(code_span(str(each)) for each in cited) + "\n"
        if verdict and verdict.needs_attention:
            yield f"> {literal(verdict.reason)}\n"
        yield portable_markdown(note.body, slug, slugs)
    yield ""


class Exports(Group):
    select = Bound(export)
    format_for = staticmethod(format_for)
    write = staticmethod(write_export)
