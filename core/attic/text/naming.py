"""Slugs, tags and hooks: the short names a note goes by."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import count, pairwise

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
TAG_START = "(?:[^\\W_]|[©®‼⁉〰〽㊗㊙\u2100-\u2bff\U0001f000-\U0001faff])"
"""A pattern for what follows the `#` of a tag in a text: a letter, a digit or an emoji."""
TAG_STOPS = "，。、；：！？（）「」『』【】،؛؟।…“”„«»‘’—–"
"""Punctuation outside ASCII that ends one."""
NO_TAG = r"(?i)[\d.-]+$|(?=[a-f]*\d)(?:[\da-f]{6}|[\da-f]{8})$|([a-f])\1{2,}$"
"""An issue's number and a colour are written like tags."""
# Joiners, which emoji and Persian need, and marks that stand inside a word in some scripts.
_INSIDE_WORDS = "\u200c\u200d་・׳״"
_AS_EMOJI = "\ufe0f"
_DEEPEST_TAG = 8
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
    """A `/` nests it, as in `project/active`."""
    levels = unicodedata.normalize("NFC", tag.lower()).split("/", _DEEPEST_TAG - 1)
    return "/".join(filter(None, map(_tag_level, levels)))


def _tag_level(text: str) -> str:
    kept = (
        sign if _belongs_in_tag(sign) or (following == _AS_EMOJI and sign > "\xa0") else " "
        for sign, following in pairwise(f"{text} ")
    )
    words = (word.strip(_INSIDE_WORDS[:2]) for word in "".join(kept).lstrip("# ").split())
    return "-".join(filter(None, words))[:SLUG_LENGTH].rstrip("-\u200d")


def _belongs_in_tag(sign: str) -> bool:
    if sign.isascii():
        return sign.isalnum() or sign in "+#"
    # By range too: skin tones, the letters of a flag, and emoji newer than this Python.
    is_emoji = "\U0001f000" <= sign <= "\U0001faff" or "\U000e0020" <= sign <= "\U000e007f"
    category = unicodedata.category(sign)
    return is_emoji or category[0] in "LMN" or category == "So" or sign in _INSIDE_WORDS


def with_parents(tags: tuple[str, ...]) -> tuple[str, ...]:
    """All that a note with these tags is found under, each once."""
    if "/" not in "".join(tags):
        return tags
    parents = (tag[: end.start()] for tag in tags for end in re.finditer("(?<=.)/|$", tag))
    return tuple(dict.fromkeys(parents))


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
