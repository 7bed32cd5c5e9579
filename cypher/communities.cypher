// Communities. One is no more than an id that its members share, so erasing leaves nothing of it.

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
