// Hebbian edges. `times`, `causes` and `sources` are an edge's pulses, and all else follows from
// them. `weight`, `tier` and `potentiation` are as last written down.
// Communities. One is no more than an id that its members share, so erasing leaves nothing of it.

// name: read_edges
// Those with $ids, all those of the entities in $around, and those of an entity in $withdrawn that
// one of its sources activated. For each of $sampled: its number of mentions, and how often some
// of those also mention its partners.
OPTIONAL MATCH (scope:Scope {key: $scope})
RETURN scope.memories AS memories, COLLECT {
  CALL () {
    UNWIND $ids AS id
    MATCH ()-[e:ASSOCIATED {id: id}]->()
    RETURN e
    UNION
    UNWIND $around AS id
    MATCH (:Entity {id: id})-[e:ASSOCIATED]-()
    RETURN e
    UNION
    UNWIND keys($withdrawn) AS id
    MATCH (:Entity {id: id})-[e:ASSOCIATED]-()
    WHERE any(source IN e.sources WHERE source IN $withdrawn[id])
    RETURN e
  }
  RETURN e {.id, .kind, .source, .target, .times, .causes, .sources, .tier, .potentiation, .faded}
} AS edges, COLLECT {
  UNWIND keys($sampled) AS id
  MATCH (entity:Entity {id: id})
  RETURN [id, COUNT { (entity)<-[:MENTIONS]-() }, COLLECT {
    MATCH (entity)<-[:MENTIONS]-(source)
    WITH source LIMIT $sample
    MATCH (source)-[:MENTIONS]->(other)
    WHERE other.id IN $sampled[id]
    WITH other.id AS partner, count(*) AS together
    RETURN [partner, together]
  }]
} AS samples;

// name: write_edges
// Then each node that gained an edge keeps its $kept longest-lived ones, and the $newcomers latest
// of the rest. A cue goes with its last edge.
CALL () {
  UNWIND $changed AS row
  MATCH ()-[e:ASSOCIATED {id: row.id}]->()
  SET e += row
}
CALL () {
  UNWIND $created AS row
  CALL (row) {
    WHEN row.kind = 'entities' THEN {
      MATCH (a:Entity {id: row.source}) MATCH (b:Entity {id: row.target}) RETURN a, b
    }
    WHEN row.kind = 'memories' THEN {
      MATCH (a:Memory {uid: row.source}) MATCH (b:Memory {uid: row.target}) RETURN a, b
    }
    ELSE {
      MATCH (a:Cue {id: row.source}) MATCH (b:Memory {uid: row.target}) RETURN a, b
    }
  }
  CREATE (a)-[e:ASSOCIATED]->(b)
  SET e = row, e.scope = $scope
}
CALL () {
  UNWIND $formed AS id
  MATCH (a)-[:ASSOCIATED {id: id}]->(b)
  UNWIND [a, b] AS node
  WITH DISTINCT node
  WHERE node.scope = $scope AND COUNT { (node)-[:ASSOCIATED]-() } > $kept + $newcomers
  CALL (node) {
    MATCH (node)-[e:ASSOCIATED]-()
    WHERE e.scope = $scope AND e.fadesAt > $now AND NOT e.id IN $dropped
    WITH e ORDER BY e.fadesAt DESC, e.id SKIP $kept
    RETURN e ORDER BY e.anchoredAt DESC, e.id SKIP $newcomers
  }
  RETURN collect(DISTINCT e.id) AS evicted
}
CALL (evicted) {
  UNWIND $dropped + evicted AS id
  MATCH (source)-[e:ASSOCIATED {id: id}]->()
  DELETE e
  WITH DISTINCT source
  WHERE source:Cue AND NOT EXISTS { (source)--() }
  DELETE source
}
RETURN evicted;

// name: due_edges
MATCH ()-[e:ASSOCIATED]->()
USING INDEX SEEK e:ASSOCIATED(scope, dueAt)
WHERE e.scope = $scope AND e.dueAt <= $now
WITH e ORDER BY e.scope, e.dueAt SKIP $skip LIMIT $limit
RETURN collect(
  e {.id, .kind, .source, .target, .times, .causes, .sources, .tier, .potentiation, .faded}
) AS edges;

// name: orphaned_entities
// Those of $ids whose edges have all faded, with when the first formed and the last faded.
UNWIND $ids AS id
MATCH (entity:Entity {id: id})-[e:ASSOCIATED]-()
WITH entity, min(e.times[0]) AS linkedSince, max(e.fadesAt) AS orphanedAt
WHERE orphanedAt <= $now
RETURN linkedSince, orphanedAt, COLLECT {
  MATCH (entity)<-[:MENTIONS]-(m:Memory)
  RETURN m.uid ORDER BY m.position DESC LIMIT $limit
} AS memories
ORDER BY orphanedAt;

