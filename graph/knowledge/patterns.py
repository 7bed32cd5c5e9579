"""The memories that are due for distilling, those like them, and the claims distilled from them."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.core.scopes import View
from domain.knowledge.claims import Claim
from domain.knowledge.consolidation import PREDICATE, ConsolidationSettings, Sentence
from domain.knowledge.readings import Extraction
from domain.memories.messages import Voice
from graph.core.parameters import native
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.knowledge.sources import READING
from graph.memories.records import memory_from
from graph.recall import lucene


@dataclass(frozen=True)
class PatternSource:
    uid: str
    text: str
    speaker: str | None
    voice: Voice
    reading: Extraction
    repeats: tuple[Claim, ...]


async def due(locked: LockedScope, skip: int, limit: int) -> dict[str, datetime]:
    """The memories that are due to be searched for patterns: when each was said, by uid."""
    (row,) = await locked.run("memories_to_distil", now=locked.now, skip=skip, limit=limit)
    return {uid: native(at) for uid, at in row["due"]}


async def schedule(locked: LockedScope, times: Mapping[str, datetime | None]) -> None:
    await locked.run("schedule_distilling", memories=list(map(list, times.items())))


async def sharing_terms(
    locked: LockedScope, sentences: Iterable[Sentence], settings: ConsolidationSettings
) -> set[str]:
    """The uids of memories that may repeat one of these."""
    rows = [
        {
            "search": lucene.search(View(locked.scope), dict.fromkeys(sorted(terms), 1.0)),
            "terms": [lucene.padded([term]) for term in terms],
            "needed": math.ceil(len(terms) * settings.min_overlap - 1e-9),
        }
        for terms in {sentence.terms for sentence in sentences}
    ]
    limit = settings.repeat_candidates
    (row,) = await locked.run("memories_sharing_terms", sentences=rows, limit=limit)
    return set(row["uids"])


async def read(
    locked: LockedScope, uids: Collection[str], settings: ConsolidationSettings
) -> list[PatternSource]:
    """Reads those of these memories that may count towards a pattern now."""
    (row,) = await locked.run(
        "read_distillable",
        uids=list(uids),
        saidBy=locked.now - settings.min_age,
        longest=settings.longest_memory,
        now=locked.now,
    )
    return [
        from_row(
            PatternSource,
            each,
            voice=memory_from(each).content.voice,
            reading=READING.validate_json(each["reading"]),
            repeats=READING.validate_json(each.get("repeats") or "{}").claims,
        )
        for each in row["memories"]
    ]


async def facts_about(
    locked: LockedScope, keys: Iterable[str]
) -> dict[str, list[tuple[str, str, str]]]:
    """The predicate, object and terms of each fact that is no pattern, by its subject's key."""
    names = {key: locked.hash("name", key) for key in keys}
    (row,) = await locked.run("facts_of_subjects", names=names, pattern=PREDICATE)
    found = defaultdict(list)
    for key, predicate, object, terms in row["facts"]:
        found[key].append((predicate, object, terms))
    return found


async def write(locked: LockedScope, repeats: Mapping[str, Sequence[Claim]]) -> None:
    rows = [
        [uid, READING.dump_json(Extraction(claims=tuple(claims)), exclude_defaults=True).decode()]
        for uid, claims in repeats.items()
    ]
    await locked.run("write_repeats", memories=rows)
