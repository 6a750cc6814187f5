// The context-menu entry: clips at once into the project that was last used.

import { connect } from "./companion.js";
import { keep, newClip, send, showCount } from "./kept.js";
import { readTab } from "./page.js";

chrome.runtime.onInstalled.addListener(async () => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: "clip", title: "Clip to Attic", contexts: ["selection", "page"] });
});

chrome.runtime.onStartup.addListener(showCount);

chrome.contextMenus.onClicked.addListener(async (info, tab) => {
  const clip = newClip(await readTab(tab));
  // A selection in a frame, a field or a PDF is out of our reach, but the browser has its text.
  if (!clip.selection && info.selectionText) clip.text = info.selectionText;
  await keep(clip);
  try {
    const companion = await connect();
    const { root } = await chrome.storage.local.get("root");
    const only = companion.roots.length === 1 ? companion.roots[0] : null;
    const project = companion.roots.includes(root) ? root : only;
    if (!project) return await openPopup();
    await send(companion, clip, project);
    await chrome.action.setBadgeBackgroundColor({ color: "#1a7444" });
    await chrome.action.setBadgeText({ text: "✓" });
    setTimeout(showCount, 2500);
  } catch (trouble) {
    await keep({ ...clip, trouble: { kind: trouble.kind, message: trouble.message } });
    await openPopup();
  }
});

// Where the browser declines, the count on the button says that a clip waits.
const openPopup = () => chrome.action.openPopup().catch(() => {});
