"""Adds our step to a git hook, and leaves whatever the hook did before in working order."""

from __future__ import annotations

import os
import re
from pathlib import Path
from textwrap import indent

from attic.git.repository import Repository
from attic.git.runner import Git
from attic.sharing.blocks import drop_block, has_block, is_all_ours, put_block, template

CHECK_HOOK = "pre-commit"
BACKSTOP_HOOK = "commit-msg"
"""Runs just after the check's hook, and `--no-verify` skips both."""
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
    folder = top / Git(repository).text("rev-parse", "--git-path", "hooks")
    setting = Git(repository).text("config", "--show-scope", "--get", "core.hooksPath")
    inside = any(folder.resolve().is_relative_to(home) for home in (top, repository.common_dir))
    # A link in the working tree may have come with the clone, and may lead anywhere.
    linked = Path(os.path.abspath(folder)).is_relative_to(top)
    if setting and not inside and (linked or not setting.startswith(("local", "worktree"))):
        raise LeftAlone(f"{folder} holds the hooks of other repositories too")
    if folder.exists() and not folder.is_dir():
        raise LeftAlone("hooks are turned off by core.hooksPath")
    # Husky regenerates `_` at every install, and runs the scripts beside it.
    return folder.parent if _is_husky(folder.parent) and folder.name == "_" else folder


def script(name: str) -> str:
    """Our lines in the hook of that name."""
    if name == BACKSTOP_HOOK:
        return template("backstop.sh").replace("@CHECK@", indent(script(CHECK_HOOK), "    "))
    return template("find.sh") + template("check.sh" if name == CHECK_HOOK else "refresh.sh")


def install_backstop(hook: Path) -> bool:
    """Only where nothing has to make way for it."""
    is_free = not os.path.lexists(hook) or _takes_our_lines(hook)
    return is_free and install_hook(hook)


def install_hook(hook: Path) -> bool:
    """A shell script gets our lines at its top. Anything else is set aside and run after them."""
    lines = script(hook.name)
    aside = _set_aside(hook)
    if os.path.lexists(hook) and not _takes_our_lines(hook):
        if os.path.lexists(aside):
            raise LeftAlone(f"{aside} is in the way")
        if hook.is_file() and re.search(_READS_ITS_NAME, start_of(hook)):
            raise LeftAlone(f"{hook} seems to depend on its own file name")
        hook.rename(aside)
    if os.path.lexists(aside):
        lines += template("chain.sh").replace("@HOOK@", aside.name)
    is_new = not hook.exists()
    changed = put_block(hook, lines, first_line=_SHELL)
    if is_new or _is_only_ours(hook):
        hook.chmod(0o755)
    return changed


def remove_hook(hook: Path) -> bool:
    removed = False
    # `pre-commit install` and `lefthook install` each rename a hook that they find.
    for place in (hook.with_name(hook.name + ending) for ending in ("", ".legacy", ".old")):
        if _is_ours(place) and drop_block(place, first_line=_SHELL):
            if os.path.lexists(aside := _set_aside(hook)) and not place.exists():
                aside.rename(place)
            removed = True
    return removed


def _takes_our_lines(hook: Path) -> bool:
    if hook.is_symlink() or not hook.is_file():
        return False
    if _is_husky(hook.parent) or _is_ours(hook):
        return True
    # One that is not executable is switched off, and must stay so.
    return os.access(hook, os.X_OK) and bool(re.match(_SHELL_SCRIPT, start_of(hook)))


def _is_only_ours(hook: Path) -> bool:
    return not os.access(hook, os.X_OK) and not _is_husky(hook.parent) and is_all_ours(hook, _SHELL)


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and b"\0" not in start_of(hook) and has_block(hook)


def start_of(hook: Path) -> bytes:
    with hook.open("rb") as file:
        return file.read(64 * 1024)


def _set_aside(hook: Path) -> Path:
    return hook.with_name(hook.name + _SET_ASIDE)


def _is_husky(folder: Path) -> bool:
    return folder.name == ".husky"
