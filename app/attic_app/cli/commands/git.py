"""Sharing a store through git."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from attic.store.layout import Store, find_project
from attic_app.cli.session import EXIT_CHECK_FAILED, Session, command, print_json
from attic_app.cli.terminal import Styled

if TYPE_CHECKING:
    from attic.sharing.report import Setup


@click.group("git", invoke_without_command=True, epilog="\b\nExamples:\n  attic git setup")
@click.pass_context
def git(context: click.Context) -> None:
    """Share notes with a team: merges, a commit check, a workflow."""
    if not context.invoked_subcommand:
        raise click.UsageError("Say what to do, such as `attic git setup`.", context)


@command(
    "attic git setup",
    "attic git setup --derived-index",
    "attic git setup --workflow --install-from git+https://HOST/OWNER/REPOSITORY@COMMIT",
    "attic git setup --remove",
)
@click.option(
    "--derived-index",
    is_flag=True,
    help="Keep the two index files out of git, so that merges on a server need no driver.",
)
@click.option(
    "--workflow", is_flag=True, help="Write a GitHub workflow that annotates pull requests."
)
@click.option(
    "--install-from", metavar="SOURCE", help="Where the workflow gets Attic: an address or ./path."
)
@click.option("--remove", is_flag=True, help="Take all of it out again.")
def setup(
    session: Session, derived_index: bool, workflow: bool, install_from: str | None, remove: bool
) -> None:
    """Install the merge driver and the commit check. Run it once in each clone."""
    from attic.sharing import setup as teams

    if remove and (derived_index or workflow or install_from):
        raise click.UsageError("--remove takes out everything, so give it alone.")
    if remove:
        _report(session, teams.remove(session.store), "Nothing was set up here.")
    else:
        done = teams.set_up(
            session.store,
            derived_index=derived_index,
            with_workflow=workflow,
            install_from=install_from,
        )
        _report(session, done, "Already set up.")


def _report(session: Session, done: Setup, unchanged: str) -> None:
    steps = [{"message": s.message, "path": s.path, "shared": s.shared} for s in done.steps]
    session.reply({"steps": steps, "derivedIndex": done.derived_index, "warnings": done.warnings})
    if session.json:
        return
    for shared, heading in ((False, "In this clone"), (True, "To add and commit, for the team")):
        if group := [step for step in done.steps if step.shared == shared]:
            session.out.line(Styled(heading, "strong"))
            width = max(len(step.message) for step in done.steps)
            for step in group:
                session.out.line(f"  {step.message:<{width}}  ", Styled(step.path, "muted"))
    if not done.steps:
        session.out.line(unchanged)
    session.warn(done.warnings)


@command("attic git check")
def check(session: Session) -> int | None:
    """Check the staged notes, as the pre-commit hook does. Exits 3 on a new error."""
    from attic.actions.health.problem import INDEX_CODES
    from attic.replies import problem as problem_json
    from attic.sharing.staged import check_staged

    found = check_staged(_store_here(session))
    if session.json:
        errors = [{**problem_json(entry.problem), "file": entry.path} for entry in found]
        print_json({"ok": not found, "problems": errors})
    elif found:
        session.err.line(Styled("attic: ", "danger"), "the staged notes are not fit to commit.")
        for entry in found:
            session.err.line("  ", Styled(entry.path, "name"), ": ", entry.problem.message)
        if any(entry.problem.code in INDEX_CODES for entry in found):
            session.err.line(
                "Stage a note and its index together; `attic rebuild` mends the index."
            )
        session.err.line(
            "Stage the fix and commit again, or skip this with `git commit --no-verify`."
        )
    return EXIT_CHECK_FAILED if found else None


@command("attic git merge %O %A %B %P")
@click.argument("base", type=click.Path(path_type=Path))
@click.argument("ours", type=click.Path(path_type=Path))
@click.argument("theirs", type=click.Path(path_type=Path))
@click.argument("path")
def merge(session: Session, base: Path, ours: Path, theirs: Path, path: str) -> int | None:
    """The merge driver, which git runs. Writes over OURS; exits 3 on a conflict."""
    from attic.sharing.driver import merge_files

    clean = merge_files(base, ours, theirs, path)
    session.reply({"clean": clean})
    return None if clean else EXIT_CHECK_FAILED


@command("attic git refresh")
def refresh(session: Session) -> None:
    """Update a derived index, as the hooks do after a pull or checkout."""
    from attic.sharing import setup as teams

    teams.refresh(_store_here(session))
    session.reply({})


def _store_here(session: Session) -> Store:
    """A hook is about the repository it runs in, whichever project an agent's variables name."""
    return Store(find_project(session.base), session.settings)


for _command in (setup, check, merge, refresh):
    git.add_command(_command)
