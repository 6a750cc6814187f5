"""Works out an import without writing to the store, so that a dry run says what a real one does."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from posixpath import dirname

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
from attic.importing.memory_index import take_out_indexes
from attic.importing.origin import Origin, name_of, place_of
from attic.importing.plan import Plan, Planned
from attic.importing.succession import Succession
from attic.importing.walking import shown_path, walk
from attic.progress import Progress
from attic.store.layout import Store
from attic.store.reading import read_notes


def plan_import(store: Store, path: Path, progress: Progress | None = None) -> Plan:
    """Raises NotFound, InvalidInput past a limit, or GitFailed."""
    store.check()
    found = walk(path)
    summaries, known = take_out_indexes(found), formats.Formats(found.files)
    templates.leave_out(found, path.resolve(), known)
    root, files = found.root, {each.path: each for each in found.files}
    converted = {p: convert(p, each.text, known, summaries.get(p, "")) for p, each in files.items()}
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
                each,
                converted[p],
                origins[p],
                dates[p],
                slugs[p],
                matched.get(p),
                summaries.get(p, ""),
            )
            for p, each in files.items()
        ]
        composer = Composer(workspace, found, links, known, Succession(converted, links))
        planned = _compose(composer, incoming, progress)
        verdicts = judge_in(workspace, [each.note for each in planned])
    notes = (each._replace(verdict=v) for each, v in zip(planned, verdicts, strict=True))
    taken = {shown_path(each, root) for each in attacher.taken}
    skipped = (e for e in found.skipped if e.code != "not-markdown" or e.source not in taken)
    attached = attacher.needed_by(each.note for each in planned)
    return Plan(path.resolve(), tuple(notes), tuple(sorted(skipped)), attached)


def _dated(incoming: Incoming) -> Dated:
    """A note that has baselines, perhaps from a verification, is not taken back before them."""
    earlier = incoming.earlier
    has_baselines = earlier and earlier.origin.baseline != SHALLOW
    return incoming.dated._replace(versions=()) if has_baselines else incoming.dated


def _compose(
    composer: Composer, incoming: Sequence[Incoming], progress: Progress | None
) -> list[Planned]:
    composed = list(filter(None, map(composer.compose, incoming)))
    waiting = [note for note in composed if note.text]
    done = count(1)
    inside = [
        e.origin for e in incoming if e.file.path.is_relative_to(composer.workspace.tree.root)
    ]
    sources = {each.origin.blob for each in incoming} | {origin.name for origin in inside}
    sources |= {dirname(origin.name) for origin in inside}
    anchors = anchor_all(
        composer.workspace,
        [Text(note.text, _dated(note.incoming)) for note in waiting],
        sources,
        lambda: progress(next(done), len(waiting)) if progress else None,
    )
    by_slug = {note.incoming.slug: each for note, each in zip(waiting, anchors, strict=True)}
    return list(filter(None, (composer.finish(n, by_slug.get(n.incoming.slug)) for n in composed)))
