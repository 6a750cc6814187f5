"""Where a project's notes, and our own data about them, are kept."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from attic.errors import AtticError, NotFound, StorageError, storage_errors
from attic.files import digest, read_text, refuse_link
from attic.git.repository import Repository, find_repository
from attic.git.sparse import first_left_out
from attic.text.naming import legacy_slug
from attic.user.settings import Settings, cache_home

if TYPE_CHECKING:
    from attic.store.events import Event
    from attic.user.identity import Identity

FOLDER = ".attic"
ITEMS = "items"
ARCHIVE = "archive"
ATTACHMENTS = "attachments"
RENAMED = "renamed"
INDEX = "INDEX.md"
DECISIONS = "DECISIONS.md"
LOCAL = ".local"
DOCUMENT = "../"
"""The key of one of the project's own documents is this and its path from the project folder."""
MARKDOWN = (".md", ".mdc", ".mdx", ".markdown", ".cursorrules", ".windsurfrules", ".clinerules")
INDEX_HEADING = "# Attic index"
DECISIONS_HEADING = "# Decisions"
# What can be in a store that has no `items/`, since git does not keep empty folders.
_OURS = frozenset({ARCHIVE, ATTACHMENTS, RENAMED, DECISIONS, "templates", "PROFILE.md"})


class Store:
    """The paths of one project's store, which need not exist yet. Cheap to make and to pickle."""

    holds_documents = False

    def __init__(self, project: Path, settings: Settings) -> None:
        self.project = _existing_folder(project)
        self.settings = settings
        self.root = self.project / FOLDER
        self._identified: tuple[object, Identity] | None = None

    @cached_property
    def repository(self) -> Repository | None:
        return find_repository(self.project)

    @property
    def code_root(self) -> Path:
        """What cited paths are relative to."""
        return self.repository.top if self.repository else self.project

    @property
    def documents(self) -> DocumentStore:
        return DocumentStore(self.project, self.settings)

    def holding(self, *keys: str) -> Store:
        """The store of the documents if all these keys are of documents, and else this one."""
        is_elsewhere = all(key.startswith(DOCUMENT) for key in keys) and not self.holds_documents
        return self.documents if is_elsewhere else self

    def path_of(self, key: str) -> str:
        return path_of(self.project, key)

    def code_path_of(self, key: str) -> str:
        """As git names the file."""
        within = "/".join(self.project.parts[len(self.code_root.parts) :])
        return path_of(within, key).lstrip("/")

    @cached_property
    def cache_dir(self) -> Path:
        """Disposable, and this worktree's own. It may be missing or unwritable."""
        return cache_of(self.project, self.settings)

    @cached_property
    def local(self) -> Path:
        """The part of the store that git ignores."""
        return self.root / LOCAL

    @property
    def data_dir(self) -> Path:
        """Lasting, and shared by every worktree of the repository. It may be unwritable."""
        return self.identity.folder

    @property
    def identity(self) -> Identity:
        from attic.user.identity import identity_stamp

        known = self._identified
        # The window holds a Store for days, in which another project can take this path.
        if known and (
            known[0] == identity_stamp(self, known[1]) or not os.path.isdir(self.project)
        ):
            return known[1]
        return self._identify(claim=False)

    def claim_data_dir(self) -> Path:
        """`data_dir`, for one who will write there: from now on it follows the project."""
        return (self._identify(claim=True) if os.path.isdir(self.project) else self.identity).folder

    def _identify(self, *, claim: bool) -> Identity:
        from attic.user.identity import identify, identity_stamp

        # As it is now: `repository` may be from before `git init`.
        found = identify(Store(self.project, self.settings), claim=claim)
        self._identified = identity_stamp(self, found), found
        return found

    def exists(self) -> bool:
        return os.path.lexists(self.root)

    def require(self) -> None:
        """Raises unless there is a store here that is safe to use."""
        self.check()
        if not self.exists():
            raise NotFound(
                f"There is no attic in {self.project}. Run `attic init`, or stash a first note."
            )

    def check(self) -> None:
        """Raises if `.attic` is hidden or someone else's, or would lead us out of the project."""
        for name in ("", ITEMS, ARCHIVE, INDEX, DECISIONS, LOCAL):
            refuse_link(self.root / name)
        if reason := self.why_left_out():
            raise StorageError(reason)
        if self.exists() and self._is_foreign():
            raise StorageError(
                f"{self.root} is not an Attic store: it holds other things. "
                "Rename it, or choose another project folder."
            )

    def why_left_out(self) -> str:
        """Empty unless a sparse checkout hides it. A store begun here would replace its index."""
        is_whole = os.path.isdir(self.root / ITEMS) and os.path.isfile(self.root / INDEX)
        if is_whole or not first_left_out(self.repository, [self.root]):
            return ""
        folder = self.root.relative_to(self.code_root).as_posix()
        return (
            f"This sparse checkout leaves out the notes in {self.root}. "
            "Add that folder to it. "
            f"Run `git sparse-checkout add {folder}` in {self.code_root}."
        )

    def _is_foreign(self) -> bool:
        if os.path.isdir(self.root / ITEMS):
            return False
        if not os.path.isdir(self.root):
            return True
        with storage_errors(f"read {self.root}"):
            names = {name for name in os.listdir(self.root) if not name.startswith(".")}
        if INDEX in names:
            return INDEX_HEADING.lower() not in read_text(self.root / INDEX).lower()
        if ARCHIVE in names:
            with storage_errors(f"read {self.root / ARCHIVE}"):
                retired = os.listdir(self.root / ARCHIVE)
            if any(not name.lower().endswith(".md") and name[0] != "." for name in retired):
                return True
        return bool(names - _OURS)


