// Candidates for recall. Each query returns one row, which the driver reads fastest.
// The edges that activation follows, and the names of what it lit.

// name: search_index
// parts: names_and_tallies find_candidates

// name: names_and_tallies
// The entities that have one of the query's $keys as a name, what feedback the scopes have had, and
// which servers are judging a write to them.
WITH COLLECT {
  MATCH (name:Name)
  USING INDEX SEEK name:Name(key, scope)
  WHERE name.key IN $keys AND name.scope IN $scopes
  RETURN name
  UNION
  UNWIND $ranges AS range
  MATCH (name:Name)
  USING INDEX SEEK name:Name(key, scope)
  WHERE name.key IN $keys AND name.scope > range[0] AND name.scope < range[1]
  RETURN name LIMIT $limit
} AS names
RETURN COLLECT {
  UNWIND names AS name
  MATCH (entity:Entity {id: name.entity}), (scope:Scope {key: name.scope})
  RETURN [
    entity.id, name.scope, name.key, entity.type, name.speaks,
    COUNT { (entity)<-[:MENTIONS]-() } / (scope.memories + 1.0)
  ]
} AS named, COLLECT {
  MATCH (scope:Scope) WHERE scope.key IN $scopes AND scope.verdicts IS NOT NULL
  RETURN scope.verdicts
} AS tallies, COLLECT {
  MATCH (scope:Scope) WHERE scope.key IN $scopes AND scope.judging IS NOT NULL
  RETURN scope.judging
} AS judging;

// name: memories_then
// Some that were said in each span or just after, and some that tell of an event in it.
UNWIND $spans AS span
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope, span) {
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, position)
  WHERE m.scope = scope.key AND m.position > span[3] AND m.position < span[2]
  RETURN m ORDER BY m.scope, m.position LIMIT $limit
  UNION
  MATCH (t:TemporalFact)
  USING INDEX SEEK t:TemporalFact(scope, position)
  WHERE t.scope = scope.key AND t.position > span[0] AND t.position < span[1]
  WITH t LIMIT $limit
  MATCH (m:Memory)-[:STATES]->(t)
  RETURN m
}
WITH DISTINCT m LIMIT 2 * $limit
RETURN collect(m.uid) AS uids;

// name: find_candidates
// Searches one index, if any, and describes what it finds in the same round trip.
// Lucene's search names the scopes. With a limit it skips most matches unscored. Without one it
// streams them all, best first, so no filter starves it; that runs only if the first fall short.
// The vector index filters scopes and shelves. For a filter that its nearest passages don't meet,
// $chunks hold the memories that do. `seen` below $limit means that the index has no more.
WITH COLLECT {
  UNWIND CASE WHEN NOT $narrows THEN $searches END AS search
  CALL db.index.fulltext.queryNodes('passage_terms', search, {limit: $limit}) YIELD node
  RETURN node
} AS first
WITH COLLECT {
  CALL (first) {
    UNWIND first AS p
    RETURN p
    UNION
    UNWIND CASE WHEN $narrows OR size(first) = $limit THEN $searches END AS search
    CALL db.index.fulltext.queryNodes('passage_terms', search) YIELD node AS p
    RETURN p
  }
  WITH p WHERE p.scope IN $scopes OR p.scope STARTS WITH $subtree
  MATCH (p)-[:OF]->(m)
  WHERE (NOT $narrows OR (m.position > $low AND m.position < $high))
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND CASE WHEN $narrows THEN all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
          AND none(facet IN $excluded WHERE facet IN m.facets)
        ELSE $facets = [] OR m.archivedAt IS NULL END
  RETURN p LIMIT $limit
} AS matching, COLLECT {
  CALL () {
    UNWIND $chains AS scopes
    MATCH (p:Passage)
    SEARCH p IN (VECTOR INDEX passage_vectors FOR $vector
      WHERE p.scope IN scopes AND p.shelf IN $shelves LIMIT $limit) SCORE AS score
    RETURN p, score
    UNION ALL
    UNWIND $ranges AS range
    MATCH (p:Passage)
    SEARCH p IN (VECTOR INDEX passage_vectors FOR $vector
      WHERE p.scope > range[0] AND p.scope < range[1] AND p.shelf IN $shelves LIMIT $limit) SCORE AS score
    RETURN p, score
    UNION ALL
    UNWIND $chunks AS chunk
    MATCH (p:Passage)
    SEARCH p IN (VECTOR INDEX passage_vectors FOR $vector WHERE p.memory IN chunk LIMIT $limit)
    SCORE AS score
    RETURN p, score
  }
  RETURN p ORDER BY score DESC LIMIT $limit
} AS nearest
WITH size(matching + nearest) AS seen, matching + CASE WHEN $narrows THEN COLLECT {
  UNWIND nearest AS p
  MATCH (p)-[:OF]->(m)
  WHERE m.position > $low AND m.position < $high AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
    AND none(facet IN $excluded WHERE facet IN m.facets)
  RETURN p
} ELSE nearest END AS passages
// One that was deleted since the index gave it has no properties.
WITH seen, [each IN [p IN passages | [p.memory, p.start]] WHERE all(part IN each WHERE part IS NOT NULL)] AS found
WITH seen, found, coll.distinct([each IN found | each[0]])[..$pool] AS best
// Each memory's best passage, where that is past its opening.
WITH seen, found, best, $deep + [uid IN coll.distinct([each IN found WHERE each[1] >= $opening | each[0]])
  WHERE uid IN best | head([each IN found WHERE each[0] = uid])] AS deep
