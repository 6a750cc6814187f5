import pytest

from attic import CredentialRefused, InvalidInput
from attic.actions.edit import retag
from attic.actions.rebuild import rebuild
from attic.text.dates import today
from attic.text.naming import make_hook
from tests.fake_tokens import token

OLD_NOTE = "---\ntitle: Old\nkind: plan\ndate: 2025-01-05\ntags: []\n---\n\nFrom 1.0.\n"


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Pool Size!", "pool-size"),
        ("Ошибка кэша", "oshibka-kesha"),
        ("缓存", "huancun"),
        ("x" * 59 + " cut here", "x" * 59),
        ("???", "note"),
        ("NUL", "nul-note"),
    ],
)
def test_any_title_gets_a_slug_that_finds_it_again(folder, title, slug):
    assert folder.attic.stash("Body", title=title).note.slug == slug
    assert folder.attic.stash("More", title=title).previous.slug == slug


def test_another_title_with_the_same_slug_gets_a_suffix(folder):
    titles = ["C++ build", "C# build", "c# Build"]
    slugs = [folder.attic.stash("Body", title=title).note.slug for title in titles]
    assert slugs == ["c-build", "c-build-2", "c-build-2"]
    assert folder.attic.stash("More", slug="c-build", title="Other").note.title == "C++ build"
    assert folder.attic.stash("New", title="C++ build", append=False).note.slug == "c-build-3"


def test_tags_keep_their_letters(folder):
    note = folder.attic.stash(
        "Body", slug="a", tags=["缓存, c++", "C#", "#Slow Paths", "हिन्दी"]
    ).note
    assert note.tags == ("缓存", "c++", "c#", "slow-paths", "हिन्दी")


def test_hooks_are_cut_as_1_6_cuts_them():
    assert make_hook("a  [b](c) ·\nd") == "a [b](c) - d"
    assert make_hook("word " * 30) == "word " * 18 + "word…"
    assert make_hook("a " + "x" * 120) == "a " + "x" * 97 + "…"


def test_an_append_changes_only_what_it_is_given(repo):
    first = {"kind": "plan", "hook": "kept", "type": "workaround", "confidence": "verified"}
    repo.attic.stash("One", slug="a", source_url="https://example.com/1", **first)
    repo.attic.verify("a", stale=True)
    before = repo.attic.note("a")
    note = repo.attic.stash("Two", slug="a", type="note", source_url="https://example.com/2").note
    assert note.meta == before.meta
    assert note.flagged
    assert note.body == f"One\n\n## Update {today()}\n\nTwo"
    note = repo.attic.stash("Three", slug="a", kind="output", hook="new").note
    assert (note.kind, note.hook) == ("output", "new")


def test_a_decision_keeps_its_reason_in_the_note_and_the_log(folder):
    folder.attic.stash("Body", title="Use a queue", kind="decision", why="bursts\nexceed it")
    folder.attic.stash("Just a remark", slug="use-a-queue")
    folder.attic.stash("Body", title="Use a pool", kind="decision", hook="it is cheap")
    log = (
        f"# Decisions\n\n- {today()} · Use a pool · because it is cheap\n"
        f"- {today()} · Use a queue · because bursts exceed it\n"
    )
    assert sorted(folder.read(".attic/DECISIONS.md").split("\n")) == sorted(log.split("\n"))
    (folder.path / ".attic/DECISIONS.md").unlink()
    rebuild(folder.store)
    assert folder.read(".attic/DECISIONS.md") == log


def test_commands_are_bounded_and_one_with_a_credential_is_dropped(folder):
    commands = [f"deploy {token()}", "cut -d, -f1,3\n" + "x" * 300, *map(str, range(12))]
    change = folder.attic.stash("Body", slug="a", commands=commands, source_url="file:///x")
    assert folder.attic.note("a").commands == ("cut -d, -f1,3", "x" * 200, *map(str, range(8)))
    assert "source_url" not in change.note.meta
    assert len(change.warnings) == 4


@pytest.mark.parametrize("field", ["body", "title", "slug", "hook", "tags", "why", "source_url"])
def test_a_credential_in_any_field_writes_nothing(folder, field):
    with pytest.raises(CredentialRefused) as refusal:
        folder.attic.stash(**{"body": "Body", "slug": "a", field: token()})
    assert token() not in str(refusal.value)
    assert not folder.attic.exists()


def test_a_credential_that_was_forced_in_does_not_block_other_edits(folder):
    folder.attic.stash(f"Key {token()}", slug="a", force=True)
    assert folder.attic.edit("a", body=f"Key {token()} and more").event
    with pytest.raises(CredentialRefused):
        folder.attic.edit("a", body=f"Key {token(seed=1)}")


def test_every_citation_is_kept_and_a_mistyped_one_is_reported(repo):
    files = [f"src/{number}.py" for number in range(25)] + ["a,b.py"]
    repo.commit(files=dict.fromkeys(files, "x"))
    done = repo.json("stash", "--slug=a", "--body=B", "--files", ",".join(files), "--files=typo.py")
    assert repo.attic.note("a").files == (*files, "typo.py")
    assert ["typo.py" in warning for warning in done["warnings"]] == [True]


def test_edit_sets_files_type_and_confidence(repo):
    repo.attic.stash("Body", slug="a", hook="kept")
    note = repo.attic.edit("a", files=["README.md"], type="workaround", confidence="verified").note
    assert (note.files, note.type, note.confidence) == (("README.md",), "workaround", "verified")
    assert (note.hook, note.verified_at) == ("kept", today())


def test_a_note_from_1_0_gains_no_trust_keys_from_an_edit(repo):
    repo.write(".attic/items/old.md", OLD_NOTE)
    note = repo.attic.edit("old", body="See `README.md`.", title="New").note
    assert note.meta == {"title": "New", "kind": "plan", "date": "2025-01-05", "tags": ()}


def test_an_empty_body_is_refused(folder):
    folder.attic.stash("Body", slug="a")
    with pytest.raises(InvalidInput, match="archive it"):
        folder.attic.edit("a", body=" \n")


def test_many_notes_are_tagged_in_one_write(folder):
    for slug in "ab":
        folder.attic.stash("Body", slug=slug, tags=["old", slug])
    changes = retag(folder.store, "ab", add=["New"], remove=["old"])
    assert [change.note.tags for change in changes] == [("a", "new"), ("b", "new")]
    assert len({change.event for change in changes}) == 1


def test_an_append_says_what_it_left_out_and_keeps_the_reason(folder):
    first = {"title": "Queue", "kind": "decision", "source_url": "https://example.com/a"}
    folder.attic.stash("Wait", slug="a", why="bursts", **first)
    again = folder.attic.stash("More", slug="a", **first)
    assert (again.warnings, again.note.text("why")) == ((), "bursts")
    other = {"title": "Pool", "type": "workaround", "source_url": "https://example.com/b"}
    warnings = folder.attic.stash("More", slug="a", **other).warnings
    assert [warning.split()[4] for warning in warnings] == ["title", "type", "source"]


def test_pasted_conflict_markers_are_saved_with_a_warning(folder):
    (warning,) = folder.attic.stash("<<<<<<< a\n1\n=======\n2\n>>>>>>> b", slug="a").warnings
    assert "code fence" in warning
