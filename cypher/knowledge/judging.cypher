// The work of the judge of changes. A memory waits for it while it has `judgeAt`, and is pending
// while it is `unjudged`. `judgeRound` counts the times that it was queued, so that work begun
// before the last of them can't take it off the queue. What writes runs under the lock of $scope.

// name: queue_for_judge
// One that the other models have yet to read is queued when they have.
// `judging` tells other servers that this one is about to judge a short write.
UNWIND $memories AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
SET m.unjudged = CASE WHEN row.states THEN coalesce(row.new, m.unjudged) END,
    m.judgeAt = CASE WHEN row.states AND m.retryAt IS NULL THEN $now END,
    m.judgeRound = coalesce(m.judgeRound, 0) + 1,
    m.matched = null
WITH count(m.unjudged) AS unjudged WHERE unjudged > 0 AND $judging IS NOT NULL
MATCH (scope:Scope {key: $scope})
SET scope.judging = $judging;

// name: judge_successors_again
UNWIND $uids AS uid
MATCH (:Memory {uid: uid, scope: $scope})-[:SUPERSEDED_BY|MAYBE_SUPERSEDED_BY]->(later)
WITH DISTINCT later WHERE later.matched
SET later.judgeAt = $now, later.judgeRound = later.judgeRound + 1;

// name: any_memory_to_judge
MATCH (m:Memory)
USING INDEX SEEK m:Memory(judgeAt, scope)
WHERE m.judgeAt <= $now AND m.scope IS NOT NULL AND m.retryAt IS NULL AND NOT m.uid IN $busy
RETURN m.scope AS scope LIMIT 1;

// name: next_scope_to_judge
// Of any tenant. Only the memories that wait for the judge are in this index.
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position, judgeAt)
WHERE m.scope > $after AND m.position IS NOT NULL AND m.judgeAt <= $now
  AND m.retryAt IS NULL AND NOT m.uid IN $busy
RETURN m.scope AS scope ORDER BY m.scope LIMIT 1;

// name: oldest_to_judge
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position, judgeAt)
WHERE m.scope = $scope AND m.position > '' AND m.judgeAt <= $now
  AND m.retryAt IS NULL AND NOT m.uid IN $busy
WITH m ORDER BY m.scope, m.position LIMIT $limit
RETURN collect(m.uid) AS uids;

// name: read_to_judge
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid}) USING INDEX m:Memory(uid)
WHERE m.scope = $scope AND m.judgeAt IS NOT NULL
RETURN collect({
  memory: m {
    .id, .scope, .kind, .position, .offset, .arrival, .revision, .vitals, .updatedAt, .speaker,
    .details, .unindexed, .author, .text, tags: []
  },
  round: m.judgeRound, matched: m.matched IS NOT NULL
}) AS due;

// name: write_statements
// Also returns the latest position that had statements before: only what is earlier than that can
// be replaced by a memory that was already judged.
MATCH (scope:Scope {key: $scope})
WITH scope, coalesce(scope.matchedUntil, '') AS before
SET scope.matchedUntil = CASE WHEN $until > before THEN $until ELSE before END
WITH before
CALL () {
  UNWIND $batch.memories AS row
  MATCH (m:Memory {uid: row.uid, scope: $scope}) USING INDEX m:Memory(uid)
  WHERE m.judgeRound = row.round AND m.judgeAt IS NOT NULL
  SET m.matched = true
  FOREACH (old IN [(m)<-[:OF]-(old:Statement) | old] | DETACH DELETE old)
  WITH m, row
  UNWIND row.statements AS each
  CREATE (s:Statement {
    uid: each.uid, scope: $scope, start: each.start, text: each.text, voice: row.voice,
    substance: each.substance, saidAt: row.saidAt
  })-[:OF]->(m)
  WITH s, each
  CALL db.create.setNodeVectorProperty(s, 'embedding', each.vector)
}
RETURN before;

