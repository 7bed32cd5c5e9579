// Names, callers' verdicts on them, and the entities that they add up to. A Name counts how its
// key is used. These run under the lock of $scope.

// name: read_names
// Those with these blocks, entities or uids, the verdicts on them, and all other names of any
// entity that they have or could come to have. Each of $blocksIfNew is a uid and its block.
CALL () {
  UNWIND $blocks + COLLECT {
    UNWIND $blocksIfNew AS row
    WITH row WHERE NOT EXISTS { MATCH (:Name {uid: row[0]}) }
    RETURN DISTINCT row[1]
  } AS block
  MATCH (name:Name)
  USING INDEX SEEK name:Name(scope, block)
  WHERE name.scope = $scope AND name.block = block
  RETURN name
  UNION
  UNWIND $uids AS uid
  MATCH (name:Name {uid: uid})
  RETURN name
}
WITH collect(name) AS asked
WITH asked, coll.distinct([name IN asked | name.uid] + coalesce($uids, [])) AS uids
WITH asked, uids, COLLECT {
  UNWIND uids AS uid
  MATCH (verdict:Verdict {uid: uid})
  RETURN [uid, verdict.entity]
} AS verdicts
WITH asked, verdicts, COLLECT {
  UNWIND $entities + uids + [name IN asked | name.entity] + [each IN verdicts | each[1]] AS id
  WITH DISTINCT id
  MATCH (member:Name {entity: id})
  RETURN member
} AS members
RETURN [name IN coll.distinct(asked + members) | name {.uid, .key, .entity, .usages}] AS names, verdicts;

// name: write_names
CALL () {
  UNWIND $unused AS uid
  MATCH (name:Name {uid: uid})
  DELETE name
}
UNWIND $names AS row
MERGE (name:Name {uid: row.uid})
SET name += row, name.scope = $scope;

// name: write_entities
// A renamed entity loses the links and the vectors of its old name, and is due for new ones.
UNWIND $entities AS row
MERGE (entity:Entity {id: row.id})
WITH entity, row, coalesce(entity.name <> row.name OR entity.type <> row.type, true) AS renamed
SET entity += row, entity.scope = $scope
WITH entity WHERE renamed
SET entity.linkedBy = ''
FOREACH (old IN [(entity)-[link:SIMILAR_TO]-() | link] | DELETE old)
FOREACH (slot IN [key IN keys(entity) WHERE key STARTS WITH 'embed'] | REMOVE entity[slot]);

// name: drop_entities
UNWIND $ids AS id
MATCH (entity:Entity {id: id})
DETACH DELETE entity;

// name: write_verdicts
// A verdict holds only hashes, so it outlives its name without revealing it.
CALL () {
  MATCH (verdict:Verdict)
  USING INDEX SEEK verdict:Verdict(scope, entity)
  WHERE verdict.scope = $scope AND verdict.entity IN keys($merged)
  SET verdict.entity = $merged[verdict.entity]
}
UNWIND keys($verdicts) AS uid
MERGE (verdict:Verdict {uid: uid})
SET verdict.scope = $scope, verdict.entity = $verdicts[uid], verdict.caption = 'merged or split',
    verdict.importId = null;
