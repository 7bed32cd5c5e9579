"""The jobs: running them on request, and their record."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.core.scopes import Reach
from domain.events.events import EventType
from domain.operations.jobs import Cycle
from graphql_api.core.arguments import DryRun, ScopePath, WriteReachArg
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from services.operations import jobs, maintenance
from services.operations.sweep import SweepReport

expose(
    Cycle,
    "A set of jobs.",
    name="MaintenanceCycle",
    LIGHT="Expiry, edges' decay, promotion and pruning, orphan compensation, tiers, "
    "and sessions with their summaries and layers.",
    HEAVY="All of LIGHT, and then consolidation and retention.",
)


@strawberry.type(description="What the jobs did, or in a dry run would do.")
class MaintenanceReport:
    at: datetime = field(description="The time that they ran as of.")
    dry_run: bool = field(description="True if nothing was changed.")
    edges_pruned: int = field(description="Edges that had faded away.")
    edges_faded: int = field(description="Other edges that have lost half of their weight.")
    edges_promoted: int = field(description="Edges that reached a higher tier.")
    edges_potentiated: int = field(description="Edges that gained long-term potentiation.")
    orphans_compensated: int = field(description="Memories whose entities lost their last edge.")
    memories_boosted: int = field(description="Memories that gained from a promoted edge.")
    memories_promoted: int = field(description="Memories that moved up a tier.")
    memories_archived: int = field(description="Memories that a policy archived.")
    memories_erased: int = field(description="Memories that expired, or that a policy deleted.")
    facts_distilled: int = field(description="Facts that several memories were found to repeat.")
    facts_faded: int = field(description="Facts with little confidence left.")
    entities_linked: int = field(description="Entities that were linked to similar ones.")
    communities_formed: int = field(description="Communities that are new.")
    sessions_closed: int = field(description="Sessions that were idle, or at their cap.")
    summaries_written: int = field(description="Summaries of sessions.")
    layers_refreshed: int = field(description="Documents, folders and sessions with new layers.")
    episodes_formed: int = field(description="Episodes made from closed sessions' working memory.")
    lessons_learned: int = field(description="Facts made from episodes' lessons.")
    procedures_learned: int = field(
        description="Procedures made from actions that keep succeeding."
    )

    @staticmethod
    def of(report: SweepReport) -> "MaintenanceReport":
        def count(type: EventType) -> int:
            return len(report.new_events[type])

        return MaintenanceReport(
            at=report.at,
            dry_run=report.dry,
            edges_pruned=count(EventType.EDGE_PRUNED),
            edges_faded=count(EventType.EDGE_FADED),
            edges_promoted=count(EventType.EDGE_PROMOTED),
            edges_potentiated=count(EventType.EDGE_POTENTIATED),
            orphans_compensated=count(EventType.COMPENSATED),
            memories_boosted=count(EventType.BOOSTED),
            memories_promoted=count(EventType.PROMOTED),
            memories_archived=count(EventType.ARCHIVED),
            memories_erased=count(EventType.ERASED),
            facts_distilled=count(EventType.FACT_DISTILLED),
            facts_faded=count(EventType.FACT_FADED),
            entities_linked=count(EventType.ENTITY_LINKED),
            communities_formed=count(EventType.COMMUNITY_FORMED),
            sessions_closed=count(EventType.SESSION_CLOSED),
            summaries_written=count(EventType.SUMMARISED),
            layers_refreshed=count(EventType.LAYERS_REFRESHED),
            episodes_formed=count(EventType.EPISODE_FORMED),
            lessons_learned=count(EventType.LESSON_LEARNED),
            procedures_learned=count(EventType.PROCEDURE_LEARNED),
        )


@strawberry.type(description="One run of a job.")
class JobRun:
    started_at: datetime = field(description="When it began.")
    seconds: float | None = field(description="Null while it runs, or if its server was killed.")
    error: str | None = field(description="The kind of error, if any. The server's log has more.")


@strawberry.type(description="A background job of this installation.")
class Job:
    name: str = field(description="light, heavy, pending, embedding, extraction, expiry or llm.")
    running: bool = field(description="Whether a server holds its lease.")
    runs: list[JobRun] = field(description="Its last runs, the latest first.")


@strawberry.type
class MaintenanceQueries:
    @resolver("The background jobs. They serve all tenants, and show nothing of any.")
    async def jobs(self, info: Info) -> list[Job]:
        return [
            Job(name=job.name, running=job.running, runs=[JobRun(**vars(run)) for run in job.runs])
            for job in await jobs.list_jobs(info.context.caller)
        ]


@strawberry.type
class MaintenanceMutations:
    @resolver(
        "Runs the scheduled jobs on this scope now. "
        "A future `at` needs `dryRun`, and previews that day."
    )
    async def maintain(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: WriteReachArg = Reach.SCOPE,
        cycle: Annotated[Cycle, argument(description="Which jobs.")] = Cycle.HEAVY,
        dry_run: DryRun = False,
        at: Annotated[datetime | None, argument(description="A past time means now.")] = None,
    ) -> MaintenanceReport:
        caller = info.context.caller
        return MaintenanceReport.of(
            await maintenance.maintain(caller, scope, reach, cycle, dry_run, at)
        )
