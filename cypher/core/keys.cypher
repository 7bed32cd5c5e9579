// Tenants and their keys. Only a key's hash is stored.

// name: ensure_tenant
MERGE (tenant:Tenant {name: $name})
ON CREATE SET tenant.id = $id, tenant.salt = $salt, tenant.events = 0, tenant.createdAt = $now
RETURN tenant.id AS id;

// name: find_tenant
MATCH (tenant:Tenant {name: $name})
RETURN tenant.id AS id;

// name: list_tenants
// admin: the operator's view of the installation
MATCH (tenant:Tenant)
RETURN tenant.name AS name ORDER BY name;

// name: create_key
CREATE (key:Key) SET key = $key;

// name: key_by_hash
// Every operation runs this, so a recall learns who listens without a round trip of its own.
MATCH (key:Key {hash: $hash})
RETURN key {.*} AS key, COLLECT {
  MATCH (listener:Listener {tenant: key.tenant})
  USING INDEX SEEK listener:Listener(tenant)
  WHERE listener.replica <> $replica AND listener.until > $now
  RETURN DISTINCT listener.scope
} AS heard, EXISTS { MATCH (tenant:Tenant {id: key.tenant}) WHERE tenant.calendars } AS calendars;

// name: key_by_id
MATCH (key:Key {tenant: $tenant, id: $id})
RETURN key {.*} AS key;

// name: list_keys
// The keys that are no wider than the caller's, as in Grant.excess_over.
MATCH (key:Key)
WHERE key.tenant = $tenant AND key.id IS NOT NULL
  AND key.home STARTS WITH $home
  AND (key.readOnly OR NOT $readOnly)
  AND ($readsAncestors OR NOT key.readsAncestors)
  AND ($expiresAt IS NULL OR key.expiresAt <= $expiresAt)
  AND ($callsPerMinute IS NULL OR key.callsPerMinute <= $callsPerMinute)
WITH key ORDER BY key.id
WITH collect(key) AS keys
RETURN size(keys) AS count,
       [key IN [key IN keys WHERE key.id > $after][..$limit] | key {.*}] AS keys;

// name: revoke_key
MATCH (key:Key {tenant: $tenant, id: $id})
SET key.revokedAt = coalesce(key.revokedAt, $now)
RETURN key {.*} AS key;

// name: bookmark_secret
// The first server to ask chooses it, and all replicas share it.
MATCH (store:Store {name: 'synaptome'})
SET store.bookmarkSecret = coalesce(store.bookmarkSecret, $fresh)
RETURN store.bookmarkSecret AS secret;
