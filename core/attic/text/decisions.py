"""What a decision record says of itself."""

from __future__ import annotations

import re

from attic.text.markdown.prose import first_paragraph, section

IN_FORCE = ("accepted", "approved", "decided", "adopted", "amended", "implemented")
RETIRED = ("superseded", "superceded", "deprecated", "rejected", "obsolete", "withdrawn")
DECISION_FOLDERS = ("adr", "adrs", "decisions", "decision-records", "architecture-decisions")


def decision_status(stated: str, body: str) -> str:
    """Its first word in lower case: of `stated` in a header, a `Status:` line or a section."""
    start = body[:4000]
    written = stated or labelled(start, "status")
    whole = section(start, "status")
    # adr-tools leaves "Accepted" standing above the line that retires a record.
    if not written and (retired := re.search(rf"(?im)^({'|'.join(RETIRED)}) by\b", whole)):
        written = retired[1]
    word = re.search(r"[^\W\d_]+", written or first_paragraph(whole))
    return word[0].lower() if word else ""


def labelled(body: str, label: str) -> str:
    """The rest of a line near the top such as `Date: …` or `- **Status:** …`."""
    found = re.search(rf"(?im)^(?:[-*] +)?[*_]*{label}[*_]*:[*_]* *(\S.*)", body[:2000])
    return found[1].strip() if found else ""
