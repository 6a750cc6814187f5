"""Which note each source file becomes: the one it became before, or one with a free slug."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attic.importing.origin import Origin, place_of, read_origin
from attic.store import credentials
from attic.store.layout import Store
from attic.store.note import Note, slug_of
from attic.store.reading import note_keys
from attic.text.naming import numbered_slugs, slugify

_NAMED_BY_FOLDER = ("readme", "index", "memory")


class Earlier(NamedTuple):
    note: Note
    origin: Origin


class Candidate(NamedTuple):
    path: Path
    origin: Origin
    title: str


def imported_before(notes: Iterable[Note]) -> list[Earlier]:
    return [Earlier(note, origin) for note in notes if (origin := read_origin(note))]


def path_of(store: Store, root: Path, origin: Origin) -> Path | None:
    """Where the source was, if that is in the project or near the folder being imported."""
    places = (start / origin.name for start in (store.code_root, root.parent, *root.parents[1:3]))
    return next((place for place in places if place_of(store, place) == origin.place), None)


def match(
    store: Store, root: Path, candidates: Sequence[Candidate], earlier: Sequence[Earlier]
) -> dict[Path, Earlier]:
    """By place; else by the very same text; else, if the old file is gone, by its name or title."""
    by_place: dict[str, Earlier] = {}
    for each in earlier:
        by_place.setdefault(each.origin.place, each)
    matched = {
        c.path: by_place.pop(c.origin.place) for c in candidates if c.origin.place in by_place
    }
    by_clue: dict[tuple[str, str], list[Earlier]] = defaultdict(list)
    for each in by_place.values():
        path, name = path_of(store, root, each.origin), each.origin.name.rpartition("/")[2]
        if not path:  # another machine's, or a folder that was moved
            by_clue["copy", f"{each.origin.blob} {name}"].append(each)
        elif not os.path.lexists(path):
            by_clue["text", each.origin.blob].append(each)
            by_clue["title", each.note.title].append(each)
            if Path(name).stem.lower() not in _NAMED_BY_FOLDER:
                by_clue["name", name].append(each)
    for kind in ("copy", "text", "name", "title") if by_clue else ():
        for path, origin, title in candidates:
            clues = {"copy": f"{origin.blob} {path.name}", "text": origin.blob, "name": path.name}
            alike = by_clue.get((kind, clues.get(kind, title)), ())
            free = [each for each in alike if each.origin.place in by_place]
            if path not in matched and free and (kind in ("copy", "text") or len(free) == 1):
                matched[path] = by_place.pop(free[0].origin.place)
    return matched


def choose_slugs(
    store: Store, names: Mapping[Path, str], matched: Mapping[Path, Earlier]
) -> dict[Path, str]:
    """From the file's name, which is what people and links know it by."""
    taken = {slugify(slug_of(key)) for key in note_keys(store)}
    numbered: dict[str, Iterable[str]] = {}
    slugs = {}
    for path, name in names.items():
        if path in matched:
            slugs[path] = matched[path].note.slug
            continue
        slug = slugify(name) or "note"
        # The top folder's name differs between clones, where the same note must get the same slug.
        if (slug in taken or slug in _NAMED_BY_FOLDER) and path.parent != store.code_root:
            folder = credentials.redact(path.parent.name)
            slug = slugify(f"{folder} {slug}") if slugify(folder) != slug else slug
        choices = numbered.setdefault(slug, numbered_slugs(slug))
        slugs[path] = next(choice for choice in choices if choice not in taken)
        taken.add(slugs[path])
    return slugs
