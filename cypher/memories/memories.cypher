// Reading memories. A filter arrives as $shelves, $facets (groups, each of which must be met),
// $excluded facets, and a range of positions, $low to $high.
// Parents and children, within one scope.

// name: memories_by_uid
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
RETURN m {.*, facets: null, reading: null, counted: null} AS memory;

// name: memories_by_external_uid
UNWIND $uids AS uid
MATCH (m:Memory {externalUid: uid})
RETURN m {.*, facets: null, reading: null, counted: null} AS memory;

// name: memories_by_prefix
UNWIND $ranges AS range
CALL (range) {
  MATCH (m:Memory)
  WHERE m.uid >= range[0] AND m.uid < range[1]
    AND (m.scope IN $scopes OR m.scope STARTS WITH $subtree)
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN m ORDER BY m.uid LIMIT 2
}
RETURN m {.*, facets: null, reading: null, counted: null} AS memory;

// name: newest_memories
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
UNWIND [shelf IN scope.shelves WHERE shelf IN $shelves] AS shelf
CALL (scope, shelf) {
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, shelf, position)
  WHERE m.scope = scope.key AND m.shelf = shelf AND m.position > $low AND m.position < $high
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
    AND none(facet IN $excluded WHERE facet IN m.facets)
  RETURN m ORDER BY m.scope DESC, m.shelf DESC, m.position DESC LIMIT $limit
}
WITH m ORDER BY m.position DESC LIMIT $limit
RETURN m {.*, facets: null, reading: null, counted: null} AS memory;

// name: oldest_memories
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
UNWIND [shelf IN scope.shelves WHERE shelf IN $shelves] AS shelf
CALL (scope, shelf) {
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, shelf, position)
  WHERE m.scope = scope.key AND m.shelf = shelf AND m.position > $low AND m.position < $high
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
    AND none(facet IN $excluded WHERE facet IN m.facets)
  RETURN m ORDER BY m.scope, m.shelf, m.position LIMIT $limit
}
WITH m ORDER BY m.position LIMIT $limit
RETURN m {.*, facets: null, reading: null, counted: null} AS memory;

// name: matching_memories
// Their number, and with $named their ids.
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
UNWIND [shelf IN scope.shelves WHERE shelf IN $shelves] AS shelf
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, shelf, position)
WHERE m.scope = scope.key AND m.shelf = shelf AND m.position > $low AND m.position < $high
  AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
  AND none(facet IN $excluded WHERE facet IN m.facets)
RETURN count(*) AS count, collect(CASE WHEN $named THEN m.uid END) AS uids;

// name: adjacent_memories
// The turn before and the turn after each memory, past any that have expired.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
OPTIONAL MATCH (m) ((:Memory)<-[:NEXT]-(gone:Memory) WHERE gone.expiresAt <= $now)* (:Memory)<-[:NEXT]-(previous:Memory)
WHERE previous.expiresAt IS NULL OR previous.expiresAt > $now
OPTIONAL MATCH (m) ((:Memory)-[:NEXT]->(over:Memory) WHERE over.expiresAt <= $now)* (:Memory)-[:NEXT]->(next:Memory)
WHERE next.expiresAt IS NULL OR next.expiresAt > $now
RETURN m.id AS id, previous {.*, facets: null, reading: null, counted: null} AS previous, next {.*, facets: null, reading: null, counted: null} AS next;

// name: revisions_of
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
RETURN m.id AS id, COUNT { (m)<-[:OF]-(:Revision) } AS count, COLLECT {
  MATCH (m)<-[:OF]-(revision:Revision)
  WHERE revision.number < $before
  RETURN revision {.*} ORDER BY revision.number DESC LIMIT $limit
} AS items;

// name: any_memory_due
MATCH (m:Memory)
USING INDEX SEEK m:Memory(retryAt, scope)
WHERE m.retryAt <= $now AND m.scope IS NOT NULL
RETURN m.scope AS scope LIMIT 1;

// name: next_scope_due
// Of any tenant, for the job that finishes pending memories. Only those are in this index.
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position, retryAt)
WHERE m.scope > $after AND m.position IS NOT NULL AND m.retryAt <= $now
RETURN m.scope AS scope ORDER BY m.scope LIMIT 1;

// name: due_memories
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position, retryAt)
WHERE m.scope = $scope AND m.position > '' AND m.retryAt <= $now
WITH m ORDER BY m.scope DESC, m.position DESC LIMIT $limit
RETURN m {.*, facets: null, reading: null, counted: null} AS memory, coalesce(m.attempts, 0) AS attempts;

// name: set_parent
// Under the scope's lock, so no other write can close a cycle meanwhile.
MATCH (child:Memory {uid: $child, scope: $scope})
OPTIONAL MATCH (parent:Memory {uid: $parent, scope: $scope})
WITH child, parent, parent IS NOT NULL AND EXISTS { (parent)-[:CHILD_OF*0..]->(child) } AS cycle
FOREACH (old IN [(child)-[link:CHILD_OF]->() | link] | DELETE old)
FOREACH (_ IN CASE WHEN parent IS NULL THEN [] ELSE [1] END | CREATE (child)-[:CHILD_OF]->(parent))
RETURN parent IS NOT NULL AS found, cycle;

// name: children_of
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
WITH m.id AS id, COLLECT {
  MATCH (m)<-[:CHILD_OF]-(child)
  WHERE child.expiresAt IS NULL OR child.expiresAt > $now
  RETURN child ORDER BY child.position
} AS children
RETURN id, size(children) AS count, [
  child IN [child IN children WHERE child.position > $after][..$limit]
  | child {.*, facets: null, reading: null, counted: null}
] AS items;

// name: ancestors_of
// The chain ends at a memory that has expired, as it will once that is erased.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
WITH m.id AS id, COLLECT {
  MATCH (m) (()-[:CHILD_OF]->(step) WHERE step.expiresAt IS NULL OR step.expiresAt > $now)+ (ancestor)
  RETURN ancestor ORDER BY size(step)
} AS ancestors
RETURN id, size(ancestors) AS count, [
  ancestor IN ancestors[$skip..$skip + $limit]
  | ancestor {.*, facets: null, reading: null, counted: null}
] AS items;
