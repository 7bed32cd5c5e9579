// Format 2. The judge of changes reaches the stored memories as they are read again.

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

// Format 1 stored credentials as they came. A job takes them out of these assertions' facts.
CREATE INDEX assertion_unchecked IF NOT EXISTS FOR (n:Assertion) ON (n.unchecked, n.scope);
MATCH (assertion:Assertion)
CALL (assertion) { SET assertion.unchecked = true } IN TRANSACTIONS;

// Which record of which file a memory is, and what imports must not bring back.
CREATE INDEX memory_import_origin IF NOT EXISTS FOR (n:Memory) ON (n.recordOrigin, n.scope);
CREATE INDEX tombstone_mark IF NOT EXISTS FOR (n:Tombstone) ON (n.within, n.mark);
CREATE INDEX tombstone_owner IF NOT EXISTS FOR (n:Tombstone) ON (n.owner);
