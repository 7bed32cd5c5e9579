// Entity patterns and declared predicates. Both are Terms, and `kind` tells them apart.

// name: read_terms
MATCH (term:Term)
USING INDEX SEEK term:Term(scope, name)
WHERE term.scope IN $scopes AND term.name >= ''
WITH term ORDER BY term.scope, term.name
RETURN collect(term {.*}) AS terms;

// name: write_term
MERGE (term:Term {scope: $scope, name: $name, kind: $kind})
SET term += $properties, term.importId = null;

// name: drop_term
MATCH (term:Term {scope: $scope, name: $name, kind: $kind})
DELETE term
RETURN count(*) AS dropped;

// name: mark_pending
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})
SET m.retryAt = $now;

// name: read_calendars
MATCH (scope:Scope) WHERE scope.key IN $scopes AND coalesce(scope.zone, scope.dateOrder) IS NOT NULL
RETURN scope.zone AS zone, scope.dateOrder AS order ORDER BY scope.key;

// name: write_calendar
// Until a tenant has set one, its calls don't look for any.
MATCH (scope:Scope {key: $scope})
SET scope.zone = $zone, scope.dateOrder = $order
WITH scope
MATCH (tenant:Tenant {id: $tenant}) WHERE tenant.calendars IS NULL
SET tenant.calendars = true;
