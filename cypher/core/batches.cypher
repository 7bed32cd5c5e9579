// The statements of a write. Each runs its parts in order, as subqueries, in one round trip.
//
// A part's parameters arrive in a map that is named after it: `$write_names.unused` for `$unused`.
// Neo4j plans a text again for each size class of a list or string parameter, but never looks
// into a map, so a batch is planned once. A part must do nothing when its parameters are null,
// and return either nothing or one row, whose columns no other part of the batch has.

// name: preview_write
// parts: known_memories

// name: open_scope
// parts: lock_scope read_terms known_memories

// name: store_memories
// parts: write_memories open_sessions join_sessions write_passages write_outlines write_readings queue_for_judge update_parties read_sources read_names

// name: look_up_names
// parts: read_names

// name: link_sources
// parts: write_names write_entities relink_sources read_groups read_edges

// name: write_knowledge
// parts: write_facts write_edges

// name: log_events
// parts: append_events

// name: dirty_transaction
// Makes Neo4j plan what follows as it does for a write. Always rolled back.
CREATE ();
