# Written by scripts/write_client.py from schema.graphql. Don't edit it.
"""The enums. A later server may send values that aren't listed."""

from __future__ import annotations

from typing import Literal

AnomalyKind = Literal[
    "FAILURE_RATE", "DURATION", "TOKENS", "ACTION_USE", "SLOW_EPISODE", "COSTLY_EPISODE"
]
AssociationKind = Literal["ENTITIES", "MEMORIES", "CUE", "WARNING"]
AssociationTier = Literal["L1", "L2", "L3"]
Author = Literal["CALLER", "RULES", "LLM"]
ChangeType = Literal["UPDATE", "CORRECTION", "ENRICHMENT"]
CloseReason = Literal["REQUESTED", "IDLE", "FULL"]
DateOrder = Literal["DMY", "MDY", "YMD"]
EdgeType = Literal["CONVERSATION", "MENTION", "FACT", "ASSOCIATION", "SIMILARITY"]
Effort = Literal["FAST", "THOROUGH"]
EntryType = Literal["FOLDER", "DOCUMENT", "SESSION", "PROFILE"]
EpisodePatternKind = Literal["SEQUENCE", "KEEPS_FAILING", "KEEPS_SUCCEEDING"]
EventType = Literal[
    "REMEMBERED",
    "REVISED",
    "ENRICHED",
    "ERASED",
    "FACT_FORMED",
    "FACT_CLOSED",
    "FACT_REOPENED",
    "FACT_WITHDRAWN",
    "FACT_DISTILLED",
    "FACT_FADED",
    "HELPED",
    "MISLED",
    "ACCESSED",
    "PROMOTED",
    "BOOSTED",
    "COMPENSATED",
    "ARCHIVED",
    "UNARCHIVED",
    "EDGE_FORMED",
    "EDGE_STRENGTHENED",
    "EDGE_WEAKENED",
    "EDGE_PROMOTED",
    "EDGE_POTENTIATED",
    "EDGE_FADED",
    "EDGE_PRUNED",
    "ENTITY_LINKED",
    "COMMUNITY_FORMED",
    "SESSION_OPENED",
    "SESSION_CLOSED",
    "SESSION_ARCHIVED",
    "SUMMARISED",
    "DOCUMENT_WRITTEN",
    "DOCUMENT_ERASED",
    "LAYERS_REFRESHED",
    "EPISODE_FORMED",
    "LESSON_LEARNED",
    "PROCEDURE_LEARNED",
    "OUTCOME_RECORDED",
    "CUSTOM",
]
FactType = Literal["PREFERENCE", "CAPABILITY", "RELATIONSHIP", "PROCEDURE", "DEFINITION", "PATTERN"]
FactorKind = Literal["ACTION", "TASK_TYPE", "TAG", "AGENT"]
FaultKind = Literal[
    "INDEX_MISSING",
    "INDEX_FAILED",
    "PASSAGE_MISSING",
    "VECTOR_MISSING",
    "NOT_IN_VECTOR_INDEX",
    "NOT_IN_KEYWORD_INDEX",
    "MENTION_MISSING",
    "DANGLING_NODE",
]
IndexKind = Literal["CONSTRAINT", "RANGE", "KEYWORD", "VECTOR"]
IndexState = Literal["ONLINE", "BUILDING", "FAILED", "MISSING"]
Layer = Literal["ABSTRACT", "OVERVIEW", "FULL"]
LineageDirection = Literal["CAUSES", "EFFECTS", "BOTH"]
LinkRelation = Literal[
    "CAUSED", "RESOLVED_BY", "INFORMED", "TRIGGERED", "SUPERSEDED_BY", "RELATED_TO"
]
LinkStatus = Literal["INFERRED", "CONFIRMED", "REJECTED"]
MaintenanceCycle = Literal["LIGHT", "HEAVY"]
MemoryKind = Literal[
    "NOTE",
    "MESSAGE",
    "DOCUMENT",
    "CORRECTION",
    "INSTRUCTION",
    "EPISODE",
    "PROCEDURE",
    "SUMMARY",
    "ABSTRACT",
]
MemoryOrder = Literal["NEWEST_FIRST", "OLDEST_FIRST", "STRONGEST_FIRST", "WEAKEST_FIRST"]
MemoryTier = Literal["WORKING", "SESSION", "LONG_TERM"]
MemoryType = Literal[
    "DECISION",
    "ERROR",
    "TASK",
    "LEARNING",
    "DISCOVERY",
    "PATTERN",
    "OBSERVATION",
    "CONTEXT",
    "CONVERSATION",
]
NodeKind = Literal["MEMORY", "ENTITY", "FACT", "CUE"]
Outcome = Literal["SUCCESS", "PARTIAL", "FAILURE"]
PartType = Literal["TEXT", "REASONING", "TOOL_CALL", "TOOL_RESULT", "ATTACHMENT", "DATA"]
Potentiation = Literal["NONE", "BURST", "WEEKLY", "FULL"]
QueryShape = Literal["IDENTIFIER", "TEMPORAL", "RELATIONAL", "LIST", "GENERAL"]
Reach = Literal["SCOPE", "ANCESTORS", "SUBTREE", "ALL"]
RecallStage = Literal[
    "VECTOR",
    "KEYWORD",
    "CONVERSATION",
    "DATES",
    "ENTITIES",
    "FACTS",
    "ASSOCIATIONS",
    "SPREADING",
    "SECOND_HOP",
    "PRIORS",
    "FEEDBACK",
    "RERANKER",
]
Role = Literal["USER", "ASSISTANT", "SYSTEM", "TOOL"]
ScratchpadEntryKind = Literal["NOTE", "ACTION", "LESSON"]
SearchMode = Literal["HYBRID", "KEYWORD", "VECTOR"]
SessionState = Literal["OPEN", "CLOSED", "ARCHIVED"]
TemporalFactType = Literal["PLANNED", "OCCURRED", "HISTORICAL", "RECURRING"]
TextRole = Literal["PASSAGE", "QUERY"]
Trait = Literal["ANY", "MATCHING", "RECENT", "IMPORTANT"]
Verdict = Literal["HELPFUL", "MISLEADING", "NEUTRAL"]
