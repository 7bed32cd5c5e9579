// What layers are made from, and which are due.

// name: mark_layers
// A null $at settles them.
CALL () {
  UNWIND $documents AS uri
  MATCH (n:Memory) USING INDEX SEEK n:Memory(scope, uri) WHERE n.scope = $scope AND n.uri = uri RETURN n
  UNION ALL
  UNWIND $sessions AS uid
  MATCH (n:Session {uid: uid}) RETURN n
  UNION ALL
  UNWIND $folders AS uri
  MATCH (n:Folder) USING INDEX SEEK n:Folder(scope, uri) WHERE n.scope = $scope AND n.uri = uri RETURN n
}
SET n.layersAt = $at;

// name: due_layers
// The first $limit of each sort that changed by $until, as a time, and a URI or a session's name.
RETURN COLLECT {
  MATCH (n:Memory) USING INDEX SEEK n:Memory(scope, layersAt)
  WHERE n.scope = $scope AND n.layersAt <= $until
  RETURN [n.layersAt.epochMillis, n.uri, null] ORDER BY n.scope, n.layersAt LIMIT $limit
} + COLLECT {
  MATCH (n:Session) USING INDEX SEEK n:Session(scope, layersAt)
  WHERE n.scope = $scope AND n.layersAt <= $until
  RETURN [n.layersAt.epochMillis, null, n.name] ORDER BY n.scope, n.layersAt LIMIT $limit
} + COLLECT {
  MATCH (n:Folder) USING INDEX SEEK n:Folder(scope, layersAt)
  WHERE n.scope = $scope AND n.layersAt <= $until
  RETURN [n.layersAt.epochMillis, n.uri, null] ORDER BY n.scope, n.layersAt LIMIT $limit
} AS due;

// name: sampled_turns
// At most $limit of those that are indexed, evenly spread, and each cut to $characters.
MATCH (m:Memory)
WHERE m.turn > $session AND m.turn < $session + '~' AND m.unindexed IS NULL
  AND (m.expiresAt IS NULL OR m.expiresAt > $now)
WITH m ORDER BY m.turn
WITH collect(m) AS turns
UNWIND range(0, size(turns) - 1, (size(turns) - 1) / $limit + 1) AS index
WITH turns[index] AS m
RETURN collect(m {
  .id, .scope, .arrival, .revision, .position, .vitals, .kind, .offset, .speaker, .session, .expiresAt,
  text: left(m.text, $characters), tags: [],
  outdated: [(m)-[link:SUPERSEDED_BY]->() | link {.partial, .earlier}]
}) AS turns;

// name: entry_openings
// The start of each entry: of a session's first turns, or of the first documents in a range of URIs.
UNWIND $entries AS entry
RETURN collect(COLLECT {
  MATCH (m:Memory)
  WHERE m.turn > entry.session AND m.turn < entry.session + '~' AND m.unindexed IS NULL
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN left(m.text, $characters) ORDER BY m.turn LIMIT $limit
} + COLLECT {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(scope, uri)
  WHERE m.scope = $scope AND m.uri >= entry.low AND m.uri <= entry.high
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  RETURN left(m.text, $characters) ORDER BY m.scope, m.uri LIMIT $limit
}) AS openings;

// name: transcript_lengths
MATCH (m:Memory)
WHERE m.turn > $session AND m.turn < $session + '~' AND (m.expiresAt IS NULL OR m.expiresAt > $now)
WITH m ORDER BY m.turn LIMIT $limit
RETURN collect([m.id, m.length]) AS turns;

// name: labelled_texts
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
RETURN collect([m.uri, m.speaker, m.text]) AS texts;

// name: places_of
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
RETURN collect([uid, m.scope, m.uri, m.session, CASE WHEN m.hidden THEN m.externalId END]) AS places;
