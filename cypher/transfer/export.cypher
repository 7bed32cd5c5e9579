// Reading a scope for its export, a page at a time. Each row's `after` is where the next page
// starts. What has expired is left out, as it is about to be erased.

// name: export_scopes
MATCH (scope:Scope)
WHERE (scope.key IN $scopes OR scope.key STARTS WITH $subtree) AND scope.key > $after
WITH scope ORDER BY scope.key LIMIT $limit
RETURN scope.key AS after, scope {.*} AS item;

// name: export_verdicts
// Only on names that are in use. One whose own name is gone is named after its entity.
MATCH (verdict:Verdict)
USING INDEX SEEK verdict:Verdict(scope, entity)
WHERE verdict.scope = $scope AND verdict.entity > $after
WITH DISTINCT verdict.scope AS scope, verdict.entity AS id ORDER BY scope, id LIMIT $limit
RETURN id AS after, COLLECT {
  MATCH (verdict:Verdict {scope: scope, entity: id})
  USING INDEX SEEK verdict:Verdict(scope, entity)
  MATCH (name:Name {uid: verdict.uid})
  MATCH (entity:Entity {id: name.entity})
  WHERE EXISTS {
    (entity)<-[mention:MENTIONS]-(m)
    WHERE name.uid IN mention.names AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  }
  OPTIONAL MATCH (own:Name {uid: id})
  RETURN {name: name.key, entity: coalesce(own.key, entity.key)} ORDER BY name.key
} AS item;

// name: export_sessions
MATCH (session:Session)
USING INDEX SEEK session:Session(scope, name)
WHERE session.scope = $scope AND session.name > $after
WITH session ORDER BY session.scope, session.name LIMIT $limit
RETURN session.name AS after, CASE WHEN session.kept OR EXISTS {
  (session)<-[:IN]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now
} THEN session {.*} END AS item;

// name: export_memories
// A page ends early once it has $characters.
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = $scope AND m.position > $after
WITH m ORDER BY m.scope, m.position LIMIT $limit
WITH collect(m) AS page
WITH page, reduce(taken = [0, 0], m IN page | CASE WHEN taken[1] < $characters
  THEN [taken[0] + 1, taken[1] + coalesce(m.length, 0) + size(coalesce(m.details, ''))]
  ELSE taken END)[0] AS count
UNWIND page[..count] AS m
RETURN m.position AS after, CASE WHEN m.expiresAt IS NULL OR m.expiresAt > $now THEN m {
  .* /* as read */, .updatedAt, .reading, .given, .repeats, .llmReading, .retractions,
  .importKey, .recordOrigin,
  passages: COLLECT {
    MATCH (m)<-[:OF]-(p:Passage) WHERE $vectors AND p.sketch IS NOT NULL
    RETURN [p.start, size(p.text), p.sketch] ORDER BY p.start
  }
} END AS item;

// name: export_revisions
MATCH (:Memory {uid: $uid, scope: $scope})<-[:OF]-(revision:Revision)
WHERE revision.number > $after
WITH revision ORDER BY revision.number LIMIT $limit
RETURN revision.number AS after, revision {.*} AS item;

// name: export_assertions
// An imported one has the `id` that it came with.
MATCH (assertion:Assertion)
USING INDEX SEEK assertion:Assertion(scope, position)
WHERE assertion.scope = $scope AND assertion.position > $after
WITH assertion ORDER BY assertion.scope, assertion.position LIMIT $limit
RETURN assertion.position AS after, assertion {.*, id: coalesce(assertion.id, assertion.uid)} AS item;

// name: export_links
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = $scope AND m.position > $after
WITH m ORDER BY m.scope, m.position LIMIT $limit
WITH collect(m) AS page, max(m.position) AS after
RETURN after, COLLECT {
  UNWIND page AS m
  MATCH (m)-[link:CHILD_OF|DERIVED_FROM|COVERS|CAUSED|RESOLVED_BY|INFORMED|TRIGGERED|SUPERSEDED_BY|MAYBE_SUPERSEDED_BY|RELATED_TO|REJECTED]->(other)
  WHERE all(node IN [m, other] WHERE node.expiresAt IS NULL OR node.expiresAt > $now)
  WITH m, other, link, coalesce(link.relation, type(link)) AS relation
  ORDER BY link.status IS NOT NULL, m.position, other.position, relation
  RETURN link {.*, source: m.id, target: other.id, relation: relation, faint: type(link) = 'MAYBE_SUPERSEDED_BY'}
} AS item;

