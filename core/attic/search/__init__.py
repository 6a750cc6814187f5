"""Finding notes: analysis, the Whoosh index, queries and ranking."""
