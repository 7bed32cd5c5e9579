// Causal links between the memories of one scope. A rejected one stays, as a REJECTED edge.

// name: causal_successors
// The memories whose causes may change when something changes at these positions.
UNWIND $positions AS position
CALL (position) {
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, causalPosition)
  WHERE m.scope = $scope AND m.causalPosition >= position
  RETURN m ORDER BY m.scope, m.causalPosition LIMIT $limit
}
RETURN collect(DISTINCT m.uid) AS uids;

// name: causal_predecessors
// The speaker is in most memories, so sharing them says nothing.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WITH m,
     [(m)<-[link]-(cause:Memory) WHERE link.status <> 'inferred' | cause] AS judged,
     [(m)-[:MENTIONS]->(entity) WHERE entity.name <> coalesce(m.speaker, $defaultSpeaker) | entity] AS own,
     head([(m)<-[:OF]-(p:Passage) WHERE p.start = m.firstStart | p.embedding]) AS vector
RETURN m.id AS id, m.type AS type, left(m.text, 1000) AS text, size(own) AS entities,
  vector.similarity.cosine(vector, $typical) AS typicality,
  COLLECT {
    MATCH (other:Memory)
    USING INDEX SEEK other:Memory(scope, causalPosition)
    WHERE other.scope = $scope AND other.causalPosition < m.causalPosition
    WITH other ORDER BY other.scope DESC, other.causalPosition DESC LIMIT $limit
    WITH other, m.at.epochSeconds - other.at.epochSeconds AS gap
    WHERE gap <= $window AND NOT other IN judged
    WITH other, gap,
      [(other)-[:MENTIONS]->(entity) WHERE entity.name <> coalesce(other.speaker, $defaultSpeaker) | entity] AS its,
      head([(other)<-[:OF]-(p:Passage) WHERE p.start = other.firstStart | p.embedding]) AS theirs
    RETURN {
      id: other.id, type: other.type, gap: gap, entities: size(its),
      shared: size([entity IN its WHERE entity IN own]),
      nearness: vector.similarity.cosine(vector, theirs),
      typicality: vector.similarity.cosine(theirs, $typical)
    }
  } AS earlier;

// name: replace_inferred_links
CALL () {
  UNWIND $uids AS uid
  MATCH (:Memory {uid: uid})-[link:CAUSED|RESOLVED_BY|INFORMED|TRIGGERED|SUPERSEDED_BY|RELATED_TO]-(:Memory)
  WHERE link.status = 'inferred' AND (endNode(link).uid = uid OR startNode(link).causalPosition IS NULL)
  DELETE link
}
UNWIND $links AS row
MATCH (source:Memory {uid: row.source}), (target:Memory {uid: row.target})
CREATE (source)-[:$(row.relation) {
  relation: row.relation, confidence: row.confidence, status: 'inferred'
}]->(target);

// name: judge_link
// One link for each pair and direction: a caller's verdict replaces whatever was there.
MATCH (source:Memory {uid: $source, scope: $scope}), (target:Memory {uid: $target, scope: $scope})
FOREACH (old IN [(source)-[link]->(other) WHERE other.uid = $target AND link.status IS NOT NULL | link] | DELETE old)
CREATE (source)-[:$($label) {relation: $relation, confidence: $confidence, status: $status}]->(target)
RETURN count(*) AS written;

// name: links_of
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})-[link:CAUSED|RESOLVED_BY|INFORMED|TRIGGERED|SUPERSEDED_BY|RELATED_TO]-(other:Memory)
WHERE (m.scope IN $scopes OR m.scope STARTS WITH $subtree)
  AND (startNode(link) = m) = $forward
  AND (other.expiresAt IS NULL OR other.expiresAt > $now)
RETURN startNode(link).id AS source, endNode(link).id AS target, link {.*} AS link
ORDER BY link.confidence DESC, source, target LIMIT $limit;

// name: lineage_statistics
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = scope.key AND m.position > ''
MATCH (m)-[link:CAUSED|RESOLVED_BY|INFORMED|TRIGGERED|SUPERSEDED_BY|RELATED_TO|REJECTED]->()
RETURN link.relation AS relation, link.status AS status, count(*) AS count,
       avg(link.confidence) AS confidence
ORDER BY relation, status;
