"""Slugs, tags and hooks: the short names a note goes by."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import count

from attic.text.plain import one_line

SLUG_LENGTH = 60
HOOK_LENGTH = 100
HANDLE_PREFIX = "attic:"
LINK_START = "../attachments/"
"""Of a link to an attachment. It holds in `items/` and `archive/`, in any markdown viewer."""
ATTACHMENT_PREFIX = "attachment:"
"""What stands for that in a rendered note."""
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")
"""How the names of the pictures that a note can show end."""
# Windows cannot create a file with one of these names, so it could not check the store out.
_DEVICE_NAMES = frozenset(
    {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(1, 10))}
)


def slugify(text: str) -> str:
    if not text.isascii():
        from anyascii import anyascii

        text = anyascii(unicodedata.normalize("NFC", text))
    slug = legacy_slug(text).rstrip("-")
    return f"{slug}-note" if slug in _DEVICE_NAMES else slug


def legacy_slug(text: str) -> str:
    """The name 1.6 gives: letters outside a-z are dropped, and the cut may leave a dash."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:SLUG_LENGTH]


def title_for(slug: str) -> str:
    """For a note yet to be written, so that links to `slug` will reach it."""
    return slug.replace("-", " ").capitalize()


def numbered_slugs(slug: str) -> Iterable[str]:
    """`slug`, `slug-2`, `slug-3` and so on, each within the length limit."""
    yield slug
    for number in count(2):
        suffix = f"-{number}"
        yield slug[: SLUG_LENGTH - len(suffix)].rstrip("-") + suffix


def free_slug(slug: str, taken: Callable[[str], object]) -> str:
    return next(candidate for candidate in numbered_slugs(slug) if not taken(candidate))


def clean_tag(tag: str) -> str:
    kept = (
        letter if letter in "+#" or unicodedata.category(letter)[0] in "LMN" else " "
        for letter in unicodedata.normalize("NFC", tag.lower())
    )
    return "-".join("".join(kept).lstrip("# ").split())[:SLUG_LENGTH].rstrip("-")


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Each entry may itself be a comma-separated list."""
    cleaned = (clean_tag(tag) for entry in tags for tag in entry.split(","))
    return tuple(dict.fromkeys(tag for tag in cleaned if tag))


def make_hook(text: str) -> str:
    """One line that is safe inside an index line."""
    hook = one_line(text.replace("·", "-"))
    if len(hook) <= HOOK_LENGTH:
        return hook
    hook = hook[: HOOK_LENGTH - 1]
    space = hook.rfind(" ")
    return (hook[:space] if space > 60 else hook).rstrip() + "…"
