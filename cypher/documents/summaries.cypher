// Summaries of sessions. All but the last run under the lock of $scope.
//
// A turn is summarised while a rolling summary is DERIVED_FROM it, or a caller's COVERS it. The
// session's `summarisedBefore` is a position below which all are, so nothing older is read again.
// `summarisedThrough` is the last position that a rolling summary ever reached.

// name: sessions_to_summarise
// An open one that is too short for its first summary is settled here.
MATCH (session:Session)
USING INDEX SEEK session:Session(scope, summariseAt)
WHERE session.scope = $scope AND session.summariseAt <= $now
WITH session ORDER BY session.scope, session.summariseAt SKIP $skip LIMIT $limit
WITH session, session.closedAt IS NULL AND session.summarisedThrough IS NULL
  AND COUNT { (session)<-[:IN]-() } < $fewest AS short
FOREACH (_ IN CASE WHEN short THEN [1] ELSE [] END | REMOVE session.summariseAt)
RETURN count(*) AS taken, collect(CASE WHEN NOT short THEN session.name END) AS names;

// name: next_summarising
MATCH (session:Session)
USING INDEX SEEK session:Session(scope, summariseAt)
WHERE session.scope = $scope AND session.summariseAt >= $ever
RETURN session.summariseAt AS at ORDER BY session.scope, session.summariseAt LIMIT 1;

// name: unsummarised_turns
MATCH (session:Session {uid: $uid})
WITH session, $uid + coalesce($after, session.summarisedBefore, '') AS start
RETURN session.closedAt IS NOT NULL AS closed, COLLECT {
  MATCH (m:Memory)
  WHERE m.turn >= start AND m.turn < $uid + '~'
    AND m.unindexed IS NULL AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND NOT EXISTS {
      MATCH (m)<-[:DERIVED_FROM|COVERS]-(s)
      WHERE s.kind = 'summary' AND s.session = m.session AND coalesce(s.externalId, '') <> $closing
        AND (s.expiresAt IS NULL OR s.expiresAt > $now)
    }
  WITH m ORDER BY m.turn LIMIT $limit
  RETURN {
    memory: m {
      .id, .scope, .kind, .position, .offset, .arrival, .revision, .vitals, .speaker, .session,
      .expiresAt, text: left(m.text, $characters), tags: [],
      outdated: [(m)-[link:SUPERSEDED_BY]->() | link {.partial, .earlier}]
    },
    overdue: m.position <= coalesce(session.summarisedThrough, ''),
    unread: m.retryAt IS NOT NULL AND m.attempts IS NULL,
    followsSummary: EXISTS {
      MATCH (m)<-[:NEXT]-()<-[:DERIVED_FROM|COVERS]-(s)
      WHERE s.kind = 'summary' AND coalesce(s.externalId, '') <> $closing
    }
  }
} AS turns;

// name: covering_summaries
// Those that stand for some of the session's turns, and the number of those turns.
MATCH (:Session {uid: $uid})<-[:IN]-(m)<-[:DERIVED_FROM|COVERS]-(s)
WHERE s.kind = 'summary' AND s.session = m.session AND coalesce(s.externalId, '') <> $closing
  AND (s.expiresAt IS NULL OR s.expiresAt > $now) AND s.unindexed IS NULL
WITH count(DISTINCT m) AS turns, collect(DISTINCT s) AS summaries
RETURN turns, [m IN summaries | m {
  .*, facets: null, reading: null, counted: null,
  outdated: [(m)-[link:SUPERSEDED_BY]->() | link {.partial, .earlier}]
}] AS summaries;

// name: facts_to_summarise
// For each group of turns and rolling summaries, the evidence in those turns for facts that hold.
UNWIND $groups AS uids
RETURN COLLECT {
  UNWIND uids AS uid
  MATCH (:Memory {uid: uid})-[:DERIVED_FROM]->{0,1}(m)-[states:STATES]->(fact:Fact)
  WHERE m.turn IS NOT NULL AND fact.validTo IS NULL AND fact.retractedAt IS NULL
  WITH fact, min(states.evidence) AS evidence, count(*) AS support
  RETURN evidence ORDER BY support DESC, fact.confidence DESC, fact.position LIMIT $limit
} AS evidence;

// name: mark_summarised
MATCH (session:Session {uid: $uid})
SET session.summarisedBefore = coalesce($before, session.summarisedBefore),
    session.summarisedThrough = CASE WHEN $through > coalesce(session.summarisedThrough, '')
      THEN $through ELSE session.summarisedThrough END,
    session.summariseAt = CASE WHEN NOT $settled THEN coalesce(session.summariseAt, $now) END;

// name: cover_turns
// In place of those that it covered before.
MATCH (summary:Memory {uid: $summary})
FOREACH (old IN [(summary)-[covers:COVERS]->() | covers] | DELETE old)
WITH summary
CALL (summary) {
  UNWIND $turns AS uid
  MATCH (m:Memory {uid: uid, scope: $scope})
  CREATE (summary)-[:COVERS]->(m)
}
MATCH (session:Session {uid: $uid})
SET session.summariseAt = $now, session.summarisedBefore = null;

// name: session_to_summarise
RETURN EXISTS { (:Session {uid: $uid}) } AS found;
