// Reading temporal facts.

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
