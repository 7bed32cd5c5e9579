// Parents and children, within one scope.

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
