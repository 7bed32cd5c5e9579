// What time does to facts. Writing a fact makes it due, and the jobs say when it is due next.
// These run under the lock of $scope.
// Links between similar entities. `linkedBy` is the fingerprint of the embedder that made an
// entity's links, and blank while it is new or renamed.

// name: facts_to_distil
MATCH (f:Fact)
USING INDEX SEEK f:Fact(scope, distilAt)
WHERE f.scope = $scope AND f.distilAt <= $now
WITH f ORDER BY f.scope, f.distilAt SKIP $skip LIMIT $limit
RETURN collect(f.id) AS ids;

// name: read_support
UNWIND $ids AS id
MATCH (f:Fact {id: id})
RETURN collect([id, f.minSupport IS NOT NULL, COLLECT {
  MATCH (f)<-[states:STATES]-(m:Memory)
  WHERE f.retractedAt IS NULL AND NOT states.ended AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  WITH DISTINCT m
  RETURN m.at ORDER BY m.at LIMIT $limit
}]) AS facts;

// name: mark_distilled
// A fact keeps the terms on which it was first distilled, so that `write_facts` can check them.
UNWIND $facts AS row
MATCH (f:Fact {id: row.id})
SET f.distilled = row.distilled, f.distilAt = row.next
WITH f WHERE f.distilled
SET f.minSupport = $minSupport, f.minAge = $minAge;

// name: facts_to_decay
MATCH (f:Fact)
USING INDEX SEEK f:Fact(scope, decayAt)
WHERE f.scope = $scope AND f.decayAt <= $now
WITH f ORDER BY f.scope, f.decayAt SKIP $skip LIMIT $limit
RETURN collect(f.id) AS ids;

// name: read_confidence
UNWIND $ids AS id
MATCH (f:Fact {id: id})
RETURN collect([id, f.confidence, f.support, f.statedAt, coalesce(f.faded, false)]) AS facts;

// name: write_confidence
UNWIND $facts AS row
MATCH (f:Fact {id: row.id})
SET f.currentConfidence = row.confidence, f.faded = row.next IS NULL, f.decayAt = row.next;

// name: next_consolidation
MATCH (store:Store {name: 'synaptome'})
CALL (store) {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, distilAt)
  WHERE m.scope = $scope AND m.distilAt >= $dawn
  RETURN m.distilAt AS due ORDER BY m.scope, m.distilAt LIMIT 1
  UNION ALL
  MATCH (f:Fact) USING INDEX SEEK f:Fact(scope, distilAt)
  WHERE f.scope = $scope AND f.distilAt >= $dawn
  RETURN f.distilAt AS due ORDER BY f.scope, f.distilAt LIMIT 1
  UNION ALL
  MATCH (f:Fact) USING INDEX SEEK f:Fact(scope, decayAt)
  WHERE f.scope = $scope AND f.decayAt >= $dawn
  RETURN f.decayAt AS due ORDER BY f.scope, f.decayAt LIMIT 1
  UNION ALL
  MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, linkedBy)
  WHERE e.scope = $scope AND e.linkedBy < store.fingerprint
  RETURN $now AS due LIMIT 1
  UNION ALL
  MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, linkedBy)
  WHERE e.scope = $scope AND e.linkedBy > store.fingerprint
  RETURN $now AS due LIMIT 1
}
RETURN min(due) AS due;

// name: create_entity_index
CREATE VECTOR INDEX entity_vectors IF NOT EXISTS
FOR (e:Entity) ON e.embedding WITH [e.scope]
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions,
  `vector.similarity_function`: 'cosine',
  `vector.quantization.type`: 'none'
}};

// name: drop_entity_index
DROP INDEX entity_vectors IF EXISTS;

// name: entities_to_link
// A server whose embedder is no longer the store's finds none.
MATCH (:Store {name: 'synaptome', fingerprint: $fingerprint})
CALL () {
  MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, linkedBy)
  WHERE e.scope = $scope AND e.linkedBy < $fingerprint RETURN e
  UNION ALL
  MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, linkedBy)
  WHERE e.scope = $scope AND e.linkedBy > $fingerprint RETURN e
}
WITH e SKIP $skip LIMIT $limit
RETURN collect(e {.id, .scope, .key, .name, .type, .aliases}) AS entities;

// name: nearest_entities
UNWIND $entities AS row
CALL (row) {
  MATCH (e:Entity)
  SEARCH e IN (VECTOR INDEX entity_vectors FOR row.vector WHERE e.scope = $scope LIMIT $limit)
  SCORE AS score
  WITH e, 2 * score - 1 AS similarity WHERE similarity >= $least
  RETURN collect([e {.id, .scope, .key, .name, .type, .aliases}, similarity]) AS near
}
RETURN collect([row.id, near]) AS found;

// name: write_entity_vectors
// One that was renamed since it was embedded stays due.
UNWIND $entities AS row
MATCH (e:Entity {id: row.id})
WHERE e.name = row.name AND e.type = row.type
SET e.linkedBy = $fingerprint
FOREACH (old IN $retired | REMOVE e[old])
FOREACH (old IN [(e)-[link:SIMILAR_TO]-() | link] | DELETE old)
WITH e, row
CALL db.create.setNodeVectorProperty(e, 'embedding', row.vector)
RETURN collect(e.id) AS ids;

// name: link_entities
UNWIND $links AS row
MATCH (one:Entity {id: row[0]}), (other:Entity {id: row[1]})
MERGE (one)-[link:SIMILAR_TO]-(other)
SET link.similarity = row[2]
RETURN collect(DISTINCT one.id) AS ids;

// name: similar_entities
UNWIND $ids AS id
MATCH (entity:Entity {id: id})
WHERE entity.scope IN $scopes OR entity.scope STARTS WITH $subtree
WITH id, COLLECT {
  MATCH (entity)-[link:SIMILAR_TO]-(e:Entity)
  WHERE EXISTS { (e)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
  RETURN [e {.id, .scope, .key, .name, .type, .aliases}, link.similarity]
  ORDER BY link.similarity DESC, e.id
} AS similar
RETURN id, size(similar) AS count, similar[$skip..][..$limit] AS items;
