"""Package scripts, targets of task runners, and the project's own subcommands and flags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from attic.freshness.finding import COMMAND, Fix
from attic.freshness.findings.claim import Breach, Claim, LineChange, Said
from attic.freshness.findings.code_files import CodeFile, is_settings
from attic.freshness.findings.statements import SHELLS, Statement


class _Runner(NamedTuple):
    """Patterns for how a text calls a task, which files list tasks, and how those define one."""

    calls: str
    files: str
    defines: str
    """NAME stands for the task's name."""
    noun: str


_KEY = r'(?:^|(?<=[{,]))[ \t]*"NAME"\s*:\s*["\[{]'
_RUNNERS = (
    _Runner(
        r"(?:npm|pnpm|yarn|bun) run|pnpm|yarn|turbo run",
        r"package\.json",
        _KEY + r"(?![\^~]?\d)",
        "script",
    ),
    _Runner(r"deno task", r"deno\.jsonc?|package\.json", _KEY, "task"),
    _Runner(r"composer(?: run(?:-script)?)?", r"composer\.json", _KEY, "script"),
    _Runner(
        r"make",
        r"(?i:(?:gnu)?makefile.*|.*\.mk)",
        r"^(?:[\w./-]+ +)*NAME(?: +[\w./-]+)* *:(?!=)",
        "target",
    ),
    _Runner(r"just", r"(?i:\.?justfile|.*\.just)", r"^(?:@|alias +)?NAME\b[^\n]*:", "recipe"),
    _Runner(r"task", r"(?i:taskfile.*)", r"^ +NAME:", "task"),
    _Runner(
        r"mise run|poe|pdm run|pixi run",
        r".*\.toml",
        r"""^(?:\[[\w.]*tasks\.)?"?NAME"?\s*[=\]]""",
        "task",
    ),
    _Runner(r"fastlane(?: (?:ios|android|mac))?", r"Fastfile", r"lane +:NAME\b", "lane"),
    _Runner(r"rake", r"Rakefile|.*\.rake", r"task +:?NAME\b", "task"),
    _Runner(r"(?:uv|poetry) run", r"pyproject\.toml", r'^"?NAME"?\s*=\s*"[\w.]+:\w+"', "script"),
    _Runner(
        r"(?:php )?artisan", r".*\.php", r"""(?:signature = |::command\()['"]NAME\b""", "command"
    ),
    _Runner(r"--bin", r"Cargo\.toml", r'^name\s*=\s*"NAME"', "program"),
)
_CALL = re.compile(
    r"(?<![\w./-])(?:"
    + "|".join(f"({each.calls})" for each in _RUNNERS)
    + r") +(?P<name>[A-Za-z][\w:.-]*\w)(?![\w/*<{:-])"
)
_GENERATED_TARGETS = ("all", "install", "uninstall", "clean", "test", "check")
"""A Makefile that has left the repository may now be made by CMake or configure."""
_RUN = re.compile(r"(?<!`)\b(?:npm|pnpm|yarn|bun) run \S*\w")
_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z\d]+(?:-[a-z\d]+)*)(?![\w*-])")
_SUBCOMMAND = re.compile(r"^(?:\$ +)?(?:\S*/)?([a-z][\w-]+) +([a-z][a-z-]{2,})(?=\s|$)")
_OTHER_PROGRAMS = frozenset(
    {
        *("git", "gh", "npm", "npx", "pnpm", "yarn", "bun", "deno", "cargo", "go", "dotnet"),
        *("pip", "pipx", "uv", "poetry", "bundle", "gem", "rails", "swift", "flutter", "dart"),
        *("docker", "kubectl", "helm", "brew", "apt", "apt-get", "sudo", "systemctl"),
        *("cd", "echo", "export", "mkdir"),
    }
)
"""Their subcommands are not the project's."""


