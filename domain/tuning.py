"""The numbers behind learning and forgetting, each in the settings of its own formulas."""

from dataclasses import dataclass

from domain.consolidation import ConsolidationSettings
from domain.events import EventSettings
from domain.hebbian import EdgeSettings
from domain.reputation import FeedbackSettings
from domain.spreading import SpreadingSettings
from domain.vitals import MemorySettings


@dataclass(frozen=True)
class Tuning:
    edges: EdgeSettings
    feedback: FeedbackSettings
    memories: MemorySettings
    consolidation: ConsolidationSettings
    events: EventSettings
    spreading: SpreadingSettings
