// Writing facts. Each STATES edge holds one source's evidence, and a group of facts is recomputed
// from all of its edges. These run under the lock of $scope.

// name: read_groups
UNWIND $groups AS group
MATCH (fact:Fact {group: group})
RETURN collect(fact {
  .id, .state, closed: fact.validTo IS NOT NULL, retracted: fact.retractedAt IS NOT NULL,
  edges: [(fact)<-[states:STATES]-() | [elementId(states), states.evidence]]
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
MATCH (fact:Fact {id: row.id}) WHERE fact.distilled
SET fact.distilled = fact.retractedAt IS NULL AND fact.minSupport <= COUNT {
  MATCH (fact)<-[states:STATES]-(m:Memory) WHERE NOT states.ended AND m.at <= $now - fact.minAge
  RETURN DISTINCT m
};

// name: fact_asserted_by
MATCH (:Assertion {uid: $uid})-[:STATES]->(fact:Fact)
RETURN fact.id AS id;
