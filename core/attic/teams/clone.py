"""The part of a setup that git does not share: driver, attributes and hooks of one clone."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from attic.store.layout import ARCHIVE, DECISIONS, FOLDER, INDEX, ITEMS
from attic.teams import hooks
from attic.teams.blocks import drop_block, put_block, remove_if_empty, template
from attic.teams.git import git, git_line
from attic.teams.report import Log

# Notes have a driver name of their own, since a teammate on 1.6 has one called `attic` that
# understands only index lines. A file in each folder also keeps the folder in git when its last
# note leaves, which git would take for a renamed folder, and move other branches' notes after it.
ATTRIBUTES = {
    "": ((INDEX, "attic"), (DECISIONS, "attic")),
    ITEMS: (("*.[mM][dD]", "attic-note"),),
    ARCHIVE: (("*.[mM][dD]", "attic-note"),),
}
_DRIVERS = ("attic", "attic-note")


def set_up_clone(log: Log, *, refresh: bool) -> None:
    repository = log.repository
    command = " ".join(
        line.strip() for line in template("driver.sh").splitlines() if line[0] != "#"
    )
    replaced = {name: old for name in _DRIVERS if (old := _setting(log, name, "driver")) != command}
    for name, old in replaced.items():
        if old and not _is_our_driver(old):
            _configure(log, f"merge.{name}.driverBeforeSetup", old)
        _configure(log, "--replace-all", f"merge.{name}.driver", command)
    if replaced:
        log.did("Installed the merge driver", repository.common_dir / "config")
    # Git reads attributes from the branch that is checked out, which may be older than the setup.
    everywhere = "".join(
        f"**/{Path(FOLDER, folder, pattern).as_posix()} merge={driver}\n"
        for folder, rules in ATTRIBUTES.items()
        for pattern, driver in rules
    )
    if put_block(path := repository.common_dir / "info" / "attributes", everywhere):
        log.did("Named the merge driver for older branches", path)
    for name in (hooks.CHECK_HOOK, *(hooks.REFRESH_HOOKS if refresh else ())):
        try:
            if hooks.install_hook(hook := hooks.hooks_folder(repository) / name):
                log.did(f"Added to the {name} hook", hook)
        except hooks.LeftAlone as reason:
            step = "check" if name == hooks.CHECK_HOOK else "refresh"
            log.warnings.append(
                f"No {name} hook was added: {reason}. Have that hook run `attic git {step}`."
            )


def remove_from_clone(log: Log) -> None:
    repository = log.repository
    ours = [name for name in _DRIVERS if _is_our_driver(_setting(log, name, "driver"))]
    for name in ours:
        if before := _setting(log, name, "driverBeforeSetup"):
            _configure(log, f"merge.{name}.driver", before)
        _configure(log, "--unset", f"merge.{name}.{'driverBeforeSetup' if before else 'driver'}")
    if ours:
        log.did("Removed the merge driver", repository.common_dir / "config")
    if drop_block(path := repository.common_dir / "info" / "attributes"):
        log.did("Removed the merge driver's name", path)
    # core.hooksPath may have been set since.
    folders = {repository.common_dir / "hooks"}
    with suppress(hooks.LeftAlone):
        folders.add(hooks.hooks_folder(repository))
    for hook in (
        f / name for f in sorted(folders) for name in (hooks.CHECK_HOOK, *hooks.REFRESH_HOOKS)
    ):
        if hooks.remove_hook(hook):
            log.did(f"Took Attic out of the {hook.name} hook", hook)
            remove_if_empty(hook.parent)


def _is_our_driver(command: str) -> bool:
    return "attic git merge" in command


def _setting(log: Log, driver: str, key: str) -> str:
    return git_line(
        log.repository.top, "config", "--local", "--get", f"merge.{driver}.{key}", absent=1
    )


def _configure(log: Log, *arguments: str) -> None:
    git(log.repository.top, "config", "--local", *arguments)
