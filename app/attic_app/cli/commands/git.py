"""Sharing a store through git."""

from __future__ import annotations

from pathlib import Path

import click

from attic import Attic, replies
from attic_app.cli.session import EXIT_CHECK_FAILED, Session, command, command_group, print_json
from attic_app.cli.terminal import Styled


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
    if remove and (derived_index or workflow or install_from):
        raise click.UsageError("--remove takes out everything, so give it alone.")
    sharing = session.attic.sharing
    done = (
        sharing.remove()
        if remove
        else sharing.set_up(
            derived_index=derived_index, with_workflow=workflow, install_from=install_from
        )
    )
    session.reply(replies.set_up(done))
    for shared, heading in ((False, "In this clone"), (True, "To add and commit, for the team")):
        if group := [step for step in done.steps if step.shared == shared]:
            session.out.line(Styled(heading, "strong"))
            width = max(len(step.message) for step in done.steps)
            for step in group:
                session.out.line(f"  {step.message:<{width}}  ", Styled(step.path, "muted"))
    if not done.steps:
        session.out.line("Nothing was set up here." if remove else "Already set up.")
    session.warn(done.warnings)


@command("attic git check")
def check(session: Session) -> int | None:
    """Check the staged notes, as the pre-commit hook does. Exits 3 on a new error."""
    found = _attic_here(session).check_staged()
    if session.json:
        errors = [{**replies.problem(entry.problem), "file": entry.path} for entry in found]
        print_json({"ok": not found, "problems": errors})
    elif found:
        session.err.line(Styled("attic: ", "danger"), "the staged notes are not fit to commit.")
        for entry in found:
            session.err.line("  ", Styled(entry.path, "name"), ": ", entry.problem.message)
        if any(entry.problem.is_of_index for entry in found):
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
    clean = Attic.merge_files(base, ours, theirs, path)
    session.reply({"clean": clean})
    return None if clean else EXIT_CHECK_FAILED


@command("attic git refresh")
def refresh(session: Session) -> None:
    """Update a derived index, as the hooks do after a pull or checkout."""
    _attic_here(session).sharing.refresh()
    session.reply({})


def _attic_here(session: Session) -> Attic:
    """A hook is about the repository it runs in, whichever project an agent's variables name."""
    return Attic.find(session.base, session.settings)


git = command_group(
    "git",
    "Share notes with a team: merges, a commit check, a workflow.",
    setup,
    check,
    merge,
    refresh,
)
