// Slots. `versioned` holds the version and the value as one property, so that a read without a
// lock never pairs one write's version with another's value. The task is the slot with no key.

// name: read_slot
MATCH (slot:Slot {scope: $at.scope, holder: $at.workspace, key: $at.key})
USING INDEX SEEK slot:Slot(scope, holder, key)
RETURN slot {.key, .versioned, .updatedAt, .expiresAt} AS slot;

// name: write_slot
// Versions count through the whole workspace, so a deleted slot's never comes again. Returns
// nothing unless the workspace is open. Parameters are in a map, for one plan whatever their size.
MATCH (workspace:Workspace {uid: $at.workspace})
SET workspace.version = workspace.version % 2147483647 + 1
WITH workspace WHERE workspace.open
SET workspace.writtenAt = $at.now
WITH workspace
OPTIONAL MATCH (old:Slot {scope: $at.scope, holder: $at.workspace, key: $at.key})
USING INDEX SEEK old:Slot(scope, holder, key)
WITH old, workspace.version AS version,
     CASE WHEN old IS NULL OR old.expiresAt <= $at.now THEN 0 ELSE toInteger(old.versioned[0]) END AS found
WITH *, coalesce($at.ifVersion, found) = found AS agreed, {
  versioned: [toString(version), $at.value], updatedAt: $at.now, expiresAt: $at.expiresAt,
  importId: null
} AS written
FOREACH (_ IN CASE WHEN agreed THEN [1] ELSE [] END | SET old += written)
FOREACH (_ IN CASE WHEN agreed AND old IS NULL THEN [1] ELSE [] END |
  CREATE (new:Slot {
    scope: $at.scope, workspace: $at.workspace, holder: $at.workspace, key: $at.key, caption: $at.caption
  })
  SET new += written
)
RETURN found, version;

// name: drop_slot
MATCH (slot:Slot {scope: $scope, holder: $workspace, key: $key})
USING INDEX SEEK slot:Slot(scope, holder, key)
DELETE slot
FOREACH (entry IN $erasures | CREATE (erasure:Erasure) SET erasure = entry);

// name: list_slots
MATCH (slot:Slot)
USING INDEX SEEK slot:Slot(scope, holder, key)
WHERE slot.scope = $scope AND slot.holder = $workspace AND slot.key >= $prefix AND slot.key > $after
  AND slot.key < $beyond AND (slot.expiresAt IS NULL OR slot.expiresAt > $now)
WITH slot ORDER BY slot.scope, slot.holder, slot.key LIMIT $limit
RETURN slot {.key, .versioned, .updatedAt, .expiresAt} AS slot;

// name: count_slots
MATCH (slot:Slot)
USING INDEX SEEK slot:Slot(scope, holder, key)
WHERE slot.scope = $scope AND slot.holder = $workspace AND slot.key STARTS WITH $prefix
  AND slot.key <> '' AND (slot.expiresAt IS NULL OR slot.expiresAt > $now)
RETURN count(*) AS count;

// name: scopes_with_expired_slots
// Of every tenant. Setting a slot leaves its scope's node alone, so that can't say when it is due.
MATCH (slot:Slot)
USING INDEX SEEK slot:Slot(expiresAt, scope)
WHERE slot.expiresAt <= $now AND slot.scope IS NOT NULL
RETURN DISTINCT slot.scope AS scope LIMIT $limit;

// name: expired_slots
MATCH (slot:Slot)
USING INDEX SEEK slot:Slot(expiresAt, scope)
WHERE slot.expiresAt <= $now AND slot.scope = $scope
WITH slot SKIP $skip LIMIT $limit
RETURN collect(elementId(slot)) AS ids, collect(DISTINCT slot.workspace) AS workspaces;

// name: drop_expired_slots
UNWIND $ids AS id
MATCH (slot:Slot) WHERE elementId(slot) = id AND slot.scope = $scope AND slot.expiresAt <= $now
DELETE slot;
