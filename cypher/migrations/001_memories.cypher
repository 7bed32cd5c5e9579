// Format 1. Every statement can run again, so an interrupted migration is simply repeated.
// The vector index depends on the embedder: see `create_vector_index` in store.cypher.

// The installation.
CREATE CONSTRAINT store_name IF NOT EXISTS FOR (n:Store) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT tenant_id IF NOT EXISTS FOR (n:Tenant) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT tenant_name IF NOT EXISTS FOR (n:Tenant) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT key_hash IF NOT EXISTS FOR (n:Key) REQUIRE n.hash IS UNIQUE;
CREATE INDEX key_id IF NOT EXISTS FOR (n:Key) ON (n.tenant, n.id);
CREATE CONSTRAINT scope_key IF NOT EXISTS FOR (n:Scope) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT scope_salt IF NOT EXISTS FOR (n:Scope) REQUIRE n.salt IS UNIQUE;
CREATE INDEX scope_erasing IF NOT EXISTS FOR (n:Scope) ON (n.erasing);
CREATE INDEX scope_light_due IF NOT EXISTS FOR (n:Scope) ON (n.lightAt);
CREATE INDEX scope_heavy_due IF NOT EXISTS FOR (n:Scope) ON (n.heavyAt);
CREATE INDEX scope_dropped IF NOT EXISTS FOR (n:Scope) ON (n.droppedFrom, n.droppedThrough);
CREATE CONSTRAINT job_name IF NOT EXISTS FOR (n:Job) REQUIRE n.name IS UNIQUE;
CREATE INDEX erasure_id IF NOT EXISTS FOR (n:Erasure) ON (n.id);
CREATE INDEX erasure_place IF NOT EXISTS FOR (n:Erasure) ON (n.place);
CREATE INDEX erasure_time IF NOT EXISTS FOR (n:Erasure) ON (n.at);
CREATE INDEX erasure_outstanding IF NOT EXISTS FOR (n:Erasure) ON (n.outstanding);

// Memories.
CREATE CONSTRAINT memory_uid IF NOT EXISTS FOR (n:Memory) REQUIRE n.uid IS UNIQUE;
CREATE CONSTRAINT memory_external IF NOT EXISTS FOR (n:Memory) REQUIRE n.externalUid IS UNIQUE;
CREATE INDEX memory_position IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.position);
CREATE INDEX memory_shelf IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.shelf, n.position);
CREATE INDEX memory_turn IF NOT EXISTS FOR (n:Memory) ON (n.turn);
CREATE INDEX memory_expiry IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.expiresAt);
CREATE INDEX memory_reader IF NOT EXISTS FOR (n:Memory) ON (n.readBy, n.scope);
CREATE INDEX memory_pending IF NOT EXISTS FOR (n:Memory) ON (n.retryAt, n.scope);
CREATE INDEX memory_expiry_due IF NOT EXISTS FOR (n:Memory) ON (n.expiresAt, n.uid);
CREATE INDEX memory_causal IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.causalPosition);
CREATE INDEX memory_tier_due IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.tierAt);
CREATE INDEX memory_retention_due IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.retainAt);
CREATE INDEX memory_distil IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.distilAt);
CREATE INDEX memory_learning_due IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.learnAt);
CREATE INDEX memory_routine IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.routine);
CREATE INDEX memory_uri IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.uri);
CREATE INDEX memory_folder IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.folder, n.uri);
CREATE INDEX memory_layers_due IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.layersAt);
CREATE INDEX memory_llm_due IF NOT EXISTS FOR (n:Memory) ON (n.llmAt, n.uid);
CREATE INDEX memory_import IF NOT EXISTS FOR (n:Memory) ON (n.importId, n.scope);
CREATE INDEX memory_import_key IF NOT EXISTS FOR (n:Memory) ON (n.importKey, n.scope);
CREATE INDEX memory_queue IF NOT EXISTS FOR (n:Memory) ON (n.scope, n.position, n.retryAt);
CREATE CONSTRAINT passage_uid IF NOT EXISTS FOR (n:Passage) REQUIRE n.uid IS UNIQUE;
CREATE INDEX passage_scope IF NOT EXISTS FOR (n:Passage) ON (n.scope, n.uid);
CREATE FULLTEXT INDEX passage_terms IF NOT EXISTS FOR (n:Passage) ON EACH [n.terms, n.within, n.uid]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE INDEX revision_import IF NOT EXISTS FOR (n:Revision) ON (n.importId, n.scope);

