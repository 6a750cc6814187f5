"""Ranking quality: python -m tests.bench.search_quality COLLECTION... [--repositories DIR...]

A collection is a folder with `documents.jsonl` (id, title, text) and `queries.jsonl` (query, and
the ids that are relevant). The target is for Cranfield; on any other, FTS5 is the one to beat.
With repositories, it also looks for each of some real notes by a few of its words.
"""

import argparse
import json
import random
import re
import statistics
from math import log2
from pathlib import Path

from attic import Attic, Settings
from attic.search.analysis import is_filler
from attic.search.searcher import Searcher
from attic.store.layout import Store
from tests.bench.corpus import Passage, real_notes, write_store
from tests.bench.measure import report, scratch
from tests.bench.search_rivals import Fts5, StockWhoosh
from tests.search.model import with_model

CRANFIELD_TARGET, WITH_MEANING_TARGET = 0.40, 0.43


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def ndcg(found, relevant, depth=10):
    gain = sum(1 / log2(place + 2) for place, id in enumerate(found[:depth]) if id in relevant)
    return gain / sum(1 / log2(place + 2) for place in range(min(depth, len(relevant))))


def mean_ndcg(search, queries):
    return statistics.mean(ndcg(search(one["query"]), set(one["relevant"])) for one in queries)


def attic_search(project, documents):
    keys = write_store(project, [Passage(one["title"], one["text"], "") for one in documents])
    ids = {key: one["id"] for key, one in zip(keys, documents, strict=True)}
    searcher = Searcher([Store(project, Settings())])
    searcher.refresh()
    return lambda text: [ids[key] for key in searcher.search(text, meaning=True).ids[:10]]


def judged(collection):
    queries = [one for one in read_lines(collection / "queries.jsonl") if one["relevant"]]
    return read_lines(collection / "documents.jsonl"), queries


def half_remembered(repositories, notes=3000, queries=500):
    """Each query is two to four words of one note, which is its only right answer."""
    pick, documents, asked = random.Random(1), [], []
    for id, (title, body, _) in enumerate(real_notes(repositories, notes)):
        documents.append({"id": str(id), "title": title, "text": body})
    for one in pick.sample(documents, queries):
        found = re.findall(r"\b[a-z]{3,}\b", one["text"].lower())
        if len(words := [word for word in found if not is_filler(word)]) >= 4:
            text = " ".join(pick.sample(words, pick.randint(2, 4)))
            asked.append({"query": text, "relevant": [one["id"]]})
    return documents, asked


def measure(name, documents, queries):
    rows = [(one["id"], one["title"], one["text"]) for one in documents]
    with scratch() as folder:
        search = attic_search(folder / "project", documents)
        ours = mean_ndcg(search, queries)
        with_model(Attic(folder / "project"))
        blended = mean_ndcg(search, queries)
        theirs = []
        for rival in (Fts5(folder / "fts5.db", rows), StockWhoosh(folder / "whoosh", rows)):
            theirs.append(mean_ndcg(rival.any_word, queries))
            rival.close()
    target = CRANFIELD_TARGET if name == "cranfield" else theirs[0]
    report(
        f"nDCG@10, {name}, {len(queries)} queries",
        f"{ours:.3f}",
        f"FTS5 {theirs[0]:.3f}, Whoosh {theirs[1]:.3f}",
        f">= {target:.3f}",
        ours >= target,
    )
    target = WITH_MEANING_TARGET if name == "cranfield" else ours
    report("  with the model", f"{blended:.3f}", "", f">= {target:.3f}", blended >= target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="+", type=Path)
    parser.add_argument("--repositories", nargs="+")
    options = parser.parse_args()
    for path in options.collections:
        measure(path.resolve().name, *judged(path))
    if options.repositories:
        measure("words of one real note", *half_remembered(options.repositories))
