"""What small talk gives away: who "walked the dogs" has dogs, and who "painted this" paints."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.knowledge.claims import FactType
from domain.knowledge.entities import YOU, Mention
from extraction.claims.findings import ClaimPart, SubjectAndPart
from extraction.claims.nouns import attached_to
from extraction.claims.phrases import Phrases, one_word, with_compounds
from extraction.claims.verb_forms import VerbForm, is_negated, subject_word_of, tense_of
from extraction.claims.words import GROUPS, PASTIMES, PETS, UNREAL_TIES, VENTURES
from extraction.entities.references import speaker_of
from extraction.text.words import children, words

if TYPE_CHECKING:
    from spacy.tokens import Token

# Nobody does these once, as one may go hiking once.
_CRAFTS = {
    "paint": "painting",
    "sketch": "sketching",
    "sculpt": "sculpting",
    "knit": "knitting",
    "crochet": "crocheting",
    "bake": "baking",
    "volunteer": "volunteering",
    "mentor": "mentoring",
    "meditate": "meditation",
    "choreograph": "choreography",
}
_DECORATED = words("wall room house fence door ceiling kitchen bedroom nail face plan idea")
_WRITINGS = words("screenplay novel poem song story article book memoir")
_CONTESTS = words("tournament tourney championship competition marathon triathlon")
_WORKS = _WRITINGS - {"story"} | words("""
    script album artwork art music painting drawing sculpture design brand tour film track
""")
_TIES = words("family fam friends buddies pals teammates siblings colleagues coworkers workmates")
_KIT = words("gym church console plant flower garage workshop shop campaign fan follower animal")
_HOUSEHOLD = words("kids kiddos dogs pups puppies cats turtles dog pup puppy cat wife husband")
_CARING = words("take bring walk feed bathe drop pick")
_OUTINGS = words("trip session practice game match class lesson workout routine career")
_REPEATS = words("another second third fourth fifth latest last next usual")
_DOINGS = PASTIMES - words("lesson class training exercise workout travel sport therapy")
_AIMS = words("goal dream mission ambition aim")
_BACKING = words("support encouragement love")
_BACKERS = _TIES | words("friend parent mom mum dad mother father wife husband partner team")


def implied_by_verb(verb: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """For a verb that is asserted."""
    word, tense = subject_word_of(verb), tense_of(verb)
    if word is None or tense is None or tense is VerbForm.ABLE or is_negated(verb):
        return
    speaker = speaker_of(phrases.utterance)
    if word.lemma_ in _AIMS and verb.lemma_ == "be" and phrases.owner_of(word) == speaker:
        aims = children(verb, "xcomp") if tense is VerbForm.PRESENT else ()
        yield from ((speaker, ClaimPart("aims_to", phrases.of(aim))) for aim in aims)
    if word.lower_ not in ("i", "we") or any(t.lower_ == "first" for t in verb.sent):
        return
    for finding in (*_crafts(verb, tense), *_achievements(verb, tense, phrases), *_household(verb)):
        yield speaker, finding
    if verb.dep_ == "relcl" and verb.head.lemma_ in GROUPS and tense is VerbForm.PRESENT:
        shares = (child for child in verb.rights if child.lower_ in ("part", "member", "in"))
        if any(share.right_edge.lower_ in ("of", "in") for share in shares):
            yield speaker, ClaimPart("member_of", with_compounds(verb.head))


def implied_by_noun(noun: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """For a noun that is taken for granted."""
    owner = phrases.owner_of(noun) if noun.pos_ == "NOUN" else None
    if owner not in (YOU, speaker_of(phrases.utterance)) or owner is None:
        return
    before = {token.lower_ for token in noun.lefts}
    if noun.dep_ == "conj":
        before |= {token.lower_ for token in noun.head.lefts if token.dep_ == "amod"}
    if before & (UNREAL_TIES | {"favorite", "favourite", "fave", "fav"}):
        return
    if noun.dep_ not in ("compound", "nmod"):
        yield from ((owner, finding) for finding in _owned(noun, owner, before))
    if owner != YOU and noun.lemma_ in _BACKERS | _TIES and _is_backing(noun):
        yield owner, ClaimPart("helped_by", with_compounds(noun))
    if noun.lemma_ in ("commitment", "devotion", "dedication", "passion"):
        for link, phrase in attached_to(phrases.of(noun), phrases):
            if link == "to":
                yield owner, ClaimPart("values", phrase)


def _owned(noun: "Token", owner: Mention, before: set[str]) -> Iterator[ClaimPart]:
    lemma, whole = noun.lemma_.lower(), with_compounds(noun)
    pastime = next((token for token in noun.lefts if token.lower_ in _DOINGS), None)
    is_planned = noun.head.tag_ == "VB" and bool(before & {"own", "first"})
    if is_planned or noun.head.lower_ == "as" or (noun.dep_ == "attr" and noun.lower_ in _TIES):
        return
    is_had = noun.lower_ in _TIES or (
        _is_raised(noun) if "our" in before else lemma in _KIT | _WORKS
    )
    if is_had:
        yield ClaimPart("has", whole)
    elif lemma in _CONTESTS:
        yield ClaimPart("competes_in", whole, type=FactType.PATTERN)
    elif lemma == "job" and owner != YOU and _was_lost(noun):
        yield ClaimPart("has", whole, ended=True)
    if pastime is not None and lemma not in _WORKS | VENTURES | {"trip"}:
        yield ClaimPart("practices", one_word(pastime))


def _is_raised(kids: "Token") -> bool:
    """ "We took our kids", where "our kids deserve better" are everybody's."""
    is_tended = kids.head.lemma_ in _CARING | {"with", "teach", "raise"}
    return is_tended and kids.lower_ in ("kids", "children")


