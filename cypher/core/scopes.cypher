// A view arrives as $scopes (exact keys) and $subtree (a prefix of keys, or null).

// name: lock_scope
// Every write starts here, so that the writers of one scope queue and never deadlock. It also
// makes the scope due for the jobs, and counts the write, which a backup looks at.
MATCH (tenant:Tenant {id: $tenant})
MERGE (scope:Scope {key: $scope})
ON CREATE SET scope.path = $path, scope.name = '/' + $path, scope.createdAt = $now,
              scope.arrivals = 0, scope.memories = 0, scope.salt = randomUUID(), scope.created = true
SET scope.locked = true
SET scope.writes = coalesce(scope.writes, 0) + 1,
    scope.lightAt = CASE WHEN scope.lightAt <= $now THEN scope.lightAt ELSE $now END,
    scope.heavyAt = CASE WHEN scope.heavyAt <= $now THEN scope.heavyAt ELSE $now END
WITH tenant, scope, scope.created IS NOT NULL AS created
REMOVE scope.locked, scope.created
RETURN scope.arrivals AS arrivals, scope.salt AS salt, tenant.salt AS sharedSalt,
       scope.erasing AS erasing, created;

// name: list_scopes
MATCH (scope:Scope)
WHERE (scope.key IN $scopes OR scope.key STARTS WITH $subtree) AND scope.key > $after
WITH scope ORDER BY scope.key LIMIT $limit
RETURN scope.key AS key, scope.createdAt AS createdAt, scope.writtenAt AS writtenAt,
       scope.memories - COUNT { (m:Memory {scope: scope.key}) WHERE m.expiresAt <= $now AND m.hidden IS NULL } AS memories;

// name: count_scopes
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
RETURN count(*) AS count;

// name: scope_statistics
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = scope.key AND m.position > '' AND m.hidden IS NULL
  AND (m.expiresAt IS NULL OR m.expiresAt > $now)
WITH m.kind AS kind, count(*) AS memories, count(coalesce(m.retryAt, m.unjudged)) AS pending, sum(m.passages) AS passages,
     min(m.at) AS earliest, max(m.at) AS latest, collect(DISTINCT m.sessionUid) AS sessions
RETURN collect([kind, memories]) AS kinds, sum(pending) AS pending, sum(passages) AS passages,
       min(earliest) AS earliest, max(latest) AS latest,
       size(coll.distinct(coll.flatten(collect(sessions)))) AS sessions;
