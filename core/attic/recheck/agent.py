"""Asks the user's agent for a typed answer, has a bad one repaired, and keeps within limits."""

from __future__ import annotations

import json
import os
import tempfile
import threading
import time
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

from attic import processes
from attic.errors import AtticError, InvalidInput, storage_errors
from attic.executables import full_path
from attic.files import MEGABYTE
from attic.store import credentials
from attic.text.plain import BOM, one_line, printable
from attic.user import agent_files
from attic.user.programs import program_arguments

PRESETS = {
    "claude": "claude -p --output-format json --json-schema {schema} --tools '' "
    "--strict-mcp-config --safe-mode --no-session-persistence --max-budget-usd {dollars}",
    "codex": "codex exec --sandbox read-only --ephemeral --skip-git-repo-check --json "
    "-c {no_servers} -c features.apps=false -c features.plugins=false -c features.hooks=false "
    "-c features.shell_tool=false --output-schema {schema_file} -o {answer_file} -",
}
_MOST_OUTPUT = 4 * MEGABYTE
_MOST_STARTS = 50
MOST_REPAIRS = 2
MOST_FAILURES_IN_A_ROW = 2

_T = TypeVar("_T")


class AgentFailed(AtticError):
    """The command ended badly. `cost` is what it reported having spent all the same."""

    def __init__(self, message: str, cost: float = 0) -> None:
        super().__init__(message)
        self.cost = cost


@dataclass(frozen=True, slots=True)
class Reply:
    answer: object
    """The JSON object it gave, or None if it gave none."""
    cost: float
    """In dollars, as reported; 0 where the agent reports none."""


class Agent:
    def __init__(self, command: str) -> None:
        if not command.strip():
            raise InvalidInput(
                "No agent is set up for re-checks, so nothing was sent. Choose one in Settings, "
                "or with `attic recheck --use claude` (or codex, or any command)."
            )
        self._arguments = program_arguments(PRESETS.get(command.strip(), command), "agent")

    def ask(
        self, prompt: str, schema: Mapping[str, object], dollars: float, check: Callable[[], None]
    ) -> Reply:
        """`check` is called while waiting, and ends the command by raising."""
        # An empty folder: an agent would run the hooks and read the instructions of a project.
        with storage_errors("run the agent"), tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "schema.json").write_text(json.dumps(schema))
            (folder / "prompt.txt").write_bytes(prompt.encode(errors="replace"))
            places = {
                "{schema}": json.dumps(schema),
                "{schema_file}": str(folder / "schema.json"),
                "{answer_file}": str(folder / "answer.json"),
                "{dollars}": f"{max(dollars, 0.01):.2f}",
            }
            if "{no_servers}" in self._arguments:
                places["{no_servers}"] = _codex_servers_off()
            status = _run([places.get(word, word) for word in self._arguments], folder, check)
            reply = read_reply(_read(folder / "answer.json") or _read(folder / "out"))
            reported = _reported_error(output := _read(folder / "out"))
            if status or reported:
                said = reported or _read(folder / "err") or output
                said = one_line(printable(credentials.redact(said)))
                said = said[:300] if reported else said[-300:]
                message = f"The agent ended with status {status}: {said or 'no message'}"
                raise AgentFailed(message, reply.cost)
            return reply


def _codex_servers_off() -> str:
    """Codex has no switch for them all, short of ignoring the user's choice of model too."""
    path = Path(agent_files.config_folder(agent_files.CODEX), "config.toml")
    try:
        names = list(tomllib.loads(_read(path).removeprefix(BOM)).get("mcp_servers", {}))
    except (ValueError, TypeError) as error:
        raise AgentFailed(f"Cannot read {path}: {error}. Mend it and try again.") from None
    off = (f"{json.dumps(name, ensure_ascii=False)}={{enabled=false}}" for name in names)
    return f"mcp_servers={{{','.join(off)}}}"


def _reported_error(output: str) -> str:
    """Claude Code and Codex say why they failed in their JSON, and warn of other things besides."""
    last = _last_object(output) or {}
    if last.get("type") == "turn.failed" and isinstance(error := last.get("error"), dict):
        return str(error.get("message") or "")
    if last.get("is_error") is not True:
        return ""
    errors = listed if isinstance(listed := last.get("errors"), list) else []
    return str(last.get("result") or "; ".join(map(str, errors)) or last.get("subtype") or "")


