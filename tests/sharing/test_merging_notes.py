import pytest

from attic.sharing.driver import merge_note
from attic.store.reading import parse_note


def note(body="Body", extra="", **keys):
    keys = {"title": "Pool", "kind": "finding", "date": "2026-01-01", "tags": "[a, b]"} | keys
    header = "".join(f"{key}: {value}\n" for key, value in keys.items() if value)
    return f"---\n{header}{extra}---\n\n{body}\n"


def merged(base, ours, theirs):
    result = merge_note(base, ours, theirs)
    assert result.clean, result.text
    return parse_note("items/pool.md", result.text.encode())


def test_two_appends():
    ours = note("Body\n\n## Update 2026-02-01\n\nMine", date="2026-02-01", tags="[a, b, c]")
    theirs = note("Body\n\n## Update 2026-03-01\n\nTheirs", date="2026-03-01", tags="[b, d]")
    body = "Body\n\n## Update 2026-02-01\n\nMine\n\n## Update 2026-03-01\n\nTheirs"
    assert merge_note(note(), ours, theirs) == (
        note(body, date="2026-03-01", tags="[b, c, d]"),
        True,
    )


def test_keys_that_one_side_changed_or_removed():
    result = merged(note(pinned="true"), note(pinned="true", title="Size"), note(kind="plan"))
    assert (result.title, result.kind, result.pinned) == ("Size", "plan", False)


def test_what_editors_write_is_kept_as_written():
    extra = "owner:\n  name: Team\n  rota: [a, b]\n# ask first\n"
    assert merge_note(note(), note("New"), note(extra=extra)) == (note("New", extra), True)


def test_their_hook_is_kept_in_the_body():
    result = merged(note(hook="old"), note(hook="mine"), note(hook="theirs"))
    assert result.hook == "mine"
    assert result.body.endswith("- hook: theirs")


@pytest.mark.parametrize("turn", [1, -1])
def test_a_flag_outlives_a_verification_that_never_saw_it(turn):
    verified = note(confidence="verified", verified_at="2026-02-01")
    flagged = note(confidence="unverified", freshness="needs-review")
    result = merged(note(confidence="unverified"), *(verified, flagged)[::turn])
    assert result.flagged


def test_a_verification_clears_the_flag_it_saw():
    flag = {"freshness": "needs-review"}
    result = merged(note(**flag), note("New", **flag), note(verified_at="2026-02-01"))
    assert (result.flagged, result.verified_at) == (False, "2026-02-01")


def test_the_lower_confidence_wins_and_citations_are_joined():
    sides = [("unverified", "[a.py]"), ("verified", "[a.py, b.py]"), ("unknown", "[a.py, c.py]")]
    result = merged(*(note(confidence=level, files=files) for level, files in sides))
    assert (result.confidence, result.files) == ("unknown", ("a.py", "b.py", "c.py"))


def test_two_new_titles_conflict():
    text, clean = merge_note(note(), note(title="Mine"), note(title="Theirs"))
    assert not clean
    assert "---\n<<<<<<< ours\ntitle: Mine\n=======\ntitle: Theirs\n>>>>>>> theirs\nkind" in text


def test_a_key_removed_here_and_changed_there_conflicts():
    text, clean = merge_note(note(owner="a"), note("New"), note(owner="b"))
    assert not clean
    assert "<<<<<<< ours\n=======\nowner: b\n>>>>>>> theirs\n" in text


def test_two_notes_that_took_one_slug():
    theirs = note("Theirs", title="Pool size", date="2026-02-01", tags="[c]")
    result = merged("", note("Mine"), theirs)
    assert result.body.startswith("Mine\n\n## Update 2026-02-01\n\nTheirs\n")
    assert "title: Pool size" in result.body
    assert result.tags == ("a", "b", "c")


def test_merging_a_squashed_branch_again_repeats_nothing():
    theirs = note("Theirs", title="Pool size")
    once = merge_note("", note("Mine"), theirs).text
    assert merge_note("", once, theirs).text == once


def test_line_ends_and_a_missing_header():
    crlf = note("New").replace("\n", "\r\n")
    assert merge_note(note(), crlf, note(kind="plan")).text == crlf.replace("finding", "plan")
    assert merge_note("a\nb\n", "A\nb\n", note("a\nb")).text == note("A\nb")


def test_a_hook_that_only_repeats_the_body_is_not_kept_twice():
    result = merged("", note("Mine", hook="Mine"), note("Their\nwords", hook="Their words"))
    assert result.body == "Mine\n\n## Update 2026-01-01\n\nTheir\nwords"
