"""Obsidian vaults and Logseq graphs."""

import os
import shutil

import pytest

from attic.actions.health.doctor import examine
from attic.errors import StaleEdit
from attic.importing.offers import find_offers
from attic.importing.plan import apply_import
from attic.importing.planning import plan_import
from attic.store.attachments import content_of, stored
from tests.fake_tokens import token
from tests.support import Project
from tests.text.markdown.helpers import to_html

UUID = "60ab6f5b-4bdc-4ef0-a0f8-6cad9dcad2b2"


@pytest.fixture
def vault(tmp_path):
    vault = Project(tmp_path / "vault")
    vault.write(".obsidian/app.json", '{"attachmentFolderPath": "files"}')
    return vault


def found(project, query):
    return [hit.slug for hit in project.attic.search(query).hits]


def test_attachments_are_found_as_obsidian_does_and_outlast_the_vault(folder, vault, bring):
    for name in ("a/one.png", "work/img/one.png", "a/two.png", "files/Two.png", "files/a b.pdf"):
        vault.write(name, name)
    vault.write(
        "work/Load.md", "![[one.png|90]] ![](two.png) ![[a b.pdf]] ![[gone.mp4]] ![[no.png]]"
    )
    vault.write("work/More.md", '<img src="../a/one.png"> ![x](../files/a b.pdf)')
    bring(folder, vault.path / "work")
    shutil.rmtree(vault.path)
    load, more = map(folder.attic.note, ("load", "more"))
    assert [content_of(folder.store, name).decode() for name in load.attachments] == [
        *("work/img/one.png", "files/Two.png", "files/a b.pdf")
    ]
    assert (len(more.attachments), more.body.count("![")) == (2, 1)
    assert examine(folder.store) == []


def test_a_note_cannot_make_an_import_read_what_it_should_not(folder, vault, bring, tmp_path):
    (tmp_path / "private.png").write_text("Outside")
    os.symlink(tmp_path / "private.png", vault.path / "link.png")
    vault.write(".hidden/a.png", "Hidden")
    vault.write("env.txt", f"KEY={token()}")
    vault.write("big.png", b"\0" * (10 * 1024 * 1024 + 1))
    links = ("../private.png", "link.png", ".hidden/a.png", "env.txt", "big.png")
    vault.write("A.md", " ".join(f"![]({each})" for each in (*links, tmp_path / "private.png")))
    codes = {each.source: each.code for each in bring(folder, vault.path).skipped}
    assert (stored(folder.store), codes["env.txt"], codes["big.png"]) == (
        [],
        "credential",
        "too-large",
    )


def test_a_picture_that_changes_is_brought_again_and_never_under_its_old_name(folder, vault, bring):
    vault.write("A.md", "![[a.png]]")
    vault.write("a.png", "old")
    plan = plan_import(folder.store, vault.path)
    vault.write("a.png", "new")
    with pytest.raises(StaleEdit):
        apply_import(folder.store, plan)
    bring(folder, vault.path)
    vault.write("a.png", "newer")
    bring(folder, vault.path)
    assert content_of(folder.store, *folder.attic.note("a").attachments) == b"newer"


def test_templates_are_left_out_unless_named(folder, vault, bring):
    vault.write(".obsidian/templates.json", '{"folder": "Meta/Forms"}')
    vault.write(".obsidian/daily-notes.json", '{"template": "Day"}')
    for name in ("Meta/Forms/Book", "Day", "Meta/Forms of life", "Templates/Jinja"):
        vault.write(f"{name}.md", "Write `{{ x }}`.")
    vault.write("Templates/Meeting.md", "On <% tp.date.now() %>")
    assert [each.note.slug for each in bring(folder, vault.path).notes] == [
        "forms-of-life",
        "jinja",
    ]
    assert bring(folder, vault.path / "Meta/Forms").notes[0].note.slug == "book"


