"""How the notes stand in git: which are not committed, and which branches have them."""

from __future__ import annotations

import os
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from attic.git.history import History
from attic.git.repository import branch_label, find_repository, worktree_tops
from attic.git.runner import Git, GitFailed
from attic.store.layout import DECISIONS, INDEX, ITEMS, Store
from attic.store.reading import is_note_key, note_keys

_MOST_BRANCHES = 200
_MOST_COUNTED = 10
_MOST_NAMED = 3


class Branch(NamedTuple):
    name: str
    notes: int
    checked_out: Path | None = None
    """This project in a sibling worktree that is on the branch."""


class Checkout(NamedTuple):
    uncommitted: frozenset[str] = frozenset()
    """The keys of the notes that are new or differ from HEAD's."""
    elsewhere: tuple[Branch, ...] = ()
    """If there is no note here: some branches that have notes, the one with most first."""
    blocked: tuple[str, ...] = ()
    """Branches that git would refuse to switch to, since an index file has changed."""


def checkout(store: Store) -> Checkout:
    """Empty without git."""
    with suppress(GitFailed):
        if store.repository:
            git, folder = Git(store.repository), store.code_path_of(INDEX).removesuffix(INDEX)
            changed = {path.removeprefix(folder): how for path, how in git.status(folder).items()}
            keys = (key for key, how in changed.items() if is_note_key(key) and "D" not in how)
            edited = [folder + name for name in (INDEX, DECISIONS) if _is_edit(changed.get(name))]
            return Checkout(frozenset(keys), notes_elsewhere(store), _blocked(git, edited))
    return Checkout()


def notes_elsewhere(store: Store) -> tuple[Branch, ...]:
    if not store.repository or (store.exists() and note_keys(store)):
        return ()
    git, items = Git(store.repository), store.code_path_of(ITEMS)
    with suppress(GitFailed), closing(History(git)) as history:
        tips = _branches(git, "refs/heads", "refs/remotes")
        tips.pop(branch_label(store.repository), None)
        trees = dict(zip(tips, _ids(git, [f"{tip}:{items}" for tip in tips.values()]), strict=True))
        # `origin/main` says nothing new beside a `main` that has notes.
        having = [n for n, tree in trees.items() if tree and not trees.get(n.partition("/")[2])]
        counts = {
            name: sum(path.endswith(".md") for path in history.tree(tips[name], items))
            for name in having[:_MOST_COUNTED]
        }
        most = sorted(filter(counts.get, counts), key=lambda name: -counts[name])[:_MOST_NAMED]
        return tuple(Branch(name, counts[name], _checked_out(store, name)) for name in most)
    return ()


def _is_edit(status: str | None) -> bool:
    return bool(status and "M" in status and "D" not in status)


def _blocked(git: Git, edited: list[str]) -> tuple[str, ...]:
    """Git carries a change over to another branch only where that has the same file as HEAD."""
    tips = {"HEAD": "HEAD", **_branches(git, "refs/heads")} if edited else {}
    ids = iter(_ids(git, [f"{tip}:{path}" for tip in tips.values() for path in edited]))
    held = {name: [next(ids) for _ in edited] for name in tips}
    return tuple(name for name in tips if held[name] != held["HEAD"])


def _branches(git: Git, *kinds: str) -> dict[str, str]:
    """The tip of each, the latest first."""
    options = ("--sort=-committerdate", f"--count={_MOST_BRANCHES}")
    listed = git.text("for-each-ref", *options, "--format=%(objectname) %(refname)", *kinds)
    rows = (row.split(" ", 1) for row in listed.split("\n") if row)
    return {ref.split("/", 2)[2]: tip for tip, ref in rows if not ref.endswith("/HEAD")}


def _ids(git: Git, names: list[str]) -> list[str]:
    """Empty for one that does not exist."""
    if not names or any("\n" in name for name in names):
        return [""] * len(names)
    asked = os.fsencode("\n".join(names) + "\n")
    rows = git.run("cat-file", "--batch-check=%(objectname)", stdin=asked).split(b"\n")[:-1]
    return ["" if b" " in row else row.decode() for row in rows]


def _checked_out(store: Store, branch: str) -> Path | None:
    assert store.repository
    for top in worktree_tops(store.repository):
        other = find_repository(top)
        if other and other.top == top and branch_label(other) == branch:
            return top / store.project.relative_to(store.code_root)
    return None