// name: export_associations
// Those of cues come with their cues. `ends` are keys of entities, or ids and scopes of memories.
MATCH (a)-[e:ASSOCIATED]->(b)
USING INDEX SEEK e:ASSOCIATED(scope, id)
WHERE e.scope = $scope AND e.id > $after
WITH a, e, b ORDER BY e.scope, e.id LIMIT $limit
RETURN e.id AS after, CASE WHEN NOT a:Cue AND all(node IN [a, b] WHERE CASE WHEN node:Entity
  THEN EXISTS { (node)<-[:MENTIONS]-(m) WHERE m.expiresAt IS NULL OR m.expiresAt > $now }
  ELSE (node.expiresAt IS NULL OR node.expiresAt > $now)
    AND (node.scope IN $scopes OR node.scope STARTS WITH $subtree) END)
THEN e {
  .id, .kind, .source, .target, .times, .causes, .sources, .tier, .potentiation, .faded,
  ends: [node IN [a, b] | CASE WHEN node:Entity THEN node.key ELSE [node.id, node.scope] END],
  assertions: COLLECT {
    UNWIND [source IN e.sources WHERE size(source) = 32] AS uid
    MATCH (assertion:Assertion {uid: uid})
    RETURN [uid, coalesce(assertion.id, uid)]
  }
} END AS item;

// name: export_cues
MATCH (cue:Cue)
USING INDEX SEEK cue:Cue(scope, id)
WHERE cue.scope = $scope AND cue.id > $after
WITH cue ORDER BY cue.scope, cue.id LIMIT $limit
RETURN cue.id AS after, cue {
  .text, .embedded, .names, vector: CASE WHEN $vectors THEN cue.embedding END,
  edges: COLLECT {
    MATCH (cue)-[e:ASSOCIATED]->(m)
    WHERE (m.expiresAt IS NULL OR m.expiresAt > $now)
      AND (m.scope IN $scopes OR m.scope STARTS WITH $subtree)
    RETURN e {
      .id, .kind, .source, .target, .times, .causes, .sources, .tier, .potentiation, .faded,
      memory: [m.id, m.scope]
    } ORDER BY m.id, e.kind
  }
} AS item;

// name: export_reputations
MATCH (r:Reputation)
USING INDEX SEEK r:Reputation(scope, key)
WHERE r.scope = $scope AND r.key > $after
WITH r ORDER BY r.scope, r.key LIMIT $limit
RETURN r.key AS after, head(COLLECT {
  MATCH (r)-[:RATES]->(m)
  WHERE (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND (m.scope IN $scopes OR m.scope STARTS WITH $subtree)
  RETURN r {.record, memory: [m.id, m.scope]} AS rated
}) AS item;

// name: export_track_records
MATCH (r:TrackRecord)
USING INDEX SEEK r:TrackRecord(scope, key)
WHERE r.scope = $scope AND r.key > $after
WITH r ORDER BY r.scope, r.key LIMIT $limit
RETURN r.key AS after, head(COLLECT {
  MATCH (r)-[:RATES]->(m)
  WHERE (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND (m.scope IN $scopes OR m.scope STARTS WITH $subtree)
  RETURN r {.counts, memory: [m.id, m.scope]} AS rated
}) AS item;

// name: export_workspaces
MATCH (workspace:Workspace)
USING INDEX SEEK workspace:Workspace(scope, uid)
WHERE workspace.scope = $scope AND workspace.uid > $after
WITH workspace ORDER BY workspace.scope, workspace.uid LIMIT $limit
OPTIONAL MATCH (session:Session {uid: workspace.uid})
RETURN workspace.uid AS after,
       CASE WHEN session IS NOT NULL OR workspace.uid = $own THEN workspace {.*, session: session.name} END AS item;

// name: export_checkpoints
MATCH (checkpoint:Checkpoint)
USING INDEX SEEK checkpoint:Checkpoint(scope, holder, number)
WHERE checkpoint.scope = $scope AND checkpoint.holder = $holder AND checkpoint.number > $after
WITH checkpoint ORDER BY checkpoint.scope, checkpoint.holder, checkpoint.number LIMIT $limit
RETURN checkpoint.number AS after, checkpoint {.*} AS item;

// name: export_slots
// The task's key is empty, so the next page starts at the least string after a key.
MATCH (slot:Slot)
USING INDEX SEEK slot:Slot(scope, holder, key)
WHERE slot.scope = $scope AND slot.holder = $holder AND slot.key >= $after
WITH slot ORDER BY slot.scope, slot.holder, slot.key LIMIT $limit
RETURN slot.key + '\u0000' AS after,
       CASE WHEN slot.expiresAt IS NULL OR slot.expiresAt > $now THEN slot {.*} END AS item;

// name: export_entries
MATCH (entry:Entry)
USING INDEX SEEK entry:Entry(scope, holder, number)
WHERE entry.scope = $scope AND entry.holder = $holder AND entry.number > $after
WITH entry ORDER BY entry.scope, entry.holder, entry.number LIMIT $limit
RETURN entry.number AS after, entry {.*} AS item;
