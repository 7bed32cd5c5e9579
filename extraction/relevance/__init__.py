"""The judge of relevance: a cross-encoder that says whether a memory bears on a query."""
