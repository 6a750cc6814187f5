"""Names that say that their value is a secret, such as `DB_PASSWORD` or "API key"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from attic.store.credentials.rules import PASSWORD_NAMES

PASSWORD = "password"
LONGEST_NAME = 48
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
_PASSWORD_ENDINGS = (
    *("password", "passwd", "requirepass", "masterauth", "storepass", "keypass", "dbpass"),
    *("rootpw", "bindpw"),
)
# "key" alone names map keys and cache keys far more often than secrets.
_KEY_QUALIFIERS = (
    *("api", "access", "secret", "private", "signing", "encryption", "master", "license", "app"),
    *("auth", "client", "account", "subscription", "service", "admin", "session", "hmac", "jwt"),
)
# Words that may follow the telling one: SECRET_KEY_BASE is a secret, and TOKEN_URL is not.
_SUFFIXES = ("base", "value", "data", "prod", "production", "staging", "live", "dev", "old", "new")
_NOT_SECRET = (
    *("public", "publishable", "page", "continuation", "cancellation", "hashed", "encrypted"),
    *("idempotency", "partition", "primary", "foreign", "sort", "routing", "object", "gpg"),
)
_NOT_SECRET_PAIRS = (("cache", "key"), ("next", "token"), ("key", "token"))


def candidates(text: str, keywords: list[str]) -> list[tuple[int, int]]:
    """The names that hold a keyword, in order. Found with no pattern: most notes use such words."""
    return sorted({end: (start, end) for start, end in _places(text, keywords)}.values())


def _places(text: str, keywords: list[str]) -> Iterator[tuple[int, int]]:
    # Unlike str.lower, this keeps every character in its place.
    lowered = text.encode("ascii", "replace").lower().decode()
    for keyword in keywords:
        at = lowered.find(keyword)
        while at >= 0:
            before = lowered[max(0, at - LONGEST_NAME) : at]
            after = lowered[at : at + LONGEST_NAME]
            stem = before.rstrip(_NAME_CHARACTERS)
            if stem == before and keyword == "key" and stem[:-1].endswith(_KEY_QUALIFIERS):
                stem = stem[:-1].rstrip(_NAME_CHARACTERS) if stem[-1] == " " else stem
            end = at + len(after) - len(after.lstrip(_NAME_CHARACTERS))
            yield at - len(before) + len(stem), end
            at = lowered.find(keyword, end)


@lru_cache(maxsize=256)
def kind_of(name: str) -> str | None:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])|[^A-Za-z]", " ", name)
    words = spaced.lower().split() or [""]
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    last, qualifier = words[-1], "".join(words[-2:-1])
    if qualifier in _NOT_SECRET or (qualifier, last) in _NOT_SECRET_PAIRS:
        return None
    if last in PASSWORD_NAMES.split() or last.endswith(_PASSWORD_ENDINGS):
        # `pass` alone is as often a compiler's or a test's.
        return PASSWORD if last != "pass" or len(words) > 1 or name.isupper() else "secret"
    if last.endswith("key"):
        qualified = "".join(words).removesuffix("key").endswith(_KEY_QUALIFIERS)
        return "API key" if qualified or (name.isupper() and len(words) > 1) else None
    if last.endswith(("secret", "credential", "credentials")) or last == "auth":
        return "secret"
    return "token" if last.endswith("token") else None


def in_anchors(text: str, position: int) -> bool:
    """Our own header line pairs cited names, such as `auth.py::token`, with hashes."""
    nearby = max(0, position - 8192)
    return text.startswith("anchors:", max(nearby, text.rfind("\n", nearby, position) + 1))
