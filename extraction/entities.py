"""The named entities of a parsed text."""

from domain.entities import Mention
from extraction.names import key_of
from extraction.utterance import Utterance

_QUANTITIES = {"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"}
_LONGEST_NAME = 100


def mentions_in(utterance: Utterance) -> list[Mention]:
    mentions = []
    for entity in utterance.doc.ents:
        tokens = entity[1:] if entity[0].lower_ == "the" else entity[:]
        if len(tokens) and tokens[-1].tag_ == "POS":
            tokens = tokens[:-1]
        name = " ".join(tokens.text.split())
        named = any(map(str.isalpha, name)) and name.isprintable() and len(name) <= _LONGEST_NAME
        if named and entity.label_ not in _QUANTITIES:
            mentions.append(Mention(key_of(name), name, entity.label_))
    return mentions
