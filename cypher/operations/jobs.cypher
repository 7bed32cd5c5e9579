// The jobs' leases and runs, and which scopes have work for them.
// What the whole installation holds, for its metrics.

// name: take_lease
// Not while another holds it, nor if a run that began at $since or later has ended.
MERGE (job:Job {name: $name})
SET job.locked = true
REMOVE job.locked
WITH job
WHERE (job.leasedUntil IS NULL OR job.leasedUntil <= $now)
  AND ($since IS NULL OR job.coveredFrom IS NULL OR job.coveredFrom < $since)
SET job.holder = $holder, job.leasedUntil = $until,
    job.runs = ([$run] + coalesce(job.runs, []))[..$kept]
RETURN count(*) AS taken;

// name: renew_lease
MATCH (job:Job {name: $name})
SET job.locked = true
REMOVE job.locked
WITH job WHERE job.holder = $holder
SET job.leasedUntil = $until
RETURN count(*) AS held;

// name: end_lease
MATCH (job:Job {name: $name})
SET job.locked = true
REMOVE job.locked
WITH job WHERE job.holder = $holder
SET job.runs = [$run] + job.runs[1..], job.coveredFrom = coalesce($covered, job.coveredFrom)
REMOVE job.holder, job.leasedUntil;

// name: list_jobs
UNWIND $names AS name
OPTIONAL MATCH (job:Job {name: name})
RETURN name, coalesce(job.leasedUntil > $now, false) AS running, coalesce(job.runs, []) AS runs;

// name: due_scopes
// Of every tenant. Any write makes its scope due, and a cycle says when it is due next.
WHEN $heavy THEN {
  MATCH (scope:Scope) WHERE scope.heavyAt <= $now
  RETURN scope.key AS key ORDER BY scope.heavyAt LIMIT $limit
}
ELSE {
  MATCH (scope:Scope) WHERE scope.lightAt <= $now
  RETURN scope.key AS key ORDER BY scope.lightAt LIMIT $limit
};

// name: next_upkeep
// When the light cycle next has work in the scope, and when a retention policy has.
MATCH (scope:Scope {key: $scope})
RETURN COLLECT {
  MATCH ()-[e:ASSOCIATED]->() USING INDEX SEEK e:ASSOCIATED(scope, dueAt)
  WHERE e.scope = $scope AND e.dueAt >= $ever
  RETURN e.dueAt ORDER BY e.scope, e.dueAt LIMIT 1
} + COLLECT {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, tierAt)
  WHERE m.scope = $scope AND m.tierAt >= $ever
  RETURN m.tierAt ORDER BY m.scope, m.tierAt LIMIT 1
} + COLLECT {
  MATCH (r:Receipt) USING INDEX SEEK r:Receipt(scope, expiresAt)
  WHERE r.scope = $scope AND r.expiresAt >= $ever
  RETURN r.expiresAt ORDER BY r.scope, r.expiresAt LIMIT 1
} AS light, CASE WHEN scope.policies IS NULL THEN [] ELSE COLLECT {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, retainAt)
  WHERE m.scope = $scope AND m.retainAt >= $ever
  RETURN m.retainAt ORDER BY m.scope, m.retainAt LIMIT 1
} END AS retention;

// name: set_due
// $times holds `lightAt`, `heavyAt` or both. Null is never.
MATCH (scope:Scope {key: $scope})
SET scope += $times;

// name: take_census
// Neo4j keeps each of these counts, so none reads a node. Only pending memories are in the index.
CALL () { MATCH (n:Tenant) RETURN count(n) AS tenants }
CALL () { MATCH (n:Scope) RETURN count(n) AS scopes }
CALL () { MATCH (n:Session) RETURN count(n) AS sessions }
CALL () { MATCH (n:Memory) RETURN count(n) AS memories }
CALL () { MATCH (n:Passage) RETURN count(n) AS passages }
CALL () { MATCH (n:Entity) RETURN count(n) AS entities }
CALL () { MATCH (n:Fact) RETURN count(n) AS facts }
CALL () { MATCH (n:Event) RETURN count(n) AS events }
CALL () { MATCH ()-[e:ASSOCIATED]->() RETURN count(e) AS associations }
CALL () {
  CALL () {
    MATCH (m:Memory) USING INDEX SEEK m:Memory(retryAt, scope)
    WHERE m.retryAt >= $ever AND m.scope IS NOT NULL RETURN m
    UNION
    MATCH (m:Memory) USING INDEX SEEK m:Memory(judgeAt, scope)
    WHERE m.judgeAt >= $ever AND m.scope IS NOT NULL AND m.unjudged RETURN m
  }
  RETURN count(m) AS pending
}
RETURN {
  tenants: tenants, scopes: scopes, sessions: sessions, memories: memories, passages: passages,
  entities: entities, facts: facts, events: events, associations: associations
} AS items, pending;
