"""Running the embedder and the reranker."""
