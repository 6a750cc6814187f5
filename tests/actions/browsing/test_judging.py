from attic.actions.browsing import judging
from attic.actions.browsing.catalog import Catalog
from attic.actions.browsing.figures import count
from attic.actions.browsing.marks import mark_notes, snoozed_keys
from attic.actions.browsing.survey import survey
from attic.actions.browsing.views import View, listed
from attic.actions.snooze import snooze
from attic.freshness.judging.judge import judge
from attic.freshness.judging.last_known import last_verdicts
from attic.store.reading import note_keys, read_notes


def stale_project(repo):
    """Five notes, of which the first two cite code that has changed."""
    repo.commit("Add code", {f"f{n}.py": f"x = {n}\n" for n in range(5)})
    for n in range(5):
        repo.attic.stash(f"It is {n}.", title=f"Note {n}", files=[f"f{n}.py"])
    repo.commit("Change code", {"f0.py": "x = 10\n", "f1.py": "x = 11\n"})
    return repo.store


def test_judging_in_batches_gives_and_remembers_the_same_verdicts(repo, monkeypatch):
    store = stale_project(repo)
    monkeypatch.setattr(judging, "AT_ONCE", 2)
    keys = sorted(note_keys(store))
    verdicts = [verdict for _, verdict in judging.judged(store, [*keys, "items/gone.md"])]
    remembered = last_verdicts(store)
    assert [remembered[key].cause for key in keys] == ["changed"] * 2 + ["unchanged"] * 3
    assert verdicts == judge(store, read_notes(store, keys).notes)


def test_a_snoozed_note_needs_no_attention_until_its_code_changes_again(repo):
    store, catalog = stale_project(repo), Catalog()
    catalog.apply(survey(store, {}))
    catalogs = {str(store.project): catalog}

    def attention():
        catalog.mark(dict(mark_notes(store)))
        catalog.snoozed = snoozed_keys(store, catalog.marks)
        titles = [entry.title for entry in listed(View("review"), "title", catalogs)]
        return count(catalogs).attention, titles

    snooze(store, judging.judged(store, ["items/note-0.md"]))
    assert attention() == (1, ["Note 1"])
    repo.write("f0.py", "x = 20\n")
    assert attention() == (2, ["Note 0", "Note 1"])
