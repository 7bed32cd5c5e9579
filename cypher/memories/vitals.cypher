// What memories are worth, their tiers, and the archive. Writes run under the lock of $scope.

// name: read_vitals
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})
RETURN collect([m.id, m.vitals]) AS found;

// name: due_for_a_tier
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, tierAt)
WHERE m.scope = $scope AND m.tierAt <= $now AND (m.expiresAt IS NULL OR m.expiresAt > $now)
WITH m ORDER BY m.scope, m.tierAt SKIP $skip LIMIT $limit
RETURN collect([m.id, m.vitals]) AS found;

// name: write_vitals
UNWIND $memories AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
SET m += row.properties,
    m.facets = [facet IN m.facets WHERE NOT facet STARTS WITH 'is:'] + row.facets;

// name: compact_memories
// Vectors are most of a memory's bytes, and can be made again. Keywords still find it.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})
REMOVE m.retryAt, m.judgeAt, m.unjudged, m.matched
FOREACH (statement IN [(m)<-[:OF]-(s:Statement) | s] | DETACH DELETE statement)
WITH m
MATCH (m)<-[:OF]-(p:Passage)
FOREACH (vector IN $vectors | REMOVE p[vector]);

// name: memories_by_strength
// Ordered by their strength at $at, which a cursor carries so that pages agree.
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = scope.key AND m.position > $low AND m.position < $high
  AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
  AND m.shelf IN $shelves AND none(facet IN $excluded WHERE facet IN m.facets)
WITH m, exp(-m.fadeRate * coll.max([0, $at - m.fadesFrom.epochMillis]) / 86400000.0) AS strength
WITH m, toString(toInteger(2e12 + $direction * strength * 1e12)) + m.position AS position
WHERE position > $after
WITH m, position ORDER BY position LIMIT $limit
RETURN position, m {.*, facets: null, reading: null, counted: null} AS memory;

// name: tier_statistics
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = scope.key AND m.position > '' AND m.hidden IS NULL
  AND (m.expiresAt IS NULL OR m.expiresAt > $now)
RETURN m.tier AS tier, count(*) AS count, count(m.archivedAt) AS archived, count(m.pinned) AS pinned;
