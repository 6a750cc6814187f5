"""Notes and listings as other editors and systems save them."""

import os
import unicodedata

import pytest

from attic import InvalidInput, StorageError
from attic.actions.health.doctor import examine, repair
from attic.actions.index import index
from attic.actions.rebuild import rebuild
from attic.files import NOTE_LIMIT
from tests.support import needs_linux, needs_posix

NOTE = "---\ntitle: Café menu\nkind: plan\ndate: 2026-01-05\ntags: [a, b]\n---\n\nCrème.\n\nTwo.\n"
INDEX = "# Attic index\n\n- [menu](items/menu.md) · plan · what we serve\n"
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "trailing space": lambda text: text.replace("\n", " \n", 6).encode(),
    "blank line first": lambda text: ("\n" + text).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.fixture(params=SAVED_AS)
def saved(request, folder):
    folder.write(".attic/INDEX.md", SAVED_AS[request.param](INDEX))
    return folder.write(".attic/items/menu.md", SAVED_AS[request.param](NOTE))


def test_reads_like_a_clean_file(folder, saved):
    note = folder.attic.note("menu")
    header = {"title": "Café menu", "kind": "plan", "date": "2026-01-05", "tags": ("a", "b")}
    assert (note.meta, note.body, note.hook) == (header, "Crème.\n\nTwo.", "what we serve")


def test_pin_then_unpin_gives_the_same_bytes(folder, saved):
    before = saved.read_bytes()
    assert folder.attic.pin("menu").note.pinned
    folder.attic.pin("menu", False)
    assert saved.read_bytes() == before


def test_an_append_in_another_script_is_kept(folder, saved):
    folder.attic.stash("缓存", slug="menu")
    note = folder.attic.note("menu")
    assert note.body.startswith("Crème.")
    assert note.body.endswith("缓存")
    assert [(e.slug, e.hook) for e in index(folder.store).entries] == [("menu", "what we serve")]


def test_what_pasting_leaves_behind_hides_nothing(folder):
    folder.write(".attic/items/menu.md", NOTE + "\0")
    folder.write(".attic/INDEX.md", INDEX.replace("- [", "-\xa0[").replace(" · ", "\xa0·\xa0"))
    folder.write(".attic/DECISIONS.md", "-\xa02026-01-05\xa0· Menu · because")
    found = index(folder.store)
    assert folder.attic.note("menu").hook == found.entries[0].hook == "what we serve"
    assert found.recent_decisions == ["- 2026-01-05 · Menu · because"]


def test_a_write_keeps_the_line_ends(folder):
    files = [
        folder.write(".attic/items/menu.md", SAVED_AS["crlf"](NOTE)),
        folder.write(".attic/INDEX.md", SAVED_AS["crlf"](INDEX)),
    ]
    folder.attic.stash("One\nTwo", slug="menu", tags=["new"], hook="changed")
    folder.attic.edit("menu", body="Three\nFour")
    assert [b"\n" in file.read_bytes().replace(b"\r\n", b"") for file in files] == [False, False]


def test_a_write_touches_only_its_own_lines(folder):
    header = (
        "# kept\ntitle: 'Quoted'\nkind: note\ndate: 2026-01-05\ntags:\n  - a\n"
        "owner:\n  team: core\nsummary: |\n  one\n\n  # two\n"
    )
    folder.write(".attic/items/rich.md", f"---\n{header}---\nBody")
    assert folder.attic.edit("rich", kind="plan").note.title == "Quoted"
    changed = header.replace("kind: note", "kind: plan")
    assert folder.read(".attic/items/rich.md") == f"---\n{changed}---\nBody"


def test_a_note_with_no_header_reads_and_gains_one_when_written(folder):
    folder.write(".attic/items/loose.md", "# Loose ends\n\nText.\n")
    assert folder.attic.note("loose").title == "Loose ends"
    note = folder.attic.pin("loose").note
    assert (note.meta["title"], note.meta["kind"]) == ("Loose ends", "note")
    assert (note.body, note.pinned) == ("# Loose ends\n\nText.", True)


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("LOUD.MD", ["LOUD", "loud", "LOUD.MD"]),
        ("quiet.md", ["Quiet", "items/QUIET.md"]),
        ("My Note (old).md", ["My Note (old)", "my-note-old"]),
        (unicodedata.normalize("NFD", "café.md"), ["café", "cafe"]),
        ("缓存.md", ["缓存", "attic:缓存"]),
        ("x" * 59 + "-.md", ["x" * 59 + "-", "x" * 59 + " and more"]),
    ],
)
def test_any_file_name_is_addressable(folder, file, names):
    folder.write(f".attic/items/{file}", NOTE)
    for name in names:
        assert folder.attic.stash("More", slug=name).note.key == f"items/{file}"
    assert len(index(folder.store).entries) == folder.read(".attic/INDEX.md").count("- [") == 1
    assert folder.attic.archive(names[0]).note.key == f"archive/{file}"
    assert index(folder.store).entries == []


