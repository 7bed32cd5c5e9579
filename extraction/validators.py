"""Plug-ins that can veto what was extracted."""

from collections.abc import Callable, Sequence
from importlib.metadata import entry_points

from domain.claims import Claim
from domain.dates import DateMention, Occurrence
from domain.entities import Mention
from domain.errors import SetupError
from domain.readings import Reading

ENTRY_POINT_GROUP = "synaptome.validators"

Extracted = Mention | DateMention | Claim | Occurrence
Validator = Callable[[Extracted, str], bool]
"""Given an item and the passage that it came from, says whether to keep it."""


def installed_validators() -> list[Validator]:
    validators = []
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            validators.append(entry.load())
        except Exception as error:
            raise SetupError(
                f"The validator {entry.name} doesn't load: {error}. Mend or uninstall it."
            ) from error
    return validators


def vetted(reading: Reading, text: str, validators: Sequence[Validator]) -> Reading:
    """What speaks of a vetoed entity goes with it."""
    if not validators:
        return reading

    def kept(item: Extracted) -> bool:
        return all(validator(item, text) for validator in validators)

    vetoed = {mention.key for mention in reading.named if not kept(mention)}
    return Reading(
        mentions=tuple(mention for mention in reading.mentions if mention.key not in vetoed),
        dates=tuple(filter(kept, reading.dates)),
        claims=tuple(
            claim
            for claim in reading.claims
            if vetoed.isdisjoint([claim.subject.key, claim.object.key]) and kept(claim)
        ),
        occurrences=tuple(
            each
            for each in reading.occurrences
            if vetoed.isdisjoint(mention.key for mention in each.participants) and kept(each)
        ),
    )
