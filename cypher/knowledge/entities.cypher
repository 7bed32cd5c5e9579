// Entities, and the memories that mention them.

// name: entities_named
CALL () {
  MATCH (name:Name)
  USING INDEX SEEK name:Name(key, scope)
  WHERE name.key IN $keys AND name.scope IN $scopes
  RETURN name
  UNION ALL
  UNWIND $ranges AS range
  MATCH (name:Name)
  USING INDEX SEEK name:Name(key, scope)
  WHERE name.key IN $keys AND name.scope > range[0] AND name.scope < range[1]
  RETURN name
}
MATCH (entity:Entity {id: name.entity})
WHERE EXISTS { (entity)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
RETURN DISTINCT entity {.id, .scope, .key, .name, .type, .aliases} AS entity;

// name: entities_by_id
UNWIND $ids AS id
MATCH (entity:Entity {id: id})
WHERE entity.scope IN $scopes OR entity.scope STARTS WITH $subtree
RETURN entity {.id, .scope, .key, .name, .type, .aliases} AS entity;

// name: list_entities
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope) {
  MATCH (entity:Entity)
  USING INDEX SEEK entity:Entity(scope, key)
  WHERE entity.scope = scope.key AND entity.key >= $low
    AND entity.key + '\t' + entity.id > $after
    AND EXISTS { (entity)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
  RETURN entity ORDER BY entity.scope, entity.key LIMIT $limit
}
WITH entity ORDER BY entity.key, entity.id LIMIT $limit
RETURN entity {.id, .scope, .key, .name, .type, .aliases} AS entity;

// name: count_entities
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (entity:Entity)
USING INDEX SEEK entity:Entity(scope, key)
WHERE entity.scope = scope.key AND entity.key >= ''
  AND EXISTS { (entity)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
RETURN count(*) AS count;

// name: entities_of_memories
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
RETURN m.id AS id, COUNT { (m)-[:MENTIONS]->() } AS count, COLLECT {
  MATCH (m)-[:MENTIONS]->(entity:Entity)
  WHERE entity.key + '\t' + entity.id > $after
  RETURN entity {.id, .scope, .key, .name, .type, .aliases} ORDER BY entity.key LIMIT $limit
} AS items;

// name: memories_of_entities
UNWIND $ids AS id
MATCH (entity:Entity {id: id})
WHERE entity.scope IN $scopes OR entity.scope STARTS WITH $subtree
RETURN id,
  COUNT { (entity)<-[:MENTIONS]-(m:Memory) WHERE m.expiresAt IS NULL OR m.expiresAt > $now } AS count,
  COLLECT {
    MATCH (entity)<-[:MENTIONS]-(m:Memory)
    WHERE m.position < $before AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    WITH m ORDER BY m.position DESC LIMIT $limit
    RETURN m {.*, facets: null, reading: null, counted: null}
  } AS items;
