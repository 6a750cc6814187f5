import { connect, pair } from "./companion.js";
import { forget, keep, keptClips, newClip, send } from "./kept.js";
import { readTab } from "./page.js";

const EXPLANATIONS = {
  "not-running": [
    "Attic is not running",
    "Run “attic serve”, or switch the companion on in Attic’s Settings.",
  ],
  "not-paired": [
    "Not paired yet",
    "Allow pairing in Attic’s Settings, or start “attic serve” anew, then click Pair.",
  ],
  credential: ["Credential found", "You can take it out below."],
  refused: ["Attic did not take this", ""],
  unreadable: ["This page cannot be read", "Type or paste what you want to keep below."],
};

const element = (id) => document.getElementById(id);
const form = element("form");
let clip, companion;

function notice(title, text, kind = "good") {
  Object.assign(element("notice"), { hidden: false, className: kind });
  element("notice-title").textContent = title;
  element("notice-text").textContent = text;
  element("pair").hidden = kind !== "not-paired";
  element("retry").hidden = element("port").hidden = kind !== "not-running";
}

function explain({ kind = "refused", message = "" }) {
  const [title, advice] = EXPLANATIONS[kind];
  notice(title, `${message} ${advice} ${clip.id ? "Your clip is kept." : ""}`.trim(), kind);
}

function showClip() {
  form.hidden = false;
  element("title").value = clip.title;
  element("tags").value = clip.tags;
  element("source").textContent = clip.url;
  element("discard").hidden = !clip.id;
  for (const choice of form.elements.part) {
    choice.disabled = !clip[choice.value];
    choice.checked = choice.value === clip.part;
  }
}

async function showProjects() {
  const names = companion.roots.map((root) => root.split(/[\\/]/).pop());
  const isUnique = (name) => names.indexOf(name) === names.lastIndexOf(name);
  const options = companion.roots.map((root, n) => new Option(isUnique(names[n]) ? names[n] : root, root));
  element("project").replaceChildren(...options);
  element("project").hidden = !options.length;
  const { root } = await chrome.storage.local.get("root");
  if (companion.roots.includes(root)) element("project").value = root;
}

async function showPreview() {
  const { part, url } = clip;
  const preview = element("preview");
  if (clip.text !== undefined || !clip[part]) {
    Object.assign(preview, { value: clip.text ?? "", readOnly: false, placeholder: "" });
    return;
  }
  // Typing here would replace the page, which cannot be shown yet.
  Object.assign(preview, { value: "", readOnly: true, placeholder: "The preview comes from Attic." });
  if (!companion) return;
  const { markdown } = await companion.call("/preview", { html: clip[part], url });
  if (clip.part === part) Object.assign(preview, { value: markdown, readOnly: false });
}

async function refresh() {
  element("notice").hidden = true;
  companion = null;
  await showPreview();
  companion = await connect();
  await showProjects();
  await showPreview();
  if (["credential", "refused"].includes(clip.trouble?.kind)) explain(clip.trouble);
  else if (clip.id) notice("A clip is waiting", "It is from earlier. Clip it, or discard it.", "waiting");
  else if (!clip[clip.part]) explain({ kind: "unreadable" });
}

async function start() {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  clip = (await keptClips())[0] ?? newClip(await readTab(tab));
  element("port").value = (await chrome.storage.local.get("port")).port ?? "";
  showClip();
  await refresh();
}

async function save() {
  element("save").disabled = true;
  try {
    await keep(clip);
    showClip();
    if (!companion) await refresh();
    const reply = await send(companion, clip, element("project").value);
    form.hidden = true;
    if (reply.draft) notice("Proposed", `${reply.handle} waits for you in Attic’s Inbox.`);
    else notice(reply.appended ? "Added to its note" : "Clipped", reply.handle);
    if ((await keptClips()).length) await start();
  } catch (trouble) {
    clip.trouble = { kind: trouble.kind, message: trouble.message };
    await keep(clip);
    throw trouble;
  } finally {
    element("save").disabled = false;
  }
}

function on(id, type, action) {
  element(id).addEventListener(type, async (event) => {
    try {
      await action(event);
    } catch (trouble) {
      explain(trouble);
    }
  });
}

on("form", "input", async ({ target }) => {
  if (target.name === "part") {
    Object.assign(clip, { part: target.value, text: undefined });
    return showPreview();
  }
  // A popup closes at any stray click, so what is typed is kept at once.
  clip[target.id === "preview" ? "text" : target.id] = target.value;
  element("discard").hidden = false;
  await keep(clip);
});
on("form", "keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
on("form", "submit", (event) => {
  event.preventDefault();
  return save();
});
on("discard", "click", () => forget(clip).then(start));
on("pair", "click", () => pair().then(refresh));
on("retry", "click", async () => {
  await chrome.storage.local.set({ port: element("port").valueAsNumber || null });
  await refresh();
});

start().catch(explain);
