// An import's id is the `importId` of the memories and assertions that it created, in its scope or
// below, and of the revisions that hold what it replaced. A memory's `importKey` is the fingerprint
// of the record that it was last imported from, and its `recordOrigin` is that record's place.
//
// What else an export brought has the `importId` too, until a caller sets it anew: rules, verdicts,
// sessions and working memory. Those have no index by it, so the import counts its `otherRecords`.

// name: create_import
MATCH (scope:Scope {key: $scope})
SET scope.arrivals = scope.arrivals + 1
CREATE (import:Import {scope: $scope})
SET import += $properties;

// name: import_by_id
MATCH (import:Import {id: $id})
WHERE import.scope STARTS WITH $subtree
RETURN import {.*} AS import;

// name: list_imports
MATCH (import:Import)
USING INDEX SEEK import:Import(scope, position)
WHERE import.scope STARTS WITH $prefix AND import.position < $before
  AND (import.scope IN $scopes OR import.scope STARTS WITH $subtree)
RETURN import {.*} AS import ORDER BY import.position DESC LIMIT $limit;

// name: count_imports
MATCH (import:Import)
USING INDEX SEEK import:Import(scope, position)
WHERE import.scope STARTS WITH $prefix AND import.position IS NOT NULL
  AND (import.scope IN $scopes OR import.scope STARTS WITH $subtree)
RETURN count(*) AS count;

// name: import_counts
MATCH (m:Memory)
USING INDEX SEEK m:Memory(importId, scope)
WHERE m.importId = $id AND m.scope STARTS WITH $scope AND m.hidden IS NULL
WITH count(*) AS memories, count(coalesce(m.retryAt, m.unjudged)) AS pending
RETURN memories,
       pending + COUNT {
         MATCH (:Revision {importId: $id, scope: $scope})-[:OF]->(revised)
         WHERE coalesce(revised.retryAt, revised.unjudged) IS NOT NULL AND coalesce(revised.importId, '') <> $id
       } AS pending,
       COUNT { MATCH (a:Assertion {importId: $id}) WHERE a.scope STARTS WITH $scope } AS assertions,
       COUNT { MATCH (r:Revision {importId: $id, scope: $scope}) } AS revisions,
       coalesce(head(COLLECT {
         MATCH (import:Import {id: $id}) WHERE import.scope = $scope RETURN import.otherRecords
       }), 0) AS other_records;

// name: import_occupants
// Only a namesake of unknown origin is compared by its words.
CALL () {
  UNWIND $keys AS key
  MATCH (m:Memory {importKey: key, scope: $scope}) RETURN m
  UNION
  UNWIND $origins AS origin
  MATCH (m:Memory {recordOrigin: origin, scope: $scope}) RETURN m
  UNION
  UNWIND $externalUids AS uid
  MATCH (m:Memory {externalUid: uid}) RETURN m
}
WITH m WHERE m.scope = $scope
RETURN collect({
  uid: m.uid, name: m.externalId, key: m.importKey, origin: m.recordOrigin, at: m.position,
  imported: coalesce(m.importKey, m.importId) IS NOT NULL,
  text: CASE WHEN m.recordOrigin IS NULL AND NOT coalesce(m.importKey, '') IN $keys THEN m.text ELSE '' END
}) AS found;

// name: claim_imported_memories
UNWIND $rows AS row
MATCH (m:Memory {uid: row[0], scope: $scope})
SET m.recordOrigin = row[1];

// name: known_assertions
UNWIND $uids AS uid
MATCH (:Assertion {uid: uid, scope: $scope})
RETURN collect(uid) AS uids;

// name: mark_imported_memories
UNWIND $memories AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
SET m.importKey = row.key, m.recordOrigin = row.origin, m.importId = CASE WHEN row.replaced IS NULL THEN $id ELSE m.importId END
WITH m, row
MATCH (m)<-[:OF]-(revision:Revision)
WHERE revision.number >= row.replaced
SET revision.importId = $id;

// name: mark_imported_assertions
UNWIND $uids AS uid
MATCH (assertion:Assertion {uid: uid, scope: $scope})
SET assertion.importId = $id, assertion.learnedAt = $now;

// name: mark_imported_rule
CALL () {
  MATCH (n:Term) USING INDEX SEEK n:Term(scope, name)
  WHERE n.scope = $scope AND n.name = $name AND n.kind = $kind RETURN n
  UNION ALL
  MATCH (n:Policy) USING INDEX SEEK n:Policy(scope, kind)
  WHERE n.scope = $scope AND n.kind = $name AND $kind = 'policy' RETURN n
}
SET n.importId = $id;

// name: count_other_records
MATCH (import:Import {id: $id})
WHERE $scope STARTS WITH import.scope
SET import.otherRecords = coalesce(import.otherRecords, 0) + $count;

// name: begin_undo
MATCH (import:Import {id: $id})
WHERE import.scope = $scope
SET import.undoing = true
FOREACH (entry IN $erasures | CREATE (erasure:Erasure) SET erasure = entry);

// name: imported_memories
MATCH (m:Memory)
USING INDEX SEEK m:Memory(importId, scope)
WHERE m.importId = $id AND m.scope STARTS WITH $scope
WITH m LIMIT $limit
RETURN m.scope AS scope, collect(m.id) AS ids;

// name: imported_assertions
MATCH (assertion:Assertion)
USING INDEX SEEK assertion:Assertion(importId, scope)
WHERE assertion.importId = $id AND assertion.scope STARTS WITH $scope
WITH assertion LIMIT $limit
RETURN assertion.scope AS scope, collect(assertion.uid) AS ids;

