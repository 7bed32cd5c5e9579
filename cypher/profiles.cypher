// People's profiles.

// name: list_people
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope) {
  MATCH (entity:Entity)
  USING INDEX SEEK entity:Entity(scope, key)
  WHERE entity.scope = scope.key AND entity.key > $after AND entity.type = 'PERSON'
    AND EXISTS { (entity)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
  RETURN entity ORDER BY entity.scope, entity.key LIMIT $limit
}
WITH entity.key AS key, min(entity.name) AS name ORDER BY key LIMIT $limit
RETURN collect(name) AS names;

// name: start_of_latest_events
// The position after which these entities have $limit events.
UNWIND $entities AS id
MATCH (:Entity {id: id})<-[:ABOUT]-(t:TemporalFact)
WHERE t.expiresAt IS NULL OR t.expiresAt > $now
WITH DISTINCT t ORDER BY t.position DESC SKIP $limit LIMIT 1
RETURN coalesce(max(t.position), '') AS position;

// name: doubted_facts
// Each source of such a fact may be out of date, and a later one states a fact like it.
UNWIND keys($ids) AS id
MATCH (f:Fact {id: id})
WHERE NOT EXISTS {
  MATCH (f)<-[:STATES]-(source)
  WHERE NOT EXISTS {
    MATCH (source)-[link:MAYBE_SUPERSEDED_BY]->()-[:STATES]->(other:Fact)
    WHERE link.confidence >= $least AND link.earlier[0] CONTAINS f.object
      AND other <> f AND $ids[other.id] AND other.subjectId = f.subjectId
      AND (other.predicate = f.predicate OR other.object = f.object)
  }
}
RETURN collect(id) AS ids;
