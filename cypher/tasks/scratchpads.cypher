// Scratchpads. These run under the lock of $workspace.

// name: entries_by_id
UNWIND $ids AS id
MATCH (entry:Entry {holder: $workspace, id: id})
USING INDEX SEEK entry:Entry(holder, id)
RETURN entry {.*} AS entry;

// name: append_entries
MATCH (workspace:Workspace {uid: $workspace})
SET workspace.entries = workspace.entries + size($entries)
WITH workspace
UNWIND $entries AS row
CREATE (entry:Entry {scope: $scope, workspace: $workspace, holder: $workspace})
SET entry += row;

// name: oldest_entries
MATCH (entry:Entry)
USING INDEX SEEK entry:Entry(scope, holder, number)
WHERE entry.scope = $scope AND entry.holder = $workspace AND entry.number > $low
  AND entry.number < $high AND entry.kind IN $kinds
WITH entry ORDER BY entry.scope, entry.holder, entry.number LIMIT $limit
RETURN entry {.*} AS entry;

// name: newest_entries
MATCH (entry:Entry)
USING INDEX SEEK entry:Entry(scope, holder, number)
WHERE entry.scope = $scope AND entry.holder = $workspace AND entry.number > $low
  AND entry.number < $high AND entry.kind IN $kinds
WITH entry ORDER BY entry.scope DESC, entry.holder DESC, entry.number DESC LIMIT $limit
RETURN entry {.*} AS entry;

// name: count_entries
MATCH (entry:Entry)
USING INDEX SEEK entry:Entry(scope, holder, number)
WHERE entry.scope = $scope AND entry.holder = $workspace AND entry.number > 0 AND entry.kind IN $kinds
RETURN count(*) AS count;
