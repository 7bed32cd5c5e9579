// Storing the records of an export. Each adds only what $scope lacks, so each can run again, and
// all but `existing_memories` run under its lock. Most return how many they `added`.

// name: load_scope
// It takes the export's salt, and so its ids, only while it has no hash of its own.
MATCH (scope:Scope {key: $scope})
WITH scope, NOT EXISTS { (:Scope {salt: $salt}) } AND NOT EXISTS {
  MATCH (n:Memory) USING INDEX SEEK n:Memory(scope, position) WHERE n.scope = $scope AND n.position >= ''
} AND NOT EXISTS {
  MATCH (n:Assertion) USING INDEX SEEK n:Assertion(scope, position) WHERE n.scope = $scope AND n.position >= ''
} AND NOT EXISTS {
  MATCH (n:Verdict) USING INDEX SEEK n:Verdict(scope, entity) WHERE n.scope = $scope AND n.entity >= ''
} AND NOT EXISTS {
  MATCH (n:Cue) USING INDEX SEEK n:Cue(scope, id) WHERE n.scope = $scope AND n.id >= ''
} AND NOT EXISTS {
  MATCH (n:Reputation) USING INDEX SEEK n:Reputation(scope, key) WHERE n.scope = $scope AND n.key >= ''
} AND NOT EXISTS {
  MATCH (n:TrackRecord) USING INDEX SEEK n:TrackRecord(scope, key) WHERE n.scope = $scope AND n.key >= ''
} AS adopts
SET scope.salt = CASE WHEN adopts THEN coalesce($salt, scope.salt) ELSE scope.salt END,
    scope.createdAt = CASE WHEN $createdAt < scope.createdAt THEN $createdAt ELSE scope.createdAt END,
    scope.verdicts = CASE WHEN $tally IS NULL THEN scope.verdicts ELSE [
      n IN range(0, size($tally) - 1) | coll.max([coalesce(scope.verdicts[n], 0), $tally[n]])
    ] END;

// name: existing_memories
// Whichever scope has them.
CALL () {
  UNWIND $uids AS uid
  MATCH (m:Memory {uid: uid})
  RETURN m
  UNION
  UNWIND $externalUids AS uid
  MATCH (m:Memory {externalUid: uid})
  RETURN m
}
RETURN collect([m.id, m.scope, m.externalId, m.revision]) AS found;

// name: existing_assertions
UNWIND $uids AS uid
MATCH (assertion:Assertion {uid: uid})
WHERE assertion.scope = $scope
RETURN collect(uid) AS found;

// name: existing_sessions
UNWIND $uids AS uid
MATCH (:Session {uid: uid})
RETURN collect(uid) AS found;

// name: existing_entities
UNWIND keys($names) AS key
MATCH (name:Name {uid: $names[key]})
RETURN collect([key, name.entity]) AS found;

// name: load_verdicts
UNWIND $rows AS row
WITH row WHERE NOT EXISTS { (:Verdict {uid: row.uid}) }
MERGE (verdict:Verdict {uid: row.uid})
SET verdict.scope = $scope, verdict.entity = row.entity, verdict.caption = 'merged or split',
    verdict.importId = row.importId
RETURN count(*) AS added;

// name: load_sessions
UNWIND $rows AS row
WITH row WHERE NOT EXISTS { (:Session {uid: row.uid}) }
MERGE (session:Session {uid: row.uid})
SET session += row, session.scope = $scope
RETURN count(*) AS added;

// name: load_memories
// What a write has no place for.
UNWIND $rows AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
SET m += row, m.llmAt = CASE WHEN row.llmReading IS NULL THEN m.llmAt END
WITH max(m.arrival) AS last
MATCH (scope:Scope {key: $scope}) WHERE scope.arrivals < last
SET scope.arrivals = last;

// name: load_revisions
UNWIND $rows AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
WHERE row.revision.number < m.revision
  AND NOT EXISTS { (m)<-[:OF]-(:Revision {number: row.revision.number}) }
CREATE (revision:Revision)-[:OF]->(m)
SET revision = row.revision
RETURN count(*) AS added;

// name: load_assertions
MATCH (scope:Scope {key: $scope})
SET scope.arrivals = coll.max([scope.arrivals, $last])
WITH scope
UNWIND $rows AS row
CREATE (assertion:Assertion)
SET assertion = row, assertion.scope = $scope;

// name: load_links
// One at a time, so that each sees those before it: none closes a cycle or is a second parent.
UNWIND $rows AS row
MATCH (source:Memory {uid: row.source, scope: $scope})
MATCH (target:Memory {uid: row.target, scope: $scope})
CALL (row, source, target) {
  WITH * WHERE CASE row.relation
    WHEN 'CHILD_OF' THEN NOT EXISTS { (source)-[:CHILD_OF]->() }
      AND NOT (EXISTS { (source)<-[:CHILD_OF]-() } AND EXISTS { (target)-[:CHILD_OF*]->(source) })
    WHEN 'DERIVED_FROM' THEN NOT EXISTS { (source)-[:DERIVED_FROM]->(target) }
      AND NOT (EXISTS { (source)<-[:DERIVED_FROM]-() } AND EXISTS { (target)-[:DERIVED_FROM*]->(source) })
    ELSE NOT EXISTS { (source)-[:COVERS]->(target) } END
  CREATE (source)-[link:$(row.relation)]->(target)
  SET link.quotes = CASE row.relation WHEN 'DERIVED_FROM' THEN row.quotes END
  RETURN 1 AS made
}
RETURN count(made) AS added;

