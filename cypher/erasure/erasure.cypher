// Erasing for good.

// name: select_for_erasure
// Expired memories are included. It begins at $uids or $entities when it can.
CALL () {
  UNWIND CASE WHEN $uids IS NULL AND $entities IS NULL THEN $scope END AS whole
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, position)
  WHERE m.scope = whole AND m.position > $low AND m.position < $high
  RETURN m
  UNION
  UNWIND $uids AS uid
  MATCH (m:Memory {uid: uid})
  RETURN m
  UNION
  UNWIND CASE WHEN $uids IS NULL THEN $entities END AS id
  MATCH (:Entity {id: id})<-[:MENTIONS]-(m:Memory)
  RETURN m
}
WITH m
WHERE m.scope = $scope AND m.position > $low AND m.position < $high
  AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
  AND m.shelf IN $shelves AND none(facet IN $excluded WHERE facet IN m.facets)
  AND ($importanceBelow IS NULL OR m.importance < $importanceBelow)
  AND ($entities IS NULL OR any(id IN [(m)-[:MENTIONS]->(entity) | entity.id] WHERE id IN $entities))
RETURN collect([m.id, COUNT { (m)<-[:OF]-(:Revision) }]) AS memories,
       collect(CASE WHEN m.hidden THEN m.id END) AS hidden;

// name: read_assertions
MATCH (assertion:Assertion)
USING INDEX SEEK assertion:Assertion(scope, position)
WHERE assertion.scope = $scope AND assertion.position > ''
RETURN assertion.uid AS uid, assertion.caption AS text,
       [(assertion)-[:MENTIONS]->(entity) | entity.id] AS entities;

// name: read_texts
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})
RETURN m.id AS id, [n IN [m] + [(m)<-[:OF]-(revision:Revision) | revision] | n {
  .number, .text, .kind, .details, .speaker, .tags, .metadata, .givenEntities, .reason, .changedBy,
  .session, .externalId, .agentId, .runId
}] AS contents;

// name: drop_revisions
FOREACH (entry IN $erasures | CREATE (erasure:Erasure) SET erasure = entry)
WITH true AS noted
UNWIND $revisions AS row
MATCH (:Memory {uid: row[0], scope: $scope})<-[:OF]-(revision:Revision {number: row[1]})
DETACH DELETE revision;

// name: unplace_memories
// So that no lookup of a neighbour finds one that is about to go.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
REMOVE m.turn, m.causalPosition;

// name: drop_sources
// What feedback left, in any scope, goes with the last memory that it is about.
CALL () {
  UNWIND $uids AS uid
  MATCH (assertion:Assertion {uid: uid, scope: $scope})
  DETACH DELETE assertion
}
CALL () {
  UNWIND $uids AS uid
  MATCH (m:Memory {uid: uid, scope: $scope})
  WITH m, m.hidden AS hidden, [(m)<-[:ASSOCIATED|RATES|RETURNED]-(other:Cue|Reputation|Receipt|TrackRecord) | other] AS others
  FOREACH (part IN [(m)<-[:OF]-(part) | part] | DETACH DELETE part)
  DETACH DELETE m
  RETURN count(*) - count(hidden) AS dropped, coll.distinct(coll.flatten(collect(others))) AS others
}
FOREACH (other IN [other IN others WHERE NOT EXISTS { (other)--() }] | DELETE other)
WITH dropped
MATCH (scope:Scope {key: $scope})
SET scope.memories = scope.memories - dropped
FOREACH (entry IN $erasures | CREATE (erasure:Erasure) SET erasure = entry);

// name: expired_memories
// Of every tenant, for the job that erases them.
MATCH (m:Memory)
USING INDEX SEEK m:Memory(expiresAt, uid)
WHERE m.expiresAt <= $now AND m.uid IS NOT NULL
RETURN m.scope AS scope, m.id AS id LIMIT $limit;

// name: expired_in_scope
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, expiresAt)
WHERE m.scope = $scope AND m.expiresAt <= $now
WITH m SKIP $skip LIMIT $limit
RETURN collect(m.id) AS ids;

// name: scope_keys
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
RETURN scope.key AS key;

// name: begin_wipe
// Deleting the workspaces waits for their writers, and sends later ones to the scope's lock.
MATCH (scope:Scope {key: $scope})
SET scope.erasing = true
FOREACH (entry IN $erasures | CREATE (erasure:Erasure) SET erasure = entry)
WITH scope
MATCH (workspace:Workspace) USING INDEX SEEK workspace:Workspace(scope, uid)
WHERE workspace.scope = $scope AND workspace.uid > ''
DELETE workspace;

// name: unfinished_wipes
MATCH (scope:Scope {erasing: true})
RETURN scope.key AS key;