// Sessions, documents and imports.
CREATE CONSTRAINT session_uid IF NOT EXISTS FOR (n:Session) REQUIRE n.uid IS UNIQUE;
CREATE INDEX session_name IF NOT EXISTS FOR (n:Session) ON (n.scope, n.name);
CREATE INDEX session_state IF NOT EXISTS FOR (n:Session) ON (n.scope, n.state, n.position);
CREATE INDEX session_idle IF NOT EXISTS FOR (n:Session) ON (n.scope, n.idleAt);
CREATE INDEX session_layers_due IF NOT EXISTS FOR (n:Session) ON (n.scope, n.layersAt);
CREATE INDEX session_summarise IF NOT EXISTS FOR (n:Session) ON (n.scope, n.summariseAt);
CREATE INDEX folder_uri IF NOT EXISTS FOR (n:Folder) ON (n.scope, n.uri);
CREATE INDEX folder_parent IF NOT EXISTS FOR (n:Folder) ON (n.scope, n.parent, n.uri);
CREATE INDEX folder_layers_due IF NOT EXISTS FOR (n:Folder) ON (n.scope, n.layersAt);
CREATE INDEX completion_id IF NOT EXISTS FOR (n:Completion) ON (n.scope, n.id);
CREATE INDEX import_id IF NOT EXISTS FOR (n:Import) ON (n.id);
CREATE INDEX import_position IF NOT EXISTS FOR (n:Import) ON (n.scope, n.position);

// Knowledge.
CREATE CONSTRAINT name_uid IF NOT EXISTS FOR (n:Name) REQUIRE n.uid IS UNIQUE;
CREATE INDEX name_block IF NOT EXISTS FOR (n:Name) ON (n.scope, n.block);
CREATE INDEX name_key IF NOT EXISTS FOR (n:Name) ON (n.key, n.scope);
CREATE INDEX name_entity IF NOT EXISTS FOR (n:Name) ON (n.entity);
CREATE CONSTRAINT verdict_uid IF NOT EXISTS FOR (n:Verdict) REQUIRE n.uid IS UNIQUE;
CREATE INDEX verdict_entity IF NOT EXISTS FOR (n:Verdict) ON (n.scope, n.entity);
CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;
CREATE INDEX entity_key IF NOT EXISTS FOR (n:Entity) ON (n.scope, n.key);
CREATE INDEX entity_linked IF NOT EXISTS FOR (n:Entity) ON (n.scope, n.linkedBy);
CREATE INDEX entity_community IF NOT EXISTS FOR (n:Entity) ON (n.scope, n.community);
CREATE INDEX term_name IF NOT EXISTS FOR (n:Term) ON (n.scope, n.name);
CREATE CONSTRAINT assertion_uid IF NOT EXISTS FOR (n:Assertion) REQUIRE n.uid IS UNIQUE;
CREATE INDEX assertion_position IF NOT EXISTS FOR (n:Assertion) ON (n.scope, n.position);
CREATE INDEX assertion_import IF NOT EXISTS FOR (n:Assertion) ON (n.importId, n.scope);
CREATE CONSTRAINT fact_id IF NOT EXISTS FOR (n:Fact) REQUIRE n.id IS UNIQUE;
CREATE INDEX fact_group IF NOT EXISTS FOR (n:Fact) ON (n.group);
CREATE INDEX fact_topic IF NOT EXISTS FOR (n:Fact) ON (n.topic, n.scope);
CREATE INDEX fact_predicate IF NOT EXISTS FOR (n:Fact) ON (n.scope, n.predicate);
CREATE FULLTEXT INDEX fact_terms IF NOT EXISTS FOR (n:Fact) ON EACH [n.terms, n.within]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE INDEX fact_distil IF NOT EXISTS FOR (n:Fact) ON (n.scope, n.distilAt);
CREATE INDEX fact_decay IF NOT EXISTS FOR (n:Fact) ON (n.scope, n.decayAt);
CREATE INDEX fact_position IF NOT EXISTS FOR (n:Fact) ON (n.scope, n.position);
CREATE INDEX fact_subject IF NOT EXISTS FOR (n:Fact) ON (n.subjectId, n.position);
CREATE INDEX fact_settled IF NOT EXISTS FOR (n:Fact) ON (n.scope, n.settledFrom);
CREATE INDEX temporal_fact_position IF NOT EXISTS FOR (n:TemporalFact) ON (n.scope, n.position);