// name: load_lineage
// A caller's verdict replaces inferred links, and nothing else is replaced.
UNWIND $rows AS row
MATCH (source:Memory {uid: row.source, scope: $scope})
MATCH (target:Memory {uid: row.target, scope: $scope})
WITH row, source, target,
     [(source)-[link]->(other) WHERE other.uid = row.target AND link.status IS NOT NULL | link] AS old
WHERE all(link IN old WHERE CASE link.status WHEN row.status THEN link.relation <> row.relation
  ELSE link.status = 'inferred' END)
FOREACH (link IN [link IN old WHERE link.status <> row.status] | DELETE link)
CREATE (source)-[link:$(row.label) {relation: row.relation, confidence: row.confidence, status: row.status}]->(target)
SET link += row.replacement
RETURN count(*) AS added;

// name: load_reputations
UNWIND $rows AS row
MATCH (m:Memory {uid: row.memory})
WHERE NOT EXISTS { (:Reputation {key: $scope + row.memory}) }
CREATE (:Reputation {key: $scope + row.memory, scope: $scope, record: row.record, caption: row.caption})-[:RATES]->(m)
RETURN count(*) AS added;

// name: load_track_records
UNWIND $rows AS row
MATCH (m:Memory {uid: row.memory})
WHERE NOT EXISTS { (:TrackRecord {key: $scope + ' ' + row.memory}) }
CREATE (:TrackRecord {
  key: $scope + ' ' + row.memory, scope: $scope, caption: 'outcomes', counts: row.counts, repeats: []
})-[:RATES]->(m)
RETURN count(*) AS added;

// name: load_workspaces
// One that is there only has its counters raised, so that no number is given out twice.
UNWIND $rows AS row
OPTIONAL MATCH (session:Session {uid: row.uid})
WITH row, session, NOT EXISTS { (:Workspace {uid: row.uid}) } AS new
WHERE row.own OR session IS NOT NULL
MERGE (workspace:Workspace {uid: row.uid})
ON CREATE SET workspace.scope = $scope, workspace.caption = 'working memory',
              workspace.version = 0, workspace.entries = 0, workspace.checkpoints = 0,
              workspace.open = row.own OR session.state = 'open', workspace.writtenAt = row.writtenAt,
              workspace.changed = row.changed,
              workspace.episodeAt = CASE WHEN row.changed AND session.state <> 'open' THEN $now END
SET workspace.locked = true
SET workspace.version = coll.max([workspace.version, row.version]),
    workspace.entries = coll.max([workspace.entries, row.entries]),
    workspace.checkpoints = coll.max([workspace.checkpoints, row.checkpoints])
REMOVE workspace.locked
RETURN count(CASE WHEN new THEN 1 END) AS added;

// name: load_checkpoints
UNWIND $rows AS row
MATCH (workspace:Workspace {uid: row.workspace})
WHERE NOT EXISTS { (:Checkpoint {scope: $scope, holder: row.holder, number: row.number}) }
SET workspace.checkpoints = coll.max([workspace.checkpoints, row.number])
CREATE (checkpoint:Checkpoint)
SET checkpoint = row, checkpoint.scope = $scope
RETURN count(*) AS added;

// name: existing_holders
// Of each workspace that is there: itself, and its checkpoints.
UNWIND $workspaces AS uid
MATCH (:Workspace {uid: uid})
RETURN collect([uid, [uid] + COLLECT {
  MATCH (checkpoint:Checkpoint)
  USING INDEX SEEK checkpoint:Checkpoint(scope, holder, number)
  WHERE checkpoint.scope = $scope AND checkpoint.holder = uid AND checkpoint.number > 0
  RETURN checkpoint.id
}]) AS found;

// name: load_slots
UNWIND $rows AS row
MATCH (workspace:Workspace {uid: row.workspace})
WHERE NOT EXISTS { (:Slot {scope: $scope, holder: row.holder, key: row.key}) }
SET workspace.version = coll.max([workspace.version, toInteger(row.versioned[0])])
CREATE (slot:Slot)
SET slot = row, slot.scope = $scope
RETURN count(*) AS added;

// name: load_entries
UNWIND $rows AS row
MATCH (workspace:Workspace {uid: row.workspace})
WHERE NOT EXISTS { (:Entry {scope: $scope, holder: row.holder, number: row.number}) }
SET workspace.entries = coll.max([workspace.entries, row.number])
CREATE (entry:Entry)
SET entry = row, entry.scope = $scope
RETURN count(*) AS added;
