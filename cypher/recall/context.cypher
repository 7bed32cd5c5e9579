// What a context needs besides its hits.

// name: instructions_and_corrections
// The latest $limit standing instructions, and whether any correction meets the filter.
WITH COLLECT {
  MATCH (scope:Scope)
  WHERE scope.key IN $scopes OR scope.key STARTS WITH $subtree
  RETURN scope
} AS scopes
RETURN COLLECT {
  UNWIND [scope IN scopes WHERE 'instruction' IN scope.shelves AND 'instruction' IN $shelves] AS scope
  CALL (scope) {
    MATCH (m:Memory)
    USING INDEX SEEK m:Memory(scope, shelf, position)
    WHERE m.scope = scope.key AND m.shelf = 'instruction' AND m.position > ''
      AND (m.expiresAt IS NULL OR m.expiresAt > $now) AND m.archivedAt IS NULL
      AND NOT EXISTS {
        (m)-[link:SUPERSEDED_BY]->(later)
        WHERE link.partial IS NULL AND (later.expiresAt IS NULL OR later.expiresAt > $now)
      }
    RETURN m ORDER BY m.scope DESC, m.shelf DESC, m.position DESC LIMIT $limit
  }
  WITH m ORDER BY m.position DESC LIMIT $limit
  RETURN m {.*, facets: null, reading: null, counted: null}
} AS instructions, EXISTS {
  UNWIND [scope IN scopes WHERE 'correction' IN scope.shelves AND 'correction' IN $shelves] AS scope
  MATCH (m:Memory)
  USING INDEX SEEK m:Memory(scope, shelf, position)
  WHERE m.scope = scope.key AND m.shelf = 'correction' AND m.position > $low AND m.position < $high
    AND (m.expiresAt IS NULL OR m.expiresAt > $now)
    AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
    AND none(facet IN $excluded WHERE facet IN m.facets)
} AS corrected;

// name: surroundings_of_hits
// Each hit, the turn before it and after it where those are wanted, and the memories that stand
// in its place. All must meet the filter, but for a `standing` instruction. With each comes what was
// replaced in it, each with the end of its chain. So do the facts that it states, and for any that
// is closed, retracted or shadowed (as in find_facts), what holds in its place.
UNWIND $hits AS wanted
MATCH (hit:Memory {uid: wanted.uid})
CALL (hit, wanted) {
  RETURN hit AS m, 'hit' AS role
  UNION ALL
  MATCH (m:Memory)-[:NEXT]->(hit) WHERE wanted.previous RETURN m, 'previous' AS role
  UNION ALL
  MATCH (hit)-[:NEXT]->(m:Memory) WHERE wanted.next RETURN m, 'next' AS role
  UNION ALL
  MATCH (hit)-[:SUPERSEDED_BY]->(next)
  MATCH ANY (next) (()-[step:SUPERSEDED_BY]->() WHERE step.partial IS NULL)* (m)
  RETURN DISTINCT m, 'successor' AS role ORDER BY m.position DESC LIMIT $successors
}
WITH hit, m, role, wanted.standing AND role = 'hit' AS exempt
WHERE (m.scope IN $scopes OR m.scope STARTS WITH $subtree)
  AND (m.expiresAt IS NULL OR m.expiresAt > $now)
  AND (exempt OR (
    m.shelf IN $shelves AND m.position > $low AND m.position < $high
    AND all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))
    AND none(facet IN $excluded WHERE facet IN m.facets)))
WITH m, collect([hit.id, role]) AS roles
WITH m, roles, left(m.uid, $prefix) AS prefix
CALL (prefix) {
  MATCH (other:Memory)
  USING INDEX SEEK other:Memory(uid)
  WHERE other.uid STARTS WITH prefix
  WITH other LIMIT 2
  RETURN count(other) = 1 AS unique
}
RETURN collect({
  memory: m {.*, facets: null, reading: null, counted: null}, roles: roles, unique: unique,
  replaced: COLLECT {
    MATCH (m)-[link:SUPERSEDED_BY]->(next) WHERE next.expiresAt IS NULL OR next.expiresAt > $now
    WITH link, next ORDER BY next.position DESC LIMIT $successors
    CALL (next) {
      MATCH ANY (next) (()-[step:SUPERSEDED_BY]->() WHERE step.partial IS NULL)* (last)
      WHERE last.expiresAt IS NULL OR last.expiresAt > $now
      RETURN last ORDER BY last.position DESC LIMIT 1
    }
    RETURN [
      link.partial IS NULL, coalesce(link.earlier, []), last.id,
      coalesce(CASE last WHEN next THEN link.later END, left(last.text, 1000))
    ]
  },
  facts: COLLECT {
    MATCH (m)-[states:STATES]->(f:Fact) WHERE NOT states.ended
    WITH DISTINCT f, f.retractedAt IS NOT NULL OR coalesce(f.validTo <= $now, false) AS over
    WHERE over OR f.validFrom <= $now
    ORDER BY over DESC, f.position LIMIT $facts
    MATCH (subject:Entity {id: f.subjectId})
    RETURN [f.id, subject.name, f.negated, f.predicate, f.object, f.validFrom, over, head(COLLECT {
      MATCH (other:Fact)
      USING INDEX SEEK other:Fact(topic, scope)
      WHERE other.topic = f.topic AND other.scope IN $scopes + f.scope
        AND other.validFrom <= $now AND (other.validTo IS NULL OR other.validTo > $now)
        AND other.retractedAt IS NULL AND (other.expiresAt IS NULL OR other.expiresAt > $now)
        AND (over OR (
          other.scope <> f.scope
          AND (NOT (f.negated OR other.negated) OR toLower(f.object) = toLower(other.object))
          AND CASE WHEN f.scope STARTS WITH other.scope THEN other.authoritative
                   ELSE NOT f.authoritative END))
      RETURN [other.negated, other.object]
      ORDER BY other.negated, other.authoritative DESC, size(other.scope) DESC LIMIT 1
    })]
  }
}) AS found;
