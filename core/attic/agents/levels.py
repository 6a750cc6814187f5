"""How much an agent is asked to keep, and the prompts that change it.

The texts state facts. Context that gives orders can set off an agent's injection defences.
"""

from __future__ import annotations

import re

LITE, FULL, ULTRA, OFF = LEVELS = ("lite", "full", "ultra", "off")
DEFAULT_VARIABLE = "ATTIC_DEFAULT_MODE"

SUMMARIES = {
    LITE: "a note is stashed when the user asks for one, or at the end of a task.",
    FULL: "each investigation ends in a stashed note, and the reply is its handle (attic:SLUG) "
    "and three lines at most.",
    ULTRA: "all that is not trivial is stashed, the reply is its handle (attic:SLUG) and three "
    "lines at most, and the attic is consulted before a file is read again.",
    OFF: "nothing is stashed or recalled unless the user asks.",
}
READING = """\
This project keeps what was learned about its code in an attic, through the `attic` command.
`attic recall SLUG` (or a few words) shows a note and whether its code has changed since. \
`attic search WORDS` and `attic about PATH` find notes."""
_WRITING = """\
The user chose level {level}: {summary}
The attic's `stash` tool saves a note, as does `attic stash --title T --files PATH::SYMBOL \
--body-file - <<'NOTE'`. With the slug of a note on the same subject it appends, which beats a \
duplicate. The files in .attic/ are never written by hand. An edit, a verification or an \
archiving may become a draft, for the user to approve."""
_SWITCH = r"[/$](?:attic:)?attic(?:\s+(default\b))?(?:\s+(\w+)[.!,:;]?(\s.*)?)?"
_STOP = r"(?:please\s+)?stop\s+attic(?:,?\s+please)?\s*[.!]*"


def rules(level: str) -> str:
    return f"{READING}\n{_WRITING.format(level=level, summary=SUMMARIES[level])}"


def read_switch(prompt: str) -> tuple[str, bool] | None:
    """The level that a prompt asks for, and whether as the default; None for any other prompt.

    The level is empty where the prompt is the command without a level that we know.
    """
    text = prompt.strip()[:200].lower()
    if "attic" not in text:
        return None
    if re.fullmatch(_STOP, text):
        return OFF, False
    if not (found := re.fullmatch(_SWITCH, text, re.DOTALL)):
        return None
    if found[2] in LEVELS:
        return found[2], bool(found[1])
    return None if found[3] else ("", False)
