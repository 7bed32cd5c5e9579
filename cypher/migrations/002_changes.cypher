// Format 2: the judge of changes. It reaches the stored memories as they are read again.

CREATE INDEX memory_judge_due IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.position, n.judgeAt);
CREATE INDEX memory_judge_time IF NOT EXISTS FOR (n:Memory) ON (n.judgeAt, n.scope);

// These vectors are the matcher's, whatever the store's embedder is.
CREATE VECTOR INDEX statement_vectors IF NOT EXISTS
FOR (s:Statement) ON s.embedding WITH [s.scope, s.saidAt]
OPTIONS {indexConfig: {
  `vector.dimensions`: 384,
  `vector.similarity_function`: 'cosine',
  `vector.quantization.type`: 'none'
}};

// Format 1 guessed these from a word in a decision, and they marked nothing. Now they would.
MATCH (:Memory)-[link:SUPERSEDED_BY]->(:Memory)
WHERE link.status = 'inferred' AND link.earlier IS NULL
DELETE link;
