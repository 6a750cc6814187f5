"""Search speed: python -m tests.bench.search_speed REPOSITORY... [--notes N] [--only PART]

A warm query is one whose words' postings are in memory. No query's answer is ever cached. Ours puts
every match in order, where the rivals are asked for the first 20.
"""

import argparse
import gc
import random
import re
import statistics
import time
from itertools import count

from attic import Attic, Settings
from attic.search.analysis import is_filler
from attic.search.query import Query
from attic.search.searcher import Searcher, update_index
from attic.store.layout import Store
from tests.bench.corpus import distinct_notes, real_notes, write_store
from tests.bench.measure import beside_bare_python, percentile, report, scratch, seconds
from tests.bench.search_rivals import Fts5, StockWhoosh
from tests.support import ATTIC

QUERIES = 100
WHOOSH_QUERIES = 10
ROWS_IN_VIEW = 12
PARTS = ("build", "warm", "first", "cold", "save")


def milliseconds(time):
    return f"{1000 * time:.2f} ms"


def settle():
    """Notes written within the last two seconds are read again by every search."""
    time.sleep(2.1)


def sample_queries(passages):
    """Words as often as the notes use them, so common and slow ones get their share.

    Each is (our text, FTS5's expression, Whoosh's expression).
    """
    pick = random.Random(1)
    bodies = [passage.body.lower() for passage in pick.sample(passages, min(len(passages), 2000))]

    def words(many):
        while True:
            found = re.findall(r"\b[a-z]{3,}\b", pick.choice(bodies))
            if len(telling := [word for word in found if not is_filler(word)]) >= many:
                return pick.sample(telling, many)

    def phrase():
        while True:
            if found := re.findall(r"(?<= )[a-z]+ [a-z]+(?: [a-z]+)??(?= )", pick.choice(bodies)):
                return f'"{pick.choice(found)}"'

    def any_of(words):
        return " ".join(words) + " ", " OR ".join(f'"{word}"' for word in words), " ".join(words)

    prefixes = [words(1)[0][:2] for _ in range(QUERIES)]
    return {
        "word": [any_of(words(1)) for _ in range(QUERIES)],
        "three words": [any_of(words(3)) for _ in range(QUERIES)],
        "phrase": [(phrase(),) * 3 for _ in range(QUERIES)],
        "two-letter prefix": [(start, f'"{start}"*', f"{start}*") for start in prefixes],
    }


def typed(searcher, text):
    return searcher.search(Query.of(text, typing=True), {})


def with_rows(searcher, text):
    ranking = typed(searcher, text)
    return [ranking.hit(id) for id in ranking.ids[:ROWS_IN_VIEW]]


def opened(store):
    gc.collect()  # so that no query pays for the rivals' garbage
    searcher = Searcher([store])
    searcher.refresh()
    return searcher


def warm_seconds(search, text):
    search(text)
    return statistics.median(seconds(lambda: search(text)) for _ in range(3))


def measure_warm(store, queries, fts5, whoosh):
    searcher = opened(store)
    for name, group in queries.items():
        pairs = [
            (warm_seconds(lambda text: typed(searcher, text), ours), warm_seconds(fts5.match, sql))
            for ours, sql, _ in group
        ]
        mine, theirs = (percentile(times, 0.95) for times in zip(*pairs, strict=True))
        baseline = f"FTS5 {milliseconds(theirs)}"
        if whoosh:
            texts = [text for _, _, text in group[:WHOOSH_QUERIES]]
            slowest = max(seconds(lambda text=text: whoosh.match(text)) for text in texts)
            baseline += f", Whoosh {1000 * slowest:.0f} ms"
        report(f"Warm {name}, p95", milliseconds(mine), baseline, "<= FTS5", mine <= theirs)
    texts = [ours for group in queries.values() for ours, _, _ in group]
    times = [warm_seconds(lambda text: with_rows(searcher, text), text) for text in texts[::4]]
    name = f"Warm query and {ROWS_IN_VIEW} snippets, p95"
    report(name, milliseconds(percentile(times, 0.95)), "", "part of 16 ms")


