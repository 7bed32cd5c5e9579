// What the whole installation holds, for its metrics.

// name: take_census
// Neo4j keeps each of these counts, so none reads a node. Only pending memories are in the index.
CALL () { MATCH (n:Tenant) RETURN count(n) AS tenants }
CALL () { MATCH (n:Scope) RETURN count(n) AS scopes }
CALL () { MATCH (n:Session) RETURN count(n) AS sessions }
CALL () { MATCH (n:Memory) RETURN count(n) AS memories }
CALL () { MATCH (n:Passage) RETURN count(n) AS passages }
CALL () { MATCH (n:Entity) RETURN count(n) AS entities }
CALL () { MATCH (n:Fact) RETURN count(n) AS facts }
CALL () { MATCH (n:Event) RETURN count(n) AS events }
CALL () { MATCH ()-[e:ASSOCIATED]->() RETURN count(e) AS associations }
CALL () {
  CALL () {
    MATCH (m:Memory) USING INDEX SEEK m:Memory(retryAt, scope)
    WHERE m.retryAt >= $ever AND m.scope IS NOT NULL RETURN m
    UNION
    MATCH (m:Memory) USING INDEX SEEK m:Memory(judgeAt, scope)
    WHERE m.judgeAt >= $ever AND m.scope IS NOT NULL AND m.unjudged RETURN m
  }
  RETURN count(m) AS pending
}
RETURN {
  tenants: tenants, scopes: scopes, sessions: sessions, memories: memories, passages: passages,
  entities: entities, facts: facts, events: events, associations: associations
} AS items, pending;
