"""Another tool's header as flat text values, which is all that Attic 1.6 keeps unharmed."""

from __future__ import annotations

from collections.abc import Iterator

from attic.store.document import Document
from attic.store.fields import field_of
from attic.store.header_values import Value, read_value
from attic.text.naming import free_slug, slugify

STRAY = "header_lines"
"""The key for comments, and lines that are no `key: value`, and a header of too many keys."""
_LONGEST_YAML = 16_384
_MOST_KEYS = 300


def flat_values(document: Document) -> dict[str, Value]:
    """A nested key is joined to its parent's with `_`. A repeated key is numbered."""
    values: dict[str, Value] = {}
    stray = "".join(lines for key, lines in document.entries if not key).strip()
    pairs = [pair for key, lines in document.entries if key for pair in _read_entry(key, lines)]
    if len(pairs) > _MOST_KEYS:
        return {STRAY: document.header_text.strip()}
    for key, value in [*pairs, *([(STRAY, stray)] if stray else [])]:
        name = slugify(key) or "key"
        name = free_slug(name, lambda each: each.replace("-", "_") in values)
        values[name.replace("-", "_")] = value
    return values


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return ("; " if any("," in entry for entry in value) else ", ").join(value)


def _read_entry(key: str, lines: str) -> list[tuple[str, Value]]:
    written = lines.partition(":")[2].strip()
    is_flat = "\n" not in lines.strip() and not written.startswith(("[", "{"))
    if is_flat or written.startswith("[[") or key == "title":
        first, *more = lines.partition(":")[2].rstrip().splitlines(keepends=True) or [""]
        # Under a key of ours, a word would be lower-cased and a date respelled.
        return [
            (
                key,
                read_value(
                    key if field_of(key).is_list or key == "title" else "", first.strip(), more
                ),
            )
        ]
    tree = _load(f"value:{lines.partition(':')[2]}")
    return [(key, written)] if tree is None else list(_flattened(key, tree))


def _load(text: str) -> object:
    """None for what is no YAML. Aliases, which can expand without bound, count as that."""
    if len(text) > _LONGEST_YAML or text.count("[") + text.count("{") > 200:
        return None
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # strings only: builds no objects
    try:
        if "*" in text and any(isinstance(t, yaml.AliasToken) for t in yaml.scan(text, loader)):
            return None
        tree = yaml.load(text, loader)
    except (yaml.YAMLError, RecursionError, ValueError):
        return None
    return tree.get("value") if isinstance(tree, dict) and len(tree) == 1 else None


def _flattened(key: str, tree: object) -> Iterator[tuple[str, Value]]:
    if isinstance(tree, dict) and tree:
        for name, branch in tree.items():
            yield from _flattened(f"{key} {name}", branch)
    elif isinstance(tree, list) and all(isinstance(entry, str) for entry in tree):
        yield key, tuple(map(_clean, tree))
    elif isinstance(tree, list):
        for number, branch in enumerate(tree, 1):
            yield from _flattened(f"{key} {number}", branch)
    else:
        yield key, _clean(tree) if isinstance(tree, str) else ""


def _clean(text: str) -> str:
    return text.strip().encode(errors="replace").decode()
