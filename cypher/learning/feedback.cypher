// What feedback leaves in the caller's scope: cues, reputations and tallies. A Cue is a question.
// The writes run under the lock of $scope.

// name: read_judged
RETURN COLLECT {
  UNWIND $memories AS uid
  MATCH (m:Memory {uid: uid})
  WHERE (m.scope IN $scopes OR m.scope STARTS WITH $subtree)
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN m {
    .id, .uid, .scope, .at, .vitals,
    entities: COLLECT { MATCH (m)-[:MENTIONS]->(entity) RETURN entity.id ORDER BY entity.id },
    terms: size([term IN $terms WHERE EXISTS {
      (m)<-[:OF]-(p:Passage) WHERE ' ' + p.terms + ' ' CONTAINS term
    }]),
    reputation: head(COLLECT { MATCH (r:Reputation {key: $scope + uid}) RETURN r.record })
  }
} AS memories;

// name: read_judged_facts
UNWIND $ids AS id
MATCH (f:Fact {id: id})
WHERE (f.scope IN $scopes OR f.scope STARTS WITH $subtree)
  AND (f.expiresAt IS NULL OR f.expiresAt > $now)
RETURN id, [(f)-[:ABOUT]->(entity) WHERE f.scope = $scope | entity.id] AS entities, COLLECT {
  MATCH (f)<-[:STATES]-(m:Memory)
  WHERE m.expiresAt IS NULL OR m.expiresAt > $now
  WITH DISTINCT m
  RETURN m.id ORDER BY m.position DESC LIMIT $limit
} AS memories;

// name: write_reputations
MATCH (scope:Scope {key: $scope})
SET scope.verdicts = [
  index IN range(0, size($tally) - 1) | coalesce(scope.verdicts[index], 0) + $tally[index]
]
WITH scope
UNWIND $reputations AS row
MATCH (m:Memory {uid: row.memory})
MERGE (r:Reputation {key: $scope + row.memory})
SET r.scope = $scope, r.record = row.record, r.caption = row.caption
MERGE (r)-[:RATES]->(m);

// name: read_reputations
// Each in $judge, or else in the memory's own scope.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
MATCH (r:Reputation {key: coalesce($judge, m.scope) + uid})
RETURN m.id AS id, r.record AS record;

// name: read_verdicts
MATCH (scope:Scope)
WHERE (scope.key IN $scopes OR scope.key STARTS WITH $subtree) AND scope.verdicts IS NOT NULL
RETURN collect(scope.verdicts) AS tallies;

// name: write_cue
// `slot` says whose vector it has: a job embeds any cue that lacks the embedder's.
MERGE (cue:Cue {id: $id})
ON CREATE SET cue.scope = $scope, cue.slot = -1
SET cue.text = $text, cue.embedded = $embedded, cue.caption = left($text, 80), cue.names = $names
WITH cue WHERE $vector IS NOT NULL AND cue.slot <> $number
SET cue.slot = $number
WITH cue
CALL db.create.setNodeVectorProperty(cue, 'embedding', $vector);

// name: stale_cues
// Of every tenant, for the job that embeds them.
CALL () {
  MATCH (cue:Cue) WHERE cue.slot < $number RETURN cue
  UNION ALL
  MATCH (cue:Cue) WHERE cue.slot > $number RETURN cue
}
RETURN cue.id AS id, cue.embedded AS text LIMIT $limit;

// name: embed_cues
UNWIND $cues AS row
MATCH (cue:Cue {id: row.id})
FOREACH (old IN $retired | REMOVE cue[old])
SET cue.slot = $number
WITH cue, row
CALL db.create.setNodeVectorProperty(cue, 'embedding', row.vector);

// name: create_cue_index
CREATE VECTOR INDEX cue_vectors IF NOT EXISTS
FOR (cue:Cue) ON cue.embedding WITH [cue.scope]
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions,
  `vector.similarity_function`: 'cosine',
  `vector.quantization.type`: 'none'
}};

// name: nearest_cues
// The earlier questions that are like this one, and their edges. One that names somebody or
// something teaches nothing to a question that doesn't.
CALL () {
  MATCH (cue:Cue)
  SEARCH cue IN (VECTOR INDEX cue_vectors FOR $vector WHERE cue.scope IN $scopes LIMIT $limit)
  SCORE AS score
  RETURN cue, score
  UNION ALL
  UNWIND $ranges AS range
  MATCH (cue:Cue)
  SEARCH cue IN (VECTOR INDEX cue_vectors FOR $vector
    WHERE cue.scope > range[0] AND cue.scope < range[1] LIMIT $limit) SCORE AS score
  RETURN cue, score
}
WITH cue, 2 * score - 1 AS likeness
WHERE likeness > $unlike AND (cue.names = [] OR any(name IN cue.names WHERE name IN $terms))
MATCH (cue)-[e:ASSOCIATED]->()
WHERE e.fadesAt > $now
RETURN collect([
  cue.id, e.target, likeness, e.kind = 'warning',
  e {.anchorWeight, .anchoredAt, .rate, .slowRate, .slowUntil}
]) AS lessons;

// name: read_questions
// The callers' words that a scope holds besides its memories.
CALL () {
  MATCH (n:Cue) USING INDEX SEEK n:Cue(scope, id) WHERE n.scope = $scope AND n.id > '' RETURN n
  UNION ALL
  MATCH (n:Receipt) USING INDEX SEEK n:Receipt(scope, id)
  WHERE n.scope = $scope AND n.id > '' AND n.text IS NOT NULL RETURN n
}
RETURN n.id AS id, n.text AS text;

// name: drop_questions
UNWIND $ids AS id
CALL (id) {
  MATCH (n:Cue {id: id}) RETURN n
  UNION ALL
  MATCH (n:Receipt {scope: $scope, id: id}) RETURN n
}
DETACH DELETE n;

// name: write_receipt
// A receipt stands for a tracked recall, or for feedback that must count only once.
MERGE (receipt:Receipt {scope: $scope, id: $receipt.id})
SET receipt += $receipt
WITH receipt
UNWIND range(0, size($memories) - 1) AS rank
MATCH (m:Memory {uid: $memories[rank]})
CREATE (receipt)-[:RETURNED {rank: rank}]->(m);

// name: read_receipt
MATCH (receipt:Receipt {scope: $scope, id: $id})
WHERE receipt.expiresAt > $now
RETURN receipt {.*} AS receipt, COLLECT {
  MATCH (receipt)-[returned:RETURNED]->(m)
  WHERE m.expiresAt IS NULL OR m.expiresAt > $now
  RETURN m.id ORDER BY returned.rank
} AS memories;

// name: expire_receipts
MATCH (receipt:Receipt)
USING INDEX SEEK receipt:Receipt(scope, expiresAt)
WHERE receipt.scope = $scope AND receipt.expiresAt <= $now
WITH receipt SKIP $skip LIMIT $limit
DETACH DELETE receipt
RETURN count(*) AS count;
