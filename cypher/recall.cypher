// Candidates for recall. Each query returns one row, which the driver reads fastest.

// name: nearest_passages
// The scope is filtered inside the index. `seen` below $limit means that no more exist.
CALL () {
  MATCH (p:Passage)
  SEARCH p IN (VECTOR INDEX passage_vectors FOR $vector WHERE p.scope IN $scopes LIMIT $limit)
  SCORE AS score
  RETURN p, score
  UNION ALL
  UNWIND $ranges AS range
  MATCH (p:Passage)
  SEARCH p IN (VECTOR INDEX passage_vectors FOR $vector
    WHERE p.scope > range[0] AND p.scope < range[1] LIMIT $limit) SCORE AS score
  RETURN p, score
}
WITH p, score ORDER BY score DESC LIMIT $limit
MATCH (p)-[:OF]->(m:Memory)
WITH p, m, score,
     m.position > $low AND m.position < $high AND (m.expiresAt IS NULL OR m.expiresAt > $now)
     AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets)) AS matches
RETURN count(*) AS seen, collect(CASE WHEN matches THEN [m.uid, p.uid] END) AS found;

// name: nearest_passages_among
// For a filter that the nearest passages don't meet: $chunks hold the memories that do.
UNWIND $chunks AS chunk
MATCH (p:Passage)
SEARCH p IN (VECTOR INDEX passage_vectors FOR $vector WHERE p.memory IN chunk LIMIT $limit)
SCORE AS score
WITH p, score ORDER BY score DESC LIMIT $limit
RETURN count(*) AS seen, collect([p.memory, p.uid]) AS found;

// name: keyword_passages
// $search names the scopes. Lucene streams its matches best first, so no filter starves this.
CALL db.index.fulltext.queryNodes('passage_terms', $search) YIELD node AS p, score
WHERE p.scope IN $scopes OR p.scope STARTS WITH $subtree
MATCH (p)-[:OF]->(m:Memory)
WHERE m.position > $low AND m.position < $high AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
WITH p, m, score LIMIT $limit
RETURN count(*) AS seen, collect([m.uid, p.uid]) AS found;

// name: describe_candidates
// The candidates, and around the best of them ($seeds) the turns within two steps and whatever
// replaced their facts. Seeds that no index found must meet the filter too. Each comes with its passages:
// how near they are to the query, and which of its $terms they have.
CALL () {
  UNWIND $uids AS uid
  MATCH (m:Memory {uid: uid})
  RETURN m
  UNION
  UNWIND $seeds AS uid
  MATCH (seed:Memory {uid: uid})
  CALL (seed) {
    MATCH (seed)-[:NEXT*0..2]-(m:Memory) RETURN m
    UNION ALL
    MATCH (seed)-[:STATES]->(fact:Fact) WHERE fact.validTo <= $now
    MATCH (m:Memory {uid: fact.replacedBy}) RETURN m
  }
  WITH m
  WHERE m.position > $low AND m.position < $high AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
  RETURN m
}
WITH m WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
CALL (m) {
  MATCH (m)<-[:OF]-(p:Passage)
  WHERE m.passages <= 8 OR p.uid IN $passages[m.uid] OR p.start = 0
  WITH p, ' ' + p.terms + ' ' AS terms
  RETURN collect([
    p.uid, 2 * vector.similarity.cosine(p.embedding, $vector) - 1, size(terms),
    [index IN range(0, size($terms) - 1) WHERE terms CONTAINS $terms[index]]
  ]) AS passages
}
RETURN collect([
  m.uid, passages, m.sessionUid, head([(previous)-[:NEXT]->(m) | previous.uid]),
  m.sessionUid IS NOT NULL AND NOT EXISTS { ()-[:NEXT]->()-[:NEXT]->(m) },
  m.speaker, m.position, m.offset, m.length, m.passages, m.asks, m.personal,
  [(m)-[states:STATES]->(fact:Fact) WHERE NOT states.ended | [
    size([term IN $terms WHERE fact.terms CONTAINS term]),
    fact.retractedAt IS NOT NULL OR coalesce(fact.validTo <= $now, false), fact.replacedBy
  ]],
  m.importance, m.salience,
  CASE WHEN EXISTS { (m)<-[:RATES]-() } THEN COLLECT {
    UNWIND coll.distinct($scopes + m.scope) AS scope
    MATCH (r:Reputation {key: scope + m.uid})
    RETURN r.record
  } ELSE [] END
]) AS candidates;

// name: read_hits
UNWIND $passages AS uid
MATCH (p:Passage {uid: uid})-[:OF]->(m:Memory)
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
RETURN collect([p.uid, p.text, m {.*, facets: null, reading: null, counted: null}]) AS hits;
