"""Works out an import without writing to the store, so that a dry run says what a real one does."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Sequence
from itertools import count
from pathlib import Path
from posixpath import dirname
from urllib.parse import unquote

from attic.freshness.code.workspace import Workspace
from attic.freshness.judging.judge import judge_in
from attic.importing import formats, templates
from attic.importing.anchoring import Text, anchor_all
from attic.importing.attaching import Attacher
from attic.importing.composing import Composer, Incoming
from attic.importing.converting import convert
from attic.importing.dating import SHALLOW, Clues, Dated, date_sources
from attic.importing.linking import Links
from attic.importing.matching import Candidate, choose_slugs, imported_before, match, path_of
from attic.importing.origin import Origin, name_of, place_of
from attic.importing.plan import Plan, Planned
from attic.importing.succession import Succession
from attic.importing.walking import Walk, shown, walk
from attic.store.layout import Store
from attic.store.reading import read_notes

Progress = Callable[[int, int], None]
_INDEX_ENTRY = re.compile(
    r"\s*+(?:[-*+]|\d+\.)\s++(?:\*\*)?\[[^\n]{1,300}?\]\(<?([^()<>#]{1,300})>?\)(?:\*\*)?[\s:–—-]*+(.*)"
)
_LONGEST_HOOK = 300


def plan_import(store: Store, path: Path, progress: Progress | None = None) -> Plan:
    """Raises NotFound, InvalidInput past a limit, or GitFailed."""
    store.check()
    found = walk(path)
    hooks, known = _take_out_indexes(found), formats.Formats(found.files)
    templates.leave_out(found, path.resolve(), known)
    root, files = found.root, {each.path: each for each in found.files}
    converted = {p: convert(p, each.text, known, hooks.get(p, "")) for p, each in files.items()}
    with Workspace(store) as workspace:
        blobs = {p: workspace.tree.source("", each.data).blob for p, each in files.items()}
        origins = {p: Origin(name_of(store, p, root), place_of(store, p), blobs[p]) for p in files}
        earlier = imported_before(read_notes(store).notes)
        candidates = [Candidate(p, origins[p], str(converted[p].header["title"])) for p in files]
        matched = match(store, root, candidates, earlier)
        slugs = choose_slugs(store, {p: converted[p].name for p in files}, matched)

        attacher = Attacher(store, found)
        links = Links(store, root, known, attacher)
        for each in files:
            links.add(each, slugs[each], str(converted[each].header["title"]))
        for note, origin in earlier:
            if (place := path_of(store, root, origin)) and place not in files:
                links.add(place, note.slug, note.title)
        for each in files:
            links.add_names(each, converted[each].names, converted[each].blocks)
        links.add_attachments(found, is_one_file=not path.is_dir())

        clues = {
            p: Clues(blobs[p], each.modified, converted[p].edited or converted[p].created)
            for p, each in files.items()
        }
        dates = date_sources(workspace, root, clues)
        incoming = [
            Incoming(
                each, converted[p], origins[p], dates[p], slugs[p], matched.get(p), hooks.get(p, "")
            )
            for p, each in files.items()
        ]
        composer = Composer(workspace, found, links, known, Succession(converted, links))
        planned = _compose(composer, incoming, progress)
        verdicts = judge_in(workspace, [each.note for each in planned])
    notes = (each._replace(verdict=v) for each, v in zip(planned, verdicts, strict=True))
    taken = {shown(each, root) for each in attacher.taken}
    skipped = (e for e in found.skipped if e.code != "not-markdown" or e.source not in taken)
    attached = attacher.needed_by(each.note for each in planned)
    return Plan(path.resolve(), tuple(notes), tuple(sorted(skipped)), attached)


def _take_out_indexes(found: Walk) -> dict[Path, str]:
    """The hooks that MEMORY.md lists. One that is no more than that list is not imported."""
    hooks: dict[Path, str] = {}
    indexes = [each for each in found.files if each.path.name == formats.CLAUDE_INDEX]
    present = {each.path for each in found.files}
    present |= {found.root / each.source for each in found.skipped if indexes}
    for each in indexes:
        listed, has_content = _read_index(each.path, each.text, present)
        hooks |= listed
        if not has_content:
            found.files.remove(each)
            found.skip(each.path, "index", "It only lists the other files, as INDEX.md will.")
    return hooks


def _dated(incoming: Incoming) -> Dated:
    """A note that has baselines, perhaps from a verification, is not taken back before them."""
    earlier = incoming.earlier
    has_baselines = earlier and earlier.origin.baseline != SHALLOW
    return incoming.dated._replace(versions=()) if has_baselines else incoming.dated


def _compose(
    composer: Composer, incoming: Sequence[Incoming], progress: Progress | None
) -> list[Planned]:
    drafts = list(filter(None, map(composer.draft, incoming)))
    waiting = [draft for draft in drafts if draft.text]
    done = count(1)
    inside = [
        e.origin for e in incoming if e.file.path.is_relative_to(composer.workspace.tree.root)
    ]
    sources = {each.origin.blob for each in incoming} | {origin.name for origin in inside}
    sources |= {dirname(origin.name) for origin in inside}
    anchors = anchor_all(
        composer.workspace,
        [Text(draft.text, _dated(draft.incoming)) for draft in waiting],
        sources,
        lambda: progress(next(done), len(waiting)) if progress else None,
    )
    by_slug = {draft.incoming.slug: each for draft, each in zip(waiting, anchors, strict=True)}
    return list(filter(None, (composer.finish(d, by_slug.get(d.incoming.slug)) for d in drafts)))


def _read_index(path: Path, text: str, present: Collection[Path]) -> tuple[dict[Path, str], bool]:
    """Its hooks, and whether it says anything that would be lost with it."""
    hooks, has_content = {}, False
    for line in text.split("\n"):
        entry = _INDEX_ENTRY.fullmatch(line)
        target = Path(os.path.normpath(path.parent / unquote(entry[1]))) if entry else None
        if entry and target and target in present:
            hooks[target] = entry[2]
            has_content |= len(entry[2]) > _LONGEST_HOOK
        elif line.strip() and not re.match(r"#{1,6}\s", line):
            has_content = True
    return hooks, has_content or not hooks
