"""A caller's verdict on what a query brought, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.checks import check_name, check_names, check_text
from domain.errors import InvalidInput
from domain.limits import Limits
from domain.reputation import Verdict


@dataclass(frozen=True, kw_only=True)
class Feedback:
    verdict: Verdict
    query: str | None = None
    recall_id: str | None = None
    memory_ids: Sequence[str] = ()
    fact_ids: Sequence[str] = ()
    entity_ids: Sequence[str] = ()
    idempotency_key: str | None = None

    def check(self, limits: Limits) -> None:
        if self.query is not None:
            check_text(self.query, "query", limits, "query_characters")
        check_name(self.recall_id, "recallId", limits)
        check_name(self.idempotency_key, "idempotencyKey", limits)
        check_names(self.memory_ids, "memoryIds", limits)
        check_names(self.fact_ids, "factIds", limits)
        check_names(self.entity_ids, "entityIds", limits)
        if self.query is not None and self.recall_id:
            raise InvalidInput("Give query or recallId, not both: a tracked recall has its query")
        if not (self.names_any or self.recall_id):
            raise InvalidInput("Give memoryIds, factIds, entityIds or recallId")

    @property
    def names_any(self) -> bool:
        return bool(self.memory_ids or self.fact_ids or self.entity_ids)

    @property
    def content(self) -> list[object]:
        """What a repeat has in common with it."""
        ids = (sorted(set(each)) for each in (self.memory_ids, self.fact_ids, self.entity_ids))
        return [self.verdict.value, self.query, self.recall_id, *ids]


@dataclass(frozen=True)
class Learned:
    memories: int
    strengthened: int
    weakened: int
    repeated: bool = False
