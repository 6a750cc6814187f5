"""What the companion says while it runs: JSON lines for a program, sentences for a person."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from attic.text.plain import printable


def as_json(event: Mapping[str, object]) -> None:
    print(json.dumps(event), flush=True)


def as_text(event: Mapping[str, Any]) -> None:
    print(printable(_sentence(event)), flush=True)


def _sentence(event: Mapping[str, Any]) -> str:
    match event["event"]:
        case "listening":
            roots = "".join(f"\n  {root}" for root in event["roots"]) or " no project yet"
            return f"Listening on 127.0.0.1:{event['port']} (Ctrl+C stops) for{roots}"
        case "pairing":
            minutes = event["seconds"] // 60
            return f"Pairing is open for {minutes} minutes: click Pair in the extension."
        case "paired":
            return f"Paired {_client(event)}\nNot you? Run `attic serve --revoke {event['id']}`."
        case "revoked":
            return f"Revoked {event['id']}: {event['name']}."
        case _:
            return "\n".join(map(_client, event["clients"])) or "No client is paired."


def _client(client: Mapping[str, Any]) -> str:
    return f"{client['id']}: {client['name']}, which may {client['scope']}. {client['kept']}"
