"""Reads a file's scopes and their statements from its layout, without tree-sitter or any of Attic.

A scope is a function, or what stands for one: a YAML parent, a TOML section, a Make rule, a CSS
rule, a SQL table or an HTML element. Whatever the layout leaves in doubt is left out. Lines count
from 0, and a range stops before its `end`.
"""

import re
from collections import Counter
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String

from tests.bench.freshness_oracle import HEADINGS, NOT_NAMES
from tests.bench.measure import git

LANGUAGES = {
    **{name: name for name in ("c", "cpp", "css", "go", "html", "java", "php", "sh", "sql")},
    "py": "python",
    "rs": "rust",
    "rb": "ruby",
    "cs": "csharp",
    "kt": "kotlin",
    "swift": "swift",
    "cc": "cpp",
    "toml": "toml",
    "js": "js",
    "mjs": "js",
    "jsx": "jsx",
    "ts": "ts",
    "tsx": "tsx",
    "yml": "yaml",
    "yaml": "yaml",
    "Makefile": "make",
    "mk": "make",
}
SCRIPTS = ("js", "jsx", "ts", "tsx")
WITH_SYMBOLS = ("python", "go", "rust", "c", "cpp", "java", *SCRIPTS)
WITH_SYMBOLS += ("csharp", "ruby", "php", "kotlin", "swift")
CODE = (*WITH_SYMBOLS, "sh")

_ARROW = r"(?:export )?const (\w+)(?:: \w+)? = (?:async )?\(.*=> \{$"
_METHOD = r"(?:async |static )*(\w+)\([^()'\"]*\)(?:: .*)? \{$"
_HEADINGS = {
    "python": r"(?:async )?def (\w+)\(",
    "go": HEADINGS["go"],
    "rust": HEADINGS["rs"],
    **dict.fromkeys(("c", "cpp", "java"), HEADINGS["c"]),
    **dict.fromkeys(SCRIPTS, f"{HEADINGS['js']}|{_ARROW}|{_METHOD}"),
    "csharp": r"(?:public|private|internal|protected) [^=(]* (\w+)(?:<.*>)?\([^=;]*\)$",
    "php": r"(?:\w+ )*function (\w+)\(",
    "ruby": r"def (?:self\.)?(\w+[?!=]?)",
    "kotlin": HEADINGS["kt"],
    "swift": HEADINGS["swift"],
    "sh": r"(\w+) ?\(\) \{$",
    "yaml": r"([\w.-]+):$",
    "css": r"([^@]+) \{$",
    "sql": r"(?i:create table) (\w+) \($",
    "html": r"<(head|body|div|form|nav|ul|header|section|article|p)\b[^<]*>$",
}
_CLASS = re.compile(r"(?:\w+ )*class (\w+)|impl(?:<.*?>)? (?:.* for )?(\w+)")
_GOES_ON = re.compile(
    r"[)\]}{.?|&>]|</|(?:else|elif|elsif|except|finally|catch|end|rescue|ensure|when|where"
    r"|then|do|fi|done|esac)\b"
)
_LEADS = re.compile(r"@\w[^{;]*$|#\[|\[\w.*\]$")
_NO_DEPTH = 999


class Node(NamedTuple):
    start: int
    head: int  # the line after any decorators
    end: int


class Scope(NamedTuple):
    name: str
    node: Node
    members: list[Node]
    parent: Node | None


def language_of(path):
    return LANGUAGES.get(PurePosixPath(path).name.rpartition(".")[2])


def sources(clone):
    """The text of each tracked file in a known language, if it is UTF-8 and of ordinary size."""
    texts = {}
    for path in git(clone, "ls-files", "-z").decode().split("\0"):
        if language_of(path) and not (clone / path).is_symlink():
            try:
                text = (clone / path).read_text(encoding="utf-8-sig")
            except UnicodeDecodeError:
                continue
            if text.endswith("\n") and text.count("\n") < 2000 and ".min." not in path:
                texts[path] = text
    return texts


def margin(line):
    return line[: len(line) - len(line.lstrip())]


def _masked(language, text):
    """The lines with comments blanked and `"` for every character of a string."""
    parts = []
    for token, value in get_lexer_by_name(language, stripnl=False).get_tokens(text):
        if token in Comment and token not in Comment.Preproc and token not in Comment.PreprocFile:
            value = re.sub(r".", " ", value)
        elif token in String and language in CODE:
            is_comment = token in String.Doc and language != "python"
            value = re.sub(r".", " " if is_comment else '"', value)
        parts.append(value)
    return [line.rstrip() for line in "".join(parts).split("\n")[:-1]]


