"""Code that was pasted from the project, and signatures and calls that are quoted from it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from attic.freshness.finding import SIGNATURE, SNIPPET, Fix
from attic.freshness.findings.claim import Breach, Claim, LineChange, Said
from attic.freshness.findings.code_files import CodeFile, squeezed
from attic.freshness.findings.statements import SHELLS, Statement

_LEAST_TELLING = 16
_LEAST_PASTED = 0.7
_LONGEST_BLOCK = 200
_CALL = re.compile(r"(?<![\w$])([A-Za-z_]\w{3,})\(([^()]{1,300})\)")
_PARAMETERS = (
    r"(?:(?P<assigned>\s*=\s*(?:async\s*)?)|<[^()\n]*>|\[[^()\n]*\])?"
    r"\((?P<given>(?>(?:[^()]|\((?:[^()]|\([^()]*\))*\))*))\)"
)
_KEYWORD = re.compile(r"\b(?:def|fn|func|fun|function) +(?:\([^)]*\) *|\w+\.)?$")
_TYPED = re.compile(r"\s*+(?!return|await|if|else)(?:[\w<>\[\]?,*&:]++ ++)*\*?")
_OPTIONAL = re.compile(
    r"""[=?{]|: (?:true|false|nil|[\d"':])"""
    r"|^\s*(?:\*|\.\.\.|&\w+\s*$|&?(?:mut )?(?:self|cls)\b|/?\s*$)"
)
_ARGUMENT = re.compile(r"\s*(?:[*&$]|\.\.\.|mut )*([a-z_]\w*)\s*(?:\??:[^=]*)?(=.*)?")


@dataclass(frozen=True)
class PastedLine(Claim):
    """`subject` is the line, and `block` all that were pasted with it, each squeezed."""

    rule = SNIPPET
    block: tuple[str, ...]

    def held_by(self, file: CodeFile) -> int:
        return int(squeezed(self.subject) in file.squeezed)

    def was_held_by(self, file: CodeFile) -> int:
        """An example may share a line with the code by chance. Pasted code shares most of them."""
        shared = sum(each in file.squeezed for each in self.block) if self.held_by(file) else 0
        if shared < _LEAST_PASTED * len(self.block):
            return 0
        wanted = squeezed(self.subject)
        return next((n for n, line in enumerate(file.lines, 1) if squeezed(line) == wanted), 0)

    def breach(self, change: LineChange) -> Breach:
        if not change.now:
            return Breach(f"This was pasted from {change.before.path}, which no longer exists.")
        message = f"This was pasted from {change.now.path}, which no longer has this line."
        from difflib import get_close_matches

        lines = [line.strip() for line in change.now.lines if line.strip()]
        fresh = [line for line in lines if squeezed(line) not in change.before.squeezed]
        now = next(iter(get_close_matches(self.subject, fresh[:500], 1, 0.7)), "")
        return Breach(message, Fix(now) if now else None, now)


def snippets_in(statements: Sequence[Statement]) -> Iterator[Said]:
    fenced = (each for each in statements if each.block and each.fence not in SHELLS)
    for _, run in groupby(fenced, lambda each: each.block):
        rows = [(each, at, _without_remark(code)) for each in run for at, code in each.code]
        rows = [
            row for row in rows if len(squeezed(row[2])) >= _LEAST_TELLING and "..." not in row[2]
        ]
        block = tuple(dict.fromkeys(squeezed(code) for _, _, code in rows))
        if 2 <= len(block) <= _LONGEST_BLOCK:
            yield from (
                Said(PastedLine(code, block), each.line, at, code) for each, at, code in rows
            )


def _without_remark(code: str) -> str:
    return re.split(r"(?:^|\s)(?://|#(?!\[)|/\*|<!--)|^\*\s", code, maxsplit=1)[0].rstrip()


@dataclass(frozen=True)
class Signature(Claim):
    """`subject` is the function's name."""

    rule = SIGNATURE
    arguments: tuple[str, ...]

    def _definitions(self, file: CodeFile) -> Iterator[tuple[int, str]]:
        """The line and the parameters of each."""
        named = re.escape(self.subject) + _PARAMETERS
        for found in re.finditer(named, file.text) if self.subject in file.text else ():
            before = file.text[file.text.rfind("\n", 0, found.start()) + 1 : found.start()][-200:]
            after = file.text[found.end() : found.end() + 200]
            if found["assigned"]:
                is_heading: object = re.match(r"[^\n;]*=>", after) and not before[-1:].isalnum()
            else:
                has_body = _TYPED.fullmatch(before) and re.match(r"[^\n;(]*\s*\{", after)
                is_heading = _KEYWORD.search(before) or has_body
            if is_heading:
                yield file.line_at(found.start()), " ".join(found["given"].split())

    def _fits(self, parameters: str) -> bool:
        flat = re.sub(
            r"\([^()]*\)|<[^<>]*>|\[[^\[\]]*\]", "", re.sub(r"\[[^\[\]]*\]", "", parameters)
        )
        required = sum(not _OPTIONAL.search(each) for each in flat.split(","))
        words = set(re.findall(r"\w+", parameters))
        return words.issuperset(self.arguments) and required <= len(self.arguments)

    def held_by(self, file: CodeFile) -> int:
        return next((line for line, given in self._definitions(file) if self._fits(given)), 0)

    def breach(self, change: LineChange) -> Breach | None:
        now = [given for _, given in self._definitions(change.now)] if change.now else []
        if len(now) != 1 or not change.now:
            return None  # with no definition left, it is the name that is at fault
        takes = now[0].strip(" ,")[:200]
        return Breach(f"`{self.subject}` now takes ({takes}), in {change.now.path}.", None, takes)


def signatures_in(statement: Statement) -> Iterator[Said]:
    if "(" not in statement.text or statement.fence in SHELLS:
        return
    for at, code in statement.code:
        for found in _CALL.finditer(code):
            pieces = re.sub(r"\[[^\[\]]*\]|<[^<>]*>", "", found[2]).split(",")
            given = [_ARGUMENT.fullmatch(each) for each in pieces]
            names = tuple(each[1] for each in given if each and each[1] not in ("self", "cls"))
            if names and all(given):
                yield Said(Signature(found[1], names), statement.line, at + found.start(), found[0])
