"""A project's own documents, such as CLAUDE.md, which are read and written like notes in place."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from attic.errors import InvalidInput, NotFound
from attic.files import refuse_link
from attic.git.runner import PATTERNS, Git, GitFailed, fields
from attic.store.document import Document, trim_body
from attic.store.layout import DOCUMENT, FOLDER, MARKDOWN, Store, is_document_key
from attic.text.decisions import DECISION_FOLDERS
from attic.text.plain import line_end

CONFIG = ".attic.toml"
_INSTRUCTIONS = re.compile(
    r"(?:^|/)(?:(?:CLAUDE|AGENTS?|GEMINI)(?:\.local|\.override)?\.md|[^/]+\.mdc|\.\w+rules"
    r"|\.github/(?:copilot-instructions\.md|instructions/.+)"
    r"|\.(?:claude|cursor|windsurf|roo|kilocode)/rules/.+|\.clinerules/.+|\.kiro/steering/.+)$"
)
_OTHERS = re.compile(
    r"(?i)(?:^|/)(?:(?:readme|contributing|architecture)(?:[._-][a-z_-]{2,5})?\.\w+$"
    rf"|(?:\.serena/memories|\.?memory[-_]bank|\.claude/memor(?:y|ies)|{'|'.join(DECISION_FOLDERS)})/)"
)
_NOT_OURS = re.compile(
    r"(?i)(?:^|/)(?:node_modules|vendor|third[_-]party|external|deps|pods|\.venv"
    r"|_*(?:fixtures|testdata)_*|templates?|archived?)/"
)
# Agents load these whether or not git ignores them.
_OFTEN_IGNORED = (
    *("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", ".claude/CLAUDE.md"),
    *(".claude/rules", ".cursor/rules", ".serena/memories", "memory-bank"),
)
_MARK = re.compile(r"(?m)^<!-- attic: ([\w ;=]*?) -->[ \t]*(?:\r\n|\r|\n|\Z)")
_MOST_FOLDERS = 5000


def is_instructions(key: str) -> bool:
    """Whether it is a document that a coding agent loads by itself."""
    return _INSTRUCTIONS.search(key) is not None


def document_keys(store: Store) -> list[str]:
    more, fewer = _chosen(store)
    ignored = (path for name in _OFTEN_IGNORED for path in _markdown_at(store, name))
    wanted = (
        path
        for path in {*_listed(store), *ignored}
        if _is_among(path, more) or (_is_usual(path) and not _NOT_OURS.search(path))
        if not _is_among(path, fewer)
    )
    return sorted({key for path in wanted if (key := key_at(store, store.project / path))})


def left_out(store: Store, keys: Iterable[str]) -> list[str]:
    """Those that belong to another project, or that this one excludes."""
    more, fewer = _chosen(store)
    paths = {key: key.removeprefix(DOCUMENT) for key in keys}
    return [
        key
        for key, path in paths.items()
        if _is_among(path, fewer) or (_NOT_OURS.search(path) and not _is_among(path, more))
    ]


def keys_named(store: Store, path: Path) -> list[str]:
    """Of the markdown file at that path, or of all in that folder. Raises AtticError."""
    real = Path(os.path.realpath(path))
    if not os.path.exists(real):
        raise NotFound(f"{path} does not exist. Give a markdown file, or a folder that has some.")
    if not real.is_relative_to(store.project):
        raise InvalidInput(f"{path} is outside {store.project}. Check it from its own project.")
    if os.path.isdir(real):
        inside = [each for each in _listed(store) if (store.project / each).is_relative_to(real)]
        inside = inside or list(_markdown_at(store, real.relative_to(store.project).as_posix()))
        return sorted({key for each in inside if (key := key_at(store, store.project / each))})
    if not (key := key_at(store, real)):
        raise InvalidInput(f"{path} is not markdown. Give a file that ends in .md, .mdc or .mdx.")
    return [key]


def key_at(store: Store, path: Path) -> str | None:
    """A link, as from AGENTS.md to CLAUDE.md, stands for its target if that is in the project."""
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(store.project) or not os.path.isfile(real):
        return None
    key = DOCUMENT + real.relative_to(store.project).as_posix()
    return key if is_document_key(key) else None


def with_body(document: Document, body: str) -> Document:
    """With the blank lines around it as they were, and the file's own line ends."""
    rest, end = document.rest, line_end(document.to_text())
    lead = rest[: len(rest) - len(rest.lstrip("\r\n"))]
    return replace(
        document, rest=lead + trim_body(body).replace("\n", end) + rest[len(rest.rstrip()) :]
    )


