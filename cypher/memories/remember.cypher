// Writing memories. All of these run under the lock of $scope.

// name: known_memories
// Those that a write names. It also runs without the lock, to see whether there is work to do.
CALL () {
  UNWIND $uids AS uid
  MATCH (m:Memory {uid: uid})
  RETURN m
  UNION
  UNWIND $externalUids AS uid
  MATCH (m:Memory {externalUid: uid})
  RETURN m
}
WITH m WHERE m.scope = $scope
RETURN collect(m {.*, facets: null, reading: null, counted: null}) AS known;

// name: write_memories
// An id that another scope holds is left out of `written`. The rest of the batch runs before the
// write is refused, so each part leaves such a memory alone.
MATCH (scope:Scope {key: $scope})
SET scope.arrivals = scope.arrivals + $created,
    scope.memories = scope.memories + $shown,
    scope.shelves = coll.distinct(coalesce(scope.shelves, []) + $shelves),
    scope.writtenAt = $now
WITH scope
UNWIND $memories AS row
MERGE (m:Memory {uid: row.uid})
ON CREATE SET m.scope = $scope
WITH m, row WHERE m.scope = $scope
SET m += row
RETURN collect(m.id) AS written;

// name: write_revisions
UNWIND $revisions AS row
MATCH (m:Memory {uid: row.uid})
CREATE (revision:Revision)-[:OF]->(m)
SET revision = row.revision;

// name: leave_sessions
// A session goes with its last turn, unless it is `kept` or about to be $rejoined.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})-[link:IN|NEXT]-(other)
WITH collect(DISTINCT link) AS links, collect(DISTINCT other) AS others
FOREACH (link IN links | DELETE link)
WITH others
UNWIND others AS session
WITH session WHERE session:Session AND session.kept IS NULL AND NOT session.uid IN $rejoined
  AND NOT EXISTS { (session)<-[:IN]-() }
DETACH DELETE session;

// name: join_sessions
// A turn is its session and its position. $turns are those that were taken or vacated, and
// whatever stands at or just before one gets its successor anew.
CALL () {
  UNWIND $joined AS uid
  MATCH (m:Memory {uid: uid, scope: $scope})
  MATCH (session:Session {uid: m.sessionUid})
  CREATE (m)-[:IN]->(session)
}
UNWIND $turns AS turn
CALL (turn) {
  MATCH (m:Memory)
  WHERE m.turn <= turn AND m.turn > left(turn, 32)
  RETURN m ORDER BY m.turn DESC LIMIT 2
}
WITH collect(DISTINCT m) AS turns
UNWIND turns AS m
CALL (m) {
  MATCH (next:Memory)
  WHERE next.turn > m.turn AND next.turn < m.sessionUid + '~'
  RETURN next ORDER BY next.turn LIMIT 1
}
WITH m, next WHERE NOT EXISTS { (m)-[:NEXT]->(next) }
OPTIONAL MATCH (m)-[old:NEXT]->()
DELETE old
CREATE (m)-[:NEXT]->(next);

// name: drop_passages
UNWIND $uids AS uid
MATCH (:Memory {uid: uid})<-[:OF]-(p:Passage)
DETACH DELETE p;

// name: write_outlines
// A server whose embedder is no longer the store's leaves the memory for one whose embedder is.
MATCH (store:Store {name: 'synaptome'})
UNWIND $outlines AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
SET m += row,
    m.retryAt = CASE WHEN store.fingerprint = $fingerprint THEN row.retryAt ELSE $now END
RETURN collect(CASE WHEN m.retryAt IS NOT NULL THEN m.id END) AS pending;

// name: write_passages
UNWIND $passages AS row
MATCH (m:Memory {uid: row.memory, scope: $scope})
CREATE (p:Passage {
  uid: row.uid, memory: row.memory, scope: $scope, shelf: row.shelf, within: $within + row.shelved,
  start: row.start, text: row.text, heading: row.heading, terms: row.terms, card: row.card,
  sketch: row.bytes
})-[:OF]->(m)
WITH p, row WHERE row.vector IS NOT NULL
CALL db.create.setNodeVectorProperty(p, 'embedding', row.vector);

// name: postpone_memories
UNWIND $memories AS row
MATCH (m:Memory {uid: row.uid})
WHERE m.retryAt IS NOT NULL
SET m += row;