def measure_first(store, queries):
    letters = "abcdefghijklmnopqrstuvwxyz"
    pairs = dict.fromkeys(text for text, _, _ in queries["two-letter prefix"])
    groups = {"one-letter prefix": letters, "two-letter prefix": pairs}
    for name, texts in groups.items():
        searcher = opened(store)
        worst = max(seconds(lambda s=searcher, text=text: typed(s, text)) for text in texts)
        report(f"First {name}, slowest", milliseconds(worst), "", "<= 100 ms", worst <= 0.1)
    searcher = opened(store)
    texts = [text.strip() for text, _, _ in queries["three words"][:30]]
    starts = [text[:end] for text in texts for end in range(1, len(text) + 1)]
    times = [seconds(lambda start=start: typed(searcher, start)) for start in starts]
    result = f"{1000 * statistics.median(times):.1f}, {milliseconds(percentile(times, 0.95))}"
    report("Each key of new queries, median and p95", result)


def measure_cold(store, queries):
    texts = [text for text, _, _ in queries["three words"]]
    ours, bare = beside_bare_python(lambda n: [ATTIC, "search", texts[n].strip()], store.project)
    result = f"{ours / bare:.1f} P, {1000 * ours:.0f} ms"
    report("Cold `attic search`", result, f"P = {milliseconds(bare)}", "<= 25 P", ours <= 25 * bare)


def measure_save(store, passages):
    attic, searcher, serial = Attic(store.project), opened(store), count()
    body = passages[0].body

    def stash(word):
        return attic.stash(body, title=word, cite=False, force=True).note.key

    def write(word):
        (store.root / f"items/{word}.md").write_text(f"# {word}\n\n{body}\n", encoding="utf-8")
        return f"items/{word}.md"

    def time_to_find(save, is_known):
        word, start = f"zebra{next(serial)}crossing", time.perf_counter()
        key = save(word)
        searcher.refresh_notes([key]) if is_known else searcher.refresh()
        assert searcher.search(word).ids[0] == key
        return time.perf_counter() - start

    ways = {
        "Save to searchable, the save included, p95": (stash, True),
        "A write from outside whose file is known, p95": (write, True),
        "A write from outside found by a scan, p95": (write, False),
    }
    for name, way in ways.items():
        slow = percentile([time_to_find(*way) for _ in range(40)], 0.95)
        report(name, milliseconds(slow), "", "<= 150 ms", slow <= 0.15)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    parts = options.only or PARTS
    passages = real_notes(options.repositories, options.notes)
    distinct = min(options.notes, distinct_notes(options.repositories))
    print(f"{len(passages):,} notes, {distinct:,} of them from text not used before")
    queries = sample_queries(passages)
    with scratch() as folder:
        keys = write_store(folder / "project", passages)
        rows = [(key, one.title, one.body) for key, one in zip(keys, passages, strict=True)]
        store = Store(folder / "project", Settings())
        settle()
        ours, rivals = seconds(lambda: update_index([store])), {}
        fts5 = seconds(lambda: rivals.update(fts5=Fts5(folder / "fts5.db", rows)))
        if "build" in parts:
            stock = seconds(lambda: rivals.update(whoosh=StockWhoosh(folder / "whoosh", rows)))
            baseline = f"Whoosh {stock:.1f} s, FTS5 {fts5:.1f} s"
            report("Full build", f"{ours:.1f} s", baseline, "<= Whoosh / 2", ours <= stock / 2)
        if "warm" in parts:
            measure_warm(store, queries, rivals["fts5"], rivals.get("whoosh"))
        while rivals:
            rivals.popitem()[1].close()
        if "first" in parts:
            measure_first(store, queries)
        if "cold" in parts:
            measure_cold(store, queries)
        if "save" in parts:
            measure_save(store, passages)


if __name__ == "__main__":
    main()
