// What time does to facts. Writing a fact makes it due, and the jobs say when it is due next.
// These run under the lock of $scope.

// name: facts_to_distil
MATCH (f:Fact)
USING INDEX SEEK f:Fact(scope, distilAt)
WHERE f.scope = $scope AND f.distilAt <= $now
WITH f ORDER BY f.scope, f.distilAt SKIP $skip LIMIT $limit
RETURN collect(f.id) AS ids;

// name: read_support
UNWIND $ids AS id
MATCH (f:Fact {id: id})
RETURN collect([id, f.minSupport IS NOT NULL, COLLECT {
  MATCH (f)<-[states:STATES]-(m:Memory)
  WHERE f.retractedAt IS NULL AND NOT states.ended AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  WITH DISTINCT m
  RETURN m.at ORDER BY m.at LIMIT $limit
}]) AS facts;

// name: mark_distilled
// A fact keeps the terms on which it was first distilled, so that `write_facts` can check them.
UNWIND $facts AS row
MATCH (f:Fact {id: row.id})
SET f.distilled = row.distilled, f.distilAt = row.next
WITH f WHERE f.distilled
SET f.minSupport = $minSupport, f.minAge = $minAge;

// name: facts_to_decay
MATCH (f:Fact)
USING INDEX SEEK f:Fact(scope, decayAt)
WHERE f.scope = $scope AND f.decayAt <= $now
WITH f ORDER BY f.scope, f.decayAt SKIP $skip LIMIT $limit
RETURN collect(f.id) AS ids;

// name: read_confidence
UNWIND $ids AS id
MATCH (f:Fact {id: id})
RETURN collect([id, f.confidence, f.support, f.statedAt, coalesce(f.faded, false)]) AS facts;

// name: write_confidence
UNWIND $facts AS row
MATCH (f:Fact {id: row.id})
SET f.currentConfidence = row.confidence, f.faded = row.next IS NULL, f.decayAt = row.next;

// name: next_consolidation
MATCH (store:Store {name: 'synaptome'})
CALL (store) {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, distilAt)
  WHERE m.scope = $scope AND m.distilAt >= $dawn
  RETURN m.distilAt AS due ORDER BY m.scope, m.distilAt LIMIT 1
  UNION ALL
  MATCH (f:Fact) USING INDEX SEEK f:Fact(scope, distilAt)
  WHERE f.scope = $scope AND f.distilAt >= $dawn
  RETURN f.distilAt AS due ORDER BY f.scope, f.distilAt LIMIT 1
  UNION ALL
  MATCH (f:Fact) USING INDEX SEEK f:Fact(scope, decayAt)
  WHERE f.scope = $scope AND f.decayAt >= $dawn
  RETURN f.decayAt AS due ORDER BY f.scope, f.decayAt LIMIT 1
  UNION ALL
  MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, linkedBy)
  WHERE e.scope = $scope AND e.linkedBy < store.fingerprint
  RETURN $now AS due LIMIT 1
  UNION ALL
  MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, linkedBy)
  WHERE e.scope = $scope AND e.linkedBy > store.fingerprint
  RETURN $now AS due LIMIT 1
}
RETURN min(due) AS due;