def test_aliases_properties_and_nested_tags_find_a_note(folder, vault, bring):
    header = 'aliases:\n  - Neovim\nowner: "[[Robin Quill]]"\ntags: one two'
    vault.write("2024.md", f"---\n{header}\n---\n#work/active #हिन्दी #👩‍💻, #fff [[a #b]]")
    vault.write("Robin Quill.md", "Uses #workshop")
    bring(folder, vault.path)
    note = folder.attic.note("2024")
    assert note.tags == ("one", "two", "work/active", "हिन्दी", "👩‍💻")
    assert [(each.label, each.text) for each in note.properties] == [
        *(("Aliases", "Neovim"), ("Owner", "Robin Quill"))
    ]
    for query in ("neovim", "quill tag:one", "tag:work", "tag:work/active", "tag:👩‍💻"):
        assert found(folder, query) == ["2024"], query
    assert found(folder, "tag:active") == found(folder, "imported") == []
    folder.attic.stash("See [[Neovim]].", title="Ours")
    assert [each.target for each in examine(folder.store)] == ["a"]


def test_a_logseq_graph_reads_as_it_does_there(folder, bring):
    folder.write("g/logseq/config.edn", '{:hidden ["/old"]\n :macros {"bug" "BUG-$1"}}')
    for name in ("logseq/bak/pages/a", "old/a"):
        folder.write(f"g/{name}.md", "- Earlier")
    folder.write("g/pages/forms.md", "- Meeting\n  template:: meeting\n\t- <% today %>")
    folder.write(
        "g/pages/ops___When to ship%3F.md",
        f"alias:: Ship day\ntags:: [[on call]], #ops\nowner:: Kim\n\n## Rule\n\t- Fridays\n"
        f"\t  id:: {UUID}\n\t  collapsed:: true\n\t\t- DONE fix {{{{bug 7}}}}\n\t\t  by:: Lee\n"
        "- #+BEGIN_TIP\n  Early\n  #+END_TIP\n- ```\n  a:: b\n  - TODO c\n  ```\n-",
    )
    folder.write(
        "g/journals/2024_05_07.md",
        f"- TODO (({UUID})) [why]([[ship day]])\n  :LOGBOOK:\n  CLOCK: x\n  :END:\n"
        "- {{embed [[ops/When to ship?]]}}",
    )
    folder.write("g/pages/a.md", "- On [[May 7th, 2024]]")
    assert len(bring(folder, "g").notes) == 3
    page, day, other = map(folder.attic.note, ("ops-when-to-ship", "2024-05-07", "a"))
    assert (page.title, page.tags) == ("ops/When to ship?", ("on-call", "ops"))
    assert [each.text for each in page.properties] == ["Ship day", "Kim"]
    assert page.body == (
        "## Rule\n\n- Fridays ^9dcad2b2\n    - [x] fix BUG-7\n      **by:** Lee\n"
        "- > [!tip]\n  > Early\n- ```\n  a:: b\n  - TODO c\n  ```"
    )
    assert day.body == (
        "- [ ] [[ops-when-to-ship#^9dcad2b2|Fridays]] [[ops-when-to-ship|why]]\n"
        "- ![[ops-when-to-ship|ops/When to ship?]]"
    )
    assert page.hook.startswith("Fridays")
    assert (day.date, other.links) == ("2024-05-07", ("2024-05-07",))
    assert to_html(page.body).count("<pre") == 1


def test_a_repository_s_own_memory_is_offered_and_a_package_of_that_name_is_not(folder):
    for name in (
        *(".claude/memory/a.md", ".clinerules/memory-bank/a.md", "memory/a.md"),
        *("src/memory/README.md", "src/memory/pool.c", "work/decisions/1.md"),
        *("kb/logseq/config.edn", "kb/decisions/a.md"),
    ):
        folder.write(name, "A")
    assert {each.place: each.format for each in find_offers(folder.store)} == {
        ".claude/memory": "claude-memory",
        ".clinerules/memory-bank": "memory-bank",
        "memory": "markdown",
        "work/decisions": "decision-records",
        "kb": "logseq",
    }
