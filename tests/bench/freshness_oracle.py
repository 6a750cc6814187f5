"""Finds functions without tree-sitter or any of Attic, to say what really happened to them.

Python goes through `ast`. Other languages are read by their layout: a function runs from its
heading to the closing brace at the same indentation.
"""

import ast
import io
import re
import tarfile
import warnings
from collections import Counter
from typing import NamedTuple

from tests.bench.measure import git

_C_LIKE = r"(?:[\w<>\[\]*&:,.?]+ +)+[*&]*(?:\w+::)*(\w+)\([^;]*[,{(]$"
_SCRIPT = r"(?:export )?(?:default )?(?:async )?function\*? (\w+)[(<].*[,{(]$"
HEADINGS = {
    "go": r"func (?:\([^)]*\) )?(\w+)[(\[].*[,{(]$",
    "rs": r"(?:pub(?:\(\w+\))? )?(?:const |async |unsafe )*fn (\w+)[(<].*[,{(]$",
    **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx"), _SCRIPT),
    "kt": r"(?:\w+ )*fun (\w+)\(.*[,{(]$",
    "swift": r"(?:\w+ )*func (\w+)[(<].*[,{(]$",
    **dict.fromkeys(("java", "c", "cc", "cpp"), _C_LIKE),
}
NOT_NAMES = ("if", "for", "while", "switch", "catch", "return", "new", "else", "throw")


class Function(NamedTuple):
    name: str
    start: int
    end: int


def code_at(repository, revision):
    """The lines of each source file in a commit."""
    files = {}
    with tarfile.open(fileobj=io.BytesIO(git(repository, "archive", revision))) as archive:
        for entry in archive:
            if entry.isfile() and entry.name.rpartition(".")[2] in (*HEADINGS, "py"):
                text = archive.extractfile(entry).read().decode(errors="replace")
                files[entry.name] = text.replace("\r\n", "\n").split("\n")
    return files


def functions(path, lines):
    if not lines:
        return []
    return list(_python(lines) if path.endswith(".py") else _braced(path, lines))


def unique_functions(path, lines):
    found = functions(path, lines)
    counts = Counter(function.name for function in found)
    # A constructor's name, cited alone, means its class.
    counts.update(re.findall(r"\b(?:class|enum|record|struct) (\w+)", "\n".join(lines)))
    return [function for function in found if counts[function.name] == 1]


def _python(lines):
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("\n".join(lines))
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            start = min(each.lineno for each in (node, *node.decorator_list))
            yield Function(node.name, start, node.end_lineno)


def _braced(path, lines):
    heading = re.compile(r"([ \t]*)" + HEADINGS[path.rpartition(".")[2]])
    for number, line in enumerate(lines, 1):
        found = len(line) < 200 and heading.match(line.rstrip())
        if not found or found[2] in NOT_NAMES or line.split()[0] in NOT_NAMES:
            continue
        for end in range(number, len(lines)):
            later = lines[end].rstrip()
            if later == found[1] + "}":
                start = number
                while start > 1 and lines[start - 2].lstrip().startswith(("#[", "@")):
                    start -= 1
                yield Function(found[2], start, end + 1)
            at_margin = later.startswith(found[1]) and not later[len(found[1]) :][:1].isspace()
            if later and at_margin and not later.lstrip().startswith((")", "{", "where", "#")):
                break


def squeezed(lines):
    return "".join("".join(lines).split())


def worded(lines):
    """Without what a formatter may add. Text that differs only in that is left undecided."""
    return re.sub(r"[\"';,()]", "", squeezed(lines))


def trimmed(lines):
    return "\n" + "\n".join(line.rstrip() for line in lines if line.strip()) + "\n"


class Oracle:
    """What became, by HEAD, of lines that were in a function at an earlier commit."""

    def __init__(self, repository, revision):
        self.before, self.after = code_at(repository, revision), code_at(repository, "HEAD")
        self._all = ["\0".join(map(squeezed, side.values())) for side in (self.before, self.after)]
        rows = git(repository, "diff", "-M", "--name-status", revision, "HEAD").decode()
        changes = [row.split("\t") for row in rows.splitlines()]
        self.changed_files = {row[1] for row in changes}
        self._renamed = {row[1]: row[2] for row in changes if len(row) == 3}

    def fate(self, path, function, end, whole):
        """ "intact", "changed", or "unclear" where the text survives in another form or place."""
        cited = self.before[path][function.start - 1 : end]
        if path not in self.changed_files:
            return "intact"
        path = self._renamed.get(path, path)
        lines = self.after.get(path, [])
        now = [
            lines[f.start - 1 : f.end] for f in functions(path, lines) if f.name == function.name
        ]
        if len(now) == 1:
            holds = (lambda a, b: a == b) if whole else (lambda a, b: a in b)
            if holds(trimmed(cited), trimmed(now[0])):
                return "intact"
            if not holds(worded(cited), worded(now[0])):
                return "changed"
            return "unclear"
        before, after = (text.count(squeezed(cited)) for text in self._all)
        if after >= before:
            return "intact" if trimmed(cited) in trimmed(lines) and not whole else "unclear"
        return "changed" if worded(cited) not in worded(lines) else "unclear"
