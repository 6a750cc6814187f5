"""What still shows raw, or leads nowhere, after importing a vault or a graph from outside.

    python -m tests.bench.vaults FOLDER... [--show]

Each folder goes into an empty project, and each note through the reader's renderer. Raw marks are
sought in the text outside code and in the properties. A link is dead if no note, heading, block or
attachment answers to it.
"""

import argparse
import re
from collections import Counter, defaultdict
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from attic import Attic
from attic.store import attachments
from attic.store.images import image_path
from attic.store.layout import Store
from attic.store.link_targets import link_targets
from attic.text.markdown.document import Document
from attic.text.markdown.render import pieces
from tests.bench.measure import scratch

RAW = {
    "[[links]]": r"\[\[[^\[\]]+\]\]",
    "callouts": r"\[![A-Za-z]+\]|#\+BEGIN_\w+",
    "key:: lines": r"(?m)^[\w.-]+:: .*",
    "((references))": r"\(\([0-9a-f-]{36}\)\)",
    "{{macros}}": r"\{\{.{1,200}?\}\}|<%.{1,200}?%>",
    "<img> tags": r"<img .{0,80}",
}


def links_of(note, store, targets):
    """Each with its kind, and whether it leads anywhere."""
    html = "".join(piece.html for piece in pieces(note.body))
    for source in map(unescape, re.findall(r'<img [^>]*?src="([^"]*)"', html)):
        yield "pictures", source, image_path(store, source)
    for address in map(unescape, re.findall(r'<a [^>]*?data-address="([^"]*)"', html)):
        if not re.match(r"[A-Za-z][\w+.-]*:", address):
            yield "files", address, False
    stated = [link for each in note.properties for _, link in each.parts()]
    for link in [*map(unescape, re.findall(r'<a [^>]*?href="([^"]*)"', html)), *stated]:
        scheme, _, rest = link.partition(":")
        slug, _, part = rest.partition("#")
        if scheme == "attachment":
            yield "files", link, attachments.path_of(store, unquote(slug))
        elif scheme == "attic":
            yield "notes", slug, (target := targets.get(slug))
            if target and part:
                yield "parts", link, any(Document(target.body).excerpt(unquote(part)))


def shown_text(note):
    html = "".join(piece.html for piece in pieces(note.body))
    html = re.sub(r'(?s)<(pre|code)\b.*?</\1>|<span class="maths.*?</span>', " ", html)
    text = unescape(re.sub(r"<[^>]+>", "", re.sub(r"<(?:p|li|br)\b", r"\n\g<0>", html)))
    return "\n".join([text, *(each.text for each in note.properties)])


def measure(folder, project, show):
    attic = Attic(project)
    attic.imports.apply(plan := attic.imports.plan(folder))
    notes, store = attic.notes().notes, Store(attic.project, attic.settings)
    targets, total, wrong = link_targets(notes), Counter(), defaultdict(list)
    for note in notes:
        for kind, link, is_alive in links_of(note, store, targets):
            total[kind] += 1
            wrong[f"dead {kind}"] += [] if is_alive else [link]
        text = shown_text(note)
        for kind, pattern in RAW.items():
            wrong[f"raw {kind}"] += re.findall(pattern, text)
    skipped = dict(Counter(each.code for each in plan.skipped))
    print(f"{folder.name}: {len(notes)} notes, {len(plan.attachments)} attachments, {skipped}")
    for kind, found in sorted(wrong.items()):
        among = f" of {total[kind[5:]]}" if kind.startswith("dead") else ""
        examples = [each[:60] for each, _ in Counter(found).most_common(12)] if show else ""
        print(f"  {kind}: {len(found)}{among}", examples or "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="the commonest of each kind")
    options = parser.parse_args()
    for folder in options.folders:
        with scratch() as place:
            (project := place / "project").mkdir()
            measure(folder.resolve(), project, options.show)


if __name__ == "__main__":
    main()
