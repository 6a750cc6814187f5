"""Who may call the companion, and for what.

A file in the user's config lists the clients. Their secrets are in the system keyring, or with
none in that file, which only its owner can read.
"""

from __future__ import annotations

import hmac
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from types import ModuleType

from attic.errors import InvalidInput, NotFound, StorageError, storage_errors
from attic.files import digest, read_text
from attic.store.locking import os_lock
from attic.text.ages import local_time
from attic.user.settings import Settings, config_home
from attic.user.tables import read_json, write_json

SCOPES = ("read", "propose", "write")
KEYRING_SERVICE = "attic-desktop"
LEGACY_ID = "attic-1.6"
LEGACY_FILE = ".attic-extension-token"
MOST_CLIENTS = 100
_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Client:
    id: str
    name: str
    scope: str
    paired: str = ""
    in_keyring: bool = False


@dataclass(frozen=True, slots=True)
class _Registry:
    clients: tuple[Client, ...] = ()
    secrets: dict[str, str] = field(default_factory=dict)
    """By client id, those that no keyring took."""
    revoked_legacy: str = ""
    """A hash of 1.6's token, once revoked. Its file is not ours to remove."""


class ClientTokens:
    """Reads the list anew for each question, so a revocation holds at once in every process."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.path = config_home(settings) / "companion-tokens.json"
        self._from_keyring: dict[str, str] = {}

    def clients(self) -> list[Client]:
        registry = self._load()
        legacy = [_LEGACY_CLIENT] if _legacy_secret(registry) else []
        return [*registry.clients, *legacy]

    def identify(self, token: str) -> Client | None:
        registry = self._load()
        known = [(client, self._secret(client, registry)) for client in registry.clients]
        known.append((_LEGACY_CLIENT, _legacy_secret(registry)))
        given = token.encode(errors="replace")
        matches = [
            c for c, secret in known if secret and hmac.compare_digest(given, secret.encode())
        ]
        return matches[0] if matches else None

    def issue(self, name: str, scope: str) -> tuple[Client, str]:
        if len(self._load().clients) >= MOST_CLIENTS:
            raise InvalidInput("Too many clients are paired. Revoke some: `attic serve --tokens`.")
        client_id, secret = secrets.token_hex(4), secrets.token_hex(24)
        _in_keyring(lambda ring: ring.set_password(KEYRING_SERVICE, client_id, secret))
        # Read back, because the null back end accepts anything and keeps nothing.
        kept = _in_keyring(lambda ring: ring.get_password(KEYRING_SERVICE, client_id)) == secret
        client = Client(client_id, name, scope, local_time(time.time()), kept)
        in_file = {} if kept else {client_id: secret}
        self._change(
            lambda old: replace(old, clients=(*old.clients, client), secrets=old.secrets | in_file)
        )
        return client, secret

    def revoke(self, client_id: str) -> Client:
        client = next((each for each in self.clients() if each.id == client_id), None)
        if client is None:
            raise NotFound(
                f"No client has the id {client_id!r}. `attic serve --tokens` lists them."
            )
        if client_id == LEGACY_ID:
            self._change(lambda old: replace(old, revoked_legacy=_hash(_legacy_secret(old))))
            return client
        self._change(
            lambda old: replace(
                old,
                clients=tuple(each for each in old.clients if each.id != client_id),
                secrets={key: secret for key, secret in old.secrets.items() if key != client_id},
            )
        )
        if client.in_keyring:
            _in_keyring(lambda ring: ring.delete_password(KEYRING_SERVICE, client_id))
        return client

    def where_kept(self, client: Client) -> str:
        if client.in_keyring:
            return "Its token is in the system keyring."
        if client.id == LEGACY_ID:
            return f"Its token is in ~/{LEGACY_FILE}."
        return f"No keyring answered, so its token is in {self.path}, which only you can read."

    def _secret(self, client: Client, registry: _Registry) -> str:
        if not client.in_keyring:
            return registry.secrets.get(client.id, "")
        if not self._from_keyring.get(client.id):
            found = _in_keyring(lambda ring: ring.get_password(KEYRING_SERVICE, client.id))
            self._from_keyring[client.id] = str(found or "")
        return self._from_keyring[client.id]

    def _load(self) -> _Registry:
        if not read_text(self.path):
            return _Registry()
        try:
            stored = read_json(self.path)
            clients = tuple(Client(**client) for client in stored["clients"])
            return _Registry(clients, dict(stored["secrets"].items()), stored["revokedLegacy"])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise StorageError(f"{self.path} is damaged. Remove it, and pair again.") from None

    def _change(self, change: Callable[[_Registry], _Registry]) -> None:
        with storage_errors(f"write {self.path}"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with os_lock(self.path.with_suffix(".lock"), self._settings.lock_timeout):
                new = change(self._load())
                stored = {"format": _FORMAT, "clients": list(map(asdict, new.clients))}
                stored |= {"secrets": new.secrets, "revokedLegacy": new.revoked_legacy}
                write_json(self.path, stored, mode=0o600)


_LEGACY_CLIENT = Client(LEGACY_ID, "The extension of Attic 1.6", "write")


def _legacy_secret(registry: _Registry) -> str:
    with suppress(StorageError):
        secret = read_text(os.path.realpath(Path.home() / LEGACY_FILE)).strip()
        return "" if _hash(secret) == registry.revoked_legacy else secret
    return ""


def _hash(secret: str) -> str:
    return digest(secret.encode())


def _in_keyring(call: Callable[[ModuleType], object]) -> object:
    import keyring  # here, since every window imports this module and few have a token

    try:
        return call(keyring)
    except Exception:  # each back end has failures of its own, and they all mean "no keyring"
        return None
