"""The library's messages are worded for a terminal. The window never names a command to run."""

from __future__ import annotations

import re

_VIEWS = {"`attic doctor`": "Health", "`attic history`": "Activity", "`attic list`": "All notes"}
_INSTEAD = {
    "Run `git fetch --unshallow` and import again.": "Fetch its whole history, and import again.",
    "Run `git init` first.": "Put it under git first.",
    "Run `attic redact` again": "Redact it again",
    "Repair the citation with `attic cite`.": "Edit the note to cite what took its place.",
    "`attic cite --add` takes the one that you mean.": "Add the one that you mean under Cites.",
    "`attic cite` repairs that.": "Edit the note to cite it from the project's folder.",
    "It stays cited as it was: `attic cite --remove` drops it.": "It stays cited as it was.",
}
_COMMAND = re.compile(r"`(?:attic|git) [a-z][^`]*`")
_SENTENCE = re.compile(r"(?:`[^`]*`|\.(?!\s|$)|[^.])+(?:\.\s*|$)")
_FOR_A_HOOK = re.compile(r"Have (?:it|that hook) run")


def without_commands(message: str) -> str:
    """A command gives way to the window's own words for it, or goes with its sentence."""
    if not _COMMAND.search(message):
        return message
    for command, words in (_INSTEAD | _VIEWS).items():
        message = message.replace(command, words)
    sentences = _SENTENCE.findall(message)
    # What to put in a hook of one's own cannot be said in other words.
    kept = (each for each in sentences if not _COMMAND.search(each) or _FOR_A_HOOK.match(each))
    return "".join(kept).strip() or message
