// The edges that activation follows, and the names of what it lit.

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
