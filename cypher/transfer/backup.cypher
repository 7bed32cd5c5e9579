// Copying nodes out, each with the relationships that leave it, and in again.
// Neo4j reuses ids, so a node's name in a copy is its id and whatever else tells it apart.

// name: tenant_ids
// admin: a backup takes every tenant
MATCH (tenant:Tenant)
RETURN tenant.id AS id ORDER BY id;

// name: hold_scope
// Waits for the scope's writer, and keeps the next ones out. `salt` is null if it was erased.
MATCH (scope:Scope {key: $scope})
SET scope.locked = true
REMOVE scope.locked
RETURN scope.salt AS salt, scope.writes AS writes, scope.arrivals AS arrivals, scope.erasing AS erasing;

// name: hold_workspaces
MATCH (workspace:Workspace) USING INDEX SEEK workspace:Workspace(scope, uid)
WHERE workspace.scope = $scope AND workspace.uid > ''
SET workspace.locked = true
REMOVE workspace.locked;

// name: copy_scope_body
// What only changes under the scope's lock.
CALL () {
  MATCH (n:Memory) USING INDEX SEEK n:Memory(scope, position)
  WHERE n.scope = $scope AND n.position >= '' RETURN n
  UNION ALL
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, position)
  WHERE m.scope = $scope AND m.position >= ''
  MATCH (m)<-[:OF]-(n:Passage|Revision|Statement) RETURN n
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
  MATCH (n:Folder) USING INDEX SEEK n:Folder(scope, uri)
  WHERE n.scope = $scope AND n.uri >= '' RETURN n
  UNION ALL
  MATCH (n:Completion) USING INDEX SEEK n:Completion(scope, id)
  WHERE n.scope = $scope AND n.id >= '' RETURN n
  UNION ALL
  MATCH (n:Import) USING INDEX SEEK n:Import(scope, position)
  WHERE n.scope = $scope AND n.position >= '' RETURN n
  UNION ALL
  MATCH (n:Event) USING INDEX SEEK n:Event(scope, number)
  WHERE n.scope = $scope AND n.number >= 0 RETURN n
}
RETURN [elementId(n), n.scope, n.uid, n.id] AS name, labels(n) AS labels, properties(n) AS properties,
       [(n)-[e]->(far) | [type(e), [elementId(far), far.scope, far.uid, far.id], properties(e)]] AS edges;

// name: copy_scope_head
// What also changes under a workspace's lock alone.
CALL () {
  MATCH (n:Scope {key: $scope}) RETURN n
  UNION ALL
  MATCH (n:Erasure {place: $place}) RETURN n
  UNION ALL
  MATCH (n:Workspace) USING INDEX SEEK n:Workspace(scope, uid)
  WHERE n.scope = $scope AND n.uid > '' RETURN n
  UNION ALL
  MATCH (n:Slot) USING INDEX SEEK n:Slot(scope, holder, key)
  WHERE n.scope = $scope AND n.holder > '' AND n.key >= '' RETURN n
  UNION ALL
  MATCH (n:Entry) USING INDEX SEEK n:Entry(scope, holder, number)
  WHERE n.scope = $scope AND n.holder > '' AND n.number > 0 RETURN n
  UNION ALL
  MATCH (n:Checkpoint) USING INDEX SEEK n:Checkpoint(scope, holder, number)
  WHERE n.scope = $scope AND n.holder > '' AND n.number > 0 RETURN n
}
RETURN [elementId(n), n.scope, n.uid, n.id] AS name, labels(n) AS labels, properties(n) AS properties,
       [(n)-[e]->(far) | [type(e), [elementId(far), far.scope, far.uid, far.id], properties(e)]] AS edges;

// name: copy_tenant
CALL () {
  MATCH (n:Key) WHERE n.tenant = $tenant AND n.id IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:Tenant {id: $tenant}) RETURN n
}
RETURN [elementId(n), n.scope, n.uid, n.id] AS name, labels(n) AS labels, properties(n) AS properties,
       [(n)-[e]->(far) | [type(e), [elementId(far), far.scope, far.uid, far.id], properties(e)]] AS edges;

// name: copy_all_but
// admin: so that a label which the queries above don't know is copied too
MATCH (n) WHERE none(label IN labels(n) WHERE label IN $labels)
RETURN [elementId(n), n.scope, n.uid, n.id] AS name, labels(n) AS labels, properties(n) AS properties,
       [(n)-[e]->(far) | [type(e), [elementId(far), far.scope, far.uid, far.id], properties(e)]] AS edges;

// name: name_installation
MATCH (store:Store {name: 'synaptome'})
WHERE store.id IS NULL
SET store.locked = true
REMOVE store.locked
SET store.id = coalesce(store.id, randomUUID());

// name: any_node_but
// admin: whether a restore may begin
MATCH (n) WHERE none(label IN labels(n) WHERE label IN $labels)
RETURN labels(n) AS labels LIMIT 1;

// name: begin_restore
MATCH (store:Store {name: 'synaptome'})
SET store.restoring = $token;

// name: clear_restored
// admin: what a restore that was cut off left behind
MATCH (:Store {name: 'synaptome', restoring: $token})
MATCH (n) WHERE NOT n:Store
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS dropped;

// name: restore_store
MATCH (store:Store {name: 'synaptome', restoring: $token})
SET store = $properties, store.restoring = $token;

// name: restore_nodes
// A plain SET would store a vector in twice the space.
MATCH (:Store {name: 'synaptome', restoring: $token})
UNWIND $batch.nodes AS row
CREATE (n:$(row.labels))
SET n = row.properties
WITH n, row
CALL (n, row) {
  UNWIND keys(row.vectors) AS key
  CALL db.create.setNodeVectorProperty(n, key, row.vectors[key])
}
RETURN row.name AS name, elementId(n) AS id;

// name: restore_edges
MATCH (:Store {name: 'synaptome', restoring: $token})
UNWIND $batch.edges AS row
MATCH (source) WHERE elementId(source) = row.source
MATCH (target) WHERE elementId(target) = row.target
CREATE (source)-[e:$(row.type)]->(target)
SET e = row.properties;

// name: drop_bare_feedback
// As in `drop_sources`, it goes with the last memory that it is about.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n:Cue|Reputation|Receipt|TrackRecord AND NOT EXISTS { (n)--() }
DELETE n;

// name: end_restore
MATCH (store:Store {name: 'synaptome', restoring: $token})
REMOVE store.restoring
RETURN true AS ended;
