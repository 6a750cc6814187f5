"""check."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from attic import replies
from attic.errors import InvalidInput
from attic.text.plain import counted
from attic_app.cli.findings import print_annotations, print_finding
from attic_app.cli.session import EXIT_CHECK_FAILED, PATH, Session, command, print_json
from attic_app.cli.terminal import Styled, first_few

if TYPE_CHECKING:
    from attic.actions.evidence import Report

_MOST_UNDECIDED = 3


@command(
    "attic check",
    "attic check CLAUDE.md docs --fix",
    "attic check --since origin/main --format github",
)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option("--fix", is_flag=True, help="Apply the certain fixes. `attic undo` takes them back.")
@click.option("--since", metavar="REF", help="Only what went wrong after branching from REF.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github", "sarif"]),
    default="text",
    help="github annotates a pull request and writes the step summary.",
)
def check(
    session: Session, paths: tuple[str, ...], fix: bool, since: str | None, style: str
) -> int:
    """Find the outdated lines in the notes, CLAUDE.md, rules and other project documents."""
    if style != "text" and session.json:
        raise InvalidInput(f"--json and --format {style} are two formats. Give one of them.")

    def run() -> Report:
        with session.err.progress("Checking") as progress:
            return session.attic.check(paths, base=session.base, since=since, progress=progress)

    report = found = run()
    changes = session.attic.fix(found) if fix else []
    if changes:
        report = run()
    fixed = found.fixable if changes else 0
    if session.json:
        print_json(replies.report_json(report, changes))
    elif style == "sarif":
        print_json(session.attic.as_sarif(report))
    else:
        (_annotate if style == "github" else _list)(session, report)
        if fixed:
            where = counted(len(changes), "file")
            session.out.line(
                f"Fixed {counted(fixed, 'finding')} in {where}. `attic undo` takes that back."
            )
        session.out.line(Styled(report.summary, "strong"))
    session.warn(each.message for each in report.unreadable)
    return 0 if report.is_clean else EXIT_CHECK_FAILED


def _list(session: Session, report: Report) -> None:
    out = session.out
    for note, verdict in report.items:
        file = session.file_of(note)
        for finding in verdict.findings:
            print_finding(out, file, note, finding)
            out.line()
        if undecided := verdict.checked.undecided:
            named = first_few([each.text for each in undecided], _MOST_UNDECIDED)
            place = Styled(f"{file}:{undecided[0].line}: ", "strong")
            out.line(place, Styled("not checked: ", "warning"), named)
    if report.fixable:
        out.line(Styled(f"`attic check --fix` mends {report.fixable:,} of them.", "muted"))


def _annotate(session: Session, report: Report) -> None:
    print_annotations(session.out, report.annotations)
    # GitHub shows only ten annotations for a step.
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8", errors="replace") as file:
            file.write(report.as_markdown())
