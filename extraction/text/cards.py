"""A memory's card, from its analysis."""

from datetime import datetime

from domain.knowledge.claims import FactType
from domain.knowledge.entities import YOU
from domain.memories.analysis import Analysis, Said
from domain.memories.messages import USERS
from domain.recall.cards import Tag, hashed, pack
from domain.recall.pool import Traits
from extraction.text.names import key_of
from extraction.text.terms import content_terms_of

_MOST_OF_A_TAG = 64


def card_of(said: Said, analysis: Analysis) -> bytes:
    reading, speaker = analysis.reading, said.speaker or ""
    # "User" is a role: a question calls them "I", and means something else by the word.
    by_user = speaker.lower() in USERS
    traits = (
        Traits.ASKS * analysis.asks
        | Traits.BY_USER * by_user
        | Traits.STATES_PREFERENCE * any(c.type is FactType.PREFERENCE for c in reading.claims)
        | Traits.TELLS_EVENT * bool(reading.occurrences)
    )
    voices = {key_of(speaker), YOU.key, *USERS}
    named = [each for each in reading.named if each.key not in voices][:_MOST_OF_A_TAG]
    types = {each.type for each in named} | {"DATE" for each in reading.occurrences if each.dated}
    spans = [each.span for each in reading.dates[:_MOST_OF_A_TAG]]
    return pack(
        {
            Tag.DAY: [datetime.fromisoformat(said.at).toordinal()],
            Tag.LENGTH: [len(said.text)],
            Tag.PASSAGES: [len(analysis.passages)],
            Tag.TRAITS: [traits],
            Tag.SPEAKER: [hashed(speaker)] if speaker else [],
            Tag.SPEAKER_TERM: [] if by_user else map(hashed, content_terms_of(speaker)),
            Tag.SPAN_START: [span.start.toordinal() for span in spans],
            Tag.SPAN_END: [span.end.toordinal() for span in spans],
            Tag.ENTITY: [hashed(each.key) for each in named],
            Tag.TYPE: map(hashed, sorted(types)),
        }
    )
