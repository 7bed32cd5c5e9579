// Whether Neo4j can serve.

// name: probe_disk
// The smallest write that reaches the transaction log.
MATCH (store:Store {name: 'synaptome'})
SET store.probes = coalesce(store.probes, 0) + 1;