class Outline:
    def __init__(self, path, text):
        self.path, self.language, self.lines = path, language_of(path), text.split("\n")[:-1]
        self.code = _masked(self.language, text)
        self.classes, self.scopes = {}, []
        if self.language in ("toml", "make"):
            self.scopes = list(self._sections())
        else:
            self._descend(None, self.nodes(0, len(self.code)))
        if self.language in CODE:
            names = Counter(scope.name for scope in self.scopes)
            # An overload's signature has no body, but belongs to the symbol.
            declared = Counter(
                re.findall(r"\b(?:def|fn|func?|function) (\w+)", "\n".join(self.code))
            )
            names |= declared
            self.scopes = [scope for scope in self.scopes if names[scope.name] == 1]

    def text(self, node):
        return self.lines[node.start : node.end]

    def heading(self, node):
        return self.code[node.head].strip()

    def _depth(self, number):
        line = self.code[number]
        if self.language == "yaml":  # a list may stand at its key's margin
            return len(margin(line)) + line.lstrip().startswith("- ")
        # The rest of a long string, a directive and a label say nothing about depth.
        if self.language in CODE and re.match(r'"|#(?!\[)|(?!else|try|except|finally)\w+:$', line):
            return _NO_DEPTH
        return len(margin(line))

    def nodes(self, start, end):
        """The outermost statements between two lines."""
        numbers = [n for n in range(start, end) if self.code[n]]
        outermost, found, leading = min(map(self._depth, numbers), default=0), [], False
        for n in numbers:
            line = self.code[n].strip()
            if self._depth(n) > outermost or _GOES_ON.match(line):
                if found and (self._depth(n) < _NO_DEPTH or not self._is_whole(found[-1])):
                    found[-1] = found[-1]._replace(end=n + 1)
                continue
            found.append(Node(found.pop().start if leading else n, n, n + 1))
            is_selector = self.language == "css" and line.endswith(",")
            leading = is_selector or (self.language in CODE and _LEADS.match(line))
        return [node for node in found if self._is_balanced(node)]

    def _is_balanced(self, node):
        code = "".join(self.code[node.start : node.end])
        return all(code.count(left) == code.count(right) for left, right in ("()", "[]", "{}"))

    def _is_whole(self, node):
        return self.code[node.end - 1].endswith((";", "}", ")")) and self._is_balanced(node)

    def inside(self, node):
        """The statements of a node's first block."""
        closed = self.language not in ("python", "yaml")
        if self.language in ("ruby", "sh", "yaml", "html", "sql"):
            opens = node.head
        else:
            mark = ":" if self.language == "python" else "{"
            lines = range(node.head, node.end)
            opens = next((n for n in lines if self.code[n].endswith(mark)), node.end)
        later = (n for n in range(opens + 1, node.end) if self.code[n])
        end = next((n for n in later if self._depth(n) <= self._depth(node.head)), None)
        return [] if closed and end is None else self.nodes(opens + 1, end or node.end)

    def _descend(self, parent, nodes):
        for node in nodes:
            heading, members = self.heading(node), self.inside(node)
            if not members:
                continue
            found = len(heading) < 200 and re.match(_HEADINGS[self.language], heading)
            if named := self.language in CODE and _CLASS.match(heading):
                self.classes[node] = named[named.lastindex]
            elif found and not {found[found.lastindex], heading.split()[0]} & set(NOT_NAMES):
                self.scopes.append(Scope(found[found.lastindex], node, members, parent))
                if self.language in CODE:
                    continue
            if not heading.endswith(("|", ">-", "|-", ": >")):  # a YAML block scalar is text
                self._descend(node, members)

    def _sections(self):
        heading, member = (r"\[[^[]+\]$", r"[\w.-]+ = .*[^[{,]$")
        if self.language == "make":
            heading, member = (r"[\w-]+:(?!=)", r"\t.*[^\\]$")
        for start, line in enumerate(self.code):
            if re.match(heading, line):
                end = start + 1
                while end < len(self.code) and re.match(member, self.code[end]):
                    end += 1
                rest = next((later for later in self.code[end:] if later), "[")
                ends = rest[0] == "[" if self.language == "toml" else rest[0] != "\t"
                if ends and end > start + 1:
                    members = [Node(n, n, n + 1) for n in range(start + 1, end)]
                    yield Scope(line, Node(start, start, end), members, None)


outline = cache(Outline)
