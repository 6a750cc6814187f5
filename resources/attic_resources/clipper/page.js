// Takes the selection and the article from a tab, as HTML. Attic makes the markdown.

export async function readTab(tab) {
  const unread = { title: tab?.title ?? "", url: tab?.url ?? "", selection: "", article: "" };
  try {
    const target = { tabId: tab.id };
    const [{ result }] = await chrome.scripting.executeScript({ target, func: readDocument });
    return result ?? unread;
  } catch {
    return unread; // the browser's own pages and PDFs cannot be read
  }
}

// Runs inside the page, so it can use nothing from this module.
function readDocument() {
  const UNSEEN = "script, style, noscript, template, svg, iframe, [hidden], [aria-hidden=true]";
  const FURNITURE = "nav, footer, [role=navigation], [role=banner], [role=complementary], dialog";
  const KEPT = new Set(["class", "alt", "type", "checked", "start", "colspan"]);
  // Nothing loads or runs in a document with no window.
  const inert = document.implementation.createHTMLDocument();

  function serialise(node, unwanted) {
    const holder = inert.createElement("div");
    holder.append(inert.importNode(node, true));
    holder.querySelectorAll(unwanted).forEach((element) => element.remove());
    for (const element of holder.querySelectorAll("*")) {
      for (const { name, value } of [...element.attributes]) {
        const isAddress = (name === "href" || name === "src") && !value.startsWith("data:");
        if (!isAddress && !KEPT.has(name)) element.removeAttribute(name);
      }
    }
    return holder.innerHTML;
  }

  function selection() {
    const selected = getSelection();
    if (!selected.toString().trim()) return "";
    const range = selected.getRangeAt(0);
    let part = range.cloneContents();
    // Lines of a code block or rows of a table mean nothing without what they stand in.
    for (let node = range.commonAncestorContainer; node; node = node.parentElement) {
      if (node.matches?.("pre, pre *, table, tbody, thead, tr, ul, ol, div:has(> pre)")) {
        const wrapper = node.cloneNode(false);
        wrapper.append(part);
        part = wrapper;
      }
      if (node.matches?.("td, li") && !range.commonAncestorContainer.closest?.("pre")) break;
    }
    return serialise(part, UNSEEN);
  }

  function article() {
    const size = (element) => element.innerText.length;
    const largest = (query) => [...document.querySelectorAll(query)].sort((a, b) => size(b) - size(a))[0];
    const main = largest("main, [role=main]") ?? document.body;
    const piece = largest("article");
    const chosen = piece && size(piece) > size(main) / 2 ? piece : main;
    const around = chosen === document.body ? ", body > header, aside" : "";
    return serialise(chosen, `${UNSEEN}, ${FURNITURE}${around}`);
  }

  return { title: document.title, url: location.href, selection: selection(), article: article() };
}
