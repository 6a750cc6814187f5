"""Lefthook writes git's hooks anew from its settings, so the commit check goes into those."""

from __future__ import annotations

import re
from pathlib import Path
from textwrap import indent

from attic.files import read_text
from attic.sharing.blocks import drop_block, has_block, put_block
from attic.sharing.git_hooks import BACKSTOP_HOOK, CHECK_HOOK, LeftAlone, script
from attic.sharing.report import Log

_NAMES = ("lefthook", ".lefthook", ".config/lefthook")
_YAML = (".yml", ".yaml")
_ENDINGS = (*_YAML, ".json", ".jsonc", ".toml")


def add_job(log: Log) -> None:
    """Does nothing in a project without lefthook. Raises LeftAlone."""
    top = log.repository.top
    if not (main := _settings_files(top, "") or _settings_files(top, "-local")):
        return
    own = _settings_files(top, "-local")
    path = own[0] if own else main[0].with_name(f"{main[0].stem}-local.yml")
    if path.resolve() != top.resolve() / path.relative_to(top):
        raise LeftAlone(f"{path} is behind a link")
    theirs = re.sub(r"(?s)# >>> attic.*?# <<< attic", "", read_text(path))
    # Our lines cannot be merged into a hook that the file already has.
    free = [name for name in (CHECK_HOOK, BACKSTOP_HOOK) if name not in theirs]
    if path.suffix not in _YAML or not free or re.search(r"(?m)^(?:---|\{)", theirs):
        raise LeftAlone(f"{path} has settings that ours cannot be added to")
    job = indent(script(CHECK_HOOK), " " * 8)
    if put_block(path, f"{free[0]}:\n  commands:\n    attic:\n      run: |\n{job}"):
        log.did("Added the commit check to lefthook", path, shared=False)
    put_block(_excludes(log), f"/{path.relative_to(top).as_posix()}\n")


def remove_job(log: Log) -> None:
    for path in _settings_files(log.repository.top, "-local"):
        if drop_block(path):
            log.did("Took the commit check out of lefthook", path, shared=False)
    drop_block(_excludes(log))


def runs_check(top: Path, hooks: Path) -> bool:
    """Whether a hook in that folder starts lefthook, and its settings hold the check."""
    local = _settings_files(top, "-local")
    started = [n for n in (CHECK_HOOK, BACKSTOP_HOOK) if "call_lefthook" in _text(hooks / n)]
    ours = any(has_block(path) and f"\n{n}:" in _text(path) for path in local for n in started)
    typed = any("attic git check" in _text(path) for path in (*_settings_files(top, ""), *local))
    return ours or (typed and bool(started))


def _text(path: Path) -> str:
    return read_text(path) if path.is_file() and not path.is_symlink() else ""


def _settings_files(top: Path, suffix: str) -> list[Path]:
    paths = (top / f"{name}{suffix}{ending}" for name in _NAMES for ending in _ENDINGS)
    return [path for path in paths if path.is_file()]


def _excludes(log: Log) -> Path:
    return log.repository.common_dir / "info" / "exclude"
