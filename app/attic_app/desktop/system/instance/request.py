"""What one launch asks for. Imports no Qt, so that handing it over is quick."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Sequence
from typing import NamedTuple

from attic import __version__

FORMAT = 1
LINK_PREFIX = "attic:"
ACTIONS = ("show", "capture", "background", "quit")


class Request(NamedTuple):
    action: str = "show"
    project: str = ""
    """An absolute path."""
    slug: str = ""
    token: str = ""
    """Wayland's leave to take the focus, which only the launched process was given."""

    def encode(self) -> bytes:
        return json.dumps({"format": FORMAT, **self._asdict()}).encode() + b"\n"


def decode_request(line: bytes) -> Request:
    """Raises ValueError for anything that no launch of ours would send."""
    try:
        sent = json.loads(line)
        request = Request(*(sent[field] for field in Request._fields))
    except (LookupError, TypeError, RecursionError):
        raise ValueError("not a request") from None
    is_text = all(isinstance(value, str) and "\0" not in value for value in request)
    if sent.get("format") != FORMAT or not is_text or request.action not in ACTIONS:
        raise ValueError("not a request of this version")
    return request


def parse_arguments(arguments: Sequence[str]) -> Request:
    parser = argparse.ArgumentParser(
        prog="attic-desktop",
        description="Open Attic's window. If Attic is running already, it is asked instead.",
        allow_abbrev=False,
    )
    parser.add_argument("project", nargs="?", metavar="PROJECT", help="a project's folder")
    parser.add_argument("--version", action="version", version=f"attic-desktop {__version__}")
    one_of = parser.add_mutually_exclusive_group()
    one_of.add_argument("--open", metavar="attic:SLUG", help="show that note")
    for action, words in (
        ("capture", "open the quick capture popup"),
        ("background", "start with no window, for capture and notifications"),
        ("quit", "end the running Attic"),
    ):
        one_of.add_argument(
            f"--{action}", action="store_const", const=action, dest="action", help=words
        )
    given = parser.parse_args(arguments)
    project, link = given.project or "", given.open or ""
    # A desktop entry has one command line, for launching and for links.
    if project.lower().startswith(LINK_PREFIX) and not link:
        project, link = "", project
    return Request(
        given.action or "show",
        project and os.path.abspath(os.path.expanduser(project)),
        slug_in(link),
        os.environ.get("XDG_ACTIVATION_TOKEN", ""),
    )


def slug_in(link: str) -> str:
    """Browsers escape a link, and some add slashes to it."""
    if link.lower().startswith(LINK_PREFIX):
        from urllib.parse import unquote

        link = unquote(link[len(LINK_PREFIX) :].partition("#")[0].partition("?")[0])
    return link.replace("\0", "").strip().strip("/")
