// Retention policies, and the memories that they may act on.

// name: read_policies
MATCH (policy:Policy)
USING INDEX SEEK policy:Policy(scope, kind)
WHERE policy.scope IN $scopes AND policy.kind >= ''
RETURN policy.scope AS scope, policy.kind AS kind, policy.rules AS rules
ORDER BY scope, kind;

// name: write_policy
// Null $rules remove it.
MERGE (policy:Policy {scope: $scope, kind: $kind})
SET policy.rules = $rules, policy.caption = 'retention ' + $kind, policy.importId = null
WITH policy WHERE $rules IS NULL
DELETE policy;

// name: wake_scopes
// Makes the heavy cycle visit some of a subtree's scopes. Returns the last.
MATCH (scope:Scope)
WHERE scope.key STARTS WITH $subtree AND scope.key > $after
WITH scope ORDER BY scope.key LIMIT $limit
SET scope.heavyAt = $now
RETURN max(scope.key) AS last;

// name: applied_policies
MATCH (scope:Scope {key: $scope})
RETURN scope.policies AS fingerprint;

// name: note_policies
// The scope's memories have all been scheduled by the policies with this fingerprint.
MATCH (scope:Scope {key: $scope})
SET scope.policies = $fingerprint;

// name: retained_after
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = $scope AND m.position > $after
WITH m ORDER BY m.scope, m.position LIMIT $limit
RETURN collect([m.id, m.position, m.kind, m.at, m.vitals]) AS found;

// name: retained_until_now
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, retainAt)
WHERE m.scope = $scope AND m.retainAt <= $now
WITH m ORDER BY m.scope, m.retainAt SKIP $skip LIMIT $limit
RETURN collect([m.id, m.position, m.kind, m.at, m.vitals]) AS found;

// name: schedule_retention
UNWIND $memories AS row
MATCH (m:Memory {uid: row[0], scope: $scope})
SET m.retainAt = row[1];

// name: surplus_memories
// All but the $keep strongest. Of equals, the later stays.
MATCH (m:Memory)
USING INDEX SEEK m:Memory(scope, position)
WHERE m.scope = $scope AND m.position > '' AND m.kind IN $kinds
  AND m.archivedAt IS NULL AND m.pinned IS NULL AND $gone[m.id] IS NULL
  AND (m.expiresAt IS NULL OR m.expiresAt > $now)
WITH m ORDER BY m.fadeRate * ($now.epochMillis - m.fadesFrom.epochMillis), m.position DESC SKIP $keep
RETURN collect(m.uid) AS uids;