// Learning and forgetting.
CREATE INDEX association_id IF NOT EXISTS FOR ()-[e:ASSOCIATED]-() ON (e.id);
CREATE INDEX association_scope IF NOT EXISTS FOR ()-[e:ASSOCIATED]-() ON (e.scope, e.id);
CREATE INDEX association_due IF NOT EXISTS FOR ()-[e:ASSOCIATED]-() ON (e.scope, e.dueAt);
CREATE INDEX association_fading IF NOT EXISTS FOR ()-[e:ASSOCIATED]-() ON (e.scope, e.fadesAt);
CREATE CONSTRAINT cue_id IF NOT EXISTS FOR (n:Cue) REQUIRE n.id IS UNIQUE;
CREATE INDEX cue_scope IF NOT EXISTS FOR (n:Cue) ON (n.scope, n.id);
CREATE INDEX cue_slot IF NOT EXISTS FOR (n:Cue) ON (n.slot);
CREATE CONSTRAINT reputation_key IF NOT EXISTS FOR (n:Reputation) REQUIRE n.key IS UNIQUE;
CREATE INDEX reputation_scope IF NOT EXISTS FOR (n:Reputation) ON (n.scope, n.key);
CREATE INDEX receipt_id IF NOT EXISTS FOR (n:Receipt) ON (n.scope, n.id);
CREATE INDEX receipt_expiry IF NOT EXISTS FOR (n:Receipt) ON (n.scope, n.expiresAt);
CREATE CONSTRAINT track_record_key IF NOT EXISTS FOR (n:TrackRecord) REQUIRE n.key IS UNIQUE;
CREATE INDEX track_record_scope IF NOT EXISTS FOR (n:TrackRecord) ON (n.scope, n.key);
CREATE INDEX policy_kind IF NOT EXISTS FOR (n:Policy) ON (n.scope, n.kind);

// Working memory. The scope's lock keeps these unique: a constraint's own lock would deadlock
// writers with a wipe.
CREATE INDEX workspace_uid IF NOT EXISTS FOR (n:Workspace) ON (n.uid);
CREATE INDEX workspace_scope IF NOT EXISTS FOR (n:Workspace) ON (n.scope, n.uid);
CREATE INDEX workspace_episode IF NOT EXISTS FOR (n:Workspace) ON (n.scope, n.episodeAt);
CREATE INDEX slot_key IF NOT EXISTS FOR (n:Slot) ON (n.scope, n.holder, n.key);
CREATE INDEX slot_expiry IF NOT EXISTS FOR (n:Slot) ON (n.expiresAt, n.scope);
CREATE INDEX entry_number IF NOT EXISTS FOR (n:Entry) ON (n.scope, n.holder, n.number);
CREATE INDEX entry_id IF NOT EXISTS FOR (n:Entry) ON (n.holder, n.id);
CREATE INDEX checkpoint_number IF NOT EXISTS FOR (n:Checkpoint) ON (n.scope, n.holder, n.number);

// Events and live activation.
CREATE INDEX event_tail IF NOT EXISTS FOR (n:Event) ON (n.tenant, n.number);
CREATE INDEX event_time IF NOT EXISTS FOR (n:Event) ON (n.scope, n.at);
CREATE INDEX event_custom IF NOT EXISTS FOR (n:Event) ON (n.scope, n.customNumber);
CREATE INDEX event_number IF NOT EXISTS FOR (n:Event) ON (n.scope, n.number);
CREATE INDEX listener_tenant IF NOT EXISTS FOR (n:Listener) ON (n.tenant);
CREATE INDEX listener_scope IF NOT EXISTS FOR (n:Listener) ON (n.scope);
CREATE INDEX listener_expiry IF NOT EXISTS FOR (n:Listener) ON (n.until);
CREATE INDEX relay_address IF NOT EXISTS FOR (n:Relay) ON (n.replica, n.tenant);
CREATE INDEX relay_scope IF NOT EXISTS FOR (n:Relay) ON (n.scope);
CREATE INDEX relay_expiry IF NOT EXISTS FOR (n:Relay) ON (n.until);
