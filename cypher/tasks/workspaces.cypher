// A workspace is the working memory of a session, whose uid it shares, or of a scope alone.
// Whoever changes what it holds takes its lock, and the scope's lock is needed only to make,
// reopen or delete it. A slot or an entry names its `holder`: the workspace, or a checkpoint.

// name: open_workspace
MERGE (workspace:Workspace {uid: $workspace})
ON CREATE SET workspace.scope = $scope, workspace.caption = 'working memory',
              workspace.version = 0, workspace.entries = 0, workspace.checkpoints = 0
SET workspace.open = true, workspace.writtenAt = $now, workspace.episodeAt = null;

// name: enter_workspace
// `open` is null if the workspace was deleted during the wait for its lock.
MATCH (workspace:Workspace {uid: $workspace})
SET workspace.writtenAt = $now
WITH workspace WHERE workspace.open
RETURN true AS open;

// name: lock_workspaces
UNWIND $workspaces AS uid
MATCH (workspace:Workspace {uid: uid})
SET workspace.locked = true
REMOVE workspace.locked;

// name: mark_workspace
// Its task or scratchpad is no longer what an episode was last formed from.
MATCH (workspace:Workspace {uid: $workspace})
SET workspace.changed = true
RETURN workspace.entries AS entries;

// name: empty_holder
CALL () {
  MATCH (n:Slot) USING INDEX SEEK n:Slot(scope, holder, key)
  WHERE n.scope = $scope AND n.holder = $holder AND n.key >= '' RETURN n
  UNION ALL
  MATCH (n:Entry) USING INDEX SEEK n:Entry(scope, holder, number)
  WHERE n.scope = $scope AND n.holder = $holder AND n.number > 0 RETURN n
}
DELETE n
RETURN count(*) AS dropped;

// name: drop_workspace
MATCH (workspace:Workspace {uid: $workspace})
DELETE workspace;

// name: workspaces_due
// Those of closed sessions, from which an episode has yet to be formed.
MATCH (workspace:Workspace)
USING INDEX SEEK workspace:Workspace(scope, episodeAt)
WHERE workspace.scope = $scope AND workspace.episodeAt >= $ever
WITH workspace ORDER BY workspace.scope, workspace.episodeAt SKIP $skip LIMIT $limit
MATCH (session:Session {uid: workspace.uid})
RETURN session.name AS session;

// name: workspace_is_due
MATCH (workspace:Workspace {uid: $workspace})
WHERE workspace.episodeAt IS NOT NULL
RETURN workspace.writtenAt AS writtenAt;

// name: settle_workspace
MATCH (workspace:Workspace {uid: $workspace})
REMOVE workspace.episodeAt, workspace.changed;

// name: working_items
// For `erase(pattern:)`: all that may hold a caller's words.
CALL () {
  MATCH (n:Slot) USING INDEX SEEK n:Slot(scope, holder, key)
  WHERE n.scope = $scope AND n.holder > '' AND n.key >= '' RETURN n
  UNION ALL
  MATCH (n:Entry) USING INDEX SEEK n:Entry(scope, holder, number)
  WHERE n.scope = $scope AND n.holder > '' AND n.number > 0 RETURN n
  UNION ALL
  MATCH (n:Checkpoint) USING INDEX SEEK n:Checkpoint(scope, holder, number)
  WHERE n.scope = $scope AND n.holder > '' AND n.number > 0 RETURN n
  UNION ALL
  MATCH (n:Session) USING INDEX SEEK n:Session(scope, name)
  WHERE n.scope = $scope AND n.name >= '' AND coalesce(n.title, n.metadata) IS NOT NULL RETURN n
}
RETURN collect([elementId(n), n.workspace]) AS items;

// name: read_working_items
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n.scope = $scope
RETURN id, labels(n)[0] AS label, n {.*} AS item;

// name: erase_working_items
// A session or a checkpoint only loses its description.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n.scope = $scope
CALL (n) {
  WHEN n:Session THEN { REMOVE n.title, n.metadata }
  WHEN n:Checkpoint THEN { REMOVE n.name }
  ELSE { DELETE n }
};
