"""Listens on loopback alone. Checks who sent a request, reads it within limits, and routes it."""

from __future__ import annotations

import asyncio
import json
import socket
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from attic import Attic, Settings, __version__, errors, replies
from attic.clipper.tokens import Client, ClientTokens
from attic.replies import Reply
from attic_app.companion.routes import READS, WRITES, Parameters, Route
from attic_app.companion.trust import Pairing, Refusal, check_caller, choose_root

PROTOCOL = 1
BODY_LIMIT = 1024 * 1024
REQUEST_SECONDS = 10.0
TOKEN_HEADER = "x-attic-token"

_STATUS = {
    errors.InvalidInput: 400,
    errors.NotFound: 404,
    errors.StaleEdit: 409,
    errors.CredentialRefused: 422,
    errors.StoreBusy: 503,
}
# One request for each connection, so the time limit on a connection covers every request.
_HEADERS = {"connection": "close", "cache-control": "no-store", "x-content-type-options": "nosniff"}
_CORS = {
    "access-control-allow-methods": "GET, POST, PUT, OPTIONS",
    "access-control-allow-headers": f"content-type, {TOKEN_HEADER}",
    "vary": "origin",
}
USUAL_PORTS = range(8787, 8791)


class Application:
    def __init__(
        self,
        settings: Settings,
        roots: Callable[[], Sequence[Path]],
        tokens: ClientTokens,
        pairing: Pairing,
    ) -> None:
        self._settings = settings
        self._roots = roots
        self._tokens = tokens
        self._pairing = pairing
        # Writers wait here in order, not in threads that readers need.
        self._writing = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, headers = Request(scope, receive), dict(_HEADERS)
        reply: Reply | None = None
        try:
            if origin := check_caller(request.headers, scope["server"][1]):
                headers |= {"access-control-allow-origin": origin, **_CORS}
            if request.method != "OPTIONS":
                reply = {"ok": True, **await self._answer(request, origin)}
            status = 204 if reply is None else 200
        except Refusal as refusal:
            status, reply = refusal.status, {"ok": False, "error": str(refusal)}
        except errors.AtticError as error:
            status, reply = _STATUS.get(type(error), 500), replies.failure(error)
        except ClientDisconnect:
            return
        body = b"" if reply is None else json.dumps(reply).encode()
        await Response(body, status, headers, "application/json")(scope, receive, send)

    async def _answer(self, request: Request, origin: str | None) -> Reply:
        call = (request.method, request.scope["path"])
        token = request.headers.get(TOKEN_HEADER)
        client = await asyncio.to_thread(self._tokens.identify, token) if token else None
        if call in (("GET", "/ping"), ("POST", "/ping")):
            wants_token = request.query_params.get("pair") == "1"
            return await asyncio.to_thread(self._ping, client, origin, wants_token)
        if client is None:
            raise Refusal(401, "This client is not paired. Open pairing in Attic, then pair it.")
        if call not in READS and call not in WRITES:
            raise Refusal(404, "The companion has no such call.")
        if call in WRITES and client.scope not in ("propose", "write"):
            raise Refusal(403, "This client may only read. Pair it again with a wider scope.")
        body = {} if request.method == "GET" else await _json_body(request)
        fields = Parameters({**request.query_params, **body})
        if call in READS:
            return await asyncio.to_thread(self._run, READS[call], fields, client, draft=False)
        async with self._writing:
            draft = client.scope == "propose"
            return await asyncio.to_thread(self._run, WRITES[call], fields, client, draft=draft)

    def _ping(self, client: Client | None, origin: str | None, wants_token: bool) -> Reply:
        state = self._pairing.state
        roots = list(map(str, self._roots())) if client or state == "open" else []
        reply: Reply = {"service": "attic", "version": __version__, "protocol": PROTOCOL}
        reply |= {"roots": roots, "pairing": state, "scope": client and client.scope}
        if wants_token and state == "open":
            reply["token"] = self._pairing.token_for(origin)
        return reply

    def _run(self, route: Route, fields: Parameters, client: Client, *, draft: bool) -> Reply:
        root = choose_root(fields.text("root"), self._roots())
        settings = replace(self._settings, author=client.name)
        with errors.storage_errors(f"use {root}"):
            attic = Attic(root, settings)
            if not draft:
                return route(attic, fields)
            rehearsal = attic.rehearsal()
            return {**route(rehearsal, fields), "draft": rehearsal.drafts.keep().id}


async def _json_body(request: Request) -> dict[str, object]:
    data, size = bytearray(), 0
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            async for chunk in request.stream():
                size += len(chunk)
                # Read on a little: a client that is cut off mid-send never sees our answer.
                if size > 8 * BODY_LIMIT:
                    break
                data += chunk if size <= BODY_LIMIT else b""
    except TimeoutError:
        raise Refusal(408, f"The request took over {REQUEST_SECONDS:g} s to arrive.") from None
    if size > BODY_LIMIT:
        raise Refusal(400, "The request is over the limit of 1 MiB. Select a part of the page.")
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise Refusal(400, "The body must be a JSON object.")
    return body


def listen(ports: Sequence[int]) -> socket.socket:
    """On the first of these ports that is free."""
    for port in ports:
        try:
            return socket.create_server(("127.0.0.1", port), backlog=1024)
        except OSError as error:
            cause = errors.describe_os_error(error).partition(" (")[0]  # Python adds the address
    tried = f"port {ports[0]}" if len(ports) == 1 else f"ports {ports[0]} to {ports[-1]}"
    raise errors.InvalidInput(f"Cannot listen on {tried}: {cause}. Choose another with --port.")


class _ImpatientProtocol(H11Protocol):
    """uvicorn would wait for ever for a request's headers."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.loop.call_later(REQUEST_SECONDS, self._drop_if_silent)

    def _drop_if_silent(self) -> None:
        if self.cycle is None:
            self.transport.close()


def make_server(app: Application) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=_ImpatientProtocol,
        ws="none",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        log_config=None,
        log_level="error",
        access_log=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
