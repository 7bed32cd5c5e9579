// The memories that questions about time ask for. The search applies the filter to them afterwards.

// name: memories_said
// The latest $limit that were said between two positions.
UNWIND $spans AS span
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope, span) {
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, position)
  WHERE m.scope = scope.key AND m.position > span[0] AND m.position < span[1] AND m.shelf IN $shelves
  RETURN m ORDER BY m.scope DESC, m.position DESC LIMIT $limit
}
WITH DISTINCT m ORDER BY m.position DESC LIMIT $limit
RETURN collect(m.uid) AS uids;

// name: events_within
// Dated events of the $types that overlap a span, the earliest first. A span is the first day on
// which such an event may start, and then its own start and end.
UNWIND $spans AS span
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope, span) {
  MATCH (t:TemporalFact)
  USING INDEX SEEK t:TemporalFact(scope, position)
  WHERE t.scope = scope.key AND t.position > span[0] AND t.position < span[2]
    AND t.dated AND t.end > date(span[1]) AND t.type IN $types
  RETURN t ORDER BY t.scope, t.position LIMIT $limit
}
WITH DISTINCT t ORDER BY t.start, t.time, t.end, t.position LIMIT $limit
MATCH (m:Memory)-[:STATES]->(t)
RETURN collect([m.uid, t.start, t.end, t.time, t.text]) AS events;

// name: recent_sessions
// The two sessions with the latest turns before $high, each with its last $limit turns.
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope) {
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, position)
  WHERE m.scope = scope.key AND m.position > '' AND m.position < $high AND m.sessionUid IS NOT NULL
    AND m.shelf IN $shelves AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
    AND none(facet IN $excluded WHERE facet IN m.facets)
  RETURN m ORDER BY m.scope DESC, m.position DESC LIMIT $reach
}
WITH m ORDER BY m.position DESC
WITH m.sessionUid AS uid, max(m.position) AS position, collect(m.uid)[..$limit] AS uids
ORDER BY position DESC LIMIT 2
MATCH (session:Session {uid: uid})
RETURN position, session.state = 'open' AS open, uids ORDER BY position DESC;
