"""Find, refuse and remove credentials, in a text or in a file whose name can say as much."""

# No postponed annotations here: NamedTuple would compile them, which doubles the cost of a scan.
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from attic.errors import CredentialRefused
from attic.store.credentials.commands import commands
from attic.store.credentials.rules import CONTEXTS, SHORTEST_TOKEN, TOKENS

# A bare word, so that it is a plain value in a header line, a list, a URL, JSON and YAML.
REDACTED = "REDACTED"
_MOST_NAMED = 3
_OF_SECRETS = (
    r"(?i)\.env(?:rc|[._-].*)?|.*\.(?:env|pem|key|tfvars|tfstate|secrets?)|id_[a-z]{1,5}(?:sa|25519)"
    r"|[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars)"
    r"|\.?(?:secrets?|credentials|passwords?)(?:(?:\.\w+)?\.(?:json|ya?ml|toml|ini|txt|properties))?"
)
_SAMPLE = r"(?i)\.(?:example|sample|template|dist)\b"
# After a name, or alone on its line. Plain words and short numbers are settings.
_OPAQUE = (
    r"(?m)^(?>[^=:\n]{0,200}+[=:][ \t\"']*+|[ \t]*+)(?![a-z]*+[\"',\r]*+$)([^\s\"'\[#]{8,}+)"
    r"(?=[\"', \t\r]*+(?:#|$))"
)


class Secret(NamedTuple):
    """`text[start:end]` is the secret, and `line` counts from 1. It never holds the value."""

    kind: str
    line: int
    start: int
    end: int


def find(text: str) -> list[Secret]:
    """The credentials in `text`, in order and never overlapping."""
    findings: list[Secret] = []
    line, counted = 1, 0
    # The sort is stable: of two rules that see one secret, the more specific names it.
    for start, end, kind in sorted(_spans(text), key=lambda span: span[0]):
        if findings and start < findings[-1].end:
            findings[-1] = findings[-1]._replace(end=max(end, findings[-1].end))
            continue
        line += text.count("\n", counted, start)
        counted = start
        findings.append(Secret(kind, line, start, end))
    return findings


def redact(text: str, findings: Iterable[Secret] | None = None) -> str:
    """`text` with each of `findings` (by default, every credential) replaced by one word."""
    kept: list[str] = []
    position = 0
    for finding in sorted(find(text) if findings is None else findings, key=lambda f: f.start):
        if finding.start >= position:
            kept += text[position : finding.start], REDACTED
        position = max(position, finding.end)
    return "".join(kept) + text[position:]


def refuse(fields: Mapping[str, str], *, already: str = "") -> None:
    """Raise if a field holds a credential, other than one that is `already` in the note."""
    found = [(field, text, finding) for field, text in fields.items() for finding in find(text)]
    if not found:
        return
    known = {already[finding.start : finding.end] for finding in find(already)}
    places = [
        f"{finding.kind} in the {field}, line {finding.line}"
        for field, text, finding in found
        if text[finding.start : finding.end] not in known
    ]
    if places:
        more = f"; and {len(places) - _MOST_NAMED} more" if len(places) > _MOST_NAMED else ""
        raise CredentialRefused(
            f"This looks like a credential: {'; '.join(places[:_MOST_NAMED])}{more}. "
            "Nothing was written. Leave the value out, or say where it is kept "
            "(such as $API_TOKEN)."
        )


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Compiling a pattern costs more than scanning a note, so keywords pick the few to run."""
    long_words = " ".join([word for word in text.split() if len(word) >= SHORTEST_TOKEN])
    for kind, keywords, pattern in TOKENS:
        if any(keyword in long_words for keyword in keywords.split()):
            for match in re.finditer(pattern, text, re.ASCII):
                from attic.store.credentials.values import is_token

                if is_token(match):
                    yield *match.span(match.lastindex or 0), kind
    lowered = text.lower()
    for reader, keywords in CONTEXTS:
        if present := [keyword for keyword in keywords.split() if keyword in lowered]:
            from attic.store.credentials.contexts import READERS

            yield from READERS[reader](text, present)
    yield from commands(text, lowered)


def is_for_secrets(path: str) -> bool:
    """Whether files of this name are where secrets are kept, as `.env` is."""
    name = path.rpartition("/")[2]
    return bool(re.fullmatch(_OF_SECRETS, name)) and not re.search(_SAMPLE, name)


def redact_file(path: str, text: str) -> str:
    """Every line keeps its number. A file for secrets also loses the values that no rule knows."""
    findings = find(text)
    if is_for_secrets(path):
        findings += [Secret("value", 0, *match.span(1)) for match in re.finditer(_OPAQUE, text)]
    kept: list[str] = []
    position = 0
    for _, _, start, end in sorted(findings, key=lambda finding: finding.start):
        if start >= position:
            kept += text[position:start], REDACTED
        kept.append(f"\n{REDACTED}" * text.count("\n", max(start, position), end))
        position = max(position, end)
    return "".join(kept) + text[position:]