def _run(arguments: list[str], folder: Path, check: Callable[[], None]) -> int:
    inherited = {name: value for name, value in os.environ.items() if "_PROJECT_DIR" not in name}
    with (
        open(folder / "prompt.txt", "rb") as prompt,
        open(folder / "out", "wb") as out,
        open(folder / "err", "wb") as err,
    ):
        process = processes.start(
            arguments,
            stdin=prompt,
            stdout=out,
            stderr=err,
            cwd=folder,
            env={**inherited, "PATH": full_path(os.environ.get("PATH", ""))},
            start_new_session=True,
        )
        try:
            while process.poll() is None:
                check()
                _refuse_flood(out, err)
                time.sleep(0.02)
        finally:
            processes.end(process)
    return process.returncode


def _refuse_flood(*outputs: IO[bytes]) -> None:
    if any(os.fstat(output.fileno()).st_size > _MOST_OUTPUT for output in outputs):
        raise AgentFailed(f"The agent printed over {_MOST_OUTPUT // MEGABYTE} MB, and was stopped.")


def _read(file: Path) -> str:
    with suppress(FileNotFoundError), open(file, "rb") as opened:
        return opened.read(_MOST_OUTPUT).decode(errors="replace").strip()
    return ""


def read_reply(output: str) -> Reply:
    """The last JSON object in the output, out of the envelope that `claude -p` puts around it."""
    found = _last_object(output)
    if not found or not found.keys() & {"structured_output", "total_cost_usd"}:
        return Reply(found, 0)
    cost = found.get("total_cost_usd")
    answer = found.get("structured_output") or _last_object(str(found.get("result")))
    return Reply(answer, float(cost) if isinstance(cost, int | float) and 0 < cost < 1e9 else 0)


def _last_object(text: str) -> dict[str, Any] | None:
    decoder, found, position, failures = json.JSONDecoder(), None, 0, 0
    while (start := text.find("{", position)) >= 0 and failures < _MOST_STARTS:
        try:
            found, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            position, failures = start + 1, failures + 1
    return found


@dataclass(frozen=True, kw_only=True)
class Limits:
    notes: int
    minutes: float
    dollars: float


class Stopped(Exception):
    """The whole run ends here. Its text says why."""


class BadAnswer(Exception):
    """Its text tells the agent what to mend."""


class Asker:
    def __init__(self, agent: Agent, limits: Limits, cancel: threading.Event | None = None) -> None:
        self._agent = agent
        self._limits = limits
        self._cancel = cancel or threading.Event()
        self._deadline = time.monotonic() + limits.minutes * 60
        self._failures = 0
        self.cost = 0.0

    def ask(self, prompt: str, schema: Mapping[str, object], read: Callable[[object], _T]) -> _T:
        """`read` raises BadAnswer. Raises AgentFailed for this question, or Stopped for all."""
        try:
            answer = self._ask_and_repair(prompt, schema, read)
        except AgentFailed as failure:
            self.cost += failure.cost
            self._failures += 1
            if self._failures >= MOST_FAILURES_IN_A_ROW:
                raise Stopped(
                    f"The agent failed {self._failures} times running. {failure}"
                ) from None
            raise
        self._failures = 0
        return answer

    def _ask_and_repair(
        self, prompt: str, schema: Mapping[str, object], read: Callable[[object], _T]
    ) -> _T:
        question = (
            f"{prompt}\n\nAnswer with one JSON object of this schema:\n{json.dumps(schema)}\n"
        )
        problem = ""
        for _ in range(1 + MOST_REPAIRS):
            self._check()
            if self.cost >= self._limits.dollars:
                raise Stopped(f"The limit of ${self._limits.dollars:.2f} was reached.")
            repair = problem and f"\nYour last answer was refused: {problem} Answer again.\n"
            left = self._limits.dollars - self.cost
            reply = self._agent.ask(question + repair, schema, left, self._check)
            self.cost += reply.cost
            try:
                return read(reply.answer)
            except BadAnswer as bad:
                problem = str(bad)
        raise AgentFailed(f"Its answer was still unusable after {MOST_REPAIRS} repairs: {problem}")

    def _check(self) -> None:
        if self._cancel.is_set():
            raise Stopped("Cancelled.")
        if time.monotonic() > self._deadline:
            raise Stopped(f"The limit of {self._limits.minutes:g} minutes was reached.")


def typed_object(properties: Mapping[str, object]) -> dict[str, object]:
    """A schema in the strict form that Codex asks for."""
    strict = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": dict(properties), **strict}
