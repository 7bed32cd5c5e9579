// Sessions. Those that write run under the lock of $scope.

// name: open_sessions
// Whatever is written to a session comes by here: it makes the session, or opens it again.
// Returns the ids of those that opened, and the uids of those that have reached their cap.
UNWIND $sessions AS row
MERGE (session:Session {uid: row.uid})
ON CREATE SET session.scope = $scope, session.name = row.name, session.id = randomUUID(),
              session.createdAt = $now, session.position = row.position
WITH session, row, coalesce(session.state <> 'open', true) AS opens
SET session += row.given
WITH session, row, opens, coalesce(session.idleSeconds, $idleSeconds) AS idle,
     coalesce(session.maxMessages, $maxMessages) AS cap
SET session.state = 'open', session.writtenAt = $now,
    session.idleAt = CASE WHEN idle > 0 THEN $now + duration({seconds: idle}) END,
    session.sinceOpened = row.messages + CASE WHEN opens THEN 0 ELSE session.sinceOpened END
REMOVE session.closedAt, session.closeReason, session.archivedAt
RETURN collect(CASE WHEN opens THEN session.id END) AS opened,
       collect(CASE WHEN row.messages > 0 AND 0 < cap <= session.sinceOpened THEN session.uid END) AS full;

// name: close_sessions
UNWIND $uids AS uid
MATCH (session:Session {uid: uid, scope: $scope, state: 'open'})
SET session.state = 'closed', session.closedAt = $now, session.closeReason = $reason,
    session.summariseAt = $now, session.idleAt = null
WITH session
CALL (session) {
  MATCH (workspace:Workspace {uid: session.uid})
  SET workspace.open = false
  WITH workspace WHERE workspace.changed
  SET workspace.episodeAt = $now
}
RETURN collect(session.id) AS closed;

// name: archive_session
MATCH (session:Session {uid: $uid, scope: $scope, state: 'closed'})
SET session.state = 'archived', session.archivedAt = $now
RETURN session.id AS id;

// name: idle_sessions
MATCH (session:Session)
USING INDEX SEEK session:Session(scope, idleAt)
WHERE session.scope = $scope AND session.idleAt <= $now
WITH session SKIP $skip LIMIT $limit
RETURN collect(session.uid) AS uids;

// name: extend_sessions
// Writes to working memory leave the session's node alone, so they are counted here.
// Returns those that are idle even so.
UNWIND $uids AS uid
MATCH (session:Session {uid: uid})
CALL (session) {
  MATCH (workspace:Workspace {uid: session.uid})
  WHERE workspace.writtenAt > session.writtenAt
  SET session.idleAt = session.idleAt + duration.inSeconds(session.writtenAt, workspace.writtenAt)
  SET session.writtenAt = workspace.writtenAt
}
WITH session WHERE session.idleAt <= $now
RETURN collect(session.uid) AS uids;

// name: next_idle_session
MATCH (session:Session)
USING INDEX SEEK session:Session(scope, idleAt)
WHERE session.scope = $scope AND session.idleAt >= $ever
RETURN session.idleAt AS at ORDER BY session.scope, session.idleAt LIMIT 1;

// name: release_session
// From now on it goes with its last message, and at once if it has none.
MATCH (session:Session {uid: $uid, scope: $scope})
REMOVE session.kept, session.title, session.metadata
WITH session WHERE NOT EXISTS { (session)<-[:IN]-() }
DETACH DELETE session;

// name: read_session
MATCH (session:Session {uid: $uid})
OPTIONAL MATCH (workspace:Workspace {uid: $uid})
RETURN session {.*} AS session, workspace.writtenAt AS workedAt,
       COUNT { (session)<-[:IN]-() } - COUNT {
         MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, expiresAt)
         WHERE m.scope = session.scope AND m.expiresAt <= $now AND m.sessionUid = session.uid
       } AS messages;

// name: list_sessions
// The newest first.
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
UNWIND $states AS state
CALL (scope, state) {
  MATCH (session:Session)
  USING INDEX SEEK session:Session(scope, state, position)
  WHERE session.scope = scope.key AND session.state = state AND session.position < $before
  RETURN session ORDER BY session.scope DESC, session.state DESC, session.position DESC LIMIT $limit
}
WITH session ORDER BY session.position DESC LIMIT $limit
OPTIONAL MATCH (workspace:Workspace {uid: session.uid})
RETURN session {.*} AS session, workspace.writtenAt AS workedAt,
       COUNT { (session)<-[:IN]-() } - COUNT {
         MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, expiresAt)
         WHERE m.scope = session.scope AND m.expiresAt <= $now AND m.sessionUid = session.uid
       } AS messages
ORDER BY session.position DESC;

// name: count_sessions
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
UNWIND $states AS state
MATCH (session:Session)
USING INDEX SEEK session:Session(scope, state, position)
WHERE session.scope = scope.key AND session.state = state AND session.position > ''
RETURN count(*) AS count;

// name: oldest_messages
// A turn is its session's uid and then its position.
MATCH (m:Memory)
USING INDEX SEEK m:Memory(turn)
WHERE m.turn > $low AND m.turn < $high AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  AND all(group IN $roles WHERE any(facet IN group WHERE facet IN m.facets))
WITH m ORDER BY m.turn LIMIT $limit
RETURN m {.*, facets: null, reading: null, counted: null} AS memory;

// name: newest_messages
MATCH (m:Memory)
USING INDEX SEEK m:Memory(turn)
WHERE m.turn > $low AND m.turn < $high AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  AND all(group IN $roles WHERE any(facet IN group WHERE facet IN m.facets))
WITH m ORDER BY m.turn DESC LIMIT $limit
RETURN m {.*, facets: null, reading: null, counted: null} AS memory;

// name: count_messages
MATCH (m:Memory)
USING INDEX SEEK m:Memory(turn)
WHERE m.turn > $low AND m.turn < $high AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  AND all(group IN $roles WHERE any(facet IN group WHERE facet IN m.facets))
RETURN count(*) AS count;
