"""The types of memories, and the causal links that are inferred between them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum

from domain.knowledge.changes import Replacement

WINDOW = timedelta(days=14)
PREDECESSORS = 20
_MOST_CAUSES = 3
_LEAST_SIGNAL = 0.35
_LEAST_CONFIDENCE = 0.2
_CUED_CHARACTERS = 400


class MemoryType(Enum):
    DECISION = "decision"
    ERROR = "error"
    TASK = "task"
    LEARNING = "learning"
    DISCOVERY = "discovery"
    PATTERN = "pattern"
    OBSERVATION = "observation"
    CONTEXT = "context"
    CONVERSATION = "conversation"

    @property
    def causal(self) -> bool:
        """Whether links are inferred for it. Small talk would link to everything."""
        return self not in (MemoryType.OBSERVATION, MemoryType.CONTEXT, MemoryType.CONVERSATION)


class Relation(Enum):
    CAUSED = "CAUSED"
    RESOLVED_BY = "RESOLVED_BY"
    INFORMED = "INFORMED"
    TRIGGERED = "TRIGGERED"
    SUPERSEDED_BY = "SUPERSEDED_BY"
    RELATED_TO = "RELATED_TO"


class LinkStatus(Enum):
    INFERRED = "inferred"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"


@dataclass(frozen=True)
class LineageLink:
    """From the earlier memory, the cause, to the later one. Both are ids."""

    source: str
    target: str
    relation: Relation
    confidence: float
    status: LinkStatus = LinkStatus.INFERRED
    replacement: Replacement | None = None

    @property
    def is_cause(self) -> bool:
        """Whether it is causal. Relatedness isn't, and nor is an old value that the judge found."""
        return self.relation is not Relation.RELATED_TO and self.replacement is None


@dataclass(frozen=True)
class LinkCount:
    relation: Relation
    status: LinkStatus
    count: int
    mean_confidence: float


@dataclass(frozen=True)
class Predecessor:
    """An earlier memory, compared with the one whose causes are sought."""

    id: str
    type: MemoryType
    gap: timedelta
    shared_entities: float
    similarity: float


# The first that matches wins, so "fixed the error" is a learning.
_CUES = {
    kind: re.compile(rf"\b(?:{cues})(?!\w)", re.IGNORECASE)
    for kind, cues in {
        MemoryType.DECISION: r"decided|decision:|(?:we|i) (?:chose|picked|agreed|opted|settled on)"
        r"|(?:we|i)(?: will|'ll| are|'re) (?:go|going) with|(?:we|i) switched",
        MemoryType.LEARNING: r"learn(?:ed|t) that|lesson:|lessons? learned|fixed|resolved|solved"
        r"|the (?:fix|solution) (?:is|was)",
        MemoryType.DISCOVERY: r"discovered|found (?:out|that)|noticed that|realised|realized"
        r"|turn(?:s|ed) out|root cause",
        MemoryType.TASK: r"todo|to-do|task:|action item|(?:we|i) (?:need to|must|have to)"
        r"|needs? to be|^(?:fix|investigate|implement|add|migrate|update)",
        MemoryType.PATTERN: r"pattern:|whenever|(?:every|each) time|keeps (?:on )?\w+ing|tends? to",
        MemoryType.ERROR: r"errors?|(?-i:\w+(?:Error|Exception))|exception"
        r"|fail(?:s|ed|ing|ure)|crash(?:es|ed)?|bug|outage"
        r"|traceback|tim(?:ed|es|ing) out|err_\w+",
        MemoryType.CONTEXT: r"context:|background:|for context|fyi|currently working on",
    }.items()
}
_NOT_STATED = re.compile(
    r"[^.!?\n]*\?|\b(?:no|not|never|without|\w+n't)\s+(?:yet\s+|any\s+)?\w+", re.I
)

_T = MemoryType
_RELATIONS = {
    (_T.ERROR, _T.TASK): (Relation.CAUSED, 0.8),
    (_T.ERROR, _T.ERROR): (Relation.CAUSED, 0.55),
    (_T.DECISION, _T.ERROR): (Relation.CAUSED, 0.6),
    (_T.ERROR, _T.LEARNING): (Relation.RESOLVED_BY, 0.85),
    (_T.TASK, _T.LEARNING): (Relation.RESOLVED_BY, 0.85),
    (_T.ERROR, _T.DECISION): (Relation.INFORMED, 0.6),
    (_T.LEARNING, _T.DECISION): (Relation.INFORMED, 0.7),
    (_T.DISCOVERY, _T.DECISION): (Relation.INFORMED, 0.7),
    (_T.PATTERN, _T.DECISION): (Relation.INFORMED, 0.7),
    (_T.DISCOVERY, _T.LEARNING): (Relation.INFORMED, 0.65),
    (_T.ERROR, _T.DISCOVERY): (Relation.TRIGGERED, 0.65),
    (_T.TASK, _T.DISCOVERY): (Relation.TRIGGERED, 0.65),
    (_T.DISCOVERY, _T.TASK): (Relation.TRIGGERED, 0.75),
    (_T.LEARNING, _T.TASK): (Relation.TRIGGERED, 0.7),
    (_T.DECISION, _T.TASK): (Relation.TRIGGERED, 0.75),
}


def cued_type(text: str) -> MemoryType | None:
    """The type that the opening of a text suggests, without its questions and what it denies."""
    stated = _NOT_STATED.sub(" ", text[:_CUED_CHARACTERS]).strip()
    return next((kind for kind, cues in _CUES.items() if cues.search(stated)), None)


def infer_causes(id: str, type: MemoryType, earlier: Iterable[Predecessor]) -> list[LineageLink]:
    links = []
    for other in earlier:
        relation, base = _RELATIONS.get((other.type, type), (Relation.RELATED_TO, 0.4))
        signal = max(other.shared_entities, other.similarity)
        confidence = base * signal * (1 - 0.5 * other.gap / WINDOW)
        if signal >= _LEAST_SIGNAL and confidence >= _LEAST_CONFIDENCE:
            links.append(LineageLink(other.id, id, relation, min(confidence, base)))
    return sorted(links, key=lambda link: (-link.confidence, link.source))[:_MOST_CAUSES]
