"""Which memories replace which."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from domain.core.scopes import View
from domain.core.torn_reads import mapping_rows
from domain.knowledge.changes import Replacement, without
from domain.memories.memories import Memory
from graph.core.database import Database, Row, Runner
from graph.core.parameters import seen_by, uids_in
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.memories.records import memory_from
from graph.recall.lucene import padded


@mapping_rows()
def replacement_from(link: Row) -> Replacement | None:
    """The judge's verdict on a link, or None for a caller's word on the whole memory."""
    if not link.get("earlier"):
        return None
    return from_row(Replacement, link, terms=tuple((link.get("terms") or "").split()))


def replacement_properties(replacement: Replacement) -> Row:
    return {
        "earlier": list(replacement.earlier),
        "later": replacement.later,
        "partial": replacement.partial or None,
        "ends": list(replacement.ends),
        "terms": padded(replacement.terms),
        "passages": list(replacement.passages),
    }


def standing_text(text: str, links: Sequence[Row]) -> str:
    """What its SUPERSEDED_BY `links` leave of a memory's text."""
    if not all(link.get("partial") for link in links):
        return ""
    return (
        without(text, (clause for link in links for clause in link["earlier"])) if links else text
    )


def standing_memory(properties: Row) -> Memory:
    """A memory with only the text that still holds, given its links as `outdated`."""
    memory = memory_from(properties)
    text = standing_text(memory.content.text, properties["outdated"])
    return replace(memory, content=replace(memory.content, text=text))


async def withdraw(locked: LockedScope, uids: Collection[str], erased: bool) -> list[str]:
    """Takes back what the judge made of these memories. Returns those that they had replaced."""
    if not uids:
        return []
    rows = await locked.run("withdraw_replacements", uids=list(uids), erased=erased, now=locked.now)
    return list(rows[0]["replaced"])


async def reject_replacements(locked: LockedScope, uids: Sequence[str], words: str) -> list[str]:
    """Rejects what these memories replaced with these words. Returns those that hold again."""
    return list((await locked.run("reject_replacements", uids=uids, words=words))[0]["upheld"])


async def summarise_again(locked: LockedScope, uids: Collection[str]) -> None:
    if uids:
        await locked.run("summarise_again", uids=list(uids), now=locked.now)


async def superseded(database: Database, view: View, ids: Sequence[str], now: datetime) -> set[str]:
    uids = uids_in(view, ids)
    rows = await database.run("superseded_memories", **seen_by(view), uids=uids, now=now)
    return {row["id"] for row in rows}


async def successors(
    runner: Runner, view: View, ids: Sequence[str], limit: int, now: datetime
) -> dict[str, list[Memory]]:
    rows = await runner.run(
        "successors_of_memories", **seen_by(view), uids=uids_in(view, ids), limit=limit, now=now
    )
    return {row["id"]: list(map(memory_from, row["successors"])) for row in rows}
