"""How search grows: python -m tests.bench.search_growth REPOSITORY... [--notes 10000 100000]

Each size is measured in new processes. Memory is what they hold beyond an idle searcher's.
"""

import argparse
import multiprocessing
import statistics
import threading
from concurrent.futures import ProcessPoolExecutor

import psutil

from attic import Settings
from attic.search.searcher import update_index
from attic.store.layout import Store
from tests.bench.corpus import distinct_notes, real_notes, write_store
from tests.bench.measure import percentile, process_seconds, report, scratch, seconds
from tests.bench.search_rivals import Fts5
from tests.bench.search_speed import opened, sample_queries, settle, typed, warm_seconds
from tests.support import ATTIC


def megabytes():
    return psutil.Process().memory_info().rss / 1e6


def in_new_process(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def building(store):
    sizes, done = [megabytes()], threading.Event()

    def watch():
        while not done.wait(0.05):
            sizes.append(megabytes())

    threading.Thread(target=watch).start()
    time = seconds(lambda: update_index([store]))
    done.set()
    return {"Build, s": time, "Build, peak MB": max(sizes) - sizes[0]}


def searching(store, queries):
    idle, searcher, figures = megabytes(), opened(store), {}
    for name, group in queries.items():
        times = [warm_seconds(lambda text: typed(searcher, text), text) for text, _, _ in group]
        figures[f"Warm {name}, p95 ms"] = 1000 * percentile(times, 0.95)
    return figures | {"Searcher after those queries, MB": megabytes() - idle}


def measure(repositories, notes, queries):
    passages = real_notes(repositories, notes)
    with scratch() as folder:
        write_store(folder / "project", passages)
        store = Store(folder / "project", Settings())
        settle()
        figures = in_new_process(building, store) | in_new_process(searching, store, queries)
        cold = [process_seconds([ATTIC, "search", "cache key"], store.project) for _ in range(5)]
        figures["Cold `attic search`, ms"] = 1000 * statistics.median(cold)
        files = store.cache_dir.glob("*/*")
        figures["Index on disk, MB"] = sum(file.stat().st_size for file in files) / 1e6
        fts5 = Fts5(folder / "fts5.db", [(one.path, one.title, one.body) for one in passages])
        rival = {"Index on disk, MB": (folder / "fts5.db").stat().st_size / 1e6}
        for name, group in queries.items():
            times = [warm_seconds(fts5.match, sql) for _, sql, _ in group]
            rival[f"Warm {name}, p95 ms"] = 1000 * percentile(times, 0.95)
        fts5.close()
    return figures, rival


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--notes", type=int, nargs=2, default=(10_000, 100_000))
    options = parser.parse_args()
    few, many = options.notes
    distinct = distinct_notes(options.repositories)
    print(f"{few:,} and {many:,} notes; past {distinct:,}, the same text is cut at other places")
    sampled = sample_queries(real_notes(options.repositories, few))
    queries = {name: group[:40] for name, group in sampled.items()}
    small, _ = measure(options.repositories, few, queries)
    large, rival = measure(options.repositories, many, queries)
    for name, figure in large.items():
        growth, most = figure / small[name], many / few
        baseline = f"FTS5 at {many:,}: {rival[name]:.1f}" if name in rival else ""
        result = f"{small[name]:.1f} > {figure:.1f}, x{growth:.1f}"
        report(name, result, baseline, f"<= x{most:g}", growth <= most)


if __name__ == "__main__":
    main()
