// Reading temporal facts.
// People's profiles.

// name: find_temporal_facts
// It begins at $memories if given, else at $entities if given, else at the scopes. Each scope is a
// lane, whose index gives its events in order, so no more than $most of a lane are read.
// `count` is of those that were.
UNWIND CASE WHEN $memories IS NULL AND $entities IS NULL THEN COLLECT {
  MATCH (scope:Scope) WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree RETURN scope.key
} ELSE [null] END AS lane
CALL (lane) {
  CALL (lane) {
    CALL (lane) {
      MATCH (t:TemporalFact)
      USING INDEX SEEK t:TemporalFact(scope, position)
      WHERE t.scope = lane AND t.position > $after AND t.position < $high
      RETURN t ORDER BY t.scope, t.position
    }
    RETURN t
    UNION ALL
    UNWIND CASE WHEN $memories IS NULL THEN $entities END AS id
    MATCH (:Entity {id: id})<-[:ABOUT]-(t:TemporalFact)
    RETURN DISTINCT t
    UNION ALL
    UNWIND $memories AS uid
    MATCH (:Memory {uid: uid})-[:STATES]->(t:TemporalFact)
    WHERE $entities IS NULL OR any(id IN [(t)-[:ABOUT]->(entity) | entity.id] WHERE id IN $entities)
    RETURN DISTINCT t
  }
  WITH t
  WHERE (t.scope IN $scopes OR t.scope STARTS WITH $subtree)
    AND (t.expiresAt IS NULL OR t.expiresAt > $now)
    AND t.position > $after AND t.position < $high AND ($since IS NULL OR t.end > $since)
    AND ($types IS NULL OR t.type IN $types)
    AND all(term IN $terms WHERE t.terms CONTAINS term)
  RETURN t LIMIT $most
}
WITH collect(t) AS found
RETURN size(found) AS count, COLLECT {
  UNWIND found AS t
  WITH t ORDER BY t.position LIMIT $limit
  RETURN t {
    .*,
    participants: [(t)-[:ABOUT]->(entity) | entity.name],
    source: head([(m)-[:STATES]->(t) | m {.*, facets: null, reading: null, counted: null}])
  } ORDER BY t.position
} AS items;

// name: list_people
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope) {
  MATCH (entity:Entity)
  USING INDEX SEEK entity:Entity(scope, key)
  WHERE entity.scope = scope.key AND entity.key > $after AND entity.type = 'PERSON'
    AND EXISTS { (entity)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
  RETURN entity ORDER BY entity.scope, entity.key LIMIT $limit
}
WITH entity.key AS key, min(entity.name) AS name ORDER BY key LIMIT $limit
RETURN collect(name) AS names;

// name: start_of_latest_events
// The position after which these entities have $limit events.
UNWIND $entities AS id
MATCH (:Entity {id: id})<-[:ABOUT]-(t:TemporalFact)
WHERE t.expiresAt IS NULL OR t.expiresAt > $now
WITH DISTINCT t ORDER BY t.position DESC SKIP $limit LIMIT 1
RETURN coalesce(max(t.position), '') AS position;

// name: doubted_facts
// Each source of such a fact may be out of date, and a later one states a fact like it.
UNWIND keys($ids) AS id
MATCH (f:Fact {id: id})
WHERE NOT EXISTS {
  MATCH (f)<-[:STATES]-(source)
  WHERE NOT EXISTS {
    MATCH (source)-[link:MAYBE_SUPERSEDED_BY]->()-[:STATES]->(other:Fact)
    WHERE link.confidence >= $least AND link.earlier[0] CONTAINS f.object
      AND other <> f AND $ids[other.id] AND other.subjectId = f.subjectId
      AND (other.predicate = f.predicate OR other.object = f.object)
  }
}
RETURN collect(id) AS ids;
