"""The entities of a parsed text."""

from domain.entities import Mention
from extraction.entities.concepts import concepts_in
from extraction.entities.references import referent
from extraction.utterance import Utterance


def mentions_in(utterance: Utterance) -> list[Mention]:
    """Names, identifiers, the speaker and YOU in the text's order, then noun phrases. Each once."""
    referents = (referent(token, utterance) for token in utterance.doc)
    first: dict[str, Mention] = {}
    for mention in (*referents, *(each.mention for each in concepts_in(utterance))):
        if mention:
            first.setdefault(mention.key, mention)
    return list(first.values())
