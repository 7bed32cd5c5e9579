// Writing facts. Each STATES edge holds one source's evidence, and a group of facts is recomputed
// from all of its edges, unless it is only repeated. These run under the lock of $scope.

// name: read_groups
// A group comes with `stances` and `saidAt` if all that is new to it are plain repeats. If they are
// later than all of its facts and each has an open one to join, gists stand in for the edges.
UNWIND $groups AS row
MATCH (fact:Fact {group: row.group})
WITH row, collect(fact) AS facts
WITH facts, coalesce(
  all(fact IN facts WHERE fact.saidUntil < row.saidAt)
  AND all(stance IN row.stances WHERE stance IN [fact IN facts | fact.openStance]), false
) AS repeated
UNWIND facts AS fact
RETURN collect(fact {
  .id, .state, .group, closed: fact.validTo IS NOT NULL, retracted: fact.retractedAt IS NOT NULL,
  repeated: repeated, gist: CASE WHEN repeated THEN fact.gist END,
  edges: COLLECT {
    UNWIND CASE WHEN repeated THEN [] ELSE [fact] END AS whole
    MATCH (whole)<-[states:STATES]-()
    RETURN [elementId(states), states.evidence]
  }
}) AS facts;

// name: write_facts
CALL () {
  UNWIND keys($unstated) AS id
  MATCH (:Fact {id: id})<-[states:STATES]-()
  WHERE elementId(states) IN $unstated[id]
  DELETE states
}
CALL () {
  UNWIND $dropped AS id
  MATCH (fact:Fact {id: id})
  DETACH DELETE fact
}
CALL () {
  UNWIND $facts AS row
  MERGE (fact:Fact {id: row.id})
  SET fact += row, fact.scope = $scope, fact.within = $within
  FOREACH (old IN [(fact)-[about:ABOUT]->() | about] | DELETE old)
  WITH fact
  UNWIND coll.distinct([fact.subjectId, fact.objectId]) AS id
  MATCH (entity:Entity {id: id})
  CREATE (fact)-[:ABOUT]->(entity)
}
CALL () {
  UNWIND $stated AS row
  MATCH (fact:Fact {id: row.fact})
  CALL (row) {
    MATCH (source:Memory {uid: row.source}) RETURN source
    UNION ALL
    MATCH (source:Assertion {uid: row.source}) RETURN source
  }
  CREATE (source)-[:STATES {evidence: row.evidence, ended: row.ended}]->(fact)
}
// Only a job marks a fact distilled, but the mark goes as soon as its support does.
UNWIND $facts AS row
MATCH (fact:Fact {id: row.id}) WHERE fact.distilled AND NOT row.id IN $repeated
SET fact.distilled = fact.retractedAt IS NULL AND fact.minSupport <= COUNT {
  MATCH (fact)<-[states:STATES]-(m:Memory) WHERE NOT states.ended AND m.at <= $now - fact.minAge
  RETURN DISTINCT m
};

// name: fact_asserted_by
MATCH (:Assertion {uid: $uid})-[:STATES]->(fact:Fact)
RETURN fact.id AS id;
