"""Whether a name says that its value is a secret, and whether the value is one or a stand-in."""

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
_PLACEHOLDERS = tuple(
    spelling
    for word in (
        *("your", "example", "placeholder", "redacted", "changeme", "change-me", "change_me"),
        *("changeit", "replace", "dummy", "sample", "fake", "insert", "xxxxx", "***", "..."),
        *("…", "•••"),
    )
    for spelling in (word, word.upper(), word.title())
)
# A value made of letters alone that holds one of these describes a password; it is not one.
_ABOUT_SECRETS = ("pass", "secret", "token", "key", "test", "required", "string", "cred", "auth")
_REFERENCE = (
    r"\$[{(]|\$[A-Za-z_][\w:.]*+$|%%?\w++%|%[(s]|\{\{|[#%]?\{[\w.\[\]'\"()]*+\}?$|<[^>]*+>|<[\w-]++$"
    r"|[a-z][a-z0-9+]{1,15}://|(?:env|file|vault|arn|ssm|sha\d{1,3}|md5):|ENC[\[(]|![A-Za-z]++$"
    r"|\$(?:2[aby]|argon2\w{1,2}|apr1|[156y])\$|(?:pbkdf2|scrypt)[_:]|[.~]{1,2}/|[A-Z]:\\"
    r"|[*&@:][a-z_]++$"
)
# What images and tutorials come with, and words that stand where a password would.
_STOCK = (
    "postgres postgresql mysql mariadb mongodb redis rabbitmq oracle elastic docker vagrant ubuntu "
    "admin administrator minioadmin guest default foobar hidden masked unknown unset empty blank "
    "disabled enabled optional invalid incorrect correct wrong missing prompt random generated "
    "undefined false null none text varchar boolean number something anything whatever encrypted "
    "hashed plain plaintext username value current confirm"
)
# Words with a digit or a sign in them that sentences about passwords are full of.
_JARGON = (
    r"(?i)(?:\w++[-_]){0,3}?(?:sha|md|base|utf|aes|rsa|argon|pbkdf|oauth|ipv|tls|ssl|pkcs|rfc|iso"
    r"|cve|cwe|hmac|ed|[hre]s|u?int|n?varchar|latin|fido|ntlm|wpa|http|python|x|v)[-_v]?\d[\d.]*+"
    r"(?:[a-z]{1,3}\d?)?(?:[-_/+].*)?$|\d++\+?-?(?:bits?|bytes?|char\w*+|digits?|days?|[a-z]{0,2})$"
    r"|1password|[\d.:/-]++(?:[a-z]{1,3}|t[\d:.z]++)?$|[\w.+-]++@[\w-]++\.[a-z.]++$"
    r"|[\w./-]+\.[a-z]{1,5}(?::[\d:-]++|::\w++)?$|[-/\[({<#.]|[\w.:>-]++(?:[(\[<]|=[^=]|\]\()"
    r"|\*\w++\*"
)
VALUE = (
    r"(?:[NEbru@]?\\?\"(?P<double>[^\"\\\n]{1,512}+)\\?\"|[NEbru]?'(?P<single>[^'\n]{1,512}+)'"
    r"|`(?P<ticked>[^`\s]{1,512}+)`|[\u201c\u2018](?P<curly>[^\u201d\u2019\n]{1,512}+)."
    r"|\*\*`?(?P<bold>[^\s`]{1,512}?)`?\*\*|(?P<bare>(?>(?:(?!</)[^\s\"'`\\]){1,512})))"
)
"""A word, or whatever is between quotes."""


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


def value_in(match: re.Match[str]) -> tuple[int, str]:
    """Where the `VALUE` starts, and its text without the punctuation that follows a word."""
    form = match.lastgroup or ""
    value = match[form]
    is_whole = form != "bare" or value.endswith("...")
    return match.start(form), value if is_whole else value.rstrip(".,;:)]}|")


def may_hold_secret(text: str) -> bool:
    """False for plain words. It needs no pattern."""
    return '"' in text or any(
        _has_digit(word) or word[0] == "'" or not {*"!@#$%^&*("}.isdisjoint(word)
        for word in text.split()
        if len(word) >= 6 and not word.isalpha()
    )


def is_secret(kind: str, value: str, *, certain: bool) -> bool:
    """Unless it is `certain` that the value stands for the secret, it has to look like one."""
    if kind == "password":
        return is_password(value, literal=True) and (certain or _stands_out(value))
    is_word = re.fullmatch(r"\w[\w+/=.~-]{15,}", value) and not re.match(_JARGON, value)
    return is_key(value) and (certain or bool(is_word))


