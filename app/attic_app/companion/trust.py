"""Who is calling, from where, and which projects they may name."""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from attic.clipper.tokens import Client, ClientTokens

PAIRING_SECONDS = 300
Announce = Callable[[dict[str, object]], None]

_EXTENSION = re.compile(r"chrome-extension://[a-p]{32}")
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost):(\d{1,5})", re.IGNORECASE)


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def check_caller(headers: Mapping[str, str], port: int) -> str | None:
    """The calling extension's origin, if it gave one. Refuses anything a web page can send."""
    host = _LOOPBACK.fullmatch(headers.get("host", ""))
    # A page can point its own name at 127.0.0.1, but cannot hide that name from Host.
    if not host or int(host[1]) != port:
        raise Refusal(403, f"Call the companion as 127.0.0.1:{port}.")
    origin = headers.get("origin")
    # An image or a no-cors fetch has no Origin, yet says which site it came from.
    from_a_page = origin is None and headers.get("sec-fetch-site", "none") != "none"
    if from_a_page or (origin is not None and not _EXTENSION.fullmatch(origin)):
        raise Refusal(403, "Only a browser extension may call the companion, not a web page.")
    return origin


def choose_root(asked: str | None, roots: Sequence[Path]) -> Path:
    if not asked:
        if not roots:
            raise Refusal(404, "No project is being served. Open one in Attic first.")
        return roots[0]
    # Resolving a network path would already reach out to its host.
    is_local = "\0" not in asked and not re.match(r"[/\\]{2}", asked) and asked.isprintable()
    resolved = Path(os.path.realpath(asked)) if is_local and os.path.isabs(asked) else None
    if resolved is None or resolved not in roots:
        raise Refusal(403, "That project is not being served. Choose one that /ping lists.")
    return resolved


class Pairing:
    """The few minutes in which a caller is given a token for the asking."""

    def __init__(
        self, tokens: ClientTokens, announce: Announce, *, scope: str, allowed: bool
    ) -> None:
        self._tokens = tokens
        self._announce = announce
        self._scope = scope
        self._allowed = allowed
        self._closes_at = 0.0
        self._issued: dict[str | None, str] = {}
        self._lock = threading.Lock()

    @property
    def state(self) -> str:
        if not self._allowed:
            return "disabled"
        return "open" if time.time() < self._closes_at else "closed"

    def open(self, scope: str | None = None) -> None:
        with self._lock:
            self._scope, self._issued = scope or self._scope, {}
            self._closes_at = time.time() + PAIRING_SECONDS
        self._announce({"event": "pairing", "state": self.state, "seconds": PAIRING_SECONDS})

    def token_for(self, origin: str | None) -> str:
        """One token for each caller, however often it asks."""
        with self._lock:
            if origin not in self._issued or not self._tokens.identify(self._issued[origin]):
                client, self._issued[origin] = self._tokens.issue(_name_of(origin), self._scope)
                self._announce({"event": "paired", **describe(client, self._tokens)})
            return self._issued[origin]


def describe(client: Client, tokens: ClientTokens) -> dict[str, object]:
    facts = {"id": client.id, "name": client.name, "scope": client.scope, "paired": client.paired}
    return {**facts, "inKeyring": client.in_keyring, "kept": tokens.where_kept(client)}


def _name_of(origin: str | None) -> str:
    if origin is None:
        return "An extension or program that gave no origin"
    return f"Browser extension {origin.removeprefix('chrome-extension://')}"
