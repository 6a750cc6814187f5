// Talks to `attic serve`. Every failure is a Trouble, whose `kind` the popup explains.

const USUAL_PORTS = [8787, 8788, 8789, 8790];
const KINDS = { 401: "not-paired", 422: "credential" };

export class Trouble extends Error {
  constructor(kind, message = "") {
    super(message);
    this.kind = kind;
  }
}

async function post(port, path, { token, body = {}, seconds = 30 } = {}) {
  let response, reply;
  try {
    // Always POST: Chrome names the extension in Origin for that, but not for GET.
    response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { "x-attic-token": token }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(seconds * 1000),
    });
    reply = await response.json();
  } catch {
    throw new Trouble("not-running");
  }
  if (!reply.ok) throw new Trouble(KINDS[response.status] ?? "refused", reply.error);
  return reply;
}

async function findPort() {
  const { port } = await chrome.storage.local.get("port");
  for (const candidate of port ? [port] : USUAL_PORTS) {
    // With no token yet: whatever holds the port may not be Attic.
    const reply = await post(candidate, "/ping", { seconds: 3 }).catch(() => null);
    if (reply?.service === "attic" && reply.protocol >= 1) return candidate;
  }
  throw new Trouble("not-running");
}

export async function connect() {
  const port = await findPort();
  const { token } = await chrome.storage.local.get("token");
  const { roots, scope } = await post(port, "/ping", { token });
  if (!scope) throw new Trouble("not-paired");
  return { roots, call: (path, body) => post(port, path, { token, body }) };
}

export async function pair() {
  const { token } = await post(await findPort(), "/ping?pair=1", { seconds: 120 });
  if (!token) throw new Trouble("not-paired", "Pairing is not open at the moment.");
  await chrome.storage.local.set({ token });
}