def is_noise(value: str) -> bool:
    """Both cases and a digit, and no words to speak of: a password wherever it stands."""
    return (
        8 <= len(value) <= 64
        and _has_digit(value)
        and not (value.islower() or value.isupper() or _is_name(value))
        and not re.search(r"[/:=\\(\[{<]|^0x", value)
        and is_secret("password", value, certain=False)
    )


def _stands_out(value: str) -> bool:
    """Whether no sentence or program would have this word for any other purpose."""
    if value.isdigit():
        return True
    if " " in value or re.match(_JARGON, value) or not re.search("[A-Za-z]", value):
        return False
    if not _is_name(value):
        return bool(re.search(r"\d|\w[!@$^&*]{1,2}\w|^[A-Za-z]{10,}+!?$", value))
    if re.fullmatch(r"(?:[a-z]{4,}+-){3,}[a-z]{4,}+", value):
        return True
    if re.search("[./:]|^[a-z]++_|^[A-Z]++[_-]", value):
        return False
    # `password2` is a form's second field.
    return bool(re.search(r"\d\d" if _is_about_secrets(value) else r"\d", value))


def is_token(match: re.Match[str]) -> bool:
    """Whether what a token rule matched starts a word, and is neither an example nor a name."""
    before = match.string[max(0, match.start() - 3) : match.start()]
    escaped = before[-2:] in (r"\n", r"\r", r"\t") or before[:1] == "%"
    if not match.lastindex and before[-1:].isalnum() and before[-1].isascii() and not escaped:
        return False
    value = match[match.lastindex or 0]
    return not (_is_placeholder(value) or value.endswith("0" * 16) or _is_phrase(value))


def is_key(value: str) -> bool:
    """Whether this could be a generated key or token."""
    if len(value) < 12 or " " in value or _stands_in(value) or _is_name(value):
        return False
    return _has_digit(value) or (len(value) >= 16 and not value.islower() and not value.isupper())


def is_password(value: str, *, literal: bool) -> bool:
    """Whether a person could have chosen this. `literal` says that it cannot be a variable."""
    if len(value) < 6 or _stands_in(value) or len(set(value)) < 4:
        return False
    if " " in value:
        return literal and _is_passphrase(value)
    if re.search(r"[!@#$%^&*+?~]", value.rstrip("?*")) and re.search("[A-Za-z]", value):
        return len(value) >= 8 and (literal or _has_digit(value) or not _is_name(value[:-1]))
    if not _is_name(value):
        return _has_digit(value) or (len(value) >= 10 and value.isascii())
    if not literal or value.isupper() or "/" in value:
        return _has_digit(value) and value.isalnum() and not _is_about_secrets(value)
    return _has_digit(value) or not (_is_about_secrets(value) or _is_stock(value))


def _is_stock(value: str) -> bool:
    return len(value) < 12 and (not value.isalpha() or value.lower() in _STOCK.split())


def _is_passphrase(value: str) -> bool:
    words = value.split()
    if any(_has_digit(word) and word.isalnum() and not word.isdigit() for word in words):
        return len(words) <= 4 and not _is_about_secrets(value)
    # Sentences have capitals and short words; passphrases are drawn from lists of longer ones.
    return (
        len(words) >= 4
        and all(len(word) > 3 and word.isalpha() and word.islower() for word in words)
        and not _is_about_secrets(value)
    )


def _stands_in(value: str) -> bool:
    return _is_placeholder(value) or "${" in value or bool(re.match(_REFERENCE, value))


def _is_placeholder(value: str) -> bool:
    return any(word in value for word in _PLACEHOLDERS)


def _is_about_secrets(value: str) -> bool:
    lowered = value.lower()
    return any(word in lowered for word in _ABOUT_SECRETS)


def _has_digit(value: str) -> bool:
    return any(digit in value for digit in "0123456789")


def _is_phrase(value: str) -> bool:
    """`sk-ant-compatible-client-wrapper`: several short words, and nothing random among them."""
    pieces = value.replace("_", "-").split("-")
    return len(pieces) > 3 and all(len(piece) < 16 for piece in pieces) and _is_name(value)


def _is_name(value: str) -> bool:
    """Whether this reads as words, as identifiers, paths and slugs do, rather than as noise."""
    if not re.fullmatch(r"[\w./:-]++(?:=[A-Za-z]++)?", value):
        return False
    # Words may end in a number (`base64`, `v2`), but noise has digits all through it.
    if re.search(r"\d[a-z]{1,2}\d|\d[a-z]{2}|\d[A-Z]{1,2}\d|[A-Za-z]\d{5}|^\d", value):
        return False
    words = re.findall(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])", value)
    if re.search(r"(?i)[b-df-hj-np-tv-xz]{6}", " ".join(words)):
        return False
    separators = len(re.findall(r"[_./:-]", value))
    return sum(map(len, words)) + 2 * separators >= 3.4 * len(words)
