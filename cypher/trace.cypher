// What a recall's strongest memories touch, for those who watch it.

// name: trace_memories
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid})
WHERE m.scope IN $scopes OR m.scope STARTS WITH $subtree
RETURN uid, [m.id, m.scope, m.caption] AS memory,
  [(m)-[:MENTIONS]->(entity) | [entity.id, entity.scope, entity.name]][..$limit] AS entities,
  [(m)-[:STATES]->(fact:Fact) | [fact.id, fact.scope, fact.caption]][..$limit] AS facts;
