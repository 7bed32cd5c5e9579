// Documents are memories with a `uri` and a `folder`. Writes run under the lock of $scope.

// name: place_documents
// A null `uri` takes a memory out of the folders.
UNWIND $documents AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
SET m += row;

// name: clashing_documents
// Those that have a name in $files, or that are in one of the $folders.
CALL () {
  UNWIND $files AS uri
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, uri)
  WHERE m.scope = $scope AND m.uri = uri
  RETURN m
  UNION ALL
  UNWIND $folders AS folder
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, uri)
  WHERE m.scope = $scope AND m.uri STARTS WITH folder
  RETURN m
}
WITH m WHERE m.expiresAt IS NULL OR m.expiresAt > $now
RETURN m.uri AS uri LIMIT 1;

// name: keep_readings
UNWIND $readings AS row
MATCH (p:Passage {uid: row[0]})
SET p.readingKey = row[1], p.reading = row[2];

// name: known_passages
// Nothing is reused of a memory that is being repaired or reindexed.
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})<-[:OF]-(p:Passage) WHERE m.suspect IS NULL
RETURN m.speaker AS speaker, p.text AS text, p.embedding AS vector,
       CASE WHEN m.readBy = $extractor THEN p.readingKey END AS key, p.reading AS reading;
