"""Reading what use and feedback taught a scope, as the records of an export."""

from base64 import b64encode
from collections.abc import AsyncIterator

import numpy as np

from domain.core.scopes import Scope
from domain.learning.associations import AssociationKind
from domain.transfer.learning import (
    ActivationPart,
    AnswerPart,
    AssociationRecord,
    CueRecord,
    LearningPart,
    OutcomesRecord,
    Reference,
    ReputationRecord,
)
from domain.transfer.records import Record
from graph.core.database import Row
from graph.core.parameters import id_in
from graph.learning.associations import edge_from
from graph.learning.feedback import REPUTATION
from graph.transfer.export import Export

_CUES = 50


async def learning(export: Export, scope: Scope) -> AsyncIterator[Record]:
    async for row in export.items("export_associations", scope):
        one, other = row["ends"]
        if row["kind"] == AssociationKind.ENTITIES.value:
            yield AssociationRecord(entities=(one, other), edge=_learning(row))
        else:
            memories = _reference(export, one), _reference(export, other)
            yield AssociationRecord(memories=memories, edge=_learning(row))
    async for row in export.items("export_cues", scope, limit=_CUES):
        if row["edges"]:
            yield _cue(export, row)
    async for row in export.items("export_reputations", scope):
        reputation = REPUTATION.validate_json(row["record"])
        yield ReputationRecord(memory=_reference(export, row["memory"]), **vars(reputation))
    async for row in export.items("export_track_records", scope):
        counts = dict(zip(("successes", "partials", "failures"), row["counts"], strict=True))
        yield OutcomesRecord(memory=_reference(export, row["memory"]), **counts)


def _reference(export: Export, memory: list[str]) -> Reference:
    id, scope = memory[0], Scope.from_key(memory[1])
    return Reference(id=id, scope=export.path_of(scope) if export.view.sees(scope) else None)


def _cue(export: Export, row: Row) -> CueRecord:
    answers = tuple(
        AnswerPart(
            memory=_reference(export, edge["memory"]),
            warning=edge["kind"] == AssociationKind.WARNING.value,
            edge=_learning(edge),
        )
        for edge in row["edges"]
    )
    vector = row["vector"] and b64encode(np.asarray(row["vector"], "<f4").tobytes()).decode()
    return CueRecord(
        text=row["text"],
        embedded=row["embedded"],
        names=row["names"],
        answers=answers,
        vector=vector,
    )


def _learning(row: Row) -> LearningPart:
    edge, assertions = edge_from(row), dict(row.get("assertions", ()))
    activations = tuple(
        ActivationPart.model_validate(
            {
                "at": pulse.at,
                "cause": pulse.cause.name.lower(),
                "memory": id_in(pulse.source) or None,
                "assertion": assertions.get(pulse.source),
            }
        )
        for pulse in edge.pulses
    )
    return LearningPart(
        activations=activations, tier=edge.tier, potentiation=edge.potentiation, faded=edge.faded
    )
