"""A hook is either given by an author, and stays, or made from the body, and follows it.

The `hook_from` key says which: `author` or `body`, then the hashes of hooks that were made, so that
those are known even after another program has changed the body. Notes from earlier releases have
no such key: their hook counts as made if it reads as the body's opening does.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Mapping

from attic.store.header_values import Value
from attic.text.markdown.prose import first_paragraph, without_markup
from attic.text.naming import HOOK_LENGTH, make_hook

HOOK_FROM = "hook_from"
AUTHOR, BODY = "author", "body"
_OPENING = 4000
_ADDITION = re.compile(r"\n## (?:Update|Verified|Flagged) \d{4}-\d\d-\d\d\n")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_FIRST_LETTERS = re.compile(r"(?m)^(?>(?:[^\w\n]|[\d_]|(?<=\[)[xX](?=\]))*)([^\W\d_]{1,8})")
_HEADINGS = re.compile(r"(?>(?:#{1,6} .*+\n++)*)")
_HTML = r"(?s)</?(?:div|p|a|img|h[1-6]|picture|center|details)\b.*>\s*"
Header = Mapping[str, Value]


def hook_from(body: str, header: Header | None = None) -> str:
    """The opening prose: a template's first heading would say nothing in the index."""
    return make_hook(without_markup(_source(body, header or {})))


def made_keys(body: str, header: Header, *earlier: str) -> dict[str, Value | None]:
    """`earlier` are made hooks that an index line may still hold."""
    hook = hook_from(body, header)
    return {"hook": hook or None, HOOK_FROM: _mark(BODY, hook, *earlier) if hook else None}


def given_keys(hook: str, *earlier: str) -> dict[str, Value | None]:
    return {"hook": hook, HOOK_FROM: _mark(AUTHOR, *earlier)}


def hook_keys(given: str | None, body: str, header: Header) -> dict[str, Value | None]:
    """For what a caller passed as the hook, if anything."""
    hook = make_hook(without_markup((given or "")[:_OPENING]))
    return given_keys(hook) if hook else made_keys(body, header)


def by_author(header: Header) -> bool:
    return str(header.get(HOOK_FROM, "")).startswith(AUTHOR)


def is_made(hook: str, body: str, header: Header) -> bool:
    if _hash(hook) in str(header.get(HOOK_FROM, "")):
        return True
    return not by_author(header) and reads_as_opening(hook, body, header)


def reads_as_opening(hook: str, body: str, header: Header) -> bool:
    """In any of the ways in which a release has made a hook."""
    # Lists read thousands of hooks, and most given ones start as no line of the body does.
    if (start := _FIRST_LETTERS.match(hook)) and not (
        HOOK_FROM in header or "imported_from" in header
    ):
        lines = _FIRST_LETTERS.findall(body, 0, _OPENING)
        if not any(map(start[1].startswith, lines)):
            return False
    return any(_is_cut_from(hook, text) for text in _openings(body, header))


def still_opens(hook: str, body: str) -> bool:
    """A quick proof, for plain prose, that a hook which we made need not be made again."""
    headings = _HEADINGS.match(body)
    start = headings.end() if headings else 0
    opening = " ".join(body[start : start + 3 * HOOK_LENGTH].replace("`", "").split())
    return opening.startswith(hook[:-1]) if hook.endswith("…") else opening == hook


def reads_as_update(hook: str, body: str) -> bool:
    """An append by Attic 1.6 makes the hook from the text that it adds."""
    return any(_is_cut_from(hook, text) for text in _ADDITION.split(body)[1:])


def as_1_6_writes(hook: str) -> str:
    return make_hook(re.sub(r"[][()]", "", hook))


def _openings(body: str, header: Header) -> Iterator[str]:
    yield body
    yield _first_text(body)
    yield (source := _source(body, header))
    yield without_markup(source)
    if "imported_from" in header:
        yield without_markup(first_paragraph(body))
    yield re.sub(r"(?<=\])\([^()]*\)", "", source)
    if _ADDITION.search(body, 0, _OPENING):
        yield _prose(body[:_OPENING])


def _source(body: str, header: Header) -> str:
    if "imported_from" not in header:
        return _prose(_first_text(body))
    from attic.text.decisions import Record

    decided = Record(body).summary if header.get("kind") == "decision" else ""
    paragraph = decided or first_paragraph(body)
    return paragraph or str(header.get("title", ""))


def _first_text(body: str) -> str:
    """What was appended later leaves the hook alone."""
    return _ADDITION.split(body[:_OPENING], maxsplit=1)[0]


def _prose(text: str) -> str:
    """Failing any, the headings, tables and code."""
    from attic.text.markdown.blocks import blocks

    prose, other, size = [], [], 0
    for block in blocks(re.sub(r"(?s)\A\s*<!--.*?-->", "", text)):
        if block.kind == "text" and block.text.startswith("<") and re.fullmatch(_HTML, block.text):
            continue
        if block.kind == "text" and (plain := without_markup(block.text).strip()):
            prose.append(block.text)
            if (size := size + len(plain)) > 2 * HOOK_LENGTH:
                break
        elif block.kind == "table":
            other.append(re.sub(r"(?m)^[-:| \t]+$|\|", " ", block.text))
        else:
            other.append(f"``` {block.text[:500]} ```" if block.kind == "code" else block.text)
    return " ".join(" ".join(prose or other).split())


def _is_cut_from(hook: str, text: str) -> bool:
    """Releases differ in the brackets and markup that they drop, so only letters are compared."""
    letters, whole = _letters(hook), _letters(text[: 6 * HOOK_LENGTH])
    if not letters:
        return hook == make_hook(text[: 6 * HOOK_LENGTH])
    return whole.startswith(letters) if hook.endswith("…") else whole == letters


def _letters(text: str) -> str:
    if text.isascii():  # many times faster, and a first sync asks this of every note
        return text.encode().translate(None, _ASCII_NOT_LETTERS).decode()
    return _NOT_LETTERS.sub("", text)


def _mark(source: str, *hooks: str) -> str:
    return " ".join([source, *dict.fromkeys(_hash(hook) for hook in hooks if hook)])


def _hash(hook: str) -> str:
    """Too short to give away a secret that is later redacted from the hook."""
    return f"{zlib.crc32(_letters(hook).encode(errors='replace')) & 0xFFFF:04x}"
