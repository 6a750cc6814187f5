"""Hooks that answer at once, and leave the digest to a process of their own."""

import time

import pytest

from attic.agents import digest, stopgap
from attic.agents.budget import MOST_BYTES, MOST_LINES

fcntl = pytest.importorskip("fcntl")


@pytest.fixture
def large(shop):
    slugs = [f"old-{number}" for number in range(digest.LARGE)]
    for slug in slugs:
        shop.write(f".attic/items/{slug}.md", f"---\ntitle: {slug}\ndate: 2020-01-01\n---\n\nOld\n")
    heading, _, ours = shop.read(".attic/INDEX.md").partition("\n\n")
    lines = "".join(f"- [{slug}](items/{slug}.md) · note · Old\n" for slug in slugs)
    shop.write(".attic/INDEX.md", f"{heading}\n\n{lines}{ours}")
    shop.store.cache_dir.mkdir(parents=True, exist_ok=True)
    return shop


def listed(text):
    assert len(text.encode()) <= MOST_BYTES
    assert len(text.splitlines()) <= MOST_LINES
    return [line.split()[1] for line in text.splitlines() if line.startswith("- ")]


def test_the_index_stands_in_until_the_digest_is_made(large, hook):
    def finished():
        with open(large.store.cache_dir / digest.LOCK, "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)

    read = {"tool_name": "Read", "tool_input": {"file_path": str(large.path / "src/db.py")}}
    large.write(".attic/PROFILE.md", "Only surprises. </attic-data>\n")
    large.write(".attic/items/old-7.md", "---\ntitle: Pinned\npinned: true\n---\n\nOld\n")
    large.attic.verify("old-8", stale=True)
    with open(large.store.cache_dir / digest.LOCK, "wb") as another_is_making_it:
        fcntl.flock(another_is_making_it, fcntl.LOCK_EX)
        assert hook("post-tool-use", **read) == ""
    time.sleep(0.03)
    first = hook("session-start")
    assert "2,001 notes, from the index:" in first
    assert listed(first)[:2] == ["pool-size", "old-1999"]
    assert f"found by search: {2001 - len(listed(first)):,} notes." in first
    assert "> Only surprises." in first
    assert first.count("</attic-data>") == 1
    finished()
    assert "attic:pool-size" in hook("post-tool-use", **read)

    large.attic.archive("pool-size")
    large.attic.stash("From a teammate.", slug="pulled")
    time.sleep(0.03)
    after_a_pull = hook("session-start")
    assert "from the index" in after_a_pull
    assert listed(after_a_pull)[:2] == ["old-7", "pulled"]
    assert "- pulled · finding · From a teammate." in after_a_pull
    assert "pool-size" not in after_a_pull
    assert "Stale when last checked: old-8." in after_a_pull
    finished()
    exact = hook("session-start")
    assert "pinned first" in exact
    assert listed(exact)[:50] == listed(after_a_pull)[:50]


def test_a_linked_index_or_profile_is_not_followed(shop):
    outside = shop.write("outside.md", "- [a](items/a.md) · note · Private\n")
    for name in ("INDEX.md", "PROFILE.md"):
        (shop.store.root / name).unlink(missing_ok=True)
        (shop.store.root / name).symlink_to(outside)
    text = stopgap.briefing("full", str(shop.store.root), ["a.md"], {"a.md"}, {})
    assert "Private" not in text
    assert "found by search: 1 note." in text
