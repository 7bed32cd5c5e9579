// Sources are memories and callers' assertions. Each keeps its own reading, and all other
// knowledge is derived from those. These run under the lock of $scope.

// name: write_readings
// What was written from a revised text expires: the LLM's answers, and generated summaries.
// Only a text that is new comes with `learnedAt`.
// A pending memory waits for the rules before it waits for the LLM.
UNWIND $readings AS row
MATCH (m:Memory {uid: row.uid, scope: $scope})
SET m += row, m.llmAt = CASE WHEN m.retryAt IS NULL THEN row.llmAt END
WITH m, row WHERE m.revision > 1 AND row.learnedAt IS NOT NULL
FOREACH (answer IN [(m)<-[:OF]-(answer:Completion) | answer] | DETACH DELETE answer)
WITH m
MATCH (m)<-[:DERIVED_FROM]-{1,2}(made) WHERE made.shelf = 'digest'
SET made.expiresAt = m.updatedAt;

// name: write_assertion
MATCH (scope:Scope {key: $scope})
SET scope.arrivals = scope.arrivals + 1
MERGE (assertion:Assertion {uid: $assertion.uid})
ON CREATE SET assertion = $assertion, assertion.scope = $scope;

// name: update_parties
// Every change to a turn comes by here, which makes its session due for its summaries and layers.
// Three speakers are as good as more: then "you" is nobody in particular.
// Returns the memories that say "you" in the sessions where its meaning changed.
CALL () {
  UNWIND $departed AS uid
  MATCH (:Memory {uid: uid})<-[:DERIVED_FROM]-{1,2}(made) WHERE made.shelf = 'digest'
  SET made.expiresAt = $now
}
// A session that is $bereft of a summary may have unsummarised turns anywhere.
CALL () {
  UNWIND $bereft AS uid
  MATCH (session:Session {uid: uid})
  SET session.summariseAt = $now, session.summarisedBefore = null
}
UNWIND $sessions AS row
MATCH (session:Session {uid: row.uid})
WITH session, coalesce(session.speakers, []) AS before, row
WITH session, before, row, coll.distinct(before + row.speakers) AS known
// Fewer than three are all that it had, and one turn of each shows that they are still there.
WITH session, before, row, CASE WHEN NOT row.shrunk THEN known[..3] WHEN size(known) < 3 THEN COLLECT {
  UNWIND known AS speaker
  WITH speaker WHERE EXISTS { MATCH (session)<-[:IN]-(m:Memory) WHERE m.speaker = speaker }
  RETURN speaker
} ELSE COLLECT {
  MATCH (session)<-[:IN]-(m:Memory) WHERE NOT toLower(m.speaker) IN $bystanders
  RETURN DISTINCT m.speaker LIMIT 3
} END AS after
SET session.speakers = after, session.summariseAt = $now, session.layersAt = $now,
    session.summarisedBefore = CASE WHEN row.earliest < session.summarisedBefore
      THEN row.earliest ELSE session.summarisedBefore END
WITH session, before, after
WHERE coll.sort(before) <> coll.sort(after) AND 2 IN [size(before), size(after)]
MATCH (session)<-[:IN]-(m:Memory) WHERE m.addresses
RETURN collect(m.uid) AS addressing;

// name: read_sources
UNWIND $uids AS uid
CALL (uid) {
  MATCH (source:Memory {uid: uid}) RETURN source
  UNION ALL
  MATCH (source:Assertion {uid: uid}) RETURN source
}
WITH source WHERE source.scope = $scope
RETURN collect(source {
  .uid, .position, .at, .offset, .learnedAt, .expiresAt, .speaker, .reading, .given, .authority,
  .retractions, .counted, .repeats, .llmReading, asserted: source:Assertion,
  speakers: head([(source)-[:IN]->(session) | session.speakers]),
  entities: [(source)-[:MENTIONS]->(entity) | entity.id],
  replaced: [(source)-[link:SUPERSEDED_BY]->(later) | link {
    .earlier, .later, .partial, .ends,
    by: later {.uid, .position, .learnedAt, .kind}
  }],
  upheld: [(source)-[link:REJECTED {relation: 'SUPERSEDED_BY'}]->(later) | later.uid],
  groups: [(source)-[:STATES]->(fact:Fact) | fact.group]
}) AS sources;

// name: sources_using
UNWIND $names AS row
MATCH (:Entity {id: row.entity})<-[mention:MENTIONS]-(source)
WHERE row.uid IN mention.names
RETURN DISTINCT source.uid AS uid;

// name: sources_stating
MATCH (fact:Fact)
USING INDEX SEEK fact:Fact(scope, predicate)
WHERE fact.scope = $scope AND fact.predicate IN $predicates
MATCH (fact)<-[:STATES]-(source)
RETURN DISTINCT source.uid AS uid;

// name: relink_sources
// Replaces their mentions and temporal facts.
UNWIND $sources AS row
CALL (row) {
  MATCH (source:Memory {uid: row.uid}) RETURN source
  UNION ALL
  MATCH (source:Assertion {uid: row.uid}) RETURN source
}
SET source.counted = row.counted
FOREACH (old IN [(source)-[mention:MENTIONS]->() | mention] | DELETE old)
FOREACH (old IN [(source)-[:STATES]->(event:TemporalFact) | event] | DETACH DELETE old)
CALL (source, row) {
  UNWIND row.mentions AS mention
  MATCH (entity:Entity {id: mention.entity})
  CREATE (source)-[:MENTIONS {names: mention.names}]->(entity)
}
CALL (source, row) {
  UNWIND row.events AS told
  CREATE (source)-[:STATES]->(event:TemporalFact)
  SET event = told.properties, event.scope = $scope
  WITH event, told
  UNWIND told.participants AS id
  MATCH (entity:Entity {id: id})
  CREATE (event)-[:ABOUT]->(entity)
};

// name: retract_claims
UNWIND $sources AS row
CALL (row) {
  MATCH (source:Memory {uid: row.uid}) RETURN source
  UNION ALL
  MATCH (source:Assertion {uid: row.uid}) RETURN source
}
SET source.retractions = coalesce(source.retractions, []) + row.retractions;