// name: wipe_some
// Every other label that has a `scope` must be reached from here, and a test checks that each is.
CALL () {
  MATCH (n:Memory) USING INDEX SEEK n:Memory(scope, position)
  WHERE n.scope = $scope AND n.position >= '' RETURN n
  UNION ALL
  MATCH (n:Assertion) USING INDEX SEEK n:Assertion(scope, position)
  WHERE n.scope = $scope AND n.position >= '' RETURN n
  UNION ALL
  MATCH (n:Fact) USING INDEX SEEK n:Fact(scope, predicate)
  WHERE n.scope = $scope AND n.predicate >= '' RETURN n
  UNION ALL
  MATCH (n:TemporalFact) USING INDEX SEEK n:TemporalFact(scope, position)
  WHERE n.scope = $scope AND n.position >= '' RETURN n
  UNION ALL
  MATCH (n:Entity) USING INDEX SEEK n:Entity(scope, key)
  WHERE n.scope = $scope AND n.key >= '' RETURN n
  UNION ALL
  MATCH (n:Name) USING INDEX SEEK n:Name(scope, block)
  WHERE n.scope = $scope AND n.block >= '' RETURN n
  UNION ALL
  MATCH (n:Verdict) USING INDEX SEEK n:Verdict(scope, entity)
  WHERE n.scope = $scope AND n.entity >= '' RETURN n
  UNION ALL
  MATCH (n:Term) USING INDEX SEEK n:Term(scope, name)
  WHERE n.scope = $scope AND n.name >= '' RETURN n
  UNION ALL
  MATCH (n:Cue) USING INDEX SEEK n:Cue(scope, id)
  WHERE n.scope = $scope AND n.id >= '' RETURN n
  UNION ALL
  MATCH (n:Reputation) USING INDEX SEEK n:Reputation(scope, key)
  WHERE n.scope = $scope AND n.key >= '' RETURN n
  UNION ALL
  MATCH (n:TrackRecord) USING INDEX SEEK n:TrackRecord(scope, key)
  WHERE n.scope = $scope AND n.key >= '' RETURN n
  UNION ALL
  MATCH (n:Receipt) USING INDEX SEEK n:Receipt(scope, id)
  WHERE n.scope = $scope AND n.id >= '' RETURN n
  UNION ALL
  MATCH (n:Policy) USING INDEX SEEK n:Policy(scope, kind)
  WHERE n.scope = $scope AND n.kind >= '' RETURN n
  UNION ALL
  MATCH (n:Session) USING INDEX SEEK n:Session(scope, name)
  WHERE n.scope = $scope AND n.name >= '' RETURN n
  UNION ALL
  MATCH (n:Slot) USING INDEX SEEK n:Slot(scope, holder, key)
  WHERE n.scope = $scope AND n.holder > '' AND n.key >= '' RETURN n
  UNION ALL
  MATCH (n:Entry) USING INDEX SEEK n:Entry(scope, holder, number)
  WHERE n.scope = $scope AND n.holder > '' AND n.number > 0 RETURN n
  UNION ALL
  MATCH (n:Checkpoint) USING INDEX SEEK n:Checkpoint(scope, holder, number)
  WHERE n.scope = $scope AND n.holder > '' AND n.number > 0 RETURN n
  UNION ALL
  MATCH (n:Folder) USING INDEX SEEK n:Folder(scope, uri)
  WHERE n.scope = $scope AND n.uri >= '' RETURN n
  UNION ALL
  MATCH (n:Completion) USING INDEX SEEK n:Completion(scope, id)
  WHERE n.scope = $scope AND n.id >= '' RETURN n
  UNION ALL
  MATCH (n:Import) USING INDEX SEEK n:Import(scope, position)
  WHERE n.scope = $scope AND n.position >= '' RETURN n
  UNION ALL
  MATCH (n:Relay) USING INDEX SEEK n:Relay(scope) WHERE n.scope = $scope RETURN n
  UNION ALL
  MATCH (n:Listener) USING INDEX SEEK n:Listener(scope) WHERE n.scope = $scope RETURN n
  UNION ALL
  MATCH (n:Event) USING INDEX SEEK n:Event(scope, number)
  WHERE n.scope = $scope AND n.number >= 0 RETURN n
}
WITH n LIMIT $limit
WITH collect(n) AS nodes
WITH nodes, [n IN nodes WHERE n:Memory|Assertion|Cue|Session|Slot|Entry | [
  labels(n)[0], [name IN $names | CASE WHEN n:Cue OR name <> 'text' THEN n[name] END]
]] AS doomed, COLLECT {
  UNWIND nodes AS n
  MATCH (n)<-[:ASSOCIATED|RATES|RETURNED]-(other:Cue|Reputation|Receipt|TrackRecord)
  WHERE other.scope <> $scope
  RETURN DISTINCT other
} AS others
FOREACH (n IN nodes | FOREACH (part IN [(n)<-[:OF]-(part) | part] | DETACH DELETE part) DETACH DELETE n)
WITH nodes, doomed, others
FOREACH (other IN [other IN others WHERE NOT EXISTS { (other)--() }] | DELETE other)
RETURN size(nodes) AS dropped, doomed;

// name: end_wipe
MATCH (scope:Scope {key: $scope})
DELETE scope;

// name: drop_pinned_keys
// Unpinned keys belong to the tenant, not to its root scope, and go only with it: $unpinned.
MATCH (key:Key)
WHERE key.tenant = $tenant AND key.id IS NOT NULL
  AND (key.home IN $scopes OR key.home STARTS WITH $subtree) AND ($unpinned OR key.pin <> '')
WITH collect(key) AS keys, collect(key.id) AS ids
WHERE keys <> [] OR $unpinned
FOREACH (key IN keys | DELETE key)
CREATE (erasure:Erasure)
SET erasure = $erasure, erasure.marks = $erasure.marks + ids;

// name: drop_tenant
MATCH (tenant:Tenant {id: $tenant})
DELETE tenant;
