"""Whether a value is a secret, or only stands where one would: a placeholder, a name, code."""

from __future__ import annotations

import re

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
    r"\$[{(]|\$[A-Za-z_][\w:.]*+$|%\w++%|%[(s]|\{\{|[#%]?\{[\w.\[\]'\"()]*+\}?$|<[^>]*+>|<[\w-]++$"
    r"|[a-z][a-z0-9+]{1,15}://|(?:env|file|vault|arn|ssm|sha\d{1,3}|md5):|ENC[\[(]|![A-Za-z]++$"
    r"|\$(?:2[aby]|argon2\w{1,2}|apr1|[156y])\$|(?:pbkdf2|scrypt)[_:]|[.~]{1,2}/|[A-Z]:\\"
    r"|[*&@:][a-z_]++$"
)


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
    return _has_digit(value) or (len(value) >= 12 and not _is_about_secrets(value))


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
