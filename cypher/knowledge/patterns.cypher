// Distilling patterns from sentences that memories repeat. These run under the lock of $scope.

// name: memories_to_distil
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, distilAt)
WHERE m.scope = $scope AND m.distilAt <= $now
WITH m ORDER BY m.scope, m.distilAt SKIP $skip LIMIT $limit
RETURN collect([m.uid, m.at]) AS due;

// name: schedule_distilling
UNWIND $memories AS row
MATCH (m:Memory {uid: row[0]})
SET m.distilAt = row[1];

// name: memories_sharing_terms
// A passage with fewer than `needed` of a sentence's terms can't hold a repeat of it.
UNWIND $sentences AS row
CALL db.index.fulltext.queryNodes('passage_terms', row.search, {limit: $limit}) YIELD node AS p
WITH p, row, ' ' + p.terms + ' ' AS terms
WHERE p.scope = $scope AND size([term IN row.terms WHERE terms CONTAINS term]) >= row.needed
RETURN collect(DISTINCT p.memory) AS uids;

// name: read_distillable
// A pending memory may not have been read yet, and is due again once it is.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.states AND m.at <= $saidBy AND m.length <= $longest AND m.retryAt IS NULL
  AND (m.expiresAt IS NULL OR m.expiresAt > $now)
RETURN collect(m {.*, facets: null, counted: null}) AS memories;

// name: facts_of_subjects
UNWIND keys($names) AS key
MATCH (name:Name {uid: $names[key]})
MATCH (:Entity {id: name.entity})<-[:ABOUT]-(fact:Fact)
WHERE fact.predicate <> $pattern
RETURN collect([key, fact.predicate, fact.object, fact.terms]) AS facts;

// name: write_repeats
UNWIND $memories AS row
MATCH (m:Memory {uid: row[0]})
SET m.repeats = row[1];
