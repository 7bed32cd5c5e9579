// Reading facts.

// name: find_facts
// $start names where to begin; the other conditions narrow that. With $asOf, only what held then,
// as far as was known at $knownAt. Along a chain of scopes an inner fact shadows an outer one,
// unless the outer one is authoritative.
// Each scope or subject is a lane, whose index gives its facts in order from $from on. So no more
// than $most of a lane are read. `count` is of those that were.
UNWIND CASE WHEN $start IN ['scopes', 'unsettled'] THEN COLLECT {
  MATCH (scope:Scope) WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree RETURN scope.key
} WHEN $start = 'subjects' THEN $subjects ELSE [''] END AS lane
CALL (lane) {
  CALL (lane) {
    UNWIND CASE $start WHEN 'scopes' THEN [lane] END AS scope
    CALL (scope) {
      MATCH (f:Fact)
      USING INDEX SEEK f:Fact(scope, position)
      WHERE f.scope = scope AND f.position > $from
        AND ($matches IS NULL OR size([term IN $terms WHERE f.terms CONTAINS term]) = $matches)
      RETURN f ORDER BY f.scope, f.position
    }
    RETURN f
    UNION ALL
    UNWIND CASE $start WHEN 'subjects' THEN [lane] END AS subject
    CALL (subject) {
      MATCH (f:Fact)
      USING INDEX SEEK f:Fact(subjectId, position)
      WHERE f.subjectId = subject AND f.position > $from
      RETURN f ORDER BY f.subjectId, f.position
    }
    RETURN f
    UNION ALL
    UNWIND CASE $start WHEN 'unsettled' THEN [lane] END AS scope
    MATCH (f:Fact)
    USING INDEX SEEK f:Fact(scope, settledFrom)
    WHERE f.scope = scope AND f.settledFrom > $settledBy
    RETURN f
    UNION ALL
    UNWIND CASE $start WHEN 'ids' THEN $ids END AS id
    MATCH (f:Fact {id: id})
    RETURN DISTINCT f
    UNION ALL
    UNWIND CASE $start WHEN 'entities' THEN $entities END AS id
    MATCH (:Entity {id: id})<-[:ABOUT]-(f:Fact)
    RETURN DISTINCT f
    UNION ALL
    UNWIND CASE $start WHEN 'search' THEN [$search] END AS search
    CALL db.index.fulltext.queryNodes('fact_terms', search, $searching) YIELD node AS f, score
    WHERE round(score) > $above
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
  RETURN f, matches LIMIT $most
}
WITH f, CASE WHEN $limit > 0 THEN toString(999 - matches) + f.position END AS position
WITH count(*) AS count, collect(CASE WHEN position > $after THEN [position, f] END) AS found
RETURN count, COLLECT {
  UNWIND found AS each
  WITH each[0] AS position, each[1] AS f ORDER BY position LIMIT $limit
  MATCH (subject:Entity {id: f.subjectId})
  RETURN f {.*, terms: null, within: null, gist: null, position: position, subject: subject.name}
  ORDER BY position
} AS items;

// name: best_fact_matches
// The score is a fact's number of terms. No fact is read.
CALL db.index.fulltext.queryNodes('fact_terms', $search, {limit: $limit}) YIELD score
RETURN count(*) AS count, toInteger(round(min(score))) AS fewest;

// name: count_settled_facts
// Those that hold for good from $settledBy on. Only the others are read, to take them off a search.
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
WITH sum(CASE WHEN $search IS NULL THEN COUNT {
  MATCH (f:Fact) USING INDEX SEEK f:Fact(scope, settledFrom)
  WHERE f.scope = scope.key AND f.settledFrom <= $settledBy
} ELSE -COUNT {
  MATCH (f:Fact) USING INDEX SEEK f:Fact(scope, settledFrom)
  WHERE f.scope = scope.key AND f.settledFrom > $settledBy
    AND any(term IN $terms WHERE f.terms CONTAINS term)
} END) AS count
RETURN count + COUNT {
  UNWIND CASE WHEN $search IS NOT NULL THEN [$search] END AS search
  CALL db.index.fulltext.queryNodes('fact_terms', search) YIELD score
  RETURN score
} AS count;

// name: facts_of_memories
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
WITH m, COLLECT {
  MATCH (m)-[:STATES]->(f:Fact), (subject:Entity {id: f.subjectId})
  RETURN DISTINCT f {.*, terms: null, within: null, gist: null, subject: subject.name} AS fact
  ORDER BY fact.position
} AS facts
RETURN m.id AS id, size(facts) AS count, [f IN facts WHERE f.position > $after][..$limit] AS items;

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
