"""Notes as JSON lines or as one markdown file, for reading outside Attic."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attic.actions.group import Bound, Group
from attic.actions.recall import read_judged
from attic.actions.search import select_notes
from attic.errors import InvalidInput, storage_errors
from attic.files import write_atomic
from attic.freshness.anchor import citations_of
from attic.freshness.verdict import Verdict
from attic.search.query import Query
from attic.store import attachments, credentials
from attic.store.layout import FOLDER, Store
from attic.store.link_targets import link_targets
from attic.store.note import Note
from attic.text.dates import today
from attic.text.markdown.links import link_slug
from attic.text.markdown.portable import code_span, literal, portable_markdown
from attic.text.markdown.rewriting import Link, retargeted, unlinked
from attic.text.naming import LINK_START, slugify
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
    return _export(store, items, warnings)


def export_keys(store: Store, keys: list[str]) -> Export:
    return _export(store, read_judged(store, keys, True), [])


def _export(
    store: Store, items: Sequence[tuple[Note, Verdict | None]], warnings: list[str]
) -> Export:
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
    if not os.path.isdir(path.parent):
        raise InvalidInput(f"There is no folder {path.parent}. Make it, or export to another.")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InvalidInput(f"{path} is not a file. Give the name of a file to write.")
    if os.path.exists(path) and not replace:
        raise InvalidInput(f"{path} exists. Choose another name, or pass --force to replace it.")
    with storage_errors(f"write {path}"):
        write_atomic(path, text.encode(errors="replace"))


def write_markdown(store: Store, path: Path, found: Export, *, replace: bool) -> None:
    """The attachments are copied into a folder beside it."""
    folder = path.with_name(f"{slugify(path.stem) or 'notes'}-attachments")
    names = dict.fromkeys(name for note, _ in found.notes for name in note.attachments)
    text = found.markdown()
    for name in names:
        text = text.replace(f"]({LINK_START}{name}", f"]({folder.name}/{name}")
    write_export(path, text, replace=replace)
    with storage_errors(f"write {folder}"):
        for name in names:
            if (data := attachments.content_of(store, name)) is not None:
                folder.mkdir(exist_ok=True)
                write_atomic(folder / name, data)


def _with_titles(body: str, targets: Mapping[str, Note]) -> str:
    """As the window shows them: `[[slug]]` by its title, and a link by any name of its note."""

    def titled(link: Link) -> str | None:
        note, is_wiki = targets.get(link.name), body.startswith("[[", link.span[0])
        if not note or link.label or not is_wiki:
            return None
        return f"[[{note.name}|{re.sub(r'[][|]', '', note.title)[:200] or note.name}]]"

    def slug_for(link: Link) -> str | None:
        return targets[link.name].name if link.name in targets else None

    return retargeted(unlinked(body, titled), slug_for)


def _markdown(found: Export) -> Iterator[str]:
    slugs = {note.name for note, _ in found.notes}
    targets = link_targets(note for note, _ in found.notes)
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
        if note.fate:
            yield portable_markdown(f"> {note.fate}.", slug, slugs) + "\n"
        elif verdict and verdict.needs_attention:
            yield f"> {literal(verdict.reason)}\n"
        yield portable_markdown(_with_titles(note.body, targets), slug, slugs)
    yield ""


class Exports(Group):
    select = Bound(export)
    of = Bound(export_keys)
    write_markdown = Bound(write_markdown)
    format_for = staticmethod(format_for)
    write = staticmethod(write_export)
