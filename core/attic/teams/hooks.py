"""Adds our step to a git hook, and leaves whatever the hook did before in working order."""

from __future__ import annotations

import os
import re
from pathlib import Path

from attic.store.repository import Repository
from attic.teams.blocks import drop_block, has_block, put_block, template
from attic.teams.git import git_line

CHECK_HOOK = "pre-commit"
REFRESH_HOOKS = ("post-checkout", "post-merge", "post-rewrite")
_SHELL = "#!/bin/sh\n"
_SET_ASIDE = ".before-attic"
_SHELL_SCRIPT = rb"#! ?/\S*?(?:/|/env +(?:-S +)?)(?:ba|da|z|k|a)?sh(?: [^\r\n]*)?\n"
# One program can serve as many hooks, and tell which from the name it was started under.
_READS_ITS_NAME = (
    rb"basename[ (\"'{]{1,4}(?:-- \"?)?(?:\$\{?0|\$PROGRAM_NAME|\$?BASH_SOURCE|__file__|__FILE__)"
    rb"|\$\{0##|argv\[0\]|__filename|Path\(__file__\)\.name"
)


class LeftAlone(Exception):
    """A hook cannot be added safely. The message says why."""


def hooks_folder(repository: Repository) -> Path:
    """Where git looks for this worktree's hooks."""
    top = repository.top
    folder = top / git_line(top, "rev-parse", "--git-path", "hooks")
    setting = git_line(top, "config", "--show-scope", "--get", "core.hooksPath", absent=1)
    inside = any(folder.resolve().is_relative_to(home) for home in (top, repository.common_dir))
    # A link in the working tree may have come with the clone, and may lead anywhere.
    linked = Path(os.path.abspath(folder)).is_relative_to(top)
    if setting and not inside and (linked or not setting.startswith(("local", "worktree"))):
        raise LeftAlone(f"{folder} holds the hooks of other repositories too")
    if folder.exists() and not folder.is_dir():
        raise LeftAlone("hooks are turned off by core.hooksPath")
    # Husky regenerates `_` at every install, and runs the scripts beside it.
    return folder.parent if _is_husky(folder.parent) and folder.name == "_" else folder


def install_hook(hook: Path) -> bool:
    """A shell script gets our lines at its top. Anything else is set aside and run after them."""
    lines = template("check.sh" if hook.name == CHECK_HOOK else "refresh.sh")
    aside = _set_aside(hook)
    if os.path.lexists(hook) and not _takes_our_lines(hook):
        if os.path.lexists(aside):
            raise LeftAlone(f"{aside} is in the way")
        if hook.is_file() and re.search(_READS_ITS_NAME, _start_of(hook)):
            raise LeftAlone(f"{hook} seems to depend on its own file name")
        hook.rename(aside)
    if os.path.lexists(aside):
        lines += template("chain.sh").replace("@HOOK@", aside.name)
    is_new = not hook.exists()
    changed = put_block(hook, lines, first_line=_SHELL)
    if is_new:
        hook.chmod(0o755)
    return changed


def remove_hook(hook: Path) -> bool:
    # `pre-commit install` renames a hook that it finds, and goes on running it.
    for place in (hook, hook.with_name(f"{hook.name}.legacy")):
        if _is_ours(place) and drop_block(place, first_line=_SHELL):
            if os.path.lexists(aside := _set_aside(hook)) and not place.exists():
                aside.rename(place)
            return True
    return False


def _takes_our_lines(hook: Path) -> bool:
    if hook.is_symlink() or not hook.is_file():
        return False
    if _is_husky(hook.parent) or _is_ours(hook):
        return True
    # One that is not executable is switched off, and must stay so.
    return os.access(hook, os.X_OK) and bool(re.match(_SHELL_SCRIPT, _start_of(hook)))


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and b"\0" not in _start_of(hook) and has_block(hook)


def _start_of(hook: Path) -> bytes:
    with hook.open("rb") as file:
        return file.read(64 * 1024)


def _set_aside(hook: Path) -> Path:
    return hook.with_name(hook.name + _SET_ASIDE)


def _is_husky(folder: Path) -> bool:
    return folder.name == ".husky"