// Those memories and $uids, and around the best of them and $seeds: with $reach the turns within two
// steps, and whatever replaced their facts. To those come the latest memories that replaced any of
// them, however indirectly. What is $known is left out, unless it has a deep match.
WITH seen, found, best, deep, COLLECT {
  UNWIND coll.distinct(best[..$seeding] + $seeds) AS uid
  WITH uid WHERE $seeded[uid] IS NULL
  MATCH (m:Memory {uid: uid})
  RETURN m
} AS seeds
WITH seen, found, best, deep, seeds, COLLECT {
  UNWIND seeds AS m
  MATCH (m)-[states:STATES]->(fact:Fact) WHERE NOT states.ended
  WITH m, fact, fact.retractedAt IS NOT NULL OR coalesce(fact.validTo <= $at, false) AS outdated
  RETURN [
    m.uid, fact.id, size([term IN $terms WHERE fact.terms CONTAINS term]), outdated,
    CASE WHEN outdated THEN fact.replacedBy END
  ]
} AS facts
WITH seen, found, facts, deep, COLLECT {
  CALL (best, deep, seeds, facts) {
    UNWIND best + $uids + [fact IN facts WHERE fact[4] IS NOT NULL | fact[4]] AS uid
    WITH uid WHERE $known[uid] IS NULL OR any(each IN deep WHERE each[0] = uid)
    MATCH (m:Memory {uid: uid})
    RETURN m
    UNION
    UNWIND CASE WHEN $reach THEN seeds END AS seed
    MATCH (seed)-[:NEXT*1..2]-(m)
    WHERE $known[m.uid] IS NULL
    RETURN m
  }
  RETURN m
} AS reached
WITH seen, found, facts, deep, reached, COLLECT {
  UNWIND reached AS m
  MATCH (m)-[link:SUPERSEDED_BY|MAYBE_SUPERSEDED_BY]->(next)
  CALL (next) {
    MATCH ANY (next) (()-[step:SUPERSEDED_BY]->() WHERE step.partial IS NULL)* (later)
    WHERE later.position < $high
    RETURN later ORDER BY later.position DESC LIMIT $successors
  }
  RETURN {
    of: m.uid, later: later, marks: type(link) = 'SUPERSEDED_BY', partial: link.partial IS NOT NULL,
    confidence: link.confidence, from: link.passages[0], to: CASE later WHEN next THEN link.passages[1] END,
    terms: CASE WHEN link.terms IS NOT NULL THEN size([term IN $terms WHERE link.terms CONTAINS term]) END
  }
} AS replaced
WITH seen, found, facts, reached, replaced, deep + [each IN replaced WHERE each.to >= $opening | [each.later.uid, each.to]] AS deep
WITH seen, found, facts, replaced, COLLECT {
  UNWIND coll.distinct(reached + [each IN replaced WHERE $known[each.later.uid] IS NULL | each.later]) AS m
  WITH m, m.uid AS uid, m.position AS position
  WHERE (m.scope IN $scopes OR m.scope STARTS WITH $subtree) AND m.shelf IN $shelves
    AND position > $low AND position < $high AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND CASE WHEN $narrows THEN all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
          AND none(facet IN $excluded WHERE facet IN m.facets)
        ELSE $facets = [] OR m.archivedAt IS NULL END
  RETURN [
    uid, position, m.sessionUid, m.card, m.worth,
    [(previous)-[:NEXT]->(m) | [previous.uid, EXISTS { ()-[:NEXT]->(previous) }]],
    [(m)<-[:OF]-(p:Passage) WHERE p.start < $opening OR [uid, p.start] IN deep OR p.start = m.firstStart
      | [p.card, p.sketch]]
  ]
} AS candidates
RETURN seen, found, facts, candidates, [each IN replaced | [
  each.of, each.later.uid, each.marks, each.confidence, each.partial, each.from, each.to, each.terms
]] AS successors, COLLECT {
  UNWIND CASE WHEN $subtree IS NOT NULL OR EXISTS {
    MATCH (scope:Scope) WHERE scope.key IN $scopes AND scope.verdicts IS NOT NULL
  } THEN candidates END AS candidate
  MATCH (m:Memory {uid: candidate[0]})
  WHERE EXISTS { (m)<-[:RATES]-() }
  UNWIND coll.distinct($scopes + m.scope) AS scope
  MATCH (r:Reputation {key: scope + m.uid})
  RETURN [m.uid, r.record]
} AS reputations;

