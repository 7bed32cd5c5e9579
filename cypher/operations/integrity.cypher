// Checking that what is derived agrees with the memories, a page at a time, and mending it.
// What mends runs under the lock of $scope.

// name: next_scopes_to_verify
// Of every tenant. A salt orders them, so that the bookmark of a check holds no path.
MATCH (scope:Scope) WHERE scope.salt > $after
RETURN scope.key AS key, scope.salt AS salt, scope.verifying AS verifying
ORDER BY scope.salt LIMIT $limit;

// name: check_derived
// A page of each label that $after names. A cursor is stored, so it is never somebody's name.
CALL () {
  MATCH (n:Passage) USING INDEX SEEK n:Passage(scope, uid)
  WHERE n.scope = $scope AND n.uid > $after.Passage
  WITH n ORDER BY n.scope, n.uid LIMIT $limit
  RETURN 'Passage' AS label, n, n.uid AS cursor, EXISTS { (n)-[:OF]->(:Memory) } AS held
  UNION ALL
  MATCH (n:Fact) USING INDEX SEEK n:Fact(scope, position)
  WHERE n.scope = $scope AND n.position > $after.Fact
  WITH n ORDER BY n.scope, n.position LIMIT $limit
  RETURN 'Fact' AS label, n, n.position AS cursor, EXISTS { (n)<-[:STATES]-() } AS held
  UNION ALL
  MATCH (n:TemporalFact) USING INDEX SEEK n:TemporalFact(scope, position)
  WHERE n.scope = $scope AND n.position > $after.TemporalFact
  WITH n ORDER BY n.scope, n.position LIMIT $limit
  RETURN 'TemporalFact' AS label, n, n.position AS cursor, EXISTS { (n)<-[:STATES]-() } AS held
  UNION ALL
  MATCH (n:Cue) USING INDEX SEEK n:Cue(scope, id)
  WHERE n.scope = $scope AND n.id > $after.Cue
  WITH n ORDER BY n.scope, n.id LIMIT $limit
  RETURN 'Cue' AS label, n, n.id AS cursor, EXISTS { (n)-[:ASSOCIATED]->() } AS held
  UNION ALL
  MATCH (n:Reputation) USING INDEX SEEK n:Reputation(scope, key)
  WHERE n.scope = $scope AND n.key > $after.Reputation
  WITH n ORDER BY n.scope, n.key LIMIT $limit
  RETURN 'Reputation' AS label, n, n.key AS cursor, EXISTS { (n)-[:RATES]->() } AS held
  UNION ALL
  MATCH (n:TrackRecord) USING INDEX SEEK n:TrackRecord(scope, key)
  WHERE n.scope = $scope AND n.key > $after.TrackRecord
  WITH n ORDER BY n.scope, n.key LIMIT $limit
  RETURN 'TrackRecord' AS label, n, n.key AS cursor, EXISTS { (n)-[:RATES]->() } AS held
  UNION ALL
  MATCH (n:Completion) USING INDEX SEEK n:Completion(scope, id)
  WHERE n.scope = $scope AND n.id > $after.Completion
  WITH n ORDER BY n.scope, n.id LIMIT $limit
  RETURN 'Completion' AS label, n, n.id AS cursor, EXISTS { (n)-[:OF]->() } AS held
  UNION ALL
  OPTIONAL MATCH (last:Entity {id: $after.Entity})
  WITH coalesce(last.key, '') AS after WHERE $after.Entity IS NOT NULL
  MATCH (n:Entity) USING INDEX SEEK n:Entity(scope, key)
  WHERE n.scope = $scope AND n.key > after
  WITH n ORDER BY n.scope, n.key LIMIT $limit
  RETURN 'Entity' AS label, n, n.id AS cursor, EXISTS { (n)<-[:MENTIONS]-() } AS held
  UNION ALL
  OPTIONAL MATCH (last:Name {uid: $after.Name})
  WITH coalesce(last.block, '') AS after WHERE $after.Name IS NOT NULL
  MATCH (first:Name) USING INDEX SEEK first:Name(scope, block)
  WHERE first.scope = $scope AND first.block > after
  WITH first ORDER BY first.scope, first.block LIMIT $limit
  WITH DISTINCT first.block AS block
  MATCH (n:Name) USING INDEX SEEK n:Name(scope, block)
  WHERE n.scope = $scope AND n.block = block
  WITH n ORDER BY n.block
  RETURN 'Name' AS label, n, n.uid AS cursor,
         EXISTS { (:Entity {id: n.entity})<-[:MENTIONS]-() } AS held
}
RETURN label, count(*) AS count, last(collect(cursor)) AS last,
       collect(CASE WHEN NOT held THEN elementId(n) END) AS dangling;

// name: drop_dangling
// A fact may have closed another, so a memory of its group is read again. An entity's names go
// with it, or a later mention would find a name that has no entity.
UNWIND $nodes AS id
MATCH (n) WHERE elementId(n) = id AND n.scope = $scope
CALL (n) {
  MATCH (:Fact {group: n.group})<-[:STATES]-(m:Memory)
  WITH m LIMIT 1
  SET m.retryAt = $now
}
WITH collect(n) AS nodes, coll.flatten(collect(COLLECT {
  MATCH (name:Name {entity: n.id}) WHERE n:Entity RETURN name
})) AS names
FOREACH (n IN coll.distinct(nodes + names) | DETACH DELETE n);

