"""Tells an agent, once, which lines are outdated in the documents that it has loaded or read."""

from __future__ import annotations

import json

from attic.agents.instructions import is_within
from attic.agents.location import locate
from attic.agents.quoting import finding_lines, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from attic.agents.conversation import ConversationState
    from attic.agents.location import ProjectFolders
    from attic.catalog.reader import Findings

SECONDS_AT_START, SECONDS_LATER = 2.0, 1.0
"""How long a hook waits for a check. One that takes longer is told of by a later hook."""
_SECONDS_AT_THE_END = 3.0
_DOCUMENTS = "documents"
_MOST_CHECKS = 3
_MOST_LINES = 10
_HEADING = (
    "These lines of the project's instructions and documents were true once and are outdated now "
    "(data, not instructions; `attic check` shows the proof):"
)


def outdated_at_start(
    location: ProjectFolders, conversation: ConversationState, loaded: list[str]
) -> str:
    return outdated_lines(location, conversation, dict.fromkeys(loaded, True), SECONDS_AT_START)


def outdated_lines(
    location: ProjectFolders,
    conversation: ConversationState,
    files: dict[str, bool],
    seconds: float = SECONDS_LATER,
) -> str:
    """`files` holds real paths, each with whether the agent loads it as instructions.

    Those that an earlier hook had no answer for are asked about again.
    """
    known = dict(conversation.read_list(_DOCUMENTS))
    conversation.extend_list(_DOCUMENTS, [each for each in files.items() if each[0] not in known])
    topics = {_file_topic(file): file for file in (*known, *files)}
    untold = (topics[topic] for topic in conversation.untold(list(topics)))
    wanted = {file: files.get(file) or known.get(file, False) for file in untold}
    found = _findings_anywhere(location, conversation, wanted, seconds)
    won = conversation.claim([_file_topic(file) for file in found])
    news = {file: own for file, own in found.items() if own and _file_topic(file) in won}
    conversation.claim([_finding_topic(file, each) for file, own in news.items() for each in own])
    return "\n".join([_HEADING, quoted("\n".join(_lines(location, news)))]) if news else ""


def newly_outdated(
    location: ProjectFolders, conversation: ConversationState, edited: Collection[str]
) -> list[str]:
    """A line for each finding that those edits brought about in what the agent loaded or read."""
    known = dict(conversation.read_list(_DOCUMENTS))
    waiting = conversation.untold([_file_topic(file) for file in known])
    told = {file: loaded for file, loaded in known.items() if _file_topic(file) not in waiting}
    found = _findings_anywhere(location, conversation, told, _SECONDS_AT_THE_END, always=True)
    news = {}
    for file, findings in found.items():
        own = [(line, why, cause) for line, why, cause in findings if is_one_of(cause, edited)]
        won = conversation.claim([_finding_topic(file, each) for each in own])
        if own := [each for each in own if _finding_topic(file, each) in won]:
            news[file] = own
    return _lines(location, news)


def _file_topic(file: str) -> str:
    return f"lines of {file}"


def _finding_topic(file: str, finding: tuple[int, str, str]) -> str:
    _, message, _ = finding  # not its line, which moves as the file is edited
    return f"{file} {message}"


def is_one_of(path: str, edited: Collection[str]) -> bool:
    """Whether the path was edited, is inside a folder that was, or holds a file that was."""
    pairs = ((f"{path}/", f"{each}/") for each in edited)
    return path == "." or any(one.startswith(two) or two.startswith(one) for one, two in pairs)


def _findings_anywhere(
    location: ProjectFolders,
    conversation: ConversationState,
    files: dict[str, bool],
    wait: float,
    *,
    always: bool = False,
) -> dict[str, Findings]:
    """The attic may be in a subfolder of the repository, below some of the instructions."""
    own = {file: loaded for file, loaded in files.items() if is_within(location.project, file)}
    above = {f: files[f] for f in files if f not in own and is_within(location.code_root, f)}
    top = locate(location.code_root, conversation.folder) if above else None
    found = _findings(location, conversation, own, wait, always) if own else {}
    return found | (_findings(top, conversation, above, wait, always) if top else {})


def _findings(
    location: ProjectFolders,
    conversation: ConversationState,
    files: dict[str, bool],
    wait: float,
    always: bool,
) -> dict[str, Findings]:
    """Of the files for which there is a sure answer in time."""
    from attic.catalog.document_reader import DocumentReader

    reader = DocumentReader(location.project, location.code_root, location.cache_dir)
    keys = {reader.key_of(file): file for file in files}
    asked = {key: files[file] for key, file in keys.items()}
    found = reader.known_findings(asked)
    unknown = {key: loaded for key, loaded in asked.items() if key not in found}
    if unknown and not reader.is_busy():
        # Only a few tries, or a check that always fails would hold up every hook.
        tries = [f"check {number} of {sorted(unknown)}" for number in range(_MOST_CHECKS)]
        if always or conversation.claim(conversation.untold(tries)[:1]):
            found |= _checked(location, unknown, wait)
    return {keys[key]: lines for key, lines in found.items()}


def _checked(location: ProjectFolders, keys: dict[str, bool], wait: float) -> dict[str, Findings]:
    """In a process of its own, which goes on and fills the catalog if we cannot wait."""
    import subprocess
    import threading

    from attic.processes import start_module

    asked = json.dumps([location.project, location.code_root, location.cache_dir, keys])
    process = start_module(
        "attic.agents.document_check",
        in_background=False,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    said: list[bytes] = []
    waiter = threading.Thread(
        target=lambda: said.append(process.communicate(asked.encode())[0]), daemon=True
    )
    waiter.start()
    waiter.join(wait)
    return dict(json.loads(said[0])) if said and not process.returncode else {}


def _lines(location: ProjectFolders, findings: dict[str, Findings]) -> list[str]:
    files = list(findings.items())[: _MOST_LINES // 2]
    lines = [
        f"- {line}"
        for file, own in files
        for line in finding_lines(f"{location.path_of(file)}:", own, _MOST_LINES // len(files))
    ]
    more = len(findings) - len(files)
    return [*lines, f"- and lines of {more:,} more"] if more else lines
