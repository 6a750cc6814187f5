"""What becomes of a secret once it is cut short, escaped, or made into a slug or a tag."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator

from attic.store.credentials.scanning import REDACTED, Secret, find, redact
from attic.text.naming import SLUG_LENGTH, slugify

# A hook is cut at 100 characters, which can leave too little of a token to be recognised. And a
# secret shorter than this may be an innocent word in another note.
_DISTINCT = 12
_SHORTEST_IN_SLUG = 6


class Traces:
    """Finds the secrets of `sources` in any text.

    Only the note's `own` text loses other credentials too: another note's may have been forced in.
    """

    def __init__(self, sources: Iterable[str]) -> None:
        self._secrets = {text[each.start : each.end] for text in sources for each in find(text)}
        self._slugged = {slugify(secret) for secret in self._secrets}
        self.renamed: dict[str, str] = {}
        """Slugs to replace wherever they stand."""

    def without(self, text: str, *, own: bool) -> str:
        for old in sorted(self.renamed, key=len, reverse=True):
            if old in text:
                text = re.sub(rf"(?<![^\W_]){re.escape(old)}(?![^\W_])", self.renamed[old], text)
        text = redact(text) if own else text
        for secret in self._secrets:
            if len(secret) >= _DISTINCT:
                for spelling in {secret, json.dumps(secret)[1:-1]}:
                    text = redact(text, _fragments(text, spelling))
            elif secret in text and own:
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", REDACTED, text)
            elif secret in text:
                text = redact(text, [f for f in find(text) if text[f.start : f.end] == secret])
        for slugged in self._slugged:
            if len(slugged) >= _DISTINCT and not slugged.replace("-", "").isalpha():
                text = text.replace(slugged, REDACTED.lower())
                text = redact(text, _fragments(text, slugged))
        return text

    def clean_slug(self, slug: str, title: str, *, own: bool) -> str:
        """`slug`, unless it was made from a secret."""
        if own and names_a_secret(slug, title):
            return slugify(redact(title))
        for slugged in self._slugged:
            if len(slugged) >= (_SHORTEST_IN_SLUG if own else _DISTINCT):
                slug = f"-{slug}-".replace(f"-{slugged}-", f"-{REDACTED.lower()}-")[1:-1]
                # The rest of it may have been cut off.
                start = slug.rfind(slugged[:_SHORTEST_IN_SLUG])
                tail = re.sub(r"-\d{1,3}$", "", slug[start:])
                is_cut = len(slug) >= SLUG_LENGTH - 1 and start >= 0 and slugged.startswith(tail)
                if is_cut and (own or len(tail) >= _DISTINCT):
                    slug = slugify(slug[:start] + REDACTED)
        return slug


def names_a_secret(slug: str, title: str) -> bool:
    """Whether the slug spells out what has been redacted from the title."""
    before, mark, after = title.partition(REDACTED)
    if not mark or not slug.startswith(start := slugify(before)) or mark.lower() in slug:
        return False
    rest = slug[len(start) :].removesuffix(slugify(after)).strip("-")
    return len(rest) >= 8 and bool(re.search(r"[a-z]\d|\d[a-z]|[a-z]{20}", rest))


def _fragments(text: str, secret: str) -> Iterator[Secret]:
    end = 0
    while (start := text.find(secret[:_DISTINCT], end)) >= 0:
        fragment = text[start : start + len(secret)].partition("…")[0]
        end = start + _DISTINCT
        # Other tokens of the family start alike, and go on differently.
        if secret.startswith(fragment):
            end = max(end, start + len(fragment))
            yield Secret("credential", 0, start, end)