// name: stray_parts
// admin: a revision has no index, and a part may have outlived its scope
MATCH (n:Passage|Revision|Statement)
WHERE NOT EXISTS { (n)-[:OF]->(:Memory) } AND ($subtree IS NULL OR n.scope STARTS WITH $subtree)
RETURN elementId(n) AS id, labels(n)[0] AS label, n.scope AS scope;

// name: drop_stray_parts
UNWIND $nodes AS id
MATCH (n:Passage|Revision|Statement) WHERE elementId(n) = id AND NOT EXISTS { (n)-[:OF]->(:Memory) }
DETACH DELETE n;

// name: check_memories
// No vector is owed to an archived memory, or by a new embedder that has yet to reach a passage.
MATCH (store:Store {name: 'synaptome'})
WITH store.fingerprint = $fingerprint AS current, store.reembedAfter AS reached
MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = $scope AND m.position > $after
WITH current, reached, m ORDER BY m.scope, m.position LIMIT $limit
WITH m, [(m)<-[:OF]-(p:Passage) WHERE p.card IS NOT NULL AND p.terms IS NOT NULL | p] AS passages,
     current AND m.archivedAt IS NULL AS embeds, reached
WITH m, passages, [p IN passages WHERE embeds AND (reached IS NULL OR p.uid <= reached)] AS owed
RETURN m.uid AS uid, m.position AS position, m.retryAt IS NOT NULL AS pending,
       size(passages) AS passages, m.card IS NOT NULL AND size(passages) = m.passages AS whole,
       size(owed) AS owed,
       size([p IN owed WHERE p.embedding IS NOT NULL AND p.sketch IS NOT NULL]) AS vectors,
       m.counted AS counted,
       size(coll.flatten([(m)-[mention:MENTIONS]->(:Entity) | mention.names])) AS mentions;

// name: count_in_vector_index
// With recall's own filters. So few passages pass them that any $vector finds them all.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WITH uid, m.shelf AS shelf
CALL (uid, shelf) {
  MATCH (p:Passage)
  SEARCH p IN (VECTOR INDEX passage_vectors FOR $vector
    WHERE p.memory = uid AND p.scope = $scope AND p.shelf = shelf LIMIT $most)
  RETURN count(p) AS count
}
RETURN collect([uid, count]) AS counts;

// name: count_in_keyword_index
// Each passage is looked up in its scope and on its shelf, by its first term.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})<-[:OF]-(p:Passage)
WHERE p.terms IS NOT NULL AND p.uid IS NOT NULL AND $searches[m.shelf] IS NOT NULL
WITH uid, p, $searches[m.shelf] + ' +uid:' + p.uid + CASE p.terms WHEN '' THEN ''
  ELSE ' +terms:"' + split(p.terms, ' ')[0] + '"' END AS search
CALL db.index.fulltext.queryNodes('passage_terms', search, {limit: 1}) YIELD node
WITH uid, p, node WHERE node = p AND p.scope = $scope AND p.memory = uid
WITH uid, count(*) AS count
RETURN collect([uid, count]) AS counts;

// name: surviving_names
UNWIND $uids AS uid
MATCH (:Name {uid: uid})
RETURN collect(uid) AS found;

// name: mend_memories
// The job that finishes pending memories then writes all that is derived from them. It would
// pass over a fact whose state is as it was.
UNWIND $memories AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
SET m.retryAt = $now, m.suspect = true, m.counted = row.counted
FOREACH (fact IN [(m)-[:STATES]->(fact:Fact) | fact] | SET fact.state = '');

// name: queue_memories
MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = $scope AND m.position > $after
WITH m ORDER BY m.scope, m.position LIMIT $limit
SET m.retryAt = coalesce(m.retryAt, $now), m.suspect = true
RETURN count(*) AS count, max(m.position) AS last;

// name: note_verification
// $noted holds `verifying`, while the check is part of the way through, or else its result.
MATCH (scope:Scope {key: $scope})
SET scope += $noted;

// name: note_patrol
MATCH (store:Store {name: 'synaptome'})
SET store.verifyAfter = $after, store.verifyBegan = $began;

// name: storage_statistics
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope) {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, position)
  WHERE m.scope = scope.key AND m.position > ''
  WITH m, [(m)<-[:OF]-(revision:Revision) | size(revision.text)] AS revisions
  RETURN count(*) AS memories, count(m.archivedAt) AS archived,
         count(CASE WHEN m.expiresAt <= $now THEN 1 END) AS expired,
         sum(size(revisions)) AS revisions, sum(COUNT { (m)<-[:OF]-(:Passage) }) AS passages,
         sum(COUNT { (m)<-[:OF]-(p:Passage) WHERE p.sketch IS NOT NULL }) AS vectors,
         sum(reduce(total = m.length, size IN revisions | total + size)) AS characters
}
RETURN sum(memories) AS memories, sum(archived) AS archived, sum(expired) AS expired,
       sum(revisions) AS revisions, sum(passages) AS passages, sum(vectors) AS vectors,
       sum(characters) AS characters, sum(scope.faults) AS faults,
       min(scope.verifiedAt) AS verified_at;
