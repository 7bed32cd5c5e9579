// Reading temporal facts.

// name: find_temporal_facts
// It begins at $memories if given, else at $entities if given, else at the scopes.
CALL () {
  MATCH (scope:Scope)
  WHERE $memories IS NULL AND $entities IS NULL
    AND (scope.key IN $scopes OR scope.key STARTS WITH $subtree)
  MATCH (t:TemporalFact)
  USING INDEX SEEK t:TemporalFact(scope, position)
  WHERE t.scope = scope.key AND t.position < $high
  RETURN t
  UNION
  UNWIND CASE WHEN $memories IS NULL THEN $entities END AS id
  MATCH (:Entity {id: id})<-[:ABOUT]-(t:TemporalFact)
  RETURN t
  UNION
  UNWIND $memories AS uid
  MATCH (:Memory {uid: uid})-[:STATES]->(t:TemporalFact)
  RETURN t
}
WITH t
WHERE (t.scope IN $scopes OR t.scope STARTS WITH $subtree)
  AND (t.expiresAt IS NULL OR t.expiresAt > $now)
  AND t.position < $high AND ($since IS NULL OR t.end > $since)
  AND ($types IS NULL OR t.type IN $types)
  AND all(term IN $terms WHERE t.terms CONTAINS term)
  AND ($entities IS NULL OR any(id IN [(t)-[:ABOUT]->(entity) | entity.id] WHERE id IN $entities))
WITH t ORDER BY t.position
WITH collect(t) AS found
RETURN size(found) AS count, [t IN [t IN found WHERE t.position > $after][..$limit] | t {
  .*,
  participants: [(t)-[:ABOUT]->(entity) | entity.name],
  source: head([(m)-[:STATES]->(t) | m {.*, facets: null, reading: null, counted: null}])
}] AS items;
