"""How the command line shows what is wrong with a store."""

from __future__ import annotations

from collections.abc import Sequence

from attic.actions.health.problem import Problem
from attic.text.plain import counted
from attic_app.cli.terminal import Styled, Terminal


def show_problems(out: Terminal, problems: Sequence[Problem]) -> None:
    if not problems:
        out.line(Styled("No problems.", "good"))
        return
    for problem in problems:
        level = Styled(f"{problem.level:<8}", "danger" if problem.level == "error" else "warning")
        out.line(level, Styled(f".attic/{problem.file}", "name"), f": {problem.message}")
    errors = sum(problem.level == "error" for problem in problems)
    fixable = sum(problem.fixable for problem in problems)
    totals = f"\n{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}."
    out.line(totals, f" `attic doctor --fix` repairs {fixable}." if fixable else "")
