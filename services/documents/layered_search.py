"""Layered search: recalls of abstracts and of passages, gathered by entry."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from domain.core.checks import check_fraction, check_page_size
from domain.core.scopes import Reach, Scope
from domain.documents import uris
from domain.documents.folders import Entry, EntryType
from domain.documents.layers import layered_score
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import MemoryKind
from domain.recall.ranking import RankedMatch
from domain.recall.recall import Effort, RecallOptions
from graph.documents import layers
from graph.documents.folders import FolderTree
from graph.recall.recall import SearchIndexes
from services.documents import abstracts
from services.recall.search import DEEP_POOL, announce, parse_query
from services.recall.search import search as run_search
from services.resources import Caller

EntryKey = tuple[Scope, str]

_TURNS = (MemoryKind.MESSAGE, MemoryKind.CORRECTION)
_SPARE = 10
"""Entries read beyond the limit, since some may turn out archived or gone."""


@dataclass(frozen=True)
class EntryHit:
    entry: Entry
    score: float
    excerpt: str | None


@dataclass
class _Evidence:
    abstracts: dict[EntryKey, float] = field(default_factory=dict)
    passages: defaultdict[EntryKey, list[RankedMatch]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def score(self, key: EntryKey) -> float:
        scope, uri = key
        above = (self.abstracts.get((scope, folder), 0.0) for folder in uris.folders_above(uri))
        scores = [each.score for each in self.passages.get(key, ())]
        return layered_score(scores, self.abstracts.get(key, 0.0), max(above, default=0.0))


async def search(
    caller: Caller,
    path: str | None,
    query: str,
    *,
    under: str,
    types: Collection[EntryType],
    reach: Reach,
    limit: int,
    min_score: float,
    effort: Effort,
) -> list[EntryHit]:
    check_page_size(limit, "limit", caller.limits)
    check_fraction(min_score, "minScore")
    under, evidence = uris.parse(under, caller.limits), _Evidence()

    async def gather(filter: MemoryFilter) -> SearchIndexes:
        view = caller.reading(path, reach)
        request = parse_query(caller, view, query, filter, RecallOptions(effort=effort))
        result = await run_search(request, 1)
        placed = await _by_entry(request.indexes, result.ranked)
        # One long session or folder may have filled the pool.
        if len(placed) < limit and not result.found.exhausted:
            result = await run_search(request, DEEP_POOL)
            placed = await _by_entry(request.indexes, result.ranked)
        if filter.kinds == [MemoryKind.ABSTRACT]:
            evidence.abstracts = {key: ranked[0].score for key, ranked in placed.items()}
        else:
            _add_passages(evidence, placed)
            await announce(request, query, result)
        return request.indexes

    reader, *_ = await asyncio.gather(*map(gather, _filters(under)))
    scores = {
        (scope, uri): evidence.score((scope, uri))
        for scope, uri in (*evidence.passages, *evidence.abstracts)
        if _type_of(uri) in types and (uri == under or uri.startswith(uris.as_folder(under)))
    }
    best = sorted((key for key in scores if scores[key] >= min_score), key=lambda k: -scores[k])
    return await _hits(
        reader, evidence, {key: scores[key] for key in best[: limit + _SPARE]}, limit
    )


def _filters(under: str) -> list[MemoryFilter]:
    """The abstracts', and those of the passages below them."""
    if session := uris.name_in(uris.SESSIONS, under):
        return [MemoryFilter(sessions=[session])]
    summarising = MemoryFilter(kinds=[MemoryKind.ABSTRACT], under=under or None)
    if under == uris.ROOT:
        return [summarising, MemoryFilter(kinds=[MemoryKind.DOCUMENT, *_TURNS])]
    turns = [MemoryFilter(kinds=_TURNS)] if under == uris.SESSIONS else []
    return [summarising, replace(summarising, kinds=[MemoryKind.DOCUMENT]), *turns]


async def _by_entry(
    search: SearchIndexes, ranked: Sequence[RankedMatch]
) -> dict[EntryKey, list[RankedMatch]]:
    places = await layers.places(search.database, search.view, [e.match.memory for e in ranked])
    found = defaultdict(list)
    for each in ranked:
        if place := places.get(each.match.memory):
            uri = abstracts.uri_named(place.generated_id) if place.generated_id else place.uri
            if uri:
                found[place.scope, uri].append(each)
    return found


def _add_passages(evidence: _Evidence, placed: Mapping[EntryKey, list[RankedMatch]]) -> None:
    """Credits passages to their entries, and to their folders, which may have no abstract yet."""
    for (scope, uri), ranked in placed.items():
        evidence.passages[scope, uri] += ranked
        evidence.passages[scope, uris.parent_of(uri)].append(ranked[0])


def _type_of(uri: str) -> EntryType:
    if uris.is_folder(uri):
        return EntryType.FOLDER
    return EntryType.SESSION if uris.name_in(uris.SESSIONS, uri) else EntryType.DOCUMENT


async def _hits(
    search: SearchIndexes, evidence: _Evidence, scores: Mapping[EntryKey, float], limit: int
) -> list[EntryHit]:
    entries: dict[EntryKey, Entry] = {}
    for scope in {scope for scope, _ in scores}:
        wanted = [uri for own, uri in scores if own == scope]
        found = await FolderTree(search.database, scope, search.now).find(wanted)
        entries |= {(scope, uri): entry for uri, entry in found.items() if not entry.archived}
    shown = [key for key in scores if key in entries][:limit]
    best = {
        key: max(ranked, key=lambda each: each.score).match
        for key in shown
        if (ranked := evidence.passages.get(key))
    }
    read = await search.excerpts(list(best.values()), 0)
    excerpts = {key: read[match].text for key, match in best.items() if match in read}
    return [EntryHit(entries[key], scores[key], excerpts.get(key)) for key in shown]
