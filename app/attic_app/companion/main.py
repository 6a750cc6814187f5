"""The `attic serve` command. It reports JSON lines to a program, and sentences to a person."""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attic import Attic, Settings, replies
from attic.clipper.tokens import SCOPES
from attic.errors import AtticError, InvalidInput
from attic.text.plain import printable
from attic_app.companion.trust import Pairing, describe

if TYPE_CHECKING:
    import uvicorn

_FOLDER = click.Path(readable=False)
_EXAMPLES = """\b
Examples:
  attic serve
  attic serve --root ~/code/shop --root ~/code/blog --scope propose
  attic serve --tokens"""


@click.command(epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--root", "--cwd", "roots", multiple=True, metavar="DIR", type=_FOLDER,
              help="A project to serve; may repeat. By default, this one.")  # fmt: skip
@click.option("--known", is_flag=True, help="Serve every project that `attic projects` lists.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="8787 to 8790 by default.")
@click.option("--pair/--no-pair", default=None, help="Open pairing now, or never allow it.")
@click.option("--scope", type=click.Choice(SCOPES), default="write", help="For whoever pairs.")
@click.option("--tokens", "list_tokens", is_flag=True, help="List who is paired, and exit.")
@click.option("--revoke", metavar="ID", help="Revoke a client's token, and exit.")
@click.option("--json", "as_json", is_flag=True, help="Print events as JSON lines.")
@click.option("--supervised", is_flag=True, hidden=True)
def serve(
    roots: tuple[str, ...],
    known: bool,
    port: int | None,
    pair: bool | None,
    scope: str,
    list_tokens: bool,
    revoke: str | None,
    as_json: bool,
    supervised: bool,
) -> None:
    """Run the companion that the browser clipper talks to, on 127.0.0.1 only."""
    settings = Settings(via="browser")
    tokens, announce = Attic.tokens(settings), _print_json if as_json else _print_text
    if revoke:
        announce({"ok": True, "event": "revoked", **describe(tokens.revoke(revoke), tokens)})
        return
    if list_tokens:
        clients = [describe(client, tokens) for client in tokens.clients()]
        announce({"ok": True, "event": "tokens", "clients": clients})
        return
    from attic_app.companion.server import USUAL_PORTS, Application, listen, make_server

    served = _served(settings, roots, known)
    pairing = Pairing(tokens, announce, scope=scope, allowed=pair is not False)
    server = make_server(Application(settings, served, tokens, pairing))
    with listen(USUAL_PORTS if port is None else [port]) as listener:
        port = listener.getsockname()[1]
        announce({"event": "listening", "port": port, "roots": list(map(str, served()))})
        if pair or (pair is None and not supervised and not _started_at_login()):
            pairing.open()
        if supervised:
            threading.Thread(target=_follow_window, args=(pairing, server), daemon=True).start()
        server.run([listener])


def _served(settings: Settings, roots: Sequence[str], known: bool) -> Callable[[], list[Path]]:
    given = [Attic(os.path.expanduser(root), settings).project for root in roots]
    if not known:
        fixed = given or [Attic.named(None, settings).project]
        return lambda: fixed

    def current() -> list[Path]:
        projects = Attic.user(settings).preferences().projects
        listed = (path.resolve() for path in projects if path.is_dir())
        return list(dict.fromkeys([*given, *listed]))

    return current


def _started_at_login() -> bool:
    by_systemd = os.environ.get("SYSTEMD_EXEC_PID") == str(os.getpid())
    by_launchd = sys.platform == "darwin" and os.getppid() == 1
    by_session = "DESKTOP_AUTOSTART_ID" in os.environ and not os.isatty(0)
    return by_systemd or by_launchd or by_session


def _follow_window(pairing: Pairing, server: uvicorn.Server) -> None:
    """The window sends "pair SCOPE" when the user asks. When it goes, so do we."""
    with open(0, "rb", buffering=0, closefd=False) as orders:
        for line in orders:
            order, _, scope = line.decode(errors="replace").strip().partition(" ")
            if order == "pair" and scope in SCOPES:
                pairing.open(scope)
    server.should_exit = True


def main(arguments: Sequence[str]) -> int:
    try:
        serve.main(list(arguments), "attic serve", standalone_mode=False)
    except click.Abort:
        return 0
    except (click.ClickException, AtticError) as error:
        if isinstance(error, click.ClickException):
            error = InvalidInput(f"{error.format_message()} See `attic serve --help`.")
        if "--json" in arguments:
            _print_json({"event": "failed", **replies.failure(error)})
        else:
            print(f"attic: {printable(str(error))}", file=sys.stderr)
        return 1
    return 0


def _print_json(event: Mapping[str, object]) -> None:
    print(json.dumps(event), flush=True)


def _print_text(event: Mapping[str, Any]) -> None:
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
