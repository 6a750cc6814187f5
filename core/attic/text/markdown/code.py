"""Code blocks: colouring them, and finding one again to copy it."""

from __future__ import annotations

from functools import cache
from html import escape
from itertools import groupby

from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import LEXERS, get_lexer_by_name

from attic.text.markdown.blocks import blocks

# A lexer is a pile of regular expressions, and one that backtracks holds up every thread. So a
# note can reach only the much-used ones, and only with lines of a length that people write.
_LANGUAGES = """
    bash batch c clojure cmake console cpp csharp css dart diff docker elixir erlang fish fsharp go
    graphql groovy haskell hcl html http ini java javascript jinja json jsx julia kotlin lua make
    nginx nim nix objective-c ocaml perl php powershell properties protobuf pycon pytb python r
    ruby rust scala scss sql swift terraform toml tsx typescript vim xml yaml zig
"""
_SPELLINGS = {"jsonc": "json", "json5": "json", "yml": "yaml", "env": "bash", "patch": "diff"}
_LONGEST_LINE = 400

_COLOURED = """
    Comment Keyword Operator.Word Name.Tag Name.Builtin Name.Function Name.Class Name.Decorator
    Name.Attribute Literal.Number Literal.String Generic.Inserted Generic.Deleted Generic.Subheading
"""
ROLES = frozenset(_COLOURED.split())
"""The classes that a span of code may have: names of Pygments token types."""


def is_coloured(language: str) -> bool:
    return language.lower() in _lexer_names()


def code_runs(code: str, language: str) -> list[tuple[str, str]]:
    """Pairs of a role, or "" for none, and text. The texts join to exactly `code`."""
    name = _lexer_names().get(language.lower())
    if not name or max(map(len, code.split("\n"))) > _LONGEST_LINE:
        return [("", code)]
    tokens = list(_lexer(name).get_tokens(code + "\n"))
    if "".join(text for _, text in tokens) != code + "\n":
        return [("", code)]  # a lexer may tidy what it is given
    tokens = [pair for pair in tokens if pair[1]]
    tokens[-1] = (tokens[-1][0], tokens[-1][1][:-1])
    runs = groupby(tokens, lambda pair: _role(pair[0]))
    return [(role, "".join(text for _, text in run)) for role, run in runs]


def code_html(code: str, language: str) -> str:
    return "".join(
        f'<span class="{role}">{escape(text)}</span>' if role and text else escape(text)
        for role, text in code_runs(code, language)
    )


def code_at(markdown: str, line: int) -> str:
    """The whole code block that starts at that line, exactly as it was typed."""
    pieces = []
    for block in blocks(markdown):
        if block.line > line:
            break
        if block.line == line and block.kind == "code":
            pieces.append(block.text)
    return "".join(pieces)


@cache
def _lexer_names() -> dict[str, str]:
    wanted = set(_LANGUAGES.split())
    spellings = (entry[2] for entry in LEXERS.values() if wanted.intersection(entry[2]))
    return {alias: aliases[0] for aliases in spellings for alias in aliases} | _SPELLINGS


@cache
def _lexer(name: str) -> Lexer:
    return get_lexer_by_name(name, stripnl=False, startinline=True)


@cache
def _role(kind: token._TokenType) -> str:
    names = (".".join(parent) for parent in reversed(kind.split()))
    return next((name for name in names if name in ROLES), "")
