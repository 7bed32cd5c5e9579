// Reading episodes in bulk.

// name: newest_attempts
MATCH (scope:Scope)
WHERE (scope.key IN $scopes OR scope.key STARTS WITH $subtree) AND 'episode' IN scope.shelves
CALL (scope) {
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, shelf, position)
  WHERE m.scope = scope.key AND m.shelf = 'episode' AND m.position > $low AND m.position < $high
    AND m.attempt IS NOT NULL AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
    AND none(facet IN $excluded WHERE facet IN m.facets)
  RETURN m.position AS position, m.attempt AS attempt
  ORDER BY m.scope DESC, m.shelf DESC, m.position DESC LIMIT $limit
}
WITH position, attempt ORDER BY position DESC LIMIT $limit
RETURN collect(attempt) AS attempts, min(position) AS last;
