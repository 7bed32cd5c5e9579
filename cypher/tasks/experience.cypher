// Learning from the episodes of $scope. Reading an episode's text makes it due.
// How procedures have fared. Each scope that used one keeps its own TrackRecord of it.

// name: episodes_to_learn_from
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, learnAt)
WHERE m.scope = $scope AND m.learnAt <= $now
WITH m ORDER BY m.scope, m.learnAt SKIP $skip LIMIT $limit
RETURN collect(m {.*, facets: null, reading: null, counted: null, attempt: null}) AS episodes;

// name: latest_of_routines
UNWIND $routines AS routine
RETURN collect([routine, COLLECT {
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, routine)
  WHERE m.scope = $scope AND m.routine > routine AND m.routine < routine + '~'
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN [m.id, last(split(m.routine, ' '))] ORDER BY m.scope DESC, m.routine DESC LIMIT $limit
}]) AS routines;

// name: mark_learned
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})
REMOVE m.learnAt;

// name: next_learning
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, learnAt)
WHERE m.scope = $scope AND m.learnAt >= $dawn
RETURN m.learnAt AS due ORDER BY m.scope, m.learnAt LIMIT 1;

// name: procedure_outcomes
// What was recorded in $scopes and in its own, and how the latest episodes of a learned one ended.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WITH m, CASE WHEN m.author IS NOT NULL AND m.externalId STARTS WITH $learned
             THEN substring(m.externalId, size($learned)) END AS routine
RETURN collect([m.uid, COLLECT {
  UNWIND coll.distinct($scopes + m.scope) AS scope
  MATCH (record:TrackRecord {key: scope + ' ' + m.uid})
  RETURN record.counts
}, COLLECT {
  MATCH (e:Memory)
  USING INDEX SEEK e:Memory(scope, routine)
  WHERE e.scope = m.scope AND e.routine > routine AND e.routine < routine + '~'
  WITH e ORDER BY e.scope DESC, e.routine DESC LIMIT $latest
  WITH last(split(e.routine, ' ')) AS outcome, count(*) AS episodes
  RETURN [outcome, episodes]
}]) AS procedures;

// name: record_outcome
// Runs under the lock of $scope. Returns nothing for a repeat.
MATCH (m:Memory {uid: $uid})
MERGE (record:TrackRecord {key: $scope + ' ' + $uid})
ON CREATE SET record.scope = $scope, record.caption = 'outcomes', record.counts = [0, 0, 0],
              record.repeats = []
MERGE (record)-[:RATES]->(m)
WITH record WHERE $repeat IS NULL OR NOT $repeat IN record.repeats
SET record.counts = [n IN range(0, 2) | record.counts[n] + $counts[n]],
    record.repeats = CASE WHEN $repeat IS NULL THEN record.repeats
                          ELSE ([$repeat] + record.repeats)[..$kept] END
RETURN true AS recorded;
