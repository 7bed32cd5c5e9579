// The tree of one $scope. A `Folder` exists while a document is below it, and is read only while
// one that hasn't expired is. `layersAt` is when an entry changed, until its layers have followed.
// An entry is its name or URI, whether it is settled and archived, and its time, id, revision and size.
// Documents are memories with a `uri` and a `folder`. Writes run under the lock of $scope.

// name: touch_folders
// Each is made due, or deleted if it is empty. Its time is never put off, so a busy one gets its turn.
UNWIND $folders AS row
WITH row, EXISTS {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, uri)
  WHERE m.scope = $scope AND m.uri STARTS WITH row.uri
} OR (row.holdsSessions AND EXISTS {
  MATCH (s:Session) USING INDEX SEEK s:Session(scope, name)
  WHERE s.scope = $scope AND s.name >= '' AND EXISTS { (s)<-[:IN]-() }
}) AS occupied
MERGE (folder:Folder {scope: $scope, uri: row.uri})
SET folder.parent = row.parent, folder.name = row.name,
    folder.layersAt = CASE WHEN folder.layersAt < $at THEN folder.layersAt ELSE $at END
WITH folder, occupied WHERE NOT occupied
DELETE folder;

// name: find_folders
// Those in $uris, and a page of those in $parent.
CALL () {
  UNWIND $uris AS uri
  MATCH (f:Folder) USING INDEX SEEK f:Folder(scope, uri)
  WHERE f.scope = $scope AND f.uri = uri AND EXISTS {
    MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, uri)
    WHERE m.scope = $scope AND m.uri STARTS WITH f.uri AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  }
  RETURN f
  UNION ALL
  MATCH (f:Folder) USING INDEX SEEK f:Folder(scope, parent, uri)
  WHERE f.scope = $scope AND f.parent = $parent AND f.uri > $after AND EXISTS {
    MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, uri)
    WHERE m.scope = $scope AND m.uri STARTS WITH f.uri AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  }
  RETURN f ORDER BY f.scope, f.parent, f.uri LIMIT $limit
}
RETURN collect([f.uri, f.layersAt IS NULL, false, null, null, null, null]) AS entries;

// name: find_documents
// Those in $uris, a page of those in $parent, and a page of those from $after to $before.
CALL () {
  UNWIND $uris AS uri
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, uri)
  WHERE m.scope = $scope AND m.uri = uri AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN m
  UNION ALL
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, folder, uri)
  WHERE m.scope = $scope AND m.folder = $parent AND m.uri > $after
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN m ORDER BY m.scope, m.folder, m.uri LIMIT $limit
  UNION ALL
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, uri)
  WHERE m.scope = $scope AND m.uri > $after AND m.uri < $before
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN m ORDER BY m.scope, m.uri LIMIT $limit
}
RETURN collect([
  m.uri, m.layersAt IS NULL, m.archivedAt IS NOT NULL, m.updatedAt, m.id, m.revision, m.length
]) AS entries;

// name: find_sessions
// Those in $uids, and a page of those past $after. Only one that has a turn is an entry.
CALL () {
  UNWIND $uids AS uid
  MATCH (s:Session {uid: uid})
  RETURN s
  UNION ALL
  MATCH (s:Session) USING INDEX SEEK s:Session(scope, name)
  WHERE s.scope = $scope AND s.name > $after
    AND EXISTS { (s)<-[:IN]-(m:Memory) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
  RETURN s ORDER BY s.scope, s.name LIMIT $limit
}
CALL (s) {
  MATCH (m:Memory)
  WHERE m.turn > s.uid AND m.turn < s.uid + '~' AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN m ORDER BY m.turn DESC LIMIT 1
}
RETURN collect([
  s.name, s.layersAt IS NULL, m.archivedAt IS NOT NULL, m.at, null, null, null
]) AS entries;

// name: abstracts_quoting
UNWIND $uids AS uid
MATCH (:Memory {uid: uid, scope: $scope})<-[:DERIVED_FROM]-(made {kind: 'abstract'})
RETURN collect(DISTINCT made.id) AS ids;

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