def _was_lost(job: "Token") -> bool:
    """ "Losing my job was hard", "after quitting my job", but not "afraid of losing my job"."""
    verb = job.head
    if verb.lower_ not in ("losing", "quitting"):
        return False
    is_past = verb.dep_ == "csubj" and verb.head.tag_ == "VBD"
    return is_past or verb.head.lower_ in ("after", "since")


def _is_backing(person: "Token") -> bool:
    """ "My family's support", "support from my family"."""
    link = person.head.head if person.dep_ == "conj" else person.head
    if person.dep_ == "poss":
        return link.lemma_ in _BACKING - {"love"}
    return link.lower_ in ("from", "of") and link.head.lemma_ in _BACKING - {"love"}


def _crafts(verb: "Token", tense: VerbForm) -> Iterator[ClaimPart]:
    craft = _CRAFTS.get(verb.lemma_)
    if craft is None or any(each.lemma_ in _DECORATED for each in children(verb, "dobj")):
        return
    if verb.dep_ != "relcl" or tense is VerbForm.PAST:
        yield ClaimPart("practices", one_word(verb), wording=craft)


def _achievements(verb: "Token", tense: VerbForm, phrases: Phrases) -> Iterator[ClaimPart]:
    """ "Won a chess tournament", "wrote a poem", "another camping trip"."""
    links = [verb, *children(verb, "prep")]
    for noun in (each for link in links for each in children(link, "dobj", "pobj")):
        is_repeated = any(token.lower_ in _REPEATS for token in noun.lefts)
        pastime = next((token for token in noun.lefts if token.lower_ in _DOINGS), None)
        if noun.lemma_ in _CONTESTS and verb.lemma_ in ("win", "enter", "compete", "participate"):
            yield ClaimPart("competes_in", with_compounds(noun), type=FactType.PATTERN)
        elif noun.lemma_ in _WRITINGS and verb.lemma_ in ("write", "publish") and noun.head == verb:
            if tense in VerbForm.PAST | VerbForm.PERFECT:
                yield ClaimPart("has_written", with_compounds(noun))
        elif pastime is not None and is_repeated and noun.lemma_ in _OUTINGS:
            yield ClaimPart("practices", one_word(pastime))
        elif verb.lemma_ == "try" and tense is VerbForm.LASTING and noun.head == verb:
            yield from (
                ClaimPart("practices", p) for p in phrases.around(noun) if p.noun in _DOINGS
            )


def _household(verb: "Token") -> Iterator[ClaimPart]:
    """Whose "the kids" are goes without saying, unless they are at a school or a shelter."""
    if any(t.lemma_ in ("shelter", "school", "volunteer", "mentor", "you") for t in verb.sent):
        return
    holders = [verb, *children(verb, "acomp")]
    links = [each for holder in holders for each in holder.rights if each.lower_ == "with"]
    for link in [*links, verb] if verb.lemma_ in _CARING else links:
        for noun in children(link, "dobj", "pobj"):
            is_bare = [token.lower_ for token in noun.lefts] == ["the"]
            if noun.lower_ in _HOUSEHOLD and is_bare and (link == verb or noun.lemma_ not in PETS):
                yield ClaimPart("has", one_word(noun))
