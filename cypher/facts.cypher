// Reading facts.

// name: find_facts
// $start names where to begin; the other conditions narrow that. With $asOf, only what held then,
// as far as was known at $knownAt. Along a chain of scopes an inner fact shadows an outer one,
// unless the outer one is authoritative.
CALL () {
  MATCH (scope:Scope)
  WHERE $start = 'scopes' AND (scope.key IN $scopes OR scope.key STARTS WITH $subtree)
  MATCH (f:Fact)
  USING INDEX SEEK f:Fact(scope, predicate)
  WHERE f.scope = scope.key AND f.predicate >= ''
  RETURN f
  UNION
  UNWIND CASE $start WHEN 'ids' THEN $ids END AS id
  MATCH (f:Fact {id: id})
  RETURN f
  UNION
  UNWIND CASE $start WHEN 'entities' THEN coalesce($subjects, $entities) END AS id
  MATCH (:Entity {id: id})<-[:ABOUT]-(f:Fact)
  RETURN f
  UNION
  UNWIND CASE $start WHEN 'search' THEN [$search] END AS search
  CALL db.index.fulltext.queryNodes('fact_terms', search) YIELD node AS f
  RETURN f
}
WITH f, size([term IN coalesce($terms, []) WHERE f.terms CONTAINS term]) AS matches
WHERE (f.scope IN $scopes OR f.scope STARTS WITH $subtree)
  AND (f.expiresAt IS NULL OR f.expiresAt > $now)
  AND ($terms IS NULL OR matches > 0)
  AND ($subjects IS NULL OR f.subjectId IN $subjects)
  AND ($entities IS NULL OR f.subjectId IN $entities OR f.objectId IN $entities)
  AND ($predicates IS NULL OR f.predicate IN $predicates)
  AND ($types IS NULL OR f.type IN $types)
  AND ($knownAt IS NULL OR f.learnedAt <= $knownAt)
  AND ($asOf IS NULL OR (
    f.validFrom <= $asOf
    AND (f.validTo IS NULL OR f.validTo > $asOf OR f.closedAt > $knownAt)
    AND (f.retractedAt IS NULL OR f.retractedAt > $knownAt)
    AND (size($scopes) = 1 OR NOT EXISTS {
      MATCH (other:Fact)
      USING INDEX SEEK other:Fact(topic, scope)
      WHERE other.topic = f.topic AND other.scope IN $scopes AND other.scope <> f.scope
        AND other.validFrom <= $asOf AND (other.validTo IS NULL OR other.validTo > $asOf)
        AND other.retractedAt IS NULL AND (other.expiresAt IS NULL OR other.expiresAt > $now)
        AND (NOT (f.negated OR other.negated) OR toLower(f.object) = toLower(other.object))
        AND CASE WHEN f.scope STARTS WITH other.scope THEN other.authoritative
                 ELSE NOT f.authoritative END
    })))
WITH f, toString(999 - matches) + f.position AS position ORDER BY position
WITH collect({fact: f, position: position}) AS found
RETURN size(found) AS count, COLLECT {
  UNWIND [each IN found WHERE each.position > $after][..$limit] AS each
  WITH each.fact AS f, each.position AS position
  MATCH (subject:Entity {id: f.subjectId})
  RETURN f {.*, terms: null, within: null, position: position, subject: subject.name}
  ORDER BY position
} AS items;

// name: facts_of_memories
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
WITH m, COLLECT {
  MATCH (m)-[:STATES]->(f:Fact), (subject:Entity {id: f.subjectId})
  RETURN DISTINCT f {.*, terms: null, within: null, subject: subject.name} AS fact
  ORDER BY fact.position
} AS facts
RETURN m.id AS id, size(facts) AS count, [f IN facts WHERE f.position > $after][..$limit] AS items;

// name: superseded_memories
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE (m.scope IN $scopes OR m.scope STARTS WITH $subtree) AND EXISTS {
  (m)-[states:STATES]->(f:Fact)
  WHERE f.retractedAt IS NOT NULL OR (f.validTo <= $now AND NOT states.ended)
}
RETURN m.id AS id;

// name: sources_of_facts
UNWIND $ids AS id
MATCH (f:Fact {id: id})
WHERE f.scope IN $scopes OR f.scope STARTS WITH $subtree
WITH id, COLLECT {
  MATCH (f)<-[:STATES]-(m:Memory)
  WHERE m.expiresAt IS NULL OR m.expiresAt > $now
  RETURN DISTINCT m ORDER BY m.position DESC
} AS sources
RETURN id, size(sources) AS count, [
  m IN [m IN sources WHERE m.position < $before][..$limit]
  | m {.*, facets: null, reading: null, counted: null}
] AS items;

// name: evidence_of_fact
MATCH (:Fact {id: $id, scope: $scope})<-[states:STATES]-()
RETURN states.evidence AS evidence;

// name: fact_statistics
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (f:Fact)
USING INDEX SEEK f:Fact(scope, predicate)
WHERE f.scope = scope.key AND f.predicate >= '' AND (f.expiresAt IS NULL OR f.expiresAt > $now)
RETURN f.type AS type,
       CASE WHEN f.retractedAt IS NOT NULL THEN 'retracted'
            WHEN f.validTo <= $now THEN 'closed' ELSE 'holding' END AS state,
       count(*) AS count,
       collect([f.confidence, f.support, f.asserted, f.statedAt.epochMillis]) AS confidences;