def marks_in(text: str) -> dict[str, str]:
    """A document's header is another tool's, so what we record stands in a comment at its end."""
    found = _last_mark(text)
    pairs = (each.strip().partition("=") for each in (found[1].split(";") if found else ()))
    return {name: value or "true" for name, _, value in pairs if name in ("record", "settled")}


def with_marks(text: str, changes: Mapping[str, str | None]) -> str:
    """None removes a mark."""
    marks = {**marks_in(text), **changes}
    said = "; ".join(
        name if value == "true" else f"{name}={value}" for name, value in marks.items() if value
    )
    end = line_end(text)
    comment = f"<!-- attic: {said} -->{end}" if said else ""
    if found := _last_mark(text):
        before = text[: found.start()]
        before = before.removesuffix(end) if not said and before.endswith(end * 2) else before
        return before + comment + text[found.end() :]
    return text + end * (1 if text.endswith(end) else 2) + comment if said else text


def _last_mark(text: str) -> re.Match[str] | None:
    if "<!-- attic: " not in text:
        return None
    from attic.text.markdown.blocks import outside_fences

    said = outside_fences(text.replace("\r", ""))
    real = [each for each in _MARK.finditer(text) if each[0].strip() in said]
    return real[-1] if real else None


def _is_usual(path: str) -> bool:
    return is_instructions(path) or _OTHERS.search(path) is not None


def _is_among(path: str, patterns: Iterable[str]) -> bool:
    plain = (each.removeprefix("./").strip("/") for each in patterns)
    return any(
        fnmatchcase(path, pattern + within)
        for each in plain
        for pattern in {each, each.replace("**/", "")}
        for within in ("", "/*")
    )


def _chosen(store: Store) -> tuple[list[str], list[str]]:
    """The patterns by which the project lists more documents, and fewer."""
    if not os.path.lexists(path := store.project / CONFIG):
        return [], []
    from attic.user.config_files import mistake_in, read_config

    refuse_link(path)
    table = read_config(path).get("documents", {})
    if not isinstance(table, dict) or not table.keys() <= {"include", "exclude"}:
        raise mistake_in(path, ValueError("[documents] takes only include and exclude"))
    for name, patterns in table.items():
        if not isinstance(patterns, list) or not all(isinstance(each, str) for each in patterns):
            raise mistake_in(path, ValueError(f'{name} must be a list, such as ["docs/*.md"]'))
    return table.get("include", []), table.get("exclude", [])


def _listed(store: Store) -> Iterable[str]:
    """The markdown files that git does not ignore, from the project's folder."""
    if not store.repository:
        return _markdown_at(store, ".")
    within = f"{store.project.relative_to(store.code_root).as_posix()}/".removeprefix("./")
    patterns = [*(f":(icase)*{ending}" for ending in MARKDOWN), f":(exclude,glob)**/{FOLDER}/**"]
    with suppress(GitFailed):
        options = ("-z", "--cached", "--others", "--exclude-standard")
        listed = Git(store.repository).run("ls-files", *options, "--", *patterns, env=PATTERNS)
        return [path[len(within) :] for path in fields(listed) if path.startswith(within)]
    return _markdown_at(store, ".")


def _markdown_at(store: Store, name: str) -> Iterator[str]:
    start = store.project / name
    if name.lower().endswith(MARKDOWN):
        yield name
    if not Path(os.path.realpath(start)).is_relative_to(store.project):
        return
    for _, (place, folders, files) in zip(range(_MOST_FOLDERS), os.walk(start), strict=False):
        folders[:] = [f for f in folders if f not in (".git", FOLDER, "node_modules", ".venv")]
        folder = Path(place).relative_to(store.project)
        yield from ((folder / f).as_posix() for f in files if f.lower().endswith(MARKDOWN))
