"""A memory's card, from its analysis."""

from datetime import datetime

from domain.core.digests import digest
from domain.knowledge.claims import FactType
from domain.knowledge.entities import YOU
from domain.memories.analysis import Analysis, AnalysisMode
from domain.memories.memories import Memory
from domain.memories.messages import USERS
from domain.recall.cards import FeatureTag, hashed, pack
from domain.recall.pool import CandidateFlags
from extraction.text.names import key_of
from extraction.text.terms import content_terms_of

_MOST_OF_A_TAG = 64
_TERMS_OF_A_STATEMENT = 2


def card_of(memory: Memory, analysis: Analysis) -> bytes:
    said = memory.content.analysis_input
    reading, speaker = analysis.reading, said.speaker or ""
    # "User" is a role: a question calls them "I", and means something else by the word.
    by_user = speaker.lower() in USERS
    traits = (
        CandidateFlags.ASKS * analysis.asks
        | CandidateFlags.BY_USER * by_user
        | CandidateFlags.STATES_PREFERENCE
        * any(c.type is FactType.PREFERENCE for c in reading.claims)
        | CandidateFlags.TELLS_EVENT * bool(reading.occurrences)
    )
    voices = {key_of(speaker), YOU.key, *USERS}
    named = [each for each in reading.named if each.key not in voices][:_MOST_OF_A_TAG]
    types = {each.type for each in named} | {"DATE" for each in reading.occurrences if each.dated}
    spans = [each.span for each in reading.dates[:_MOST_OF_A_TAG]]
    return pack(
        {
            FeatureTag.DAY: [datetime.fromisoformat(said.at).toordinal()],
            FeatureTag.LENGTH: [len(said.text)],
            FeatureTag.PASSAGES: [len(analysis.passages)],
            FeatureTag.TRAITS: [traits],
            FeatureTag.SPEAKER: [hashed(speaker)] if speaker else [],
            FeatureTag.SPEAKER_TERM: [] if by_user else map(hashed, content_terms_of(speaker)),
            FeatureTag.SPAN_START: [span.start.toordinal() for span in spans],
            FeatureTag.SPAN_END: [span.end.toordinal() for span in spans],
            FeatureTag.ENTITY: [hashed(each.key) for each in named],
            FeatureTag.TYPE: map(hashed, sorted(types)),
            FeatureTag.WORDING: _wording_of(memory, analysis),
        }
    )


def _wording_of(memory: Memory, analysis: Analysis) -> list[int]:
    """Two hashes that copies of a statement share. "Ran today" on two days is two statements."""
    content = memory.content
    terms = (term for passage in analysis.passages[:1] for term in content_terms_of(passage.text))
    # A bare "Yes" means something else after each question.
    is_reply = content.session is not None and len(set(terms)) < _TERMS_OF_A_STATEMENT
    if content.handling is not AnalysisMode.PROSE or is_reply:
        return []
    words = " ".join(content.text.casefold().split()).rstrip(".!")
    days = [str(each.span) for each in analysis.reading.dates]
    key = digest(memory.scope.path, content.speaker, words, days)
    return [hashed(key[:16]), hashed(key[16:])]
