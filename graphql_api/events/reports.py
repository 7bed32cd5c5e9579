"""What the log says about a period."""

from datetime import date, datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.events import events as domain
from domain.events.events import EventType, ReportPeriod
from graphql_api.core.arguments import ReachArg, ScopePath
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.events import events  # noqa: F401 (it gives EventType its descriptions)
from graphql_api.learning.reputation import Posterior
from services.events import events as event_reports
from services.learning import feedback

Since = Annotated[
    datetime | None, argument(description="From this time. Default: as far back as the log goes.")
]
Before = Annotated[datetime | None, argument(description="Until just before this time.")]


@strawberry.type(description="The events of one type under a heading of a report.")
class ChangesOfType:
    type: EventType = field(description="It also tells what the subjects are.")
    count: int = field(description="Events.")
    subject_ids: list[ID] = field(description="The latest first, each once, up to `limit`.")


@strawberry.type(description="The events under a heading of a report.")
class Changes:
    count: int = field(description="Events. A subject counts as often as it changed.")
    subject_ids: list[ID] = field(description="The latest first, each once, up to `limit`.")
    by_type: list[ChangesOfType] = field(description="The same for each type that occurred.")

    @staticmethod
    def of(changes: domain.ChangeCounts) -> "Changes":
        return Changes(
            count=sum(tally.count for tally in changes.tallies),
            subject_ids=[ID(id) for id in changes.subject_ids],
            by_type=[
                ChangesOfType(
                    type=tally.type,
                    count=tally.count,
                    subject_ids=[ID(id) for _, id in tally.latest],
                )
                for tally in changes.tallies
            ],
        )


def _types(heading: str) -> str:
    return f"From {', '.join(type.name for type in domain.HEADINGS[heading])}."


@strawberry.type(description="How the memory changed in a period.")
class ConsolidationReport:
    strengthened: Changes = field(description=_types("strengthened"))
    weakened: Changes = field(description=_types("weakened"))
    faded: Changes = field(description=_types("faded"))
    formed: Changes = field(description=_types("formed"))
    promoted: Changes = field(description=_types("promoted"))
    pruned: Changes = field(description=_types("pruned"))
    distilled: Changes = field(description=_types("distilled"))
    archived: Changes = field(description=_types("archived"))


@strawberry.type(description="How many events had one type.")
class EventTypeCount:
    type: EventType = field(description="The type.")
    count: int = field(description="Events.")


@strawberry.type(description="How many events one day had.")
class EventDayCount:
    day: date = field(description="In UTC.")
    count: int = field(description="Events.")


@strawberry.type(description="How often feedback named a memory.")
class FeedbackCounts:
    helped: int = field(description="As helpful.")
    misled: int = field(description="As misleading.")
    accessed: int = field(description="As neutral.")


@strawberry.type(description="How much was learned in a period.")
class LearningStats:
    events: int = field(description="All events.")
    by_type: list[EventTypeCount] = field(description="The types that occurred, commonest first.")
    feedback: FeedbackCounts = field(description="Feedback on memories.")
    per_day: list[EventDayCount] = field(description="The days that had events, oldest first.")
    first_event_at: datetime | None = field(description="Null if there was none.")
    last_event_at: datetime | None = field(description="Null if there was none.")
    posteriors: list[Posterior] = field(description="From all feedback, whatever the period.")


@strawberry.type
class EventReportQueries:
    @resolver("What strengthened, faded, formed or went, as far back as the log is kept.")
    async def consolidation_report(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        since: Since = None,
        before: Before = None,
        limit: Annotated[int, argument(description="The most ids in each list.")] = 20,
    ) -> ConsolidationReport:
        report = await event_reports.consolidation_report(
            info.context.caller, scope, reach, ReportPeriod(since, before), limit
        )
        return ConsolidationReport(**{name: Changes.of(each) for name, each in report.items()})

    @resolver("Counts of events, as far back as the log is kept.")
    async def learning_stats(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        since: Since = None,
        before: Before = None,
    ) -> LearningStats:
        caller = info.context.caller
        activity = await event_reports.activity(caller, scope, reach, ReportPeriod(since, before))
        counts = activity.by_type
        return LearningStats(
            events=counts.total(),
            by_type=[
                EventTypeCount(type=type, count=counts[type])
                for type in sorted(counts, key=lambda type: (-counts[type], type.name))
            ],
            feedback=FeedbackCounts(
                helped=counts[EventType.HELPED],
                misled=counts[EventType.MISLED],
                accessed=counts[EventType.ACCESSED],
            ),
            per_day=[EventDayCount(day=day, count=n) for day, n in sorted(activity.by_day.items())],
            first_event_at=activity.first,
            last_event_at=activity.last,
            posteriors=list(map(Posterior.of, await feedback.posteriors_of(caller, scope, reach))),
        )
