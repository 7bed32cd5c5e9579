// The log of changes.

// name: append_events
// Last in its transaction: the tenant stays locked until the commit, so numbers commit in order.
MATCH (tenant:Tenant {id: $tenant})
SET tenant.events = tenant.events + size($events)
WITH tenant.events - size($events) AS last
UNWIND range(0, size($events) - 1) AS index
CREATE (:Event {
  scope: $scope, number: last + index + 1, at: $now,
  type: $events[index].type, subject: $events[index].subject
});

// name: list_events
// Bounded by the tenant's number, so that a commit between two scopes' reads leaves no gap.
MATCH (tenant:Tenant {id: $tenant})
WITH max(tenant.events) AS last
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
CALL (scope, last) {
  MATCH (event:Event)
  USING INDEX SEEK event:Event(scope, number)
  WHERE event.scope = scope.key AND event.number > $after AND event.number <= last
  RETURN event ORDER BY event.scope, event.number LIMIT $limit
}
WITH event ORDER BY event.number LIMIT $limit
RETURN event {.*} AS event;

// name: count_events
MATCH (scope:Scope)
WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
MATCH (event:Event)
USING INDEX SEEK event:Event(scope, number)
WHERE event.scope = scope.key AND event.number > 0
RETURN count(*) AS count;
