"""Notes written straight to disk, as an editor or `git checkout` would."""

from attic.actions.search import search
from attic.search.searcher import Searcher
from attic.store.document import Document
from attic.store.note import slug_of


class Notes:
    def __init__(self, project):
        self.project = project
        self.store = project.store
        (self.store.root / "items").mkdir(parents=True, exist_ok=True)

    def put(self, slug, body="Text.", *, title="Untitled", place="items", **header):
        values = {"title": title, "kind": "finding", "date": "2026-01-15", **header}
        data = Document().with_values(values).with_body(body).to_bytes()
        return self.project.write(f".attic/{place}/{slug}.md", data)

    def put_all(self, bodies):
        """The slugs are numbers, so that only the bodies can match."""
        for number, body in enumerate(bodies):
            self.put(str(number), body)

    def search(self, query, **options):
        return search(self.store, query, **options)

    def slugs(self, query):
        return [hit.slug for hit in self.search(query, limit=None).hits]

    def searcher(self):
        searcher = Searcher([self.store])
        searcher.refresh()
        return searcher

    def index_files(self, pattern="*"):
        return sorted(self.store.cache_dir.glob(f"search-*/{pattern}"))


def slugs(ranking):
    return [slug_of(ranking.entry(id).key) for id in ranking.ids]


def marked(text, ranges):
    return [text[start:end] for start, end in ranges]
