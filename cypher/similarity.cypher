// Links between similar entities. `linkedBy` is the fingerprint of the embedder that made an
// entity's links, and blank while it is new or renamed.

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
