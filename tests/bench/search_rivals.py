"""What search is measured against: SQLite FTS5, and Whoosh as it comes."""

import re
import sqlite3
import warnings

with warnings.catch_warnings(action="ignore"):
    from whoosh import analysis, fields, index, qparser


class Fts5:
    def __init__(self, path, rows):
        """`rows` are (id, title, body)."""
        self._database = sqlite3.connect(path)
        self._database.execute(
            "create virtual table notes using fts5(id unindexed, title, body, tokenize=porter)"
        )
        with self._database:
            self._database.executemany("insert into notes values (?, ?, ?)", rows)

    def match(self, expression, limit=20):
        sql = "select id from notes where notes match ? order by rank limit ?"
        return [id for (id,) in self._database.execute(sql, (expression, limit))]

    def any_word(self, text, limit=20):
        return self.match(" OR ".join(f'"{word}"' for word in re.findall(r"\w+", text)), limit)

    def close(self):
        self._database.close()


class StockWhoosh:
    def __init__(self, folder, rows):
        folder.mkdir()
        text = fields.TEXT(analyzer=analysis.StemmingAnalyzer())
        schema = fields.Schema(id=fields.ID(stored=True), title=text, body=text)
        built = index.create_in(str(folder), schema)
        with built.writer() as writer:
            for id, title, body in rows:
                writer.add_document(id=id, title=title, body=body)
        self._searcher = built.searcher()
        self._parser = qparser.MultifieldParser(["title", "body"], schema, group=qparser.OrGroup)

    def match(self, expression, limit=20):
        hits = self._searcher.search(self._parser.parse(expression), limit=limit)
        return [hit["id"] for hit in hits]

    def any_word(self, text, limit=20):
        return self.match(" ".join(re.findall(r"\w+", text.lower())), limit)

    def close(self):
        self._searcher.close()
