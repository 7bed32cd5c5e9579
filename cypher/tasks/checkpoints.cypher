// A checkpoint holds copies of its workspace's slots and entries, so that expiry and erasure
// reach them as they reach the originals. These run under the lock of $workspace.

// name: write_checkpoint
MATCH (workspace:Workspace {uid: $workspace})
SET workspace.checkpoints = workspace.checkpoints + 1
CREATE (checkpoint:Checkpoint {
  scope: $scope, workspace: $workspace, holder: $workspace, number: workspace.checkpoints, id: $id,
  name: $name, caption: 'checkpoint ' + workspace.checkpoints, createdAt: $now,
  slots: $slots, entries: $entries
})
RETURN checkpoint {.*} AS checkpoint;

// name: copy_slots
// Into a checkpoint, or back. A slot that stays is changed in place, so that no read misses it.
MATCH (workspace:Workspace {uid: $workspace})
SET workspace.version = workspace.version % 2147483647 + 1
WITH workspace.version AS version
CALL () {
  MATCH (slot:Slot)
  USING INDEX SEEK slot:Slot(scope, holder, key)
  WHERE slot.scope = $scope AND slot.holder = $target AND slot.key >= ''
    AND NOT EXISTS { (:Slot {scope: $scope, holder: $source, key: slot.key}) }
  DELETE slot
}
MATCH (slot:Slot)
USING INDEX SEEK slot:Slot(scope, holder, key)
WHERE slot.scope = $scope AND slot.holder = $source AND slot.key >= ''
MERGE (copy:Slot {scope: $scope, holder: $target, key: slot.key})
SET copy = slot {.*, holder: $target, versioned: [toString(version), slot.versioned[1]]};

// name: copy_entries
CALL () {
  MATCH (entry:Entry)
  USING INDEX SEEK entry:Entry(scope, holder, number)
  WHERE entry.scope = $scope AND entry.holder = $target AND entry.number > 0
  DELETE entry
}
MATCH (entry:Entry)
USING INDEX SEEK entry:Entry(scope, holder, number)
WHERE entry.scope = $scope AND entry.holder = $source AND entry.number > 0
CREATE (copy:Entry)
SET copy = entry {.*, holder: $target};

// name: list_checkpoints
// The latest first.
MATCH (checkpoint:Checkpoint)
USING INDEX SEEK checkpoint:Checkpoint(scope, holder, number)
WHERE checkpoint.scope = $scope AND checkpoint.holder = $workspace AND checkpoint.number < $before
  AND ($id IS NULL OR checkpoint.id = $id) AND ($name IS NULL OR checkpoint.name = $name)
WITH checkpoint ORDER BY checkpoint.scope DESC, checkpoint.holder DESC, checkpoint.number DESC LIMIT $limit
RETURN checkpoint {.*} AS checkpoint;

// name: count_checkpoints
MATCH (checkpoint:Checkpoint)
USING INDEX SEEK checkpoint:Checkpoint(scope, holder, number)
WHERE checkpoint.scope = $scope AND checkpoint.holder = $workspace AND checkpoint.number > 0
RETURN count(*) AS count;

// name: drop_checkpoint
MATCH (checkpoint:Checkpoint {scope: $scope, holder: $workspace, number: $number})
DELETE checkpoint;
