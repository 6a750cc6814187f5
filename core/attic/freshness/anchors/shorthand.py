"""Two more ways to give a citation: a symbol with no file, and a link to the repository's host."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from posixpath import basename
from typing import NamedTuple
from urllib.parse import unquote

from attic.errors import InvalidInput
from attic.freshness.anchors.mentions import name_in
from attic.freshness.anchors.resolving import checked_in, read_citation
from attic.freshness.citation import Citation, parse_citation
from attic.freshness.code.languages import grammar_for
from attic.freshness.code.workspace import Workspace
from attic.freshness.code.worktree import CannotRead
from attic.git.runner import GitFailed

_LINK = re.compile(
    r"https?://[^/\s]+/(?P<repository>[^?#\s]+?/[^?#\s]+?)(?:/-)?/(?:blob|tree|blame)"
    r"/(?P<rest>[^?#\s]+?)/?(?:\?[^#\s]*)?(?:#(?P<lines>\S*))?"
)
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_MOST_OPTIONS = 5


class Permalink(NamedTuple):
    revision: str
    citation: Citation
    """With its path and lines as they are at that revision."""


def read_given(workspace: Workspace, text: str, base: Path | None) -> Citation:
    """As `read_citation`, for what someone gives as a citation. A path that exists always wins."""
    if re.match(r"(?i)https?://", text := text.strip()):
        return place_now(workspace, read_permalink(workspace, text))
    citation = read_citation(workspace, text, base)
    with suppress(CannotRead):
        # `Pool::open` reads as the symbol `open` in a file called Pool.
        is_path = workspace.tree.kind(citation.path) and text.startswith(basename(citation.path))
        if not is_path and (name := _bare_name(text)):
            return _defined(workspace, name) or citation
    return citation


def _bare_name(text: str) -> str:
    part = parse_citation(text)
    is_path = "/" in text or (part and part.start) or grammar_for(part.path if part else text)
    return "" if is_path else name_in(text)


def _defined(workspace: Workspace, name: str) -> Citation | None:
    from attic.freshness.anchors.discovering import definitions_of, one_thing

    common: list[str] = []
    try:
        found = definitions_of(workspace, [name], [], f"`{name}()`", common)[name]
    except GitFailed as error:
        raise InvalidInput(f"{name} cannot be looked for: {error}. Give its file too.") from None
    options = [each for each in one_thing(workspace, found) or found if each.symbol]
    if common or len(options) > 1:
        listed = " or ".join(map(str, options[:_MOST_OPTIONS])) or f"path::{name}"
        raise InvalidInput(f"{name} is defined in several places. Cite {listed}.")
    return options[0] if options else None


def is_permalink(address: str) -> bool:
    return _LINK.fullmatch(address) is not None


def read_permalink(workspace: Workspace, address: str) -> Permalink:
    """Raises InvalidInput unless it leads to a file or folder of this repository."""
    if not (link := _LINK.fullmatch(address)) or not (rest := unquote(link["rest"])).isprintable():
        raise InvalidInput(f"{address} is no link to a file of a repository, so cannot be cited.")
    parts, past = rest.split("/"), workspace.past
    # A commit that this clone has is proof enough: the link may be to a fork or a mirror.
    is_known = _COMMIT.fullmatch(parts[0]) and past.commit(parts[0])
    if not is_known and not _is_a_remote(workspace, link["repository"]):
        raise InvalidInput(f"{address} is not in this repository, so it cannot be cited.")
    lines = parse_citation(f"file#{link['lines']}") or Citation("")
    # A branch's name may have slashes too.
    for cut in range(1, 2 if is_known else min(len(parts), 5) + 1):
        name, path = "/".join(parts[:cut]), "/".join(parts[cut:]) or "."
        if re.fullmatch(r"\w[\w./+-]*", name):
            names = [name] if is_known else [f"origin/{name}", name]
            if revision := next(filter(None, map(past.commit, names)), None):
                return Permalink(revision, Citation(path, lines.start, lines.end))
    if lines.start:
        raise InvalidInput(
            f"This clone does not have {parts[0][:40]}, so it cannot tell which lines the link "
            "means. Fetch it, or cite the lines as they are here."
        )
    return Permalink("", Citation("/".join(parts[1:]) or "."))


def _is_a_remote(workspace: Workspace, repository: str) -> bool:
    """By owner and name, since SSH and the web often have different hosts."""
    with suppress(GitFailed):
        urls = workspace.past.git.text("config", "--get-regexp", r"^remote\..*\.url$")
        return bool(re.search(rf"(?im)[:/]{re.escape(repository)}(?:\.git)?/?$", urls))
    return False


def place_now(workspace: Workspace, link: Permalink) -> Citation:
    """Where the linked code is in the working tree. Raises InvalidInput if it is gone."""
    from attic.freshness.anchor import Anchor
    from attic.freshness.anchors.locating import take_anchor
    from attic.freshness.judging.examining import examine_one

    then = link.citation
    try:
        if workspace.tree.kind(then.path) and then.whole:
            return then
    except CannotRead as error:
        raise InvalidInput(f"{then.path} cannot be cited: {error}.") from None
    if not (old := workspace.past.at(link.revision, then.path)):
        raise InvalidInput(f"The link leads to {then.path}, which does not exist here.")
    if then.whole:
        anchor = Anchor(then, link.revision, old.blob, old.hashes)
    else:
        anchor = take_anchor(old, checked_in(old, then), link.revision)
    place = examine_one(workspace, anchor).place
    if not place or place.whole != then.whole:
        raise InvalidInput(f"The link leads to {then} at {link.revision[:8]}, which is gone now.")
    return place
