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
RETURN m.id AS id, m.type AS type, size(own) AS entities,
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
  MATCH (:Memory {uid: uid})-[link:CAUSED|RESOLVED_BY|INFORMED|TRIGGERED|RELATED_TO]-(:Memory)
  WHERE link.status = 'inferred' AND (endNode(link).uid = uid OR startNode(link).causalPosition IS NULL)
  DELETE link
}
UNWIND $links AS row
MATCH (source:Memory {uid: row.source}), (target:Memory {uid: row.target})
CREATE (source)-[:$(row.relation) {
  relation: row.relation, confidence: row.confidence, status: 'inferred'
}]->(target);

// name: judge_links
// A caller's verdict replaces whatever linked the pair in that direction. Two memories can't
// replace each other, so a replacement also ends one that points the other way.
UNWIND $links AS row
CALL (row) {
  MATCH (source:Memory {uid: row.source, scope: $scope}), (target:Memory {uid: row.target, scope: $scope})
  WITH source, target, [(source)-[link]->(other) WHERE other.uid = row.target AND link.status IS NOT NULL
      AND (link.relation = row.relation OR NOT link.relation IN row.spared) | link] AS old,
    [(target)-[link:SUPERSEDED_BY|MAYBE_SUPERSEDED_BY]->(source) WHERE row.label = 'SUPERSEDED_BY' | link] AS opposite
  WITH *, head([link IN old WHERE row.keeps AND link.relation = row.relation AND link.earlier IS NOT NULL | properties(link)]) AS kept
  CREATE (source)-[made:$(row.label)]->(target)
  SET made = coalesce(kept, {})
  SET made.relation = row.relation, made.confidence = row.confidence, made.status = row.status
  FOREACH (link IN old + opposite | DELETE link)
};

// name: links_between
// A faint sign of a change counts only where there is no other link.
MATCH (:Memory {uid: $source, scope: $scope})-[link]->(:Memory {uid: $target})
WHERE link.status IN ['inferred', 'confirmed']
WITH link ORDER BY link.relation <> 'SUPERSEDED_BY'
WITH collect(link) AS links
RETURN [link IN links WHERE size(links) = 1 OR type(link) <> 'MAYBE_SUPERSEDED_BY' | link {.*}] AS links;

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
