"""A secret given to a name that says so, in env, JSON, YAML, TOML, XML, code or a flag."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from attic.store.credentials.rules import PASSWORD_NAMES
from attic.store.credentials.values import is_key, is_password

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
_LONGEST_NAME = 48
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

_SEPARATOR = (
    r"(?:\\?[\"'`]|\*\*)?\]?[ \t]{0,40}+(?::=|=>|=(?!=)|:(?!:)(?: str =|\*\*)?|>)[ \t]{0,40}+"
)
_VALUE = (
    r"[bru]?(?:\\\"(?P<escaped>[^\"\\\n]{1,4096}+)\\\"|\"(?P<double>(?>(?:[^\"\\\n]|\\.){1,4096}))\""
    r"|'(?P<single>[^'\n]{1,4096}+)'|`(?P<ticked>[^`\s]{1,4096}+)`)"
    r"|(?P<bare>(?>(?:(?![&;,][\w ]{1,24}=|</)[^\s\"'`\\])+))"
)
_SPOKEN = " is "
_SPOKEN_VALUE = r"[\"'`]?(?=[^\s-]{0,40}\d)(?=[^\s-]{0,40}[a-z]{3})[^\s-]{8,64}+(?!\S)"
_CODE = r"[&*!(]{0,2}[A-Za-z_][\w.:>?!-]{0,200}+[(\[<]|[(\[{|>]"


def assignments(text: str, keywords: list[str]) -> Iterator[tuple[int, int, str]]:
    read_to = 0
    for start, end, kind in sorted(_names(text, keywords)):
        if end <= read_to or not (separator := _separator(text, start, end)):
            continue
        if not (match := re.compile(_VALUE).match(text, end + len(separator))):
            continue
        form = match.lastgroup or ""
        value = match[form]
        if form == "bare":
            # Reading a long value again for each name inside it would take quadratic time.
            read_to = match.end() if len(value) > _LONGEST_NAME else read_to
            value = value if value.endswith("...") else value.rstrip(".,;:)]}")
            if re.match(_CODE, value) and not _is_env(text[start:end], separator, value):
                continue
        literal = form not in ("bare", "ticked") or _is_env(text[start:end], separator, value)
        if _is_secret(kind, value, literal) and not _in_anchors(text, start):
            read_to = match.end()
            yield match.start(form), match.start(form) + len(value), kind


def _names(text: str, keywords: list[str]) -> Iterator[tuple[int, int, str]]:
    """Where the telling names are. Found with no pattern, since most notes use such words."""
    # Unlike str.lower, this keeps every character in its place.
    lowered = text.encode("ascii", "replace").lower().decode()
    seen = set()
    for keyword in keywords:
        at = lowered.find(keyword)
        while at >= 0:
            before = lowered[max(0, at - _LONGEST_NAME) : at]
            after = lowered[at : at + _LONGEST_NAME]
            start = at - len(before) + len(before.rstrip(_NAME_CHARACTERS))
            end = at + len(after) - len(after.lstrip(_NAME_CHARACTERS))
            sign = lowered[end : end + _LONGEST_NAME].lstrip("\\\"'`*] \t")[:1]
            spoken = keyword == "pass" and lowered.startswith(_SPOKEN, end)
            is_flag = lowered.startswith("--", start)
            if end not in seen and (sign in (":", "=", ">") or is_flag or spoken):
                seen.add(end)
                if kind := _kind(text[start:end]):
                    yield start, end, kind
            at = lowered.find(keyword, end)


@lru_cache(maxsize=256)
def _kind(name: str) -> str | None:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])|[^A-Za-z]", " ", name)
    words = spaced.lower().split()
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    last, qualifier = words[-1], "".join(words[-2:-1])
    if qualifier in _NOT_SECRET or (qualifier, last) in (("cache", "key"), ("next", "token")):
        return None
    if last in PASSWORD_NAMES.split() or last.endswith(("password", "passwd")):
        # `pass` alone is as often a compiler's or a test's.
        return "password" if last != "pass" or len(words) > 1 or name.isupper() else "secret"
    if last.endswith("key"):
        qualified = "".join(words).removesuffix("key").endswith(_KEY_QUALIFIERS)
        return "API key" if qualified or (name.isupper() and len(words) > 1) else None
    if last.endswith(("secret", "credential", "credentials")) or last == "auth":
        return "secret"
    return "token" if last.endswith("token") else None


def _separator(text: str, start: int, end: int) -> str:
    if match := re.compile(_SEPARATOR).match(text, end):
        is_element = text[start - 1 : start] == "<"
        return match[0] if match[0].strip() != ">" or is_element else ""
    if text.startswith(_SPOKEN, end):
        # In a sentence, only a single word with a digit in it is likely to be the password.
        return _SPOKEN if re.compile(_SPOKEN_VALUE).match(text, end + len(_SPOKEN)) else ""
    is_flag = text.startswith("--", start) and text[end : end + 1] == " "
    return " " if is_flag and text[end + 1 : end + 2] != "-" else ""


def _is_env(name: str, separator: str, value: str) -> bool:
    return name.isupper() and separator == "=" and not re.match(r"[\w.]++[(\[]\w*+$", value)


def _is_secret(kind: str, value: str, literal: bool) -> bool:
    return is_password(value, literal=literal) if kind == "password" else is_key(value)


def _in_anchors(text: str, position: int) -> bool:
    """Our own header line pairs cited names, such as `auth.py::token`, with hashes."""
    nearby = max(0, position - 8192)
    return text.startswith("anchors:", max(nearby, text.rfind("\n", nearby, position) + 1))
