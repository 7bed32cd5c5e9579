// The log of changes.
// What the log says about a period.

// name: append_events
// Last in its transaction: the tenant stays locked until the commit, so numbers commit in order.
MATCH (tenant:Tenant {id: $tenant})
SET tenant.events = tenant.events + size($events)
WITH tenant.events - size($events) AS last
UNWIND range(0, size($events) - 1) AS index
CREATE (:Event {
  tenant: $tenant, scope: $scope, number: last + index + 1, at: $now,
  type: $events[index].type, subject: $events[index].subject
});

// name: append_custom_event
// Only callers' own events have a `customNumber`, so its index finds all that hold text.
MATCH (tenant:Tenant {id: $tenant})
SET tenant.events = tenant.events + 1
CREATE (event:Event {
  tenant: $tenant, scope: $scope, number: tenant.events, customNumber: tenant.events, at: $now,
  type: $type, subject: $subject, name: $name, data: $data
})
RETURN event {.*} AS event, coalesce(tenant.drops, 0) AS drops;

// name: log_head
// A commit's number can be read before its events are indexed; taking the lock waits that out.
// Keys are read second, so that one which stands was not revoked before any of these events.
MATCH (tenant:Tenant {id: $tenant})
SET tenant.locked = true
REMOVE tenant.locked
WITH max(tenant.events) AS number, max(tenant.drops) AS drops
RETURN coalesce(number, 0) AS number, coalesce(drops, 0) AS drops, COLLECT {
  UNWIND $keys AS id
  MATCH (key:Key {tenant: $tenant, id: id})
  WHERE key.revokedAt IS NULL
  RETURN id
} AS standing;

// name: list_events
// Bounded by the log's head, so that a commit between two scopes' reads leaves no gap.
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope) {
  MATCH (event:Event)
  USING INDEX SEEK event:Event(scope, number)
  WHERE event.scope = scope.key AND event.number > $after AND event.number <= $last
    AND ($types IS NULL OR event.type IN $types) AND ($names IS NULL OR event.name IN $names)
    AND ($subject IS NULL OR event.subject = $subject) AND $since <= event.at < $before
  RETURN event ORDER BY event.scope, event.number LIMIT $limit
}
WITH event ORDER BY event.number LIMIT $limit
RETURN collect(event {.*}) AS events;

// name: tail_events
// The same events as list_events, at a cost that follows the tenant's events and not its scopes.
MATCH (event:Event)
USING INDEX SEEK event:Event(tenant, number)
WHERE event.tenant = $tenant AND event.number > $after AND event.number <= $last
  AND (event.scope IN $scopes OR event.scope STARTS WITH $subtree)
  AND ($types IS NULL OR event.type IN $types) AND ($names IS NULL OR event.name IN $names)
  AND ($subject IS NULL OR event.subject = $subject) AND $since <= event.at < $before
WITH event ORDER BY event.tenant, event.number LIMIT $limit
RETURN collect(event {.*}) AS events;

// name: count_events
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (event:Event)
USING INDEX SEEK event:Event(scope, at)
WHERE event.scope = scope.key AND event.at >= $since AND event.at < $before
  AND ($types IS NULL OR event.type IN $types) AND ($names IS NULL OR event.name IN $names)
  AND ($subject IS NULL OR event.subject = $subject)
RETURN count(*) AS count;

// name: dropped_after
MATCH (scope:Scope)
USING INDEX SEEK scope:Scope(droppedFrom, droppedThrough)
WHERE scope.droppedFrom = $tenant AND scope.droppedThrough > $after AND scope.lastDrop > $drops
  AND (scope.key IN $scopes OR scope.key STARTS WITH $subtree)
RETURN scope.key AS key LIMIT 1;

// name: drop_events
// The scope keeps how far its events went, for the cursors that point before that.
MATCH (event:Event)
USING INDEX SEEK event:Event(scope, at)
WHERE event.scope = $scope AND event.at < $before
WITH event ORDER BY event.scope, event.at SKIP $skip LIMIT $limit
WITH collect(event) AS events, max(event.number) AS through
WHERE through IS NOT NULL
FOREACH (event IN events | DELETE event)
WITH size(events) AS dropped, through
MATCH (scope:Scope {key: $scope}), (tenant:Tenant {id: $tenant})
SET tenant.drops = coalesce(tenant.drops, 0) + 1
SET scope.droppedFrom = $tenant, scope.lastDrop = tenant.drops,
    scope.droppedThrough = CASE WHEN scope.droppedThrough > through THEN scope.droppedThrough ELSE through END
RETURN dropped;

// name: oldest_event
MATCH (event:Event)
USING INDEX SEEK event:Event(scope, at)
WHERE event.scope = $scope AND event.at < $before
RETURN event.at AS at ORDER BY event.scope, event.at LIMIT 1;

// name: scopes_with_events
MATCH (scope:Scope)
WHERE (scope.key IN $scopes OR scope.key STARTS WITH $subtree) AND EXISTS {
  MATCH (event:Event)
  USING INDEX SEEK event:Event(scope, at)
  WHERE event.scope = scope.key AND event.at < $before
}
RETURN scope.key AS key;

// name: custom_events
MATCH (event:Event)
USING INDEX SEEK event:Event(scope, customNumber)
WHERE event.scope = $scope AND event.customNumber > $after
WITH event ORDER BY event.scope, event.customNumber LIMIT $limit
RETURN collect(event {.*}) AS events;

// name: erase_events
FOREACH (entry IN $erasures | CREATE (erasure:Erasure) SET erasure = entry)
WITH true AS noted
UNWIND $numbers AS number
MATCH (event:Event {scope: $scope, number: number})
DELETE event;

// name: tally_events
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (event:Event)
USING INDEX SEEK event:Event(scope, at)
WHERE event.scope = scope.key AND event.at >= $since AND event.at < $before AND event.type IN $types
WITH event.type AS type, event.subject AS subject, count(*) AS events, max(event.number) AS last
ORDER BY last DESC
RETURN type, sum(events) AS count, collect([last, subject])[..$limit] AS latest;

// name: event_activity
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (event:Event)
USING INDEX SEEK event:Event(scope, at)
WHERE event.scope = scope.key AND event.at >= $since AND event.at < $before
  AND event.type IS NOT NULL
RETURN event.type AS type, date(event.at) AS day, count(*) AS count,
       min(event.at) AS first, max(event.at) AS last;
