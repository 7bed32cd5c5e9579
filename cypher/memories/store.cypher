// The installation itself: its format and its embedder.

// name: server_version
CALL dbms.components() YIELD name, versions
WHERE name = 'Neo4j Kernel'
RETURN versions[0] AS version;

// name: read_store
// admin: runs before any index exists
MATCH (store:Store {name: 'synaptome'})
RETURN store {.*} AS store;

// name: set_format
MERGE (store:Store {name: 'synaptome'})
ON CREATE SET store.format = 0, store.embedders = []
SET store.format = CASE WHEN $format > store.format THEN $format ELSE store.format END;

// name: await_indexes
CALL db.awaitIndexes(3600);

// name: adopt_embedder
// Each embedder that the store has known keeps its slot, so two never share a property.
MATCH (store:Store {name: 'synaptome'})
SET store.locked = true
REMOVE store.locked
WITH store, store.embedder AS previous, store.fingerprint <> $fingerprint AS changed
SET store.embedders = store.embedders + [new IN [$fingerprint] WHERE NOT new IN store.embedders],
    store.embedder = $name,
    store.fingerprint = $fingerprint,
    store.dimensions = $dimensions,
    store.reembedAfter = CASE WHEN changed THEN '' ELSE store.reembedAfter END
RETURN store.embedders AS embedders, CASE WHEN changed THEN previous END AS previous;

// name: create_vector_index
CREATE VECTOR INDEX passage_vectors IF NOT EXISTS
FOR (p:Passage) ON p.embedding WITH [p.scope, p.shelf, p.memory]
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions,
  `vector.similarity_function`: 'cosine',
  `vector.quantization.type`: 'none'
}};

// name: passages_to_reembed
MATCH (p:Passage)
WHERE p.uid > $after
WITH p ORDER BY p.uid LIMIT $limit
OPTIONAL MATCH (p)-[:OF]->(m:Memory)
RETURN p.uid AS uid, m.speaker AS speaker, p.text AS text,
       p.embedding IS NOT NULL OR m.archivedAt IS NOT NULL AS embedded
ORDER BY uid;

// name: store_reembedded
// A passage that the model failed on leaves its memory pending.
// The lock comes first, or a batch in flight could move the bookmark of another embedder's pass.
MATCH (store:Store {name: 'synaptome'})
SET store.locked = true
REMOVE store.locked
WITH store WHERE store.fingerprint = $fingerprint AND store.reembedAfter = $bookmark
SET store.reembedAfter = $after
WITH store
UNWIND $passages AS row
MATCH (p:Passage {uid: row.uid})-[:OF]->(m:Memory)
FOREACH (old IN $retired | REMOVE p[old])
FOREACH (_ IN CASE WHEN row.failed THEN [1] ELSE [] END | SET m.retryAt = $now)
WITH p, row WHERE row.vector IS NOT NULL
SET p.sketch = row.bytes
WITH p, row
CALL db.create.setNodeVectorProperty(p, 'embedding', row.vector);

// name: reembedding_progress
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = scope.key AND m.position > ''
WITH m.archivedAt IS NULL AND EXISTS { (m)<-[:OF]-(p:Passage) WHERE p.sketch IS NULL } AS waiting
RETURN count(*) AS total, count(CASE WHEN NOT waiting THEN 1 END) AS done;

// name: ping
RETURN 1 AS alive;
