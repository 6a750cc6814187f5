"""Real notes for benchmarks, cut from the docs, commit messages and comments of repositories."""

import random
import re
from pathlib import Path
from typing import NamedTuple

from attic.store.document import Document
from attic.store.index_files import index_line
from attic.store.layout import DECISIONS_HEADING, INDEX_HEADING
from attic.store.reading import parse_note
from attic.text.naming import free_slug, make_hook, slugify
from tests.bench.measure import git_text

NOTE_BYTES = 1000
_PROSE = (".md", ".rst", ".txt", ".adoc")
_CODE = (".py", ".rs", ".go", ".js", ".ts", ".c", ".h", ".cc", ".cpp", ".java", ".rb", ".sh")
_COMMENT = re.compile(r'^[ \t]*(?://[/!]?|#) (.*)|"""(.*?(?:\n.*?)*?)"""|/\*((?s:.*?))\*/', re.M)
_KINDS = ("finding", "finding", "finding", "decision", "note", "plan")


class Passage(NamedTuple):
    title: str
    body: str
    path: str
    """The file it came from, within its repository; empty for commit messages."""


def real_notes(repositories, count):
    """`count` passages of about 1 KB, the same on every run.

    If the repositories hold too little text, it is cut again at other places. `distinct_notes`
    says how many need none of that.
    """
    texts = [text for repository in repositories for text in _texts(Path(repository))]
    passages = []
    while len(passages) < count:
        skip = random.Random(len(passages)).randrange(NOTE_BYTES) if passages else 0
        more = [passage for path, text in texts for passage in _cut(path, text[skip:])]
        if not more:
            raise SystemExit("These repositories hold no text to cut notes from.")
        random.Random(skip).shuffle(more)
        passages += more
    return passages[:count]


def distinct_notes(repositories):
    texts = (text for repository in repositories for text in _texts(Path(repository)))
    return sum(1 for path, text in texts for _ in _cut(path, text))


def write_store(project, passages):
    """Write them as a store, far faster than stashing each. Returns their keys."""
    root = Path(project, ".attic")
    (root / "items").mkdir(parents=True, exist_ok=True)
    slugs, lines, keys = set(), [], []
    for number, (title, body, path) in enumerate(passages):
        slug = slugify(title) or "note"
        if slug in slugs:
            slug = free_slug(f"{slug[:50].rstrip('-')}-{number}", slugs.__contains__)
        slugs.add(slug)
        header = {
            "title": title,
            "kind": _KINDS[number % len(_KINDS)],
            "date": f"{2022 + number % 4}-{1 + number % 12:02}-{1 + number % 28:02}",
            "tags": tuple(filter(None, [slugify(path.partition("/")[0]) if "/" in path else ""])),
            "confidence": "unverified",
            "files": (path,) if path else None,
        }
        data = Document().with_values(header).with_body(body).to_bytes()
        keys.append(f"items/{slug}.md")
        (root / keys[-1]).write_bytes(data)
        lines.append(index_line(parse_note(keys[-1], data, make_hook(body[:300]))))
    (root / "INDEX.md").write_text("\n".join([INDEX_HEADING, "", *lines, ""]), encoding="utf-8")
    (root / "DECISIONS.md").write_text(f"{DECISIONS_HEADING}\n\n", encoding="utf-8")
    return keys


def _texts(repository):
    yield "", git_text(repository, "log", "--no-merges", "--max-count=20000", "--format=%B")
    for path in git_text(repository, "ls-files", "-z").split("\0"):
        file = repository / path
        if path.endswith(_PROSE + _CODE) and file.is_file() and file.stat().st_size < 1_000_000:
            text = file.read_text(encoding="utf-8", errors="replace")
            if path.endswith(_CODE):
                text = "\n".join("".join(found) for found in _COMMENT.findall(text))
            yield path, text


def _cut(path, text):
    lines, size = [], 0
    for line in text.replace("\0", "").splitlines():
        line = line.strip()[:NOTE_BYTES]
        if (line or lines) and not line.startswith(("<<<<<<<", ">>>>>>>")):
            lines.append(line)
            size += len(line) + 1
        if size >= NOTE_BYTES - 30:
            titles = (one for one in lines if len(re.findall(r"[A-Za-z]{2,}", one)) >= 3)
            if title := next(titles, None):
                yield Passage(" ".join(title.lstrip("#*-=> ").split()[:10]), "\n".join(lines), path)
            lines, size = [], 0