class DryRunStore(Store):
    """A store on which a write passes every check, and is then only noted down."""

    outcome: Event | None = None


class DocumentStore(Store):
    """The project's own documents, such as CLAUDE.md, in place of its notes. Needs no `.attic/`.

    It has a catalog and an index of its own, so a question about the notes never pays for them.
    """

    holds_documents = True

    @cached_property
    def cache_dir(self) -> Path:
        return cache_of(self.project, self.settings) / "documents"

    def require(self) -> None:
        pass

    def check(self) -> None:
        pass

    def exists(self) -> bool:
        """Whether there is a store of notes, whose lock a write then takes."""
        with suppress(AtticError):
            Store(self.project, self.settings).require()
            return True
        return False


def is_document_key(key: str) -> bool:
    """Only markdown, and only inside the project: such a key may be written to."""
    if not key.startswith(DOCUMENT) or not key.lower().endswith(MARKDOWN) or not key.isprintable():
        return False
    if os.name == "nt" and ("\\" in key or ":" in key):
        return False
    return {"", ".", "..", ".git", FOLDER}.isdisjoint(key[len(DOCUMENT) :].lower().split("/"))


def file_of(key: str) -> str:
    """The path from the project folder."""
    return key[len(DOCUMENT) :] if key.startswith(DOCUMENT) else f"{FOLDER}/{key}"


def path_of(project: str | Path, key: str) -> str:
    return f"{project}/{file_of(key)}"


def cache_of(project: Path, settings: Settings) -> Path:
    return cache_home(settings) / name_by_path(project.name, project)


def name_by_path(label: str, path: Path) -> str:
    return f"{legacy_slug(label)[:30] or 'project'}-{digest(os.fsencode(path))}"


def find_project(start: Path) -> Path:
    """The nearest folder with a store, looking up as far as the git root; else that root.

    Outside git there is no root to stop at, so the search ends below the home folder.
    """
    start = _existing_folder(start)
    repository = find_repository(start)
    home = Path(os.path.realpath(os.path.expanduser("~")))
    passed: list[Path] = []
    for folder in (start, *start.parents):
        if not repository and folder != start and (folder == home or not _is_own(folder)):
            break
        if os.path.lexists(folder / FOLDER) or (repository and folder == repository.top):
            hidden = first_left_out(repository, passed)
            return hidden.parent if hidden else folder
        passed.append(folder / FOLDER)
    return start


def project_among(store: Store, folders: Iterable[Path]) -> Path:
    """Where an agent that began in the store's project and now works in those folders has it."""
    ours = store.repository
    for folder in filter(os.path.isdir, folders):
        theirs = find_repository(folder.resolve())
        if not ours and not store.exists():  # it was started in no project, such as in a home
            return find_project(folder)
        if ours and theirs and ours.common_dir.resolve() == theirs.common_dir.resolve():
            same = theirs.top / store.project.relative_to(ours.top)
            return same if os.path.isdir(same) else theirs.top
    return store.project


def named_project(exactly: str | None) -> Path:
    """The project of a command: the folder given, else a coding agent's, else the one we are in."""
    if exactly:
        return _existing_folder(Path(exactly))
    named = os.environ.get("CLAUDE_PROJECT_DIR") or os.environ.get("CODEX_PROJECT_DIR")
    with storage_errors("use the working directory"):
        return find_project(Path(named or os.getcwd()))


def _is_own(folder: Path) -> bool:
    """A store in a shared folder such as /tmp could be anyone's."""
    status = folder.stat()
    return os.name == "nt" or (status.st_uid == os.getuid() and not status.st_mode & 0o002)


def _existing_folder(path: Path) -> Path:
    if not os.path.isdir(path):
        problem = "is not a folder" if os.path.exists(path) else "does not exist"
        raise NotFound(f"{path} {problem}. Give the path of a project folder.")
    return path.resolve()
