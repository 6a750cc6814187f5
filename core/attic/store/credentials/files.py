"""Secrets in a whole file, where its name can say as much as its text."""

from __future__ import annotations

import re

from attic.store.credentials.scanning import REDACTED, Secret, find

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
