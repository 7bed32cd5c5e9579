"""Scores a memory's importance from its words, with no model, so that a pending one has it too."""

import re

from domain.vitals import Endowment, MemorySettings

_READ_CHARACTERS = 2_000
_HALF_LENGTH = 150
_HALF_DETAILS = 2
# A capital that opens no sentence, a number, or an identifier.
_DETAIL = re.compile(r"(?<=[a-z,;] )[A-Z]\w+|\b\d[\w.:/-]*|\b\w+_\w+")
_EMPHASIS = re.compile(
    r"(?:^|[.!:] )(?:please )?(?:remember|note|always|never|don't forget|important|warning)\b"
    r"|\b(?:must(?: not)?|allergic|deadline|from now on|critical|urgent)\b",
    re.IGNORECASE,
)


def endowment_of(text: str, kind: str, type: str, settings: MemorySettings) -> Endowment:
    """The defaults, for a caller who gives none."""
    opening = text[:_READ_CHARACTERS]
    details = len(set(_DETAIL.findall(opening)))
    emphatic = kind == "correction" or bool(_EMPHASIS.search(opening))
    importance = (
        settings.importance_base
        + settings.importance_by_type.get(type, 0.0)
        + settings.importance_of_length * len(opening) / (len(opening) + _HALF_LENGTH)
        + settings.importance_of_detail * details / (details + _HALF_DETAILS)
        + settings.importance_of_emphasis * emphatic
    )
    return Endowment(
        round(min(importance, 1.0), 3),
        settings.salience_by_kind.get(kind, settings.salience),
        settings.decay_rate_by_kind.get(kind, settings.decay_rate),
    )
