// Generated memories and their sources. All but the last run under the lock of $scope.

// name: current_versions
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})
RETURN collect([m.id, m.arrival, m.revision]) AS versions;

// name: current_arrivals
MATCH (scope:Scope {key: $scope})
RETURN scope.arrivals AS arrivals;

// name: link_generated
UNWIND $links AS link
MATCH (made:Memory {uid: link[0], scope: $scope}), (source:Memory {uid: link[1], scope: $scope})
MERGE (made)-[derived:DERIVED_FROM]->(source)
SET derived.quotes = link[2];

// name: detach_dependents
// Each link comes with what its dependent quotes through that source.
UNWIND $uids AS uid
MATCH (source:Memory {uid: uid, scope: $scope})<-[derived:DERIVED_FROM]-(made)
WHERE NOT made.uid IN $uids
WITH collect(derived) AS detached, collect([made.id, source.id, derived.quotes, COLLECT {
  MATCH (source) ((via)-[:DERIVED_FROM {quotes: true}]->() WHERE via.uid IN $uids)+ (quoted)
  WHERE derived.quotes
  RETURN DISTINCT quoted.id
}]) AS links
FOREACH (derived IN detached | DELETE derived)
RETURN links;

// name: dependents_of
// Those that quote one of $uids, or whose sources are all $going.
UNWIND $uids AS uid
MATCH (:Memory {uid: uid, scope: $scope})<-[derived:DERIVED_FROM]-(made)
WITH made, true IN collect(derived.quotes) AS quotes
WHERE quotes OR NOT EXISTS { (made)-[:DERIVED_FROM]->(other) WHERE $going[other.id] IS NULL }
RETURN collect(made.id) AS ids;

// name: sources_of_generated
UNWIND $uids AS uid
MATCH (made:Memory {uid: uid})
WHERE made.scope IN $scopes OR made.scope STARTS WITH $subtree
WITH made, COLLECT {
  MATCH (made)-[:DERIVED_FROM]->(m)
  WHERE m.expiresAt IS NULL OR m.expiresAt > $now
  RETURN m ORDER BY m.position
} AS sources
RETURN made.id AS id, size(sources) AS count, [
  m IN [m IN sources WHERE m.position > $after][..$limit]
  | m {.*, facets: null, reading: null, counted: null}
] AS items;
