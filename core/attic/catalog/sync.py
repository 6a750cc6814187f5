"""Brings the catalog in step with the notes, and drops each verdict that no longer holds."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Collection
from typing import TYPE_CHECKING

from attic import __version__
from attic.catalog.entry import shown, summarise
from attic.catalog.schema import AMONG
from attic.catalog.tables import Damaged, Tables, storable
from attic.errors import NotFound, StorageError
from attic.freshness.citation import folders_of
from attic.freshness.code import grounds
from attic.freshness.verdict import WORDING
from attic.git.repository import branch_label, head_state
from attic.stamps import UNSETTLED, file_stamp, is_settled, proof_of
from attic.store.derived import catch_up
from attic.store.index_files import listed_hooks
from attic.store.layout import INDEX, ITEMS, MARKDOWN, Store
from attic.store.note import Note, slug_of
from attic.store.outdated_hooks import earlier_in_history, made_from_earlier_text
from attic.store.reading import Listing, Unreadable, read_note, scan, stamps_of

if TYPE_CHECKING:
    from attic.freshness.code.workspace import Workspace

_MOST_HELD = 30_000_000
"""Characters of the notes just read that are kept in hand for judging."""
_MOST_SIFTED = 3000
_NEEDING = "SELECT key FROM verdicts WHERE needs > 0 AND needs & ?"


def sync_notes(store: Store, tables: Tables, only: Collection[str] | None = None) -> Listing:
    """The notes that had to be read, as far as there is room, and those that cannot be."""
    catch_up(store)
    began = time.time_ns()
    index = proof_of(file_stamp(store.root / INDEX), began)
    folder = proof_of(file_stamp(store.root / ITEMS), began)
    if only is None:
        stamps, known = scan(store), dict(tables.run("SELECT key, stamp FROM notes"))
    else:
        rows = tables.run(f"SELECT key, stamp FROM notes WHERE key {AMONG}", (json.dumps([*only]),))
        stamps, known = stamps_of(store, only), dict(rows)
    changed = {key for key, stamp in stamps.items() if known.get(key) != proof_of(stamp)}
    # A note's hook can change in INDEX.md alone. Without `hooks`, each is looked up by itself.
    hooks, same_index = None, index == tables.state.get("index") != UNSETTLED
    if not same_index and only is None:
        hooks = listed_hooks(store)
        rows = tables.run(f"SELECT key, slug, listed_hook FROM notes WHERE key GLOB '{ITEMS}/*'")
        changed |= {key for key, slug, hook in rows if storable(hooks.get(slug, "")) != hook}
    else:
        changed = changed if same_index else set(stamps)
        to_look_up = changed - known.keys() if same_index else changed
        if sum(key.startswith(ITEMS) for key in to_look_up) > 1:
            hooks = listed_hooks(store)
    gone, held, unreadable, room = known.keys() - stamps.keys(), [], [], _MOST_HELD
    doubted: list[Note] = []
    for key in sorted(changed - gone):
        try:
            own = _listed_hook(tables, key) if hooks is None and same_index else hooks
            note = read_note(store, key, own)
        except (NotFound, StorageError) as error:
            gone |= {key} & known.keys()
            unreadable += [Unreadable(key, str(error))] if isinstance(error, StorageError) else []
            continue
        proof, modified = proof_of(stamps[key], began), stamps[key][1]
        if key not in known or not _restamp(tables, note, proof, modified):
            _update(store, tables, note, proof, modified, key in known)
            doubted += [note] if note.listed_hook and note.may_have_old_hook else []
        held += [note] if (room := room - len(note.body)) > 0 else []
    outdated = made_from_earlier_text(doubted, earlier_in_history(store, doubted))
    for note in (note for note in doubted if note.key in outdated):
        tables.run(
            "UPDATE notes SET hook = ?, hook_is_given = 0 WHERE key = ?",
            (shown(note.made_hook), note.key),
        )
    if gone:
        tables.remove_notes(gone)
        tables.set_state(last_removal=tables.serial)
    if only is None:
        # From these a hook can tell that no note has changed, without reading a row for each.
        settled = all(is_settled(stamps[key], began) for key in changed - gone)
        live = (stamp for key, stamp in stamps.items() if key.startswith(ITEMS))
        times = sum(modified + changed for _, modified, changed, _ in live)
        tables.set_state(index=index, folder=folder, times=str(times) if settled else "")
    return Listing(tuple(held), tuple(unreadable))


def _listed_hook(tables: Tables, key: str) -> dict[str, str] | None:
    """What the index, which has not changed, says of a note; None if it has to be looked up."""
    found = tables.column("SELECT listed_hook FROM notes WHERE key = ?", storable(key))
    return {slug_of(key): found[0]} if found else None


def _restamp(tables: Tables, note: Note, proof: int, modified: int) -> bool:
    """Renews the stamp of a row that is otherwise up to date. False if it is not."""
    same = (note.key, note.version, storable(note.listed_hook), modified)
    updated = tables.run(
        "UPDATE notes SET stamp = ? WHERE key = ? AND version = ? AND listed_hook = ?"
        " AND modified = ?",
        (proof, *same),
    )
    return updated.rowcount > 0


def _update(
    store: Store, tables: Tables, note: Note, proof: int, modified: int, is_known: bool
) -> None:
    entry = summarise(store, note, modified)
    if is_known:
        was = tables.run("SELECT version, hook, modified FROM notes WHERE key = ?", (note.key,))
        version, *before = was.fetchone()
        if version == note.version:  # so its verdict stands
            tables.run(
                "UPDATE notes SET stamp = ?, listed_hook = ?, hook = ?, modified = ?,"
                " hook_is_given = ?, serial = coalesce(?, serial) WHERE key = ?",
                (
                    *(proof, storable(note.listed_hook), entry.hook, modified),
                    bool(note.given_hook),
                    None if before == [entry.hook, modified] else tables.serial,
                    note.key,
                ),
            )
            return
        tables.remove_notes([note.key])
    tables.put_note(entry, note, proof)


def sync_verdicts(store: Store, tables: Tables) -> None:
    repository = store.repository
    setting = f"{__version__} {repository and repository.git_dir!r}"
    if setting != tables.state.get("setting"):
        tables.drop_verdicts("SELECT key FROM verdicts")
        tables.run("DELETE FROM evidence")
        tables.set_state(setting=setting, head_state="", head="", short_head="", dirty=None)
    labels = {cause: wording.label for cause, wording in WORDING.items()}
    tables.set_state(labels=json.dumps(labels), git_files=json.dumps(_git_files(store)))
    tables.drop_verdicts(_NEEDING, grounds.UNTRACEABLE)
    if repository:
        _sync_with_git(store, tables)
    # After HEAD was read. Git moves it last, so no verdict is older than the HEAD that we record.
    root = f"{store.code_root}/"
    stamps = tables.run("SELECT path, stamp FROM paths").fetchall()
    if changed := [path for path, was in stamps if was != proof_of(file_stamp(root + path))]:
        tables.drop_verdicts(f"SELECT key FROM grounds WHERE path {AMONG}", json.dumps(changed))


def _git_files(store: Store) -> dict[str, int]:
    """The stamps that a commit, checkout or fetch changes, for a hook to compare."""
    files, began = [store.project / ".git"], time.time_ns()
    if repository := store.repository:
        own, common = repository.git_dir, repository.common_dir
        files = [own / name for name in ("HEAD", "FETCH_HEAD", "reftable")]
        files += [common / name for name in ("packed-refs", "reftable", "shallow", "objects/pack")]
        files.append(common / "refs/heads" / branch_label(repository))
    return {str(file): proof_of(file_stamp(file), began) for file in files}


def _sync_with_git(store: Store, tables: Tables) -> None:
    assert store.repository
    own, common = store.repository.git_dir, store.repository.common_dir
    for name, need, files in (
        (
            "objects",
            grounds.OBJECTS,
            (own / "FETCH_HEAD", common / "shallow", common / "objects/pack"),
        ),
        ("excludes", grounds.TREE, (common / "info/exclude", own / "info/sparse-checkout")),
    ):
        if (state := repr([*map(file_stamp, files)])) != tables.state.get(name):
            tables.drop_verdicts(_NEEDING, need)
            tables.set_state(**{name: state})
    if not tables.column(f"{_NEEDING} LIMIT 1", grounds.TREE):
        tables.set_state(dirty=None)
    state = ascii(head_state(store.project)[0])
    if state == tables.state["head_state"] and tables.state.get("dirty") is None:
        return  # without starting git
    from attic.freshness.code.workspace import Workspace

    with Workspace(store) as workspace:
        touched = _follow_head(workspace, tables) if state != tables.state["head_state"] else set()
        if (noted := tables.state.get("dirty")) is not None:
            before, now = _read_dirty(noted), record_dirty(workspace, tables, time.time_ns())
            differing = {p for p in before.keys() | now.keys() if before.get(p) != now.get(p)}
            differing |= {path for path, (_, proof) in before.items() if proof == UNSETTLED}
            failed = touched is None or workspace.past.failure
            _drop_touched(workspace, tables, None if failed else differing.union(touched or ()))
        tables.set_state(head_state="" if workspace.past.failure else state)


def _follow_head(workspace: Workspace, tables: Tables) -> set[str] | None:
    """The paths that its move touched, if any verdict may care; None if there is no telling."""
    past, old = workspace.past, tables.state["head"]
    new = (past.commit("HEAD") or "") if past.head else ""
    tables.set_state(head=new, short_head=past.head)
    if old == new:
        return set()
    if not old or not new:
        tables.drop_verdicts("SELECT key FROM verdicts")
        return set()
    tables.drop_verdicts(_NEEDING, grounds.HEAD)
    if keys := tables.column(_NEEDING, grounds.OWN_COMMIT):
        files = {workspace.store.code_path_of(key): key for key in keys}
        past.prefetch((), [(commit, file) for commit in (old, new) for file in files])
        taken_in = [k for f, k in files.items() if past.entry(old, f) != past.entry(new, f)]
        tables.drop_verdicts("SELECT value FROM json_each(?)", json.dumps(taken_in))
    back_at = "cause = 'uncited' AND revision = substr(?, 1, length(revision))"
    tables.drop_verdicts(f"SELECT key FROM notes WHERE status != '' AND {back_at}", new)
    return past.touched_between(old, new) if tables.state.get("dirty") is not None else set()


def record_dirty(workspace: Workspace, tables: Tables, since: int) -> dict[str, list[object]]:
    """Records how the working tree differs from HEAD, as it has since that time."""
    paths, tree = workspace.past.uncommitted, workspace.tree
    marks = tree.listing if paths and not workspace.past.failure else {}
    dirty: dict[str, list[object]] = {
        path: [marks.get(path), proof_of(file_stamp(os.path.join(tree.root, path)), since)]
        for path in paths
    }
    tables.set_state(dirty=json.dumps(dirty))
    return dirty


def _read_dirty(text: str) -> dict[str, list[object]]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise Damaged from error


def _drop_touched(workspace: Workspace, tables: Tables, paths: Collection[str] | None) -> None:
    if paths is None or any(path.endswith(".gitignore") for path in paths):
        tables.drop_verdicts(_NEEDING, grounds.TREE)
        return
    if not paths:
        return
    around = json.dumps([*{each for path in paths for each in (".", *folders_of(path), path)}])
    tables.drop_verdicts(
        f"SELECT key FROM grounds JOIN verdicts USING (key) WHERE needs & ? AND path {AMONG}",
        *(grounds.TREE, around),
    )
    sought = set(tables.column("SELECT DISTINCT clue FROM sought"))
    found = sought if len(paths) > _MOST_SIFTED else {grounds.ANYTHING}
    for path in paths if sought - found else ():
        if source := workspace.tree.peek(path):
            # No claim holds in a document, so mending one leaves the others' findings alone.
            text = b"" if path.lower().endswith(MARKDOWN) else source.text
            words = grounds.words_in(os.fsencode(f"{path} ") + text)
            found |= sought & grounds.clues(source.compact_rows, source.names, words)
    tables.drop_verdicts(f"SELECT key FROM sought WHERE clue {AMONG}", json.dumps([*found]))
