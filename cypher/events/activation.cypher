// Activations on their way to listeners on other replicas. Both labels live for seconds.

// name: announce_listeners
CALL () {
  MATCH (old:Listener {tenant: $tenant})
  WHERE old.replica = $replica AND NOT old.scope IN $scopes
  DELETE old
}
UNWIND $scopes AS scope
MERGE (listener:Listener {tenant: $tenant, replica: $replica, scope: scope})
SET listener.until = $until, listener.caption = 'listener on ' + $replica;

// name: relay_activations
// One copy for each replica that listens, which deletes it as it reads.
UNWIND $activations AS activation
MATCH (listener:Listener {tenant: activation.tenant})
WHERE listener.replica <> $replica AND listener.until > $now
  AND activation.scope STARTS WITH listener.scope
WITH DISTINCT activation, listener.replica AS replica
CREATE (relay:Relay {replica: replica, until: $until, caption: 'activation for ' + replica})
SET relay += activation;

// name: take_relayed
MATCH (relay:Relay {replica: $replica, tenant: $tenant})
WITH relay, relay {.*} AS activation ORDER BY activation.at, activation.sequence
DELETE relay
RETURN activation;

// name: any_expired_relays
RETURN EXISTS { MATCH (n:Relay) USING INDEX SEEK n:Relay(until) WHERE n.until <= $now }
  OR EXISTS { MATCH (n:Listener) USING INDEX SEEK n:Listener(until) WHERE n.until <= $now } AS found;

// name: drop_expired_relays
// What a replica that died left behind, in any tenant.
CALL () {
  MATCH (n:Relay) USING INDEX SEEK n:Relay(until) WHERE n.until <= $now RETURN n
  UNION ALL
  MATCH (n:Listener) USING INDEX SEEK n:Listener(until) WHERE n.until <= $now RETURN n
}
DELETE n;
