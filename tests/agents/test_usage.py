import time
from concurrent.futures import ThreadPoolExecutor

from attic.user import usage


def test_counts_each_kind_of_use_and_the_latest_time(repo):
    started = int(time.time())
    usage.record(repo.store, ["pool", "a name with spaces", "缓存"], usage.RECALLED)
    usage.record(repo.store, ["pool"], usage.CITED)
    usage.record(repo.store, ["pool"], usage.CITED)
    found = usage.counts(repo.store)
    assert {slug: (use.recalled, use.cited) for slug, use in found.items()} == {
        "pool": (1, 2),
        "a name with spaces": (1, 0),
        "缓存": (1, 0),
    }
    assert found["pool"].total == 3
    assert started <= found["pool"].last <= time.time()
    assert not (repo.path / ".attic").exists()


def test_writers_at_once_lose_nothing(repo):
    repo.attic.stash("Body", slug="pool")
    store = repo.store
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: usage.record(store, ["pool"], usage.CITED), range(400)))
    assert usage.counts(store)["pool"].cited == 400


def test_the_log_stays_small_and_keeps_its_counts(repo):
    store, slugs = repo.store, [f"note-{n}" for n in range(100)]
    for _ in range(300):
        usage.record(store, slugs, usage.RECALLED)
    assert {use.recalled for use in usage.counts(store).values()} == {300}
    assert sum(file.stat().st_size for file in store.data_dir.iterdir()) < 300_000


def test_damaged_lines_are_passed_over(repo):
    usage.record(repo.store, ["pool"], usage.RECALLED)
    with open(repo.store.data_dir / "usage.log", "ab") as log:
        log.write(b"\xff\xfe\n1 x recalled 1 pool\n2 5 recalled 1 pool\n1 5 recalled 1 po")
    assert {slug: use.total for slug, use in usage.counts(repo.store).items()} == {"pool": 1}


def test_unwritable_user_data_is_no_error(repo, home):
    for name in (".local", "AppData", "Library"):
        (home / name).write_text("in the way")
    usage.record(repo.store, ["pool"], usage.RECALLED)
    assert usage.counts(repo.store) == {}
