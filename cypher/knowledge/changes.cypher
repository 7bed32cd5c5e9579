// Which memories replace which. A SUPERSEDED_BY link marks its source as out of date, and
// MAYBE_SUPERSEDED_BY only orders recall. The judge's links have the two statements, as `earlier`
// and `later`. A link without them is a caller's word for the whole memory.

// name: withdraw_replacements
// Under the lock of $scope, for memories that are revised or `erased`. Those that replaced them are
// judged again, since they may now replace others. Returns those that they had replaced.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})
WITH m, [(old)-[l:SUPERSEDED_BY|REJECTED]->(m) WHERE l.relation = 'SUPERSEDED_BY' | old.uid] AS replaced
FOREACH (later IN [(m)-[:SUPERSEDED_BY|MAYBE_SUPERSEDED_BY]->(later) WHERE later.matched | later] |
  SET later.judgeAt = $now, later.judgeRound = later.judgeRound + 1)
FOREACH (link IN [(m)-[l:SUPERSEDED_BY|MAYBE_SUPERSEDED_BY|REJECTED]-() WHERE $erased OR l.status = 'inferred' | l] |
  DELETE link)
FOREACH (statement IN [(m)<-[:OF]-(s:Statement) | s] | DETACH DELETE statement)
RETURN coll.distinct(coll.flatten(collect(replaced))) AS replaced;

// name: reject_replacements
// Under the lock of $scope. A statement that a caller says was never so has replaced nothing.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})<-[link:SUPERSEDED_BY|MAYBE_SUPERSEDED_BY]-(old)
WHERE link.status = 'inferred' AND link.later CONTAINS $words
CREATE (old)-[:REJECTED {relation: 'SUPERSEDED_BY', status: 'rejected', confidence: 0.0}]->(m)
DELETE link
RETURN collect(old.uid) AS upheld;

// name: summarise_again
// Under the lock of $scope. What was generated from these turns may quote what is out of date.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})-[:IN]->(session:Session)
FOREACH (made IN COLLECT { MATCH (m)<-[:DERIVED_FROM]-{1,2}(made) WHERE made.shelf = 'digest' RETURN made } |
  SET made.expiresAt = $now)
SET session.summariseAt = $now, session.layersAt = $now,
    session.summarisedBefore = CASE WHEN m.position < session.summarisedBefore
      THEN m.position ELSE session.summarisedBefore END;

// name: successors_of_memories
// Those that it is linked to, and those that closed its facts, the latest first.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
RETURN m.id AS id, COLLECT {
  CALL (m) {
    MATCH (m)-[:SUPERSEDED_BY]->(later) RETURN later
    UNION
    MATCH (m)-[states:STATES]->(f:Fact) WHERE f.validTo <= $now AND NOT states.ended
    MATCH (later:Memory {uid: f.closedBy}) WHERE later <> m
    RETURN later
  }
  WITH later WHERE later.expiresAt IS NULL OR later.expiresAt > $now
  RETURN later {.*, facets: null, reading: null, counted: null} ORDER BY later.position DESC LIMIT $limit
} AS successors;

// name: superseded_memories
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE (m.scope IN $scopes OR m.scope STARTS WITH $subtree) AND (EXISTS {
  (m)-[:SUPERSEDED_BY]->(later) WHERE later.expiresAt IS NULL OR later.expiresAt > $now
} OR EXISTS {
  (m)-[states:STATES]->(f:Fact)
  WHERE f.retractedAt IS NOT NULL OR (f.validTo <= $now AND NOT states.ended)
})
RETURN m.id AS id;
