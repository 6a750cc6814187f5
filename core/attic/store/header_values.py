"""How one header value is spelled.

Attic 1.6 reads flat `key: value` lines, and editors read and write YAML. We read both, and
write what both understand.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from attic.store.fields import field_of
from attic.text.dates import read_date
from attic.text.plain import one_line, unix_lines

Value = str | tuple[str, ...]

# PyYAML is slow on long or deeply nested input, and no editor writes a value this long.
_LONGEST_YAML = 8192

_QUOTED = r""""(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^']|'')*)'"""
_WHOLE_QUOTED = re.compile(rf"({_QUOTED})(?:\s+#.*)?", re.DOTALL)
_LIST_ENTRY = re.compile(rf"\s*+(?:({_QUOTED})\s*+(?:,|\Z)|([^,]+),?|,)")
_UNPRINTABLE = "\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_NOT_PLAIN = rf"""^[\s,\[\]{{}}#&*!|>'"%@`]|^[-?:](?:\s|$)|:(?:\s|$)|\s#|\s$|[{_UNPRINTABLE}]"""
_NOT_A_STRING = (
    r"(?i)true|false|yes|no|on|off|null|~|=|<<|[-+]?\.(?:inf|nan)|[-+]?0[xob][\da-f_]+"
    r"|[-+]?\.?\d[\d_:]*+(?:\.[\d_]*+)?(?:e[-+]?\d+)?|\d{4}-\d\d?-\d\d?(?:[t ]\d.*)?"
)


def read_value(key: str, first: str, more: Sequence[str] = ()) -> Value:
    """The value of `key`, from the rest of its line and the indented lines below it."""
    value = _read_block(first, more) if more else first
    field = field_of(key)
    if field.is_list:
        entries = read_list(key, value) if isinstance(value, str) else value
        if key == "tags":
            entries = tuple(entry.lstrip("#") for entry in entries)
        return tuple(entry for entry in entries if entry)
    if not isinstance(value, str):
        return ", ".join(value) if field.is_bare or key in ("title", "hook") else value
    value = value if more else _unquote(value)
    if field.shape == "date":
        return read_date(value.partition(" #")[0].strip()) or value
    if field.shape == "word":
        word = value.partition(" #")[0].strip().lower()
        return "true" if key == "pinned" and word in ("yes", "on") else word
    return value


def as_text(value: Value) -> str:
    """A list on one line, from which its entries can still be told."""
    if isinstance(value, str):
        return value
    return ("; " if any("," in entry for entry in value) else ", ").join(value)


def _unquote(text: str) -> str:
    if text[:1] not in ("'", '"') or not (quoted := _WHOLE_QUOTED.fullmatch(text)):
        return text
    if text[0] == "'":
        return quoted[1][1:-1].replace("''", "'")
    try:
        value = json.loads(quoted[1])
    except ValueError:
        value = _load_yaml(quoted[1])
    # An escape can spell half a surrogate pair, which no encoding can write.
    return value.encode(errors="replace").decode() if isinstance(value, str) else text


def read_list(key: str, text: str) -> tuple[str, ...]:
    if text.startswith("[") and not text.endswith("]") and "] #" in text:
        text = text[: text.rindex("] #") + 1]
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    elif text in ("null", "~"):
        return ()
    elif field_of(key).shape == "text list":
        return tuple(_unquote(line.strip()) for line in text.split("\n"))
    elif key == "tags":
        text = _unquote(text).replace(" #", ",#")
    if '"' not in text and "'" not in text:
        return tuple(entry.strip() for entry in text.replace("\n", ",").split(","))
    return tuple(_unquote(quoted) or plain.strip() for quoted, plain in _LIST_ENTRY.findall(text))


def _read_block(first: str, more: Sequence[str]) -> Value:
    lines = [text for line in more if (text := line.strip()) and not text.startswith("#")]
    if first[:1] in ("", "#") and all(line == "-" or line.startswith("- ") for line in lines):
        return tuple(_block_entry(line[1:]) for line in lines)
    value = _load_yaml(f"value: {first}\n{unix_lines(''.join(more))}")
    value = value.get("value") if isinstance(value, dict) else None
    if isinstance(value, str):
        return value.strip().encode(errors="replace").decode()
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return tuple(entry.encode(errors="replace").decode() for entry in value)
    return one_line(" ".join([first, *lines]))


def _block_entry(text: str) -> str:
    quoted = text.lstrip()[:1] in ("'", '"')
    return _unquote(text.strip()) if quoted else text.partition(" # ")[0].strip()


def _load_yaml(text: str) -> object:
    if len(text) > _LONGEST_YAML:
        return None
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)  # strings only: builds no objects
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None


def write_value(key: str, value: Value) -> str:
    if not isinstance(value, str):
        return f"[{', '.join(_write_entry(key, entry) for entry in value)}]"
    if field_of(key).is_bare:
        return one_line(value)
    return _quote(value) if _misread(value) else value


def _write_entry(key: str, entry: str) -> str:
    if field_of(key).shape == "text list":
        quoted = _misread(entry) or re.search(r"[,\[\]{}?]|^:", entry)
    else:
        # 1.6 would look for a path with its quotes on, so only the unavoidable is quoted.
        quoted = re.search(rf"""^[\s"']|\s$|[,{_UNPRINTABLE}]""", entry)
    return _quote(entry).replace(",", r"\u002c") if quoted else entry


def _misread(text: str) -> bool:
    if not text or re.search(_NOT_PLAIN, text):
        return True
    could_be_typed = len(text) <= 5 or not text[0].isalpha()
    return could_be_typed and re.fullmatch(_NOT_A_STRING, text) is not None


def _quote(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub(f"[{_UNPRINTABLE}]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
