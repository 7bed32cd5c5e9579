"""The numbers behind learning and forgetting, each in the settings of its own formulas."""

from dataclasses import dataclass

from domain.documents.layers import LayerSettings
from domain.documents.sessions import SessionSettings
from domain.documents.summaries import SummarySettings
from domain.erasure.marks import ErasureSettings
from domain.events.events import EventSettings
from domain.knowledge.consolidation import ConsolidationSettings
from domain.knowledge.llm import LlmSettings
from domain.learning.feedback import FeedbackSettings
from domain.learning.hebbian import EdgeSettings
from domain.memories.vitals import MemorySettings
from domain.operations.integrity import VerifySettings
from domain.recall.spreading import SpreadingSettings
from domain.tasks.experience import ExperienceSettings
from domain.tasks.working_memory import WorkingMemorySettings


@dataclass(frozen=True)
class FeatureSettings:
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
