"""Finds out, for `attic doctor`, whether git would still run the commit check."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from attic.actions.health.validate import Problem
from attic.errors import AtticError
from attic.git.repository import Repository
from attic.git.runner import Git
from attic.sharing import git_hooks, lefthook
from attic.sharing.blocks import has_block
from attic.sharing.clone import ATTRIBUTES_FILE, recorded_program
from attic.store.layout import Store


def check_problems(store: Store) -> list[Problem]:
    """What keeps the commit check from running. A project that was never set up has none."""
    with suppress(AtticError, OSError):
        if repository := store.repository:
            marked = (store.root / ATTRIBUTES_FILE, repository.common_dir / "info" / "attributes")
            if any(map(has_block, marked)) and (fault := _fault(repository)):
                message = f"{fault} Run `attic git setup`."
                return [Problem("warning", "commit-check", ATTRIBUTES_FILE, message)]
    return []


def _fault(repository: Repository) -> str:
    top = repository.top
    folder = top / Git(repository).text("rev-parse", "--git-path", "hooks")
    scripts = _scripts_run(folder)
    texts = [
        git_hooks.start_of(each).decode(errors="replace").replace("\r", "") for each in scripts
    ]
    ours = any(git_hooks.script(git_hooks.CHECK_HOOK) in text for text in texts)
    if ours or lefthook.runs_check(top, folder):
        if os.access(recorded_program(repository), os.X_OK):
            return ""
        return "The commit check does not know where Attic is now, so git may skip it."
    if any(not each.is_symlink() and has_block(each) for each in scripts):
        return "The commit check is an old one, which is skipped where git's PATH lacks `attic`."
    if any("attic git check" in text for text in texts) or _in_framework(top, texts):
        return ""
    return "The commit check is not in this clone's pre-commit hook, or that hook does not run."


def _scripts_run(folder: Path) -> list[Path]:
    hook = folder / git_hooks.CHECK_HOOK
    if not hook.is_file() or not os.access(hook, os.X_OK):
        return []
    # Husky and the pre-commit framework each pass on to one more.
    further = [folder.parent / hook.name] if folder.name == "_" else []
    further += [folder / f"{hook.name}.legacy"] if b"hook-impl" in git_hooks.start_of(hook) else []
    return [hook, *filter(Path.is_file, further)]


def _in_framework(top: Path, texts: list[str]) -> bool:
    settings = top / ".pre-commit-config.yaml"
    if settings.is_symlink() or not settings.is_file():
        return False
    # Not `attic-check`, which looks for no credentials.
    named = re.search(rb"id: attic(?![\w-])|attic git check", git_hooks.start_of(settings))
    return bool(named) and any("hook-impl" in text for text in texts)
