// Credentials that were stored unredacted.

// name: every_holder_of_words
// admin: the operator's one look at all that callers wrote
MATCH (n:Memory|Revision|Assertion|Slot|Entry|Session|Checkpoint|Event|Import|Cue|Receipt|Completion)
OPTIONAL MATCH (tenant:Tenant {id: split(n.scope, '/')[0]})
RETURN tenant.name AS tenant, n.scope AS scope, labels(n)[0] AS label, elementId(n) AS node,
       CASE WHEN n:Revision THEN head([(n)-[:OF]->(m) | m.id]) WHEN n:Session THEN n.name
            WHEN n:Assertion THEN n.uid ELSE coalesce(n.key, n.id, n.number) END AS id,
       [name IN $names | n[name]] AS values;

// name: rewrite_holders
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row.node AND n.scope = $scope
  AND all(name IN keys(row.old) WHERE n[name] = row.old[name])
SET n += row.new;

// name: unchecked_assertions
// Of every tenant. They are older than redaction by default.
MATCH (assertion:Assertion) USING INDEX SEEK assertion:Assertion(unchecked, scope)
WHERE assertion.unchecked = true AND assertion.scope IS NOT NULL AND NOT assertion.scope IN $passed
WITH assertion LIMIT $limit
RETURN assertion.scope AS scope, collect(assertion.uid) AS uids;

// name: mark_assertions_checked
UNWIND $uids AS uid
MATCH (assertion:Assertion {uid: uid, scope: $scope})
REMOVE assertion.unchecked;

// name: read_again_without_credentials
UNWIND $uids AS uid
MATCH (m:Memory {uid: uid, scope: $scope})
SET m.retryAt = $now
REMOVE m.llmReading, m.given;
