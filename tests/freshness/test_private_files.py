import zlib
from contextlib import suppress

import pytest

from attic.freshness.code import snapshots
from attic.freshness.explain.showing import show
from attic.store.credentials.scanning import redact_file
from tests.fake_tokens import private_key, token


def copies(project):
    texts = []
    for path in project.store.data_dir.rglob("*"):
        with suppress(OSError, zlib.error):
            texts.append(zlib.decompress(path.read_bytes()).decode())
    return sorted(texts)


def shown(project, slug):
    (verdict,) = project.attic.judge([project.attic.note(slug)])
    return show(project.store, verdict)


def test_only_a_harmless_file_that_git_does_not_ignore_is_copied(repo):
    repo.commit(files={".gitignore": "local/\n", "tracked.py": "A = 1\n"})
    files = {
        "local/a.ini": "debug=1\n",
        ".env": "DEBUG=1\nSALT=pepper\n",
        "untracked.py": f"A = 2\nB = '{token()}'\n",
        "tracked.py": f"A = 3\nB = '{token()}'\n",
        "plain.py": "A = 4\n",
    }
    for path, text in files.items():
        repo.write(path, text)
    (repo.path / "link.ini").symlink_to("local/a.ini")
    repo.attic.stash("A claim.", slug="n", files=[f"{path}:1" for path in (*files, "link.ini")])
    assert copies(repo) == ["A = 4\n"]


def test_without_git_no_secret_is_copied(folder):
    folder.write(".env", "DEBUG=1\n")
    folder.write("conf.py", f"A = 1\nB = '{token()}'\n")
    folder.write("plain.py", "A = 4\n")
    folder.attic.stash("A claim.", slug="n", files=[".env:1", "conf.py:1", "plain.py"])
    assert copies(folder) == ["A = 4\n"]


def test_a_copy_goes_once_its_file_is_ignored(repo):
    repo.write("local.ini", "debug=1\n")
    repo.attic.stash("A claim.", slug="n", files=["local.ini"])
    assert copies(repo) == ["debug=1\n"]
    repo.write(".gitignore", "local.ini\n")
    repo.attic.review()
    assert copies(repo) == []


def test_copies_made_by_the_earlier_release_are_sorted_out(repo):
    repo.commit(files={".gitignore": "local.ini\n"})
    files = {"local.ini": "debug=1\n", "conf.py": f"A = 1\nB = '{token()}'\n", "a.py": "A = 4\n"}
    for path, text in files.items():
        repo.write(path, text)
    repo.attic.stash("A claim.", slug="n", files=[f"{path}:1" for path in files])
    folder = repo.store.data_dir / snapshots.FOLDER
    for path in folder.iterdir():
        path.unlink()
    for path, text in files.items():
        (folder / repo.git("hash-object", path)[:12]).write_bytes(zlib.compress(text.encode()))
    (folder / "0123456789ab").write_bytes(zlib.compress(b"of no note"))
    repo.attic.review()
    assert copies(repo) == ["A = 4\n"]


def test_an_ignored_file_is_still_judged(repo):
    repo.commit(files={".gitignore": ".env\n"})
    repo.write(".env", f"DEBUG=1\nA={token()}\n")
    repo.attic.stash("A claim.", slug="n", files=[".env:1"])
    repo.write(".env", f"DEBUG=1\nA={token(seed=1)}\n")
    assert not shown(repo, "n")[0].evidence.stale
    repo.write(".env", f"DEBUG=0\nA={token(seed=1)}\n")
    (each,) = shown(repo, "n")
    assert each.evidence.stale
    assert "keeps no copy" in each.caveat


def test_no_diff_excerpt_or_commit_shows_a_credential(repo):
    key = private_key()
    source = f'KEY = """\n{key}\n"""\nTOKEN = "{token()}"\nSIZE = 10\n'
    repo.commit(files={"src/conf.py": source})
    repo.attic.stash("A claim.", slug="n", files=["src/conf.py:4-5", "src/conf.py", "src/"])
    changed = source.replace(token(), token(seed=1)).replace(key, private_key(seed=1))
    repo.commit(f"Use {token(seed=1)}", {"src/conf.py": changed})
    secrets = [token(), token(seed=1), *key.split("\n")[1:-2], *changed.split("\n")[2:8]]
    printed = repo.run("diff", "n").stdout
    for text in (repr(shown(repo, "n")), printed, str(repo.json("diff", "n"))):
        assert [secret for secret in secrets if secret in text] == []
    assert '-TOKEN = "REDACTED"\n+TOKEN = "REDACTED"\n SIZE = 10' in printed


@pytest.mark.parametrize(
    ("path", "salt"), [("app/.env.local", "REDACTED"), (".env.example", "q7f0a1b2c3")]
)
def test_a_file_for_secrets_shows_only_its_settings(path, salt):
    text = "DEBUG=1\nHOST=localhost\nSALT='{}' # old\n"
    assert redact_file(path, text.format("q7f0a1b2c3")) == text.format(salt)
