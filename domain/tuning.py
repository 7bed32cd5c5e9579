"""The numbers behind learning and forgetting, each in the settings of its own formulas."""

from dataclasses import dataclass

from domain.consolidation import ConsolidationSettings
from domain.erasure_list import ErasureSettings
from domain.events import EventSettings
from domain.experience import ExperienceSettings
from domain.hebbian import EdgeSettings
from domain.integrity import VerifySettings
from domain.layers import LayerSettings
from domain.llm import LlmSettings
from domain.reputation import FeedbackSettings
from domain.sessions import SessionSettings
from domain.spreading import SpreadingSettings
from domain.summaries import SummarySettings
from domain.vitals import MemorySettings
from domain.working_memory import WorkingMemorySettings


@dataclass(frozen=True)
class Tuning:
    edges: EdgeSettings
    feedback: FeedbackSettings
    memories: MemorySettings
    consolidation: ConsolidationSettings
    erasures: ErasureSettings
    events: EventSettings
    spreading: SpreadingSettings
    slots: WorkingMemorySettings
    sessions: SessionSettings
    summaries: SummarySettings
    layers: LayerSettings
    experience: ExperienceSettings
    llm: LlmSettings
    verify: VerifySettings
