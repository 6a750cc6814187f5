// A clip is kept from before it is sent until Attic has it, so nothing that fails can lose it.

const PREFIX = "clip:";

export async function keptClips() {
  const stored = await chrome.storage.local.get(null);
  const keys = Object.keys(stored).filter((key) => key.startsWith(PREFIX));
  return keys.sort().map((key) => stored[key]);
}

export async function keep(clip) {
  clip.id ??= `${Date.now()}-${crypto.randomUUID()}`;
  await chrome.storage.local.set({ [PREFIX + clip.id]: clip });
  await showCount();
}

export async function forget(clip) {
  await chrome.storage.local.remove(PREFIX + clip.id);
  await showCount();
}

export async function showCount() {
  const { length } = await keptClips();
  await chrome.action.setBadgeBackgroundColor({ color: "#935700" });
  await chrome.action.setBadgeText({ text: length ? String(length) : "" });
}

export async function send(companion, clip, root) {
  const { title, tags, url } = clip;
  const content = clip.text === undefined ? { html: clip[clip.part] } : { text: clip.text };
  const reply = await companion.call("/clip", { root, title, tags, url, ...content });
  await forget(clip);
  await chrome.storage.local.set({ root });
  return reply;
}

export function newClip(page) {
  return { ...page, tags: "", part: page.selection ? "selection" : "article" };
}
