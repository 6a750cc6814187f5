"""Our reader and scorer against Whoosh's own, on the same notes."""

import random
import warnings

import pytest

from attic.search import corpus
from attic.search.analysis import terms_of
from attic.search.postings import BODY, FIELDS, HEAD, PackedFile, whoosh_segment
from attic.store.note import slug_of

with warnings.catch_warnings(action="ignore"):
    from whoosh import analysis, fields, formats, query, scoring
    from whoosh.filedb.filestore import RamStorage

WORDS = ["of", "the", "in", "to", "use", "pool", "pools", "queue", "walrus", "rotate", "rotation"]
OFTEN = [1 / (place + 1) for place in range(len(WORDS))]


@pytest.fixture
def texts(notes):
    """By slug. Whoosh keeps a length exactly only up to 10, so no text is longer."""
    pick = random.Random(3)
    texts = {
        str(number): {
            HEAD: " ".join(pick.choices(WORDS, k=pick.randint(1, 4))),
            BODY: " ".join(pick.choices(WORDS, OFTEN, k=pick.randint(1, 10))),
        }
        for number in range(120)
    }
    for slug, text in texts.items():
        notes.put(slug, text[BODY], title=text[HEAD])
    return texts


@pytest.fixture
def oracle(texts):
    field = fields.TEXT(analyzer=analysis.SpaceSeparatedTokenizer())
    index = RamStorage().create_index(fields.Schema(slug=fields.STORED, head=field, body=field))
    writer = index.writer()
    for slug, text in texts.items():
        writer.add_document(slug=slug, **{name: " ".join(terms_of(text[name])) for name in FIELDS})
    writer.commit()
    weighting = scoring.BM25F(K1=corpus.K1, **{f"{f}_B": corpus.B[f] for f in FIELDS})
    with index.searcher(weighting=weighting) as searcher:
        yield searcher


def exhaustive(oracle, asked):
    return {hit["slug"]: hit.score for hit in oracle.search(asked, limit=None)}


def ours(searcher, text):
    ranking = searcher.search(text)
    return {slug_of(id): ranking.score(id) for id in ranking.ids}


def anywhere(make, *arguments):
    return query.Or([make(field, *arguments) for field in FIELDS])


def test_scores_are_whooshs_bm25_for_each_field(notes, texts, oracle):
    searcher = notes.searcher()
    for word in WORDS:
        (term,) = terms_of(word)
        by_field = [
            {
                slug: corpus.WEIGHTS[field] * score / oracle.idf(field, term)
                for slug, score in exhaustive(oracle, query.Term(field, term)).items()
            }
            for field in FIELDS
        ]
        holders = set().union(*by_field)
        expected = {}
        for slug in holders:
            lesser, greater = sorted(scores.get(slug, 0) for scores in by_field)
            both = greater + corpus.SECOND_FIELD * lesser
            expected[slug] = both * corpus.idf(len(holders), len(texts))
        assert ours(searcher, f"{word} ") == pytest.approx(expected)


def test_phrases_alternatives_and_exclusions_match_what_whoosh_matches(notes, oracle):
    searcher, pick = notes.searcher(), random.Random(4)
    matched = 0
    for _ in range(50):
        words = pick.choices(WORDS, OFTEN, k=pick.randint(2, 4))
        phrase = anywhere(query.Phrase, terms_of(" ".join(words)))
        one, other = pick.sample(WORDS[5:], 2)
        first, second = (anywhere(query.Term, *terms_of(word)) for word in (one, other))
        for text, asked in {
            f'"{" ".join(words)}"': phrase,
            f"{one} OR {other}": first | second,
            f'"{" ".join(words)}" OR {one}': phrase | first,
        }.items():
            assert ours(searcher, text).keys() == exhaustive(oracle, asked).keys(), text
        without = exhaustive(oracle, first).keys() - exhaustive(oracle, phrase).keys()
        assert ours(searcher, f'{one} -"{" ".join(words)}"').keys() == without
        matched += bool(exhaustive(oracle, phrase))
    assert matched > 15


def test_whooshs_own_matchers_read_what_we_write(notes, texts):
    notes.put("extra", "solitary")
    notes.searcher()
    with notes.index_files("*.seg")[0].open("rb") as file:
        packed, segment = PackedFile(file), whoosh_segment()
        reader = segment.codec().terms_reader(packed.storage, segment)
        terms = list(reader.terms())
        assert {(BODY, b"solitari"), (HEAD, b"walrus")} <= set(terms)
        for field, term in terms:
            matcher, theirs = reader.matcher(field, term, formats.Frequency()), []
            while matcher.is_active():
                theirs.append((matcher.id(), matcher.weight()))
                matcher.next()
            assert theirs == list(zip(*packed.postings(field, term.decode()), strict=True))
