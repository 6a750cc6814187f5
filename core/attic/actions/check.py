"""Finds the outdated lines of the notes and of the project's own documents."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from attic.actions.review import PATIENCE
from attic.catalog.catalog import Catalog
from attic.catalog.view import View
from attic.freshness.report import Report
from attic.freshness.review import Item, quiet_sources, source_of
from attic.progress import Progress
from attic.store.documents import keys_named
from attic.store.layout import DOCUMENT, Store
from attic.store.reading import is_note_key, note_keys


def check(
    store: Store,
    paths: Sequence[str] = (),
    *,
    base: Path | None = None,
    since: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """With `since`, only what was made wrong after branching from that ref. Writes nothing."""
    documents = store.documents
    chosen_notes, chosen_documents = _chosen(
        store, [(base or store.project) / each for each in paths]
    )
    branched = None
    if since is not None:
        from attic.freshness.judging.branch import branch_point

        if since == "HEAD" and _has_no_commit(store):
            return Report()  # as a hook asks before the first commit, which can outdate nothing
        branched = branch_point(store, since)
    notes = _report(store, chosen_notes, progress) if documents.exists() else Report()
    docs = _report(documents, chosen_documents, progress)
    items = [*docs.items, *notes.items]
    if branched:
        from attic.freshness.judging.branch import outdated_since

        items = list(map(Item._make, outdated_since(store, items, branched)))
    quiet = quiet_sources(
        (source_of(store, note), verdict) for note, verdict in items if verdict.findings
    )
    sources = [each for each in items if each.note.key in quiet]
    report = Report(
        docs.checked + notes.checked,
        tuple(each for each in items if each.note.key not in quiet),
        docs.unreadable + notes.unreadable,
        tuple(sources),
        folder=store.code_path_of(DOCUMENT),
        left_out=store.why_left_out(),
    )
    return report._replace(why_undecided=_why_undecided(store) if report.undecided else "")


def _chosen(store: Store, paths: Iterable[Path]) -> tuple[set[str] | None, set[str] | None]:
    """The keys of the notes and of the documents. None stands for all."""
    if not (paths := list(paths)):
        return None, None
    notes, documents = set[str](), set[str]()
    for path in paths:
        real = path.resolve()
        if real.exists() and real.is_relative_to(store.root):
            key = real.relative_to(store.root).as_posix()
            if is_note_key(key):
                notes.add(key)
            else:
                notes.update(k for k in note_keys(store) if (store.root / k).is_relative_to(real))
        else:
            documents.update(keys_named(store, path))
    return notes, documents


def _report(store: Store, keys: Collection[str] | None, progress: Progress | None) -> Report:
    def read(view: View) -> Report:
        view.judge(keys, progress=progress)
        items = view.items(view.with_findings(keys))
        count = view.count_live() if keys is None else len(keys) - len(view.unreadable)
        return Report(count, tuple(items), view.unreadable)

    return Report() if keys == set() else Catalog(store).ask(read, patience=PATIENCE, only=keys)


def _has_no_commit(store: Store) -> bool:
    from attic.freshness.code.workspace import Workspace

    with Workspace(store) as workspace:
        return not (workspace.past.head or workspace.past.failure)


def _why_undecided(store: Store) -> str:
    from attic.freshness.code.workspace import Workspace

    with Workspace(store) as workspace:
        past = workspace.past
        if not past.head and past.failure:
            return f"There is no history to compare with: {past.failure}."
        if past.is_partial:
            return "This partial clone lacks earlier versions of its files. Clone with no filter."
        if past.history.shallow_edges:
            return "This clone is shallow. Run `git fetch --unshallow`, or set fetch-depth: 0."
    return "Git could not give the history that decides them. Fetch it, and try again."