// name: revised_by_import
// `original` is what the import first replaced. A revision after it by anyone else is `edited`.
MATCH (revision:Revision {importId: $id, scope: $scope})-[:OF]->(m:Memory)
USING INDEX SEEK revision:Revision(importId, scope)
WITH DISTINCT m LIMIT $limit
WITH m, head(COLLECT {
  MATCH (m)<-[:OF]-(own:Revision) WHERE own.importId = $id RETURN own ORDER BY own.number
}) AS original
RETURN m.id AS id, m.revision AS current, original {.*} AS original, EXISTS {
  MATCH (m)<-[:OF]-(later:Revision)
  WHERE later.number > original.number AND coalesce(later.importId, '') <> $id
} AS edited;

// name: drop_imported_revisions
UNWIND $memories AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
REMOVE m.importKey
WITH m, row
MATCH (m)<-[:OF]-(revision:Revision)
WHERE revision.number >= row.first
DETACH DELETE revision;

// name: disown_revisions
UNWIND $uids AS uid
MATCH (:Memory {uid: uid, scope: $scope})<-[:OF]-(revision)
WHERE revision.importId = $id
REMOVE revision.importId;

// name: imported_rules
CALL () {
  MATCH (n:Term) USING INDEX SEEK n:Term(scope, name)
  WHERE n.scope STARTS WITH $scope AND n.name IS NOT NULL AND n.importId = $id
  RETURN n.scope AS scope, n.kind AS kind, n.name AS name
  UNION ALL
  MATCH (n:Policy) USING INDEX SEEK n:Policy(scope, kind)
  WHERE n.scope STARTS WITH $scope AND n.kind IS NOT NULL AND n.importId = $id
  RETURN n.scope AS scope, 'policy' AS kind, n.kind AS name
}
RETURN scope, kind, name;

// name: imported_items
// Each with its workspace. A session comes after what it may hold.
CALL () {
  MATCH (n:Slot) USING INDEX SEEK n:Slot(scope, holder, key)
  WHERE n.scope STARTS WITH $scope AND n.holder IS NOT NULL AND n.key IS NOT NULL RETURN n, 1 AS turn
  UNION ALL
  MATCH (n:Entry) USING INDEX SEEK n:Entry(scope, holder, number)
  WHERE n.scope STARTS WITH $scope AND n.holder IS NOT NULL AND n.number IS NOT NULL RETURN n, 1 AS turn
  UNION ALL
  MATCH (n:Verdict) USING INDEX SEEK n:Verdict(scope, entity)
  WHERE n.scope STARTS WITH $scope AND n.entity IS NOT NULL RETURN n, 1 AS turn
  UNION ALL
  MATCH (n:Checkpoint) USING INDEX SEEK n:Checkpoint(scope, holder, number)
  WHERE n.scope STARTS WITH $scope AND n.holder IS NOT NULL AND n.number IS NOT NULL RETURN n, 2 AS turn
  UNION ALL
  MATCH (n:Session) USING INDEX SEEK n:Session(scope, name)
  WHERE n.scope STARTS WITH $scope AND n.name IS NOT NULL RETURN n, 3 AS turn
}
WITH n, turn WHERE n.importId = $id
WITH n ORDER BY turn
RETURN n.scope AS scope, collect([elementId(n), CASE WHEN n:Session THEN n.uid ELSE n.workspace END]) AS items;

// name: drop_imported_items
// A session only loses its description here.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n.scope = $scope AND n.importId = $id
OPTIONAL MATCH (name:Name {uid: CASE WHEN n:Verdict THEN n.uid END})
WITH collect(n) AS nodes, collect(DISTINCT name.block) AS blocks,
     collect(CASE WHEN n:Checkpoint THEN n.id END) AS checkpoints,
     collect(CASE WHEN n:Session THEN n.uid END) AS sessions
FOREACH (n IN [n IN nodes WHERE n:Session] | REMOVE n.title, n.metadata, n.importId)
FOREACH (n IN [n IN nodes WHERE NOT n:Session] | DELETE n)
RETURN blocks, checkpoints, sessions;

// name: release_unused_sessions
// One with no working memory goes with its last message, and at once if it has none.
UNWIND $uids AS uid
MATCH (session:Session {uid: uid})
USING INDEX SEEK session:Session(uid)
WHERE NOT EXISTS {
  MATCH (n:Slot) USING INDEX SEEK n:Slot(scope, holder, key)
  WHERE n.scope = $scope AND n.holder = uid AND n.key >= ''
} AND NOT EXISTS {
  MATCH (n:Entry) USING INDEX SEEK n:Entry(scope, holder, number)
  WHERE n.scope = $scope AND n.holder = uid AND n.number > 0
} AND NOT EXISTS {
  MATCH (n:Checkpoint) USING INDEX SEEK n:Checkpoint(scope, holder, number)
  WHERE n.scope = $scope AND n.holder = uid AND n.number > 0
}
OPTIONAL MATCH (workspace:Workspace {uid: uid})
USING INDEX SEEK workspace:Workspace(uid)
DELETE workspace
REMOVE session.kept
WITH session WHERE NOT EXISTS { (session)<-[:IN]-() }
DETACH DELETE session;

// name: drop_import
MATCH (import:Import {id: $id})
WHERE import.scope = $scope
DELETE import
FOREACH (entry IN $erasures | CREATE (erasure:Erasure) SET erasure = entry);
