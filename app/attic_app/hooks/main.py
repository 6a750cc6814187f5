"""Reads an agent's event and prints the context to add.

It always exits 0: status 2 would erase the user's prompt or block the agent's tool.
"""

from __future__ import annotations

import gc
import json
import os
import sys
from contextlib import suppress
from itertools import pairwise

_HELP = """\
Usage: attic hook EVENT [--agent NAME] [--shared]

  Answer a coding agent's event, given as JSON on standard input. `attic connect` installs these.
  EVENT is session-start, user-prompt, subagent-start, post-tool-use or stop.

Options:
  --agent NAME  claude, codex, cursor, gemini or opencode: whose files and forms to go by.
  --shared      A project's hook: stay quiet if the user has the same one.

Examples:
  attic hook session-start < /dev/null
"""


def main(arguments: list[str]) -> int:
    gc.disable()  # the process is about to end
    try:
        _run(arguments)
    except BaseException as error:
        with suppress(BaseException):
            if os.environ.get("ATTIC_DEBUG"):
                sys.excepthook(type(error), error, error.__traceback__)
    return 0


def _run(arguments: list[str]) -> None:
    from attic.agents.hooks import EVENTS, answer, reply

    event = "".join(arguments[:1])
    if "--help" in arguments or "-h" in arguments:
        _write(1, _HELP)
    elif event not in EVENTS:
        _write(2, _HELP)  # what is on standard output would be given to the model
    else:
        agent = dict(pairwise(arguments)).get("--agent", "")
        shared = "--shared" in arguments
        if output := reply(agent, event, answer(event, _payload(), agent, shared=shared)):
            _write(1, json.dumps(output) + "\n")


def _payload() -> dict[str, object]:
    with suppress(ValueError, OSError, AttributeError, RecursionError):
        data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
        if isinstance(payload := json.loads(data.decode("utf-8-sig", "replace")), dict):
            return payload
    return {}


def _write(descriptor: int, text: str) -> None:
    """Past Python's own buffer, whose failure to flush at exit would change the status."""
    with open(descriptor, "wb", closefd=False) as stream:
        stream.write(text.encode())