@needs_posix
def test_one_bad_note_never_hides_the_others(folder, tmp_path):
    folder.attic.stash("Fine", slug="good")
    folder.write(".attic/items/binary.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    folder.write(".attic/items/huge.md", b"x" * (NOTE_LIMIT + 1))
    (tmp_path / "private").write_text("secret")
    (folder.path / ".attic/items/link.md").symlink_to(tmp_path / "private")
    (folder.path / ".attic/items/folder.md").mkdir()
    os.mkfifo(folder.path / ".attic/items/pipe.md")
    listing = folder.attic.notes()
    assert [note.slug for note in listing.notes] == ["good"]
    causes = ["binary", "not a regular file", "5 MB", "symbolic link", "not a regular file"]
    for unreadable, cause in zip(listing.unreadable, causes, strict=True):
        assert cause in unreadable.message.partition(": ")[2]
    with pytest.raises(StorageError, match="symbolic link"):
        folder.attic.stash("Through the link", slug="link")
    assert (tmp_path / "private").read_text() == "secret"


def test_refuses_a_note_past_the_limit(folder):
    with pytest.raises(InvalidInput, match="5 MB"):
        folder.attic.stash("x" * (NOTE_LIMIT + 1), slug="big")
    folder.attic.stash("x " * (NOTE_LIMIT // 3), slug="big", cite=False)
    with pytest.raises(InvalidInput, match="5 MB"):
        folder.attic.stash("y " * (NOTE_LIMIT // 3), slug="big", cite=False)


def test_a_stray_byte_does_not_garble_the_rest_of_a_utf8_note(folder):
    file = folder.write(".attic/items/menu.md", NOTE.encode() + b"\x93Th\xc3\xa9")
    assert "legacy-encoding" in {problem.code for problem in examine(folder.store)}
    assert folder.attic.stash("缓存", slug="menu").note.title == "Café menu"
    assert "Crème.\n\nTwo.\n“Thé\n" in file.read_bytes().decode()


@pytest.mark.parametrize(
    ("file", "data", "cause"),
    [
        ("old.md", "连接池".encode("gbk"), "encoding"),
        pytest.param("two\nlines.md", b"Text", "Rename it", marks=needs_posix),
        pytest.param("caf\udce9.md", b"Text", "Rename it", marks=needs_linux),
    ],
)
def test_a_note_that_a_write_would_garble_is_reported_and_left_alone(folder, file, data, cause):
    folder.attic.stash("Fine", slug="good")
    path = folder.write(f".attic/items/{file}", data)
    with pytest.raises(StorageError, match=cause):
        folder.attic.pin(file)
    assert rebuild(folder.store).items == 1
    assert [(p.code, cause in p.message) for p in repair(folder.store).remaining] == [
        ("unreadable", True)
    ]
    assert path.read_bytes() == data


def test_comments_on_a_changed_key_are_kept_and_are_no_part_of_its_value(folder):
    header = "title: C # and D\ndate: 2026-01-05 # found\ntags:\n  # topics\n  - a # don't drop\n"
    folder.write(".attic/items/a.md", f"---\n{header}---\nBody")
    assert folder.attic.stash("More", slug="a", tags=["b"]).note.tags == ("a", "b")
    folder.attic.edit("a", title="Other", hook="other")
    lines = folder.read(".attic/items/a.md").split("\n")
    assert [line for line in lines if "# " in line[:2]] == ["# found", "# topics", "# don't drop"]


def test_a_header_that_does_not_end_is_not_buried_under_another(folder):
    folder.write(".attic/items/a.md", "---\ntitle: Mine\nkind: plan\n\nBody\n")
    repairs = repair(folder.store)
    assert any("does not end" in problem.message for problem in repairs.fixed)
    note = folder.attic.note("a")
    assert (repairs.remaining, note.title, note.kind, note.body) == ((), "Mine", "plan", "Body")


def test_a_planted_file_that_is_in_the_way_is_named(folder):
    folder.attic.stash("Body", slug="a")
    folder.write(".attic/archive", "")
    with pytest.raises(StorageError, match=r"\.attic[/\\]archive: "):
        folder.attic.archive("a")
    assert [(p.code, p.file) for p in examine(folder.store)] == [("stray-file", "archive")]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("rest", ["\n\nRetry twice.\n", "\nRetry twice.\n", ""])
@pytest.mark.parametrize("write", ["pin", "append", "edit"])
def test_a_write_closes_a_header_that_was_left_open(folder, end, rest, write):
    path = ".attic/items/retry.md"
    folder.attic.init()
    folder.write(path, f"---\ntitle: Retry rules\ntags: [ops]{rest}".replace("\n", end))
    if write == "pin":
        folder.attic.pin("retry")
    elif write == "append":
        folder.attic.stash("Then stop.", slug="retry")
    else:
        folder.attic.edit("retry", body=f"{rest.strip()} Then stop.")
    note, lines = folder.attic.note("retry"), folder.read(path).split(end)
    assert (note.title, note.tags, lines.count("---")) == ("Retry rules", ("ops",), 2)
    assert rest.strip() in note.body