@dataclass(frozen=True)
class Task(Claim):
    rule = COMMAND
    runner: _Runner

    def may_have_been_in(self, path: str) -> bool:
        return re.fullmatch(self.runner.files, path.rpartition("/")[2]) is not None

    def held_by(self, file: CodeFile) -> int:
        if self.runner.noun == "program" and self.subject in re.split(r"[/.]", file.path):
            return 1
        if not re.fullmatch(self.runner.files, file.name):
            return 0
        defines = self.runner.defines.replace("NAME", re.escape(self.subject))
        return file.line_of(re.compile(defines, re.M))

    def breach(self, change: LineChange) -> Breach | None:
        noun = self.runner.noun
        if not change.now and noun == "target" and self.subject in _GENERATED_TARGETS:
            return None
        message = f"There is no {noun} `{self.subject}` now; {change.before.path} had one."
        was = change.before.lines[change.line - 1].strip(" ,").split(self.subject, 1)
        same = re.compile(re.escape(was[0]) + r"([\w:.-]+)" + re.escape(was[-1]) + ",?")
        names = [found[1] for line in change.replaced_by if (found := same.fullmatch(line.strip()))]
        if len(names) == 1 and change.now and Task(names[0], self.runner).held_by(change.now):
            return Breach(f"{message} It may now be `{names[0]}`.", Fix(names[0]))
        return Breach(message)


@dataclass(frozen=True)
class Flag(Claim):
    rule = COMMAND

    def held_by(self, file: CodeFile) -> int:
        # Parsers make `--dry-run` out of `dry_run` and `dryRun` too.
        plain = self.subject.removeprefix("no-")
        spelled = rf"(?i)(?<![a-z]){'[-_]?'.join(plain.split('-'))}(?![a-z])"
        if "-" in plain:
            return file.line_with(self.needle, spelled)
        return file.line_with(self.needle, rf"""--{plain}\b|["']{plain}["']|\b{plain}\s*:""")

    @property
    def needle(self) -> bytes:
        return max(self.subject.encode().split(b"-"), key=len)

    def was_held_by(self, file: CodeFile) -> int:
        flag, field = self.subject, self.subject.replace("-", "_")
        if not any(each in file.text for each in (f"--{flag}", f'"{flag}"', f"{field}:")):
            return 0
        defined = (
            rf"""(?i:add_argument|option|flag|arg|on)\w*\((?:[^()\n]*[ "'])?--{flag}["' =/]"""
            rf"""|(?:[Ff]lags?(?:\(\))?\.\w+\((?:&[\w.]+, )?|long *[=(] *)"{flag}\""""
            rf"|^[ \t]*(?:-\w *\| *)?--{flag}(?: *\| *-\w)?\)"
            rf"|#\[(?:arg|clap)\(.*long.*\s+(?:pub )?{field}:"
            rf"""|(?:case|===?|includes\() *["']--{flag}["']"""
        )
        return file.line_of(re.compile(defined, re.M))

    def breach(self, change: LineChange) -> Breach:
        return Breach(f"There is no flag `--{self.subject}` now; {change.before.path} had one.")


@dataclass(frozen=True)
class Subcommand(Claim):
    rule = COMMAND

    def held_by(self, file: CodeFile) -> int:
        spelled = "[-_]?".join(self.subject.split("-"))
        named = (
            rf"""(?i)["':]{spelled}["' ]|\b(?:def|fn|func) {spelled}\b|^\s*{spelled}\s*[({{,|)]"""
        )
        return int(file.name.startswith(f"{self.subject}.")) or file.line_with(self.needle, named)

    def was_held_by(self, file: CodeFile) -> int:
        declares = r"(?:(?:add_parser|[Cc]ommand|Command::new)\((?:name=)?|Use: +)"
        defined = rf"""{declares}["']{self.subject}["' ]"""
        return 0 if is_settings(file.path) else file.line_with(self.needle, defined)

    def breach(self, change: LineChange) -> Breach:
        return Breach(f"There is no subcommand `{self.subject}` now; {change.before.path} had one.")


def commands_in(statement: Statement) -> Iterator[Said]:
    if statement.fence and statement.fence not in SHELLS:
        return
    in_prose = _RUN.finditer(statement.text) if statement.fence is None else ()
    for at, code in (*statement.code, *((each.start(), each[0]) for each in in_prose)):
        code = code.partition(" #")[0] if not code.startswith("#") else ""
        for found in _CALL.finditer(code):
            runner, name = next(compress(_RUNNERS, found.groups())), found["name"]
            yield Said(Task(name, runner), statement.line, at + found.start("name"), name)
        for found in _FLAG.finditer(code):
            yield Said(Flag(found[1]), statement.line, at + found.start(), found[0])
        call = _SUBCOMMAND.match(code)
        if call and not _CALL.search(code) and call[1] not in _OTHER_PROGRAMS:
            yield Said(Subcommand(call[2]), statement.line, at + call.start(2), call[2])