// name: earlier_statements
// For each statement of these memories, the nearest that were said from `since` until then. A
// correction also gets the statements of the two memories before it. A summary replaces nothing.
UNWIND $batch.memories AS row
MATCH (m:Memory {uid: row.uid})<-[:OF]-(s:Statement)
WHERE m.scope = $scope AND m.kind <> 'summary' AND coalesce(row.start, s.start) = s.start
WITH m, s, row.since AS since, s.saidAt AS until, s.embedding AS vector
CALL (m, since, until, vector) {
  CALL (m, since, until, vector) {
    MATCH (near:Statement)
    SEARCH near IN (VECTOR INDEX statement_vectors FOR vector
      WHERE near.scope = $scope AND near.saidAt >= since AND near.saidAt <= until LIMIT $limit)
    SCORE AS score
    RETURN near, 2 * score - 1 AS cosine
    UNION ALL
    WITH m WHERE m.kind = 'correction'
    MATCH (before:Memory)
    USING INDEX SEEK before:Memory(scope, position)
    WHERE before.scope = $scope AND before.position < m.position
    WITH before ORDER BY before.scope DESC, before.position DESC LIMIT 2
    MATCH (before)<-[:OF]-(near:Statement)
    RETURN near, null AS cosine LIMIT 6
  }
  MATCH (near)-[:OF]->(other)
  WHERE other.position < m.position AND (cosine IS NULL OR cosine >= $least)
    AND (other.expiresAt IS NULL OR other.expiresAt > $now)
  RETURN collect([
    cosine, other.uid, other.revision, other.position, other.speaker, other.kind,
    near.start, near.text, near.substance, near.voice
  ]) AS near
}
RETURN collect([
  [m.uid, m.revision, m.position, m.speaker, m.kind, s.start, s.text, s.substance, s.voice], near
]) AS found;

// name: later_memories_in_reach
// Those that would have been compared with these memories, had these been there.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})<-[:OF]-(s:Statement)
WITH m, s.saidAt AS since, s.embedding AS vector
MATCH (near:Statement)
SEARCH near IN (VECTOR INDEX statement_vectors FOR vector
  WHERE near.scope = $scope AND near.saidAt >= since LIMIT $limit) SCORE AS score
MATCH (near)-[:OF]->(later)
WHERE later.position > m.position AND 2 * score - 1 >= coalesce(near.bar, $least)
RETURN collect(DISTINCT later.uid) AS uids;

// name: read_replaced
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
RETURN collect([uid, left(m.text, $characters), m.reading, m.llmReading]) AS memories;

// name: write_judgements
// A memory's inferred links to earlier ones are replaced as a whole, so that they don't depend on
// the order of arrival. No link is inferred where a caller has given a verdict.
// `marked` has each strong link before and after, to tell which earlier memories are affected.
CALL () {
  UNWIND $batch.again AS uid
  MATCH (later:Memory {uid: uid, scope: $scope})
  SET later.judgeAt = $now, later.judgeRound = later.judgeRound + 1
}
CALL () {
  MATCH (scope:Scope {key: $scope}) WHERE scope.judging[0] = $replica AND scope.judging[1] <= $began
  REMOVE scope.judging
}
UNWIND $batch.memories AS row
MATCH (m:Memory {uid: row.uid, scope: $scope}) USING INDEX m:Memory(uid)
WHERE m.judgeRound = row.round AND m.judgeAt IS NOT NULL
REMOVE m.judgeAt, m.unjudged
WITH m, row, [(old)-[l:SUPERSEDED_BY]->(m) WHERE l.status = 'inferred' | [old.uid, m.uid, l.earlier, l.ends]] AS before
FOREACH (s IN [(m)<-[:OF]-(s:Statement) | s] | SET s.bar = row.bars[toString(s.start)])
FOREACH (link IN [()-[l:SUPERSEDED_BY|MAYBE_SUPERSEDED_BY]->(m) WHERE l.status = 'inferred' | l] | DELETE link)
WITH m, row, before
CALL (m, row) {
  UNWIND row.links AS link
  MATCH (old:Memory {uid: link.source, scope: $scope})
  WHERE old.revision = link.revision
    AND NOT old.uid IN [(m)-[verdict]-(other) WHERE verdict.status IN ['confirmed', 'rejected'] | other.uid]
  CREATE (old)-[made:$(link.type)]->(m)
  SET made = link.properties, made.passages = [
    coll.max([0] + [(old)<-[:OF]-(p:Passage) WHERE p.start <= link.start | p.start]),
    coll.max([0] + [(m)<-[:OF]-(p:Passage) WHERE p.start <= link.laterStart | p.start])
  ]
  RETURN collect(CASE link.type WHEN 'SUPERSEDED_BY' THEN [old.uid, m.uid, made.earlier, made.ends] END) AS after
}
RETURN coll.flatten(collect(
  [each IN before WHERE NOT each IN after | each[0]] + [each IN after WHERE NOT each IN before | each[0]]
)) AS affected;

// name: postpone_judging
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid}) USING INDEX m:Memory(uid) WHERE m.judgeAt IS NOT NULL
SET m.judgeAt = $at;

// name: being_judged
MATCH (scope:Scope)
WHERE scope.key IN $scopes AND scope.judging IN $marks
RETURN count(*) > 0 AS waiting;
