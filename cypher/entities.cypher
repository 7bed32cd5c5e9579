// Entities, and the memories that mention them.

// name: write_mentions
UNWIND $mentions AS row
MATCH (m:Memory {uid: row.memory})
MERGE (entity:Entity {id: row.id})
ON CREATE SET entity.scope = $scope, entity.key = row.key,
              entity.name = row.name, entity.type = row.type
CREATE (m)-[:MENTIONS]->(entity);

// name: drop_mentions
UNWIND $uids AS uid
MATCH (:Memory {uid: uid})-[mention:MENTIONS]->(entity:Entity)
DELETE mention
WITH DISTINCT entity WHERE NOT EXISTS { (entity)<-[:MENTIONS]-() }
DELETE entity;

// name: list_entities
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope) {
  MATCH (entity:Entity)
  USING INDEX SEEK entity:Entity(scope, key)
  WHERE entity.scope = scope.key AND entity.key >= $low AND entity.key <= $high
    AND entity.key + '\t' + entity.id > $after
    AND EXISTS { (entity)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
  RETURN entity ORDER BY entity.scope, entity.key LIMIT $limit
}
WITH entity ORDER BY entity.key, entity.id LIMIT $limit
RETURN entity {.*} AS entity;

// name: count_entities
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (entity:Entity)
USING INDEX SEEK entity:Entity(scope, key)
WHERE entity.scope = scope.key AND entity.key >= $low AND entity.key <= $high
  AND EXISTS { (entity)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
RETURN count(*) AS count;

// name: entities_of_memories
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
RETURN m.id AS id, COUNT { (m)-[:MENTIONS]->() } AS count, COLLECT {
  MATCH (m)-[:MENTIONS]->(entity:Entity)
  WHERE entity.key + '\t' + entity.id > $after
  RETURN entity {.*} ORDER BY entity.key LIMIT $limit
} AS items;

// name: memories_of_entities
UNWIND $ids AS id
MATCH (entity:Entity {id: id})
WHERE entity.scope IN $scopes OR entity.scope STARTS WITH $subtree
RETURN id,
  COUNT { (entity)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now } AS count,
  COLLECT {
    MATCH (entity)<-[:MENTIONS]-(m:Memory)
    WHERE m.position < $before AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    WITH m ORDER BY m.position DESC LIMIT $limit
    RETURN m {.*, facets: null}
  } AS items;
