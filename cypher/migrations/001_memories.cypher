// Format 1. Every statement can run again, so an interrupted migration is simply repeated.
// The vector index depends on the embedder: see `create_vector_index` in store.cypher.

CREATE CONSTRAINT store_name IF NOT EXISTS FOR (n:Store) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT tenant_id IF NOT EXISTS FOR (n:Tenant) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT tenant_name IF NOT EXISTS FOR (n:Tenant) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT key_hash IF NOT EXISTS FOR (n:Key) REQUIRE n.hash IS UNIQUE;
CREATE INDEX key_id IF NOT EXISTS FOR (n:Key) ON (n.tenant, n.id);
CREATE CONSTRAINT scope_key IF NOT EXISTS FOR (n:Scope) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT session_uid IF NOT EXISTS FOR (n:Session) REQUIRE n.uid IS UNIQUE;

CREATE CONSTRAINT memory_uid IF NOT EXISTS FOR (n:Memory) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT memory_external IF NOT EXISTS FOR (n:Memory) REQUIRE n.externalUid IS UNIQUE;
CREATE INDEX memory_position IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.position);
CREATE INDEX memory_turn IF NOT EXISTS FOR (n:Memory) ON (n.turn);
CREATE INDEX memory_expiry IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.expiresAt);
CREATE INDEX memory_pending IF NOT EXISTS FOR (n:Memory) ON (n.retryAt, n.scope);

CREATE CONSTRAINT passage_uid IF NOT EXISTS FOR (n:Passage) REQUIRE n.uid IS UNIQUE;
CREATE FULLTEXT INDEX passage_terms IF NOT EXISTS FOR (n:Passage) ON EACH [n.terms, n.within]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};

CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;
CREATE INDEX entity_key IF NOT EXISTS FOR (n:Entity) ON (n.scope, n.key);

CREATE INDEX event_number IF NOT EXISTS FOR (n:Event) ON (n.scope, n.number);
