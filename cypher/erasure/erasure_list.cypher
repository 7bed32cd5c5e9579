// The list of erasures. The commonest deletions write their entry themselves.

// name: note_erasures
FOREACH (entry IN $erasures | CREATE (erasure:Erasure) SET erasure = entry);

// name: every_erasure
// admin: the whole list. A revoked key's node stays, and is its own entry.
MATCH (erasure:Erasure)
RETURN erasure {.*} AS erasure
UNION ALL
MATCH (key:Key) WHERE key.revokedAt IS NOT NULL
RETURN {id: key.id, at: key.revokedAt, marks: ['revoked ' + key.id]} AS erasure;

// name: any_old_erasure
MATCH (erasure:Erasure) WHERE erasure.at < $before
RETURN erasure.id AS id LIMIT 1;

// name: drop_old_erasures
// The store keeps the time after which the list is complete.
MATCH (erasure:Erasure) WHERE erasure.at < $before
WITH erasure LIMIT $limit
WITH collect(erasure) AS old, max(erasure.at) AS latest
MATCH (store:Store {name: 'synaptome'})
SET store.locked = true
REMOVE store.locked
SET store.erasuresAfter = CASE WHEN latest IS NULL OR store.erasuresAfter > latest
  THEN store.erasuresAfter ELSE latest END
FOREACH (erasure IN old | DELETE erasure)
RETURN size(old) AS dropped;

// name: adopt_erasures
// An entry that came with its scope's copy had already happened to it.
UNWIND $batch.erasures AS entry
MERGE (erasure:Erasure {id: entry.id})
ON CREATE SET erasure = entry, erasure.outstanding = coalesce(entry.place, '');

// name: outstanding_places
MATCH (erasure:Erasure) WHERE erasure.outstanding >= ''
RETURN DISTINCT erasure.outstanding AS place;

// name: outstanding_erasures
MATCH (erasure:Erasure {outstanding: $place})
RETURN erasure {.*} AS erasure;

// name: settle_erasures
MATCH (erasure:Erasure) WHERE erasure.outstanding >= ''
WITH erasure LIMIT $limit
REMOVE erasure.outstanding
RETURN count(*) AS settled;

// name: end_listed_keys
// admin: a restore's one look at every key
MATCH (key:Key)
SET key.revokedAt = coalesce(key.revokedAt, $marked['revoked ' + key.id])
WITH key WHERE $marked[key.id] IS NOT NULL
DELETE key;

// name: erasable_memories
MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = $scope AND m.position >= ''
RETURN collect([m.id, m.revision, [(m)<-[:OF]-(old:Revision) | old.number]]) AS memories;

// name: erasable_holders
RETURN COLLECT {
  MATCH (n:Import) USING INDEX SEEK n:Import(scope, position)
  WHERE n.scope = $scope AND n.position >= '' RETURN n.id
} AS imports, COLLECT {
  MATCH (n:Session) USING INDEX SEEK n:Session(scope, name)
  WHERE n.scope = $scope AND n.name >= '' RETURN n.name
} AS sessions, COLLECT {
  MATCH (n:Checkpoint) USING INDEX SEEK n:Checkpoint(scope, holder, number)
  WHERE n.scope = $scope AND n.holder > '' AND n.number > 0 RETURN [n.id, n.workspace]
} AS checkpoints, COLLECT {
  MATCH (n:Event) USING INDEX SEEK n:Event(scope, customNumber)
  WHERE n.scope = $scope AND n.customNumber > 0 RETURN n.number
} AS events;

// name: first_erasure_since
// One of keys has no place, and leaves no text behind.
MATCH (erasure:Erasure) WHERE erasure.at >= $since AND erasure.place IS NOT NULL
RETURN erasure.at AS at ORDER BY erasure.at LIMIT 1;