// name: read_hits
// Only what `memory_from` reads, since the driver is slow to make each time that it is sent.
UNWIND $hits AS hit
MATCH (m:Memory {uid: hit[0]})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
MATCH (m)<-[:OF]-(p:Passage {start: hit[1]})
RETURN collect([p.start, p.text, p.heading, m {
  .* /* as read */,
  updatedAt: CASE WHEN m.revision > 1 THEN m.updatedAt END
}]) AS hits;

// name: read_excerpts
// For a cross-encoder: each passage with its speaker and heading, and the end of the turn before it.
UNWIND $hits AS hit
MATCH (m:Memory {uid: hit[0]})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
MATCH (m)<-[:OF]-(p:Passage {start: hit[1]})
RETURN collect([hit, m.speaker, p.text, p.heading, head([
  (previous)-[:NEXT]->(m) WHERE previous.expiresAt IS NULL OR previous.expiresAt > $now
  | right(previous.text, $before)
])]) AS excerpts;

// name: links_from
// Up to $limit edges of each wanted type from each node. Only facts that hold at $at pass it on,
// and memories said by then. An entity and its namesakes in the ancestors are one node.
CALL () {
  UNWIND $memories AS key
  MATCH (m:Memory {uid: key})
  CALL (m) {
    MATCH (m)-[:NEXT]-(other) WHERE 'conversation' IN $types
    RETURN 'conversation' AS type, other, null AS edge, 1 AS degree
    UNION ALL
    MATCH (m)-[:MENTIONS]->(other) WHERE 'mention' IN $types
    RETURN 'mention' AS type, other, null AS edge, COUNT { (m)-[:MENTIONS]->() } AS degree LIMIT $limit
    UNION ALL
    MATCH (m)-[:STATES]->(other:Fact) WHERE 'fact' IN $types
    RETURN 'fact' AS type, other, null AS edge, 1 AS degree LIMIT $limit
    UNION ALL
    MATCH (m)-[edge:ASSOCIATED {kind: 'memories'}]-(other) WHERE 'association' IN $types
    RETURN 'association' AS type, other, edge, 1 AS degree LIMIT $limit
  }
  RETURN 'memory' AS kind, key, type, other, edge, degree
  UNION ALL
  UNWIND $entities AS key
  MATCH (named:Entity {id: key})
  UNWIND coll.distinct($scopes + named.scope) AS scope
  MATCH (e:Entity {scope: scope, key: named.key})
  WHERE named.scope STARTS WITH scope OR named.scope IN $scopes
  CALL (e) {
    MATCH (e)<-[:MENTIONS]-(other:Memory) WHERE 'mention' IN $types
    RETURN 'mention' AS type, other, null AS edge, COUNT { (e)<-[:MENTIONS]-() } AS degree LIMIT $limit
    UNION ALL
    MATCH (e)<-[:ABOUT]-(other:Fact) WHERE 'fact' IN $types
    RETURN 'fact' AS type, other, null AS edge, COUNT { (e)<-[:ABOUT]-() } AS degree LIMIT $limit
    UNION ALL
    MATCH (e)-[edge:ASSOCIATED]-(other) WHERE 'association' IN $types
    RETURN 'association' AS type, other, edge, COUNT { (e)-[:ASSOCIATED]-() } AS degree LIMIT $limit
    UNION ALL
    MATCH (e)-[:SIMILAR_TO]-(other) WHERE 'similarity' IN $types
    RETURN 'similarity' AS type, other, null AS edge, COUNT { (e)-[:SIMILAR_TO]-() } AS degree LIMIT $limit
  }
  RETURN 'entity' AS kind, key, type, other, edge, degree
  UNION ALL
  UNWIND $facts AS key
  MATCH (f:Fact {id: key})
  CALL (f) {
    MATCH (f)-[:ABOUT]->(other) RETURN other, 1 AS degree
    UNION ALL
    MATCH (f)<-[:STATES]-(other:Memory) RETURN other, f.support AS degree LIMIT $limit
  }
  RETURN 'fact' AS kind, key, 'fact' AS type, other, null AS edge, degree
}
WITH *
WHERE (other.scope IN $scopes OR other.scope STARTS WITH $subtree)
  AND (other.expiresAt IS NULL OR other.expiresAt > $now)
  AND (edge IS NULL OR edge.fadesAt > $now)
  AND (NOT other:Memory OR (other.archivedAt IS NULL AND other.position < $high))
  AND (NOT other:Fact OR (
    other.retractedAt IS NULL AND other.validFrom <= $at AND (other.validTo IS NULL OR other.validTo > $at)))
RETURN collect([
  kind, key, CASE WHEN other:Memory THEN 'memory' WHEN other:Fact THEN 'fact' ELSE 'entity' END,
  coalesce(other.uid, other.id), type, degree,
  edge {.anchorWeight, .anchoredAt, .rate, .slowRate, .slowUntil}
]) AS links;

// name: label_nodes
CALL () {
  UNWIND $memories AS key MATCH (n:Memory {uid: key}) RETURN key, n
  UNION ALL
  UNWIND $entities AS key MATCH (n:Entity {id: key}) RETURN key, n
  UNION ALL
  UNWIND $facts AS key MATCH (n:Fact {id: key}) RETURN key, n
  UNION ALL
  UNWIND $cues AS key MATCH (n:Cue {id: key}) RETURN key, n
}
WITH key, n WHERE n.scope IN $scopes OR n.scope STARTS WITH $subtree
RETURN collect([key, n.id, n.scope, coalesce(n.name, n.caption)]) AS labels;