// name: strongest_edges
// Ordered by their weight at $at, which a cursor carries so that pages agree.
CALL () {
  MATCH (scope:Scope)
  WHERE $nodes IS NULL AND (scope.key IN $scopes OR scope.key STARTS WITH $subtree)
  MATCH ()-[e:ASSOCIATED]->()
  USING INDEX SEEK e:ASSOCIATED(scope, fadesAt)
  WHERE e.scope = scope.key AND e.fadesAt > $now
  RETURN e
  UNION
  UNWIND $nodes AS id
  MATCH (:Entity {id: id})-[e:ASSOCIATED]-()
  RETURN e
  UNION
  UNWIND $nodes AS uid
  MATCH (:Memory {uid: uid})-[e:ASSOCIATED]-()
  RETURN e
}
WITH e, endNode(e) AS target
WHERE e.fadesAt > $now AND e.kind IN $kinds AND (e.scope IN $scopes OR e.scope STARTS WITH $subtree)
  AND (target.scope IN $horizon OR target.scope STARTS WITH $home)
  AND all(node IN [startNode(e), target] WHERE CASE WHEN node:Entity
    THEN EXISTS { (node)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
    ELSE node.expiresAt IS NULL OR node.expiresAt > $now END)
WITH e, coll.max([0, $at - e.anchoredAt.epochMillis]) / 86400000.0 AS days,
     coll.max([0, e.slowUntil.epochMillis - e.anchoredAt.epochMillis]) / 86400000.0 AS slowDays
WITH e, e.anchorWeight * exp(-e.rate * days + (e.rate - e.slowRate) * coll.min([days, slowDays])) AS weight
WITH e, toString(toInteger(2e9 - weight * 1e9)) + e.id AS position ORDER BY position
WITH collect([position, e]) AS found
RETURN size(found) AS count, [each IN [each IN found WHERE each[0] > $after][..$limit] | [
  each[0], properties(each[1]),
  [node IN [startNode(each[1]), endNode(each[1])] | [node.id, coalesce(node.name, node.caption)]]
]] AS items;

// name: edge_statistics
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH ()-[e:ASSOCIATED]->()
USING INDEX SEEK e:ASSOCIATED(scope, fadesAt)
WHERE e.scope = scope.key AND e.fadesAt > $now
RETURN e.kind AS kind, e.tier AS tier, e.potentiation AS potentiation, count(*) AS count,
       avg(e.weight) AS weight
ORDER BY kind, tier, potentiation;

// name: entity_degrees
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (entity:Entity)
USING INDEX SEEK entity:Entity(scope, key)
WHERE entity.scope = scope.key AND entity.key >= ''
WITH COUNT { (entity)-[e:ASSOCIATED]-() WHERE e.fadesAt > $now } AS degree
RETURN degree, count(*) AS entities;

// name: live_associations
MATCH (one)-[e:ASSOCIATED]->(other)
USING INDEX SEEK e:ASSOCIATED(scope, fadesAt)
WHERE e.scope = $scope AND e.fadesAt > $now AND e.kind = 'entities'
WITH one, other, e ORDER BY e.scope DESC, e.fadesAt DESC LIMIT $limit
RETURN collect([one.id, other.id, e.anchorWeight]) AS edges;

// name: read_membership
MATCH (scope:Scope {key: $scope})
RETURN scope.communityState AS state, COLLECT {
  MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, community)
  WHERE e.scope = $scope AND e.community >= ''
  RETURN [e.id, e.community]
} AS members;

// name: write_membership
MATCH (scope:Scope {key: $scope})
SET scope.communityState = $state
WITH scope
UNWIND $members AS row
MATCH (e:Entity {id: row[0]})
SET e.community = row[1];

// name: list_communities
MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, community)
WHERE e.scope = $scope AND e.community >= ''
  AND EXISTS { (e)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
WITH e.community AS id, count(*) AS size WHERE size >= $smallest
RETURN collect([id, size]) AS communities;

// name: communities_of_entities
UNWIND $ids AS id
MATCH (entity:Entity {id: id})
WHERE entity.scope IN $scopes OR entity.scope STARTS WITH $subtree
WITH entity.scope AS scope, entity.community AS community, collect(id) AS entities
MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, community)
WHERE e.scope = scope AND e.community = community
  AND EXISTS { (e)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
WITH scope, community, entities, count(*) AS size WHERE size >= $smallest
RETURN scope, community AS id, entities, size;

// name: members_of_communities
UNWIND $ids AS id
MATCH (e:Entity) USING INDEX SEEK e:Entity(scope, community)
WHERE e.scope = $scope AND e.community = id
  AND EXISTS { (e)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
WITH id, e, COUNT {
  (e)-[edge:ASSOCIATED]-(other:Entity) WHERE edge.fadesAt > $now AND other.community = id
} AS degree
ORDER BY degree DESC, e.key, e.id
WITH id, collect(e) AS members
RETURN id, size(members) AS count,
       [e IN members[$skip..][..$limit] | e {.id, .scope, .key, .name, .type, .aliases}] AS items;
