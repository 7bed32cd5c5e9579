// The LLM's queue, and its cached answers.

// name: due_for_llm
// Of every tenant.
MATCH (m:Memory)
USING INDEX SEEK m:Memory(llmAt, uid)
WHERE m.llmAt <= $now AND m.uid IS NOT NULL
RETURN m.scope AS scope, m.id AS id, m.revision AS revision, coalesce(m.llmAttempts, 0) AS attempts
ORDER BY m.llmAt LIMIT $limit;

// name: schedule_for_llm
// A revision has its own turn.
MATCH (m:Memory {uid: $uid, revision: $revision})
USING INDEX SEEK m:Memory(uid)
WHERE m.llmAt IS NOT NULL
SET m.llmAt = $at, m.llmAttempts = $attempts;

// name: read_for_llm
// With its latest sources, which share $characters. An abstract stands there with its overview.
MATCH (m:Memory {uid: $uid})
WITH m, COUNT { (m)-[:DERIVED_FROM]->() } AS count
WITH m, count, $characters / CASE WHEN count > $most THEN $most WHEN count = 0 THEN 1 ELSE count END AS share
RETURN m {.*, facets: null, counted: null} AS memory, count, share, COLLECT {
  MATCH (m)-[:DERIVED_FROM]->(source)
  WITH source ORDER BY source.position DESC LIMIT $most
  RETURN source {
    .speaker, .length, text: left(source.text, share),
    outdated: [(source)-[link:SUPERSEDED_BY]->() | link {.partial, .earlier}],
    layers: CASE source.kind WHEN 'abstract' THEN source.details END
  }
} AS sources;

// name: cached_completion
MATCH (completion:Completion)
USING INDEX SEEK completion:Completion(scope, id)
WHERE completion.scope = $scope AND completion.id = $id
RETURN completion.answer AS answer LIMIT 1;

// name: keep_completion
// It is OF each memory whose words it may hold, so it is erased with any. It replaces the last
// answer for the same $purpose, and whatever the LLM wrote now quotes all of its sources.
MATCH (m:Memory {uid: $uid, scope: $scope})
FOREACH (derived IN [(m)-[derived:DERIVED_FROM]->() WHERE m.hidden | derived] | SET derived.quotes = true)
WITH CASE WHEN m.hidden THEN [(m)-[:DERIVED_FROM]->(source) | source] ELSE [m] END AS sources
WHERE size(sources) > 0
CALL (sources) {
  UNWIND sources AS source
  MATCH (source)<-[:OF]-(old:Completion {purpose: $purpose})
  WHERE old.id <> $id
  WITH DISTINCT old
  DETACH DELETE old
}
MERGE (completion:Completion {scope: $scope, id: $id})
SET completion.answer = $answer, completion.purpose = $purpose, completion.caption = 'LLM answer'
FOREACH (source IN sources | MERGE (completion)-[:OF]->(source));

// name: write_llm_reading
MATCH (m:Memory {uid: $uid, scope: $scope})
SET m.llmReading = $reading;
