"""Comments and strings in a language that has no grammar here, through Pygments."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from posixpath import basename
from typing import TYPE_CHECKING

from attic.freshness.code.preprocessing import SPACES

if TYPE_CHECKING:
    from pygments.lexer import Lexer

CODE, COMMENT, STRING = b".cs"
_LARGEST = 500_000
_LONG_LINE = rb"(?m)^.{1000,}"  # a lexer can take for ever over one
_BLOCK_COMMENT = rb"(?ms)^[ \t]*+(?:<!--.*?(?:-->|\Z)|/\*(?:\s|\*\s).*?(?:\*/|\Z))"
_NOT_LEXED = frozenset({"", "text", "yaml", "markdown", "make", "ini", "properties", "docker"})
"""Formats of lines, in which a stray quote opens no string."""
_OTHER_NAMES = {"mdx": "markdown", "mdc": "markdown", "jsonc": "json", "json5": "json"}


def language_of(path: str) -> str:
    """Pygments' name for it; empty if it knows none."""
    name = basename(path)
    ending = name.rpartition(".")[2].lower()
    patterns = (name, f"*.{ending}", f"{name.partition('.')[0]}.*")
    known = next(filter(None, map(_languages().get, patterns)), [])
    return _OTHER_NAMES.get(ending) or (ending if ending in known else next(iter(known), ""))


@cache
def _languages() -> dict[str, list[str]]:
    """By file pattern. Pygments' own look-up takes longer than a whole command may."""
    from pygments.lexers import get_all_lexers

    found: dict[str, list[str]] = {"Dockerfile.*": ["docker"], "*.pl": ["perl"], "*.m": ["objc"]}
    for _, aliases, patterns, _ in get_all_lexers(plugins=False):
        for pattern in patterns if aliases else ():
            found.setdefault(pattern, []).append(aliases[0])
    return found


@lru_cache(maxsize=4)
def mask_of(language: str, text: bytes) -> bytes:
    """CODE, COMMENT or STRING for each byte."""
    if language not in _NOT_LEXED and len(text) <= _LARGEST:
        mask = _lexed(language, re.sub(_LONG_LINE, lambda line: b" " * len(line[0]), text))
        if len(mask) == len(text):
            return mask
    marks = bytearray([CODE]) * len(text)
    for found in re.finditer(_BLOCK_COMMENT, text) if language not in ("yaml", "make") else ():
        marks[found.start() : found.end()] = bytes([COMMENT]) * len(found[0])
    return bytes(marks)


def _lexed(language: str, text: bytes) -> bytes:
    # One letter for each byte keeps the offsets.
    tokens = _lexer(language).get_tokens_unprocessed(text.decode("latin-1") + "\n")
    return b"".join(_mark(str(kind)) * len(words) for _, kind, words in tokens)[:-1]


@cache
def _lexer(language: str) -> Lexer:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)


@cache
def _mark(kind: str) -> bytes:
    if kind.startswith(("Token.Comment", "Token.Literal.String.Doc")) and "Preproc" not in kind:
        return bytes([COMMENT])
    return bytes([STRING if kind.startswith("Token.Literal.String") else CODE])


_STRING = rb""""(?>(?:\\.|[^"\\\n])*)"|'(?>(?:\\.|[^'\\\n])*)'"""
_SLASHES = rb"(?s)" + _STRING + rb"|`(?>(?:\\.|[^`\\])*)`|((?<!:)//[^\n]*+|/\*.*?\*/|<!--.*?-->)"
_HASHES = rb"(?s)(?<![^\n])[ \t]*+(r?\"{3}.*?\"{3})|" + _STRING + rb"|((?<!\S)#[^\n]*+)"
_COMMENTS = {
    ending: pattern
    for endings, pattern in {
        "c h cc cpp hpp cs java kt kts gradle swift go rs js jsx mjs cjs ts tsx mts dart scala php "
        "m css scss less vue svelte proto html xml csproj props plist jsonc xcconfig": _SLASHES,
        "py pyi rb rake sh bash zsh yml yaml toml cfg properties mk ex exs tf makefile "
        "dockerfile justfile gemfile fastfile gitignore txt": _HASHES,
        "json": rb"(?!)",
    }.items()
    for ending in endings.split()
}


def without_comments(path: str, text: bytes) -> bytes:
    """With spaces in their place. A lexer would be too slow for the usual languages."""
    if pattern := _COMMENTS.get(basename(path).rpartition(".")[2].lower()):
        return re.sub(pattern, lambda m: m[0].translate(SPACES) if m.lastindex else m[0], text)
    kept = bytearray(text)
    for run in re.finditer(b"%c+" % COMMENT, mask_of(language_of(path), text)):
        kept[run.start() : run.end()] = text[run.start() : run.end()].translate(SPACES)
    return bytes(kept)
