// Changing the extractor. A memory's `readBy` is the fingerprint of the one that read it.

// name: adopt_extractor
MATCH (store:Store {name: 'synaptome'})
WITH store, store.extractor <> $fingerprint AS changed
SET store.extractor = $fingerprint
RETURN coalesce(changed, false) AS changed;

// name: memories_to_reread
// Of every tenant, and mostly of one scope. A server whose extractor isn't the store's finds none.
MATCH (:Store {name: 'synaptome', extractor: $fingerprint})
CALL () {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(readBy, scope)
  WHERE m.readBy < $fingerprint AND m.scope IS NOT NULL RETURN m
  UNION ALL
  MATCH (m:Memory) USING INDEX SEEK m:Memory(readBy, scope)
  WHERE m.readBy > $fingerprint AND m.scope IS NOT NULL RETURN m
}
WITH m WHERE NOT m.scope IN $passed
RETURN m.scope AS scope, m.id AS id LIMIT $limit;

// name: write_rereadings
// Under the lock of $scope. One that the parser failed on is left to the job for pending memories.
UNWIND $memories AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
WITH m, row, m.reading <> row.reading AS changed
SET m += row, m.readBy = $fingerprint
FOREACH (p IN [(m)<-[:OF]-(p:Passage) WHERE p.readingKey IS NOT NULL | p] | REMOVE p.readingKey, p.reading)
RETURN collect(CASE WHEN changed THEN m.id END) AS changed;

// name: remake_stale_passages
// Makes a memory pending if it would now be split in other places, or under other headings.
UNWIND $memories AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
WHERE m.retryAt IS NULL AND row.passages <> COLLECT {
  MATCH (m)<-[:OF]-(p:Passage) RETURN [p.start, coalesce(p.heading, '')] ORDER BY p.start
}
SET m.retryAt = $now;

// name: rereading_progress
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = scope.key AND m.position > ''
RETURN count(*) AS total, count(CASE WHEN m.readBy = $fingerprint THEN 1 END) AS done;
