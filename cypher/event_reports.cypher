// What the log says about a period.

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
