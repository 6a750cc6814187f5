"""The part of a setup that git does not share: driver, attributes and hooks of one clone."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from attic.errors import NotFound
from attic.git.repository import Repository
from attic.git.runner import Git
from attic.sharing import git_hooks, lefthook
from attic.sharing.blocks import drop_block, put_block, remove_if_empty, template
from attic.sharing.report import Log
from attic.store.layout import ARCHIVE, DECISIONS, FOLDER, INDEX, ITEMS
from attic.user.programs import own_program

# Notes have a driver name of their own, since a teammate on 1.6 has one called `attic` that
# understands only index lines. A file in each folder also keeps the folder in git when its last
# note leaves, which git would take for a renamed folder, and move other branches' notes after it.
ATTRIBUTES = {
    "": ((INDEX, "attic"), (DECISIONS, "attic")),
    ITEMS: (("*.[mM][dD]", "attic-note"),),
    ARCHIVE: (("*.[mM][dD]", "attic-note"),),
}
ATTRIBUTES_FILE = ".gitattributes"
_DRIVERS = ("attic", "attic-note")
_PROGRAM = "attic.program"


def set_up_clone(log: Log, *, refresh: bool) -> None:
    repository = log.repository
    _record_program(log)
    lines = (template("find.sh") + template("driver.sh")).splitlines()
    command = " ".join(line.strip() for line in lines if line[0] != "#")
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
    for name in (git_hooks.CHECK_HOOK, *(git_hooks.REFRESH_HOOKS if refresh else ())):
        try:
            if git_hooks.install_hook(hook := git_hooks.hooks_folder(repository) / name):
                log.did(f"Added to the {name} hook", hook)
        except git_hooks.LeftAlone as reason:
            step = "check" if name == git_hooks.CHECK_HOOK else "refresh"
            log.warnings.append(
                f"No {name} hook was added: {reason}. Have that hook run `attic git {step}`."
            )
    _outlast_hook_managers(log)


def recorded_program(repository: Repository) -> str:
    return Git(repository).text("config", "--local", "--get", _PROGRAM)


def _record_program(log: Log) -> None:
    """In the clone's config, since a hook may be a file that the team shares."""
    try:
        program = Path(own_program("attic")).as_posix()
    except NotFound:
        log.warnings.append("`attic` was not found, so the hooks and the driver stay idle.")
        return
    if recorded_program(log.repository) != program:
        _configure(log, "--replace-all", _PROGRAM, program)
        log.did("Recorded where Attic is", log.repository.common_dir / "config")


def _outlast_hook_managers(log: Log) -> None:
    with suppress(git_hooks.LeftAlone):
        hook = git_hooks.hooks_folder(log.repository) / git_hooks.BACKSTOP_HOOK
        if hook.is_relative_to(log.repository.common_dir) and git_hooks.install_backstop(hook):
            log.did(f"Added to the {hook.name} hook", hook)
    try:
        lefthook.add_job(log)
    except git_hooks.LeftAlone as reason:
        log.warnings.append(f"Lefthook was left alone: {reason}. Have it run `attic git check`.")


def remove_from_clone(log: Log) -> None:
    repository = log.repository
    ours = [name for name in _DRIVERS if _is_our_driver(_setting(log, name, "driver"))]
    for name in ours:
        if before := _setting(log, name, "driverBeforeSetup"):
            _configure(log, f"merge.{name}.driver", before)
        _configure(log, "--unset", f"merge.{name}.{'driverBeforeSetup' if before else 'driver'}")
    if ours:
        log.did("Removed the merge driver", repository.common_dir / "config")
    if recorded_program(repository):
        _configure(log, "--unset-all", _PROGRAM)
    lefthook.remove_job(log)
    if drop_block(path := repository.common_dir / "info" / "attributes"):
        log.did("Removed the merge driver's name", path)
    # core.hooksPath may have been set since.
    folders = {repository.common_dir / "hooks"}
    with suppress(git_hooks.LeftAlone):
        folders.add(git_hooks.hooks_folder(repository))
    names = (git_hooks.CHECK_HOOK, git_hooks.BACKSTOP_HOOK, *git_hooks.REFRESH_HOOKS)
    for hook in (folder / name for folder in sorted(folders) for name in names):
        if git_hooks.remove_hook(hook):
            log.did(f"Took Attic out of the {hook.name} hook", hook)
            remove_if_empty(hook.parent)


def _is_our_driver(command: str) -> bool:
    return "attic git merge" in command.replace('"', "")


def _setting(log: Log, driver: str, key: str) -> str:
    return Git(log.repository).text("config", "--local", "--get", f"merge.{driver}.{key}")


def _configure(log: Log, *arguments: str) -> None:
    Git(log.repository).run("config", "--local", *arguments)
