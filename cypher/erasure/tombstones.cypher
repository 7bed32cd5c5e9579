// What imports must not bring back. `within` and `owner` are hashes of the scope and the tenant.

// name: read_doomed
CALL () {
  UNWIND $uids AS uid
  MATCH (n:Memory {uid: uid}) RETURN n
  UNION ALL
  UNWIND $uids AS uid
  MATCH (n:Assertion {uid: uid}) RETURN n
  UNION ALL
  UNWIND $cues AS id
  MATCH (n:Cue {id: id}) RETURN n
}
WITH n WHERE n.scope = $scope
RETURN collect([labels(n)[0], [name IN $names | CASE WHEN NOT (n:Memory AND name = 'text') THEN n[name] END]]) AS nodes;

// name: add_tombstones
// The scope's lock keeps two from being made alike.
UNWIND $marks AS mark
WITH mark WHERE NOT EXISTS {
  MATCH (known:Tombstone) USING INDEX SEEK known:Tombstone(within, mark)
  WHERE known.within = $within AND known.mark = mark
}
CREATE (:Tombstone {within: $within, mark: mark, owner: $owner, caption: 'tombstone'})
RETURN count(*) AS added;

// name: find_tombstones
MATCH (n:Tombstone) USING INDEX SEEK n:Tombstone(within, mark)
WHERE n.within = $within AND n.mark IN $marks
RETURN collect(n.mark) AS marks;

// name: drop_tombstones
MATCH (n:Tombstone) USING INDEX SEEK n:Tombstone(within, mark)
WHERE n.within = $within AND n.mark IN $marks
DELETE n;

// name: list_tombstones
MATCH (n:Tombstone) USING INDEX SEEK n:Tombstone(within, mark)
WHERE n.within = $within AND n.mark > $after
WITH n ORDER BY n.within, n.mark LIMIT $limit
RETURN collect(n.mark) AS marks;

// name: drop_tenants_tombstones
MATCH (n:Tombstone {owner: $owner})
WITH n LIMIT $limit
DELETE n
RETURN count(*) AS count;
