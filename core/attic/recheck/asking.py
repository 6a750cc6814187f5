"""Asks for a typed answer, has a bad one repaired, and keeps a run within its limits."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from attic.recheck.agent import Agent, AgentFailed

MOST_REPAIRS = 2
MOST_FAILURES_IN_A_ROW = 2

_T = TypeVar("_T")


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
