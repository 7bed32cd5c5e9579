"""Decides whether a run of capitalised words is a name, and of what type."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from domain.knowledge.aliases import is_first_name
from extraction.entities import cues
from extraction.entities.common_words import is_common, is_verb
from extraction.entities.runs import Word
from extraction.entities.zones import TextZone
from extraction.text.names import LEGAL_SUFFIXES

_LABELS = {
    "PERSON": "PERSON PER PS PRS PERSNAME",
    "ORG": "ORG OG ORGANIZATION ORGNAME",
    "PLACE": "GPE LOC FAC LC LOCATION PLACE PLACENAME GEOGNAME GPE_LOC FACILITY",
    "PRODUCT": "PRODUCT PROD",
    "EVENT": "EVENT EVT EVN",
    "WORK": "WORK_OF_ART LAW WRK WORK",
    "GROUP": "NORP NAT_REL_POL GROUP",
    "LANGUAGE": "LANGUAGE",
    "": "DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL DT TI QT TME MSR DATETIME NUMERIC_VALUE",
}
_TYPES = {label: kind for kind, labels in _LABELS.items() for label in labels.split()}
_ODD_SPELLING = regex.compile(r"\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|\p{L}{2}\d|\+\+|#|^\.")
_AUXILIARIES = ("is", "was", "has", "had", "does", "doesn", "didn", "will", "can", "might")
_ADVERBS = ("also", "now", "still", "just", "never", "often", "recently", "no", "longer")
_COUNTING = ("a", "an", "each", "every", "any", "another", "per", "one")
_PLACED = regex.compile(r"\b(?:liv\w+ in|born in|(?:mov\w+|flew|trip|relocated) to)$")
_EMPLOYED = regex.compile(r"\b(?:(?:work|job|intern)\w* (?:at|for)|joined)$")
_DETERMINERS = ("the", "a", "an", "your", "each", "all", "this", "these", "it")
_NO_NAME_ALONE = (
    cues.ROLES | cues.TITLES | cues.UNITS | LEGAL_SUFFIXES | {"bank", "festival", "club", "group"}
)
_TERSE = 16
_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def type_of_label(label: str) -> str:
    """Our type for a label of any spaCy pipeline. Empty for dates and quantities."""
    return _TYPES.get(label.upper(), "THING")


@dataclass(frozen=True)
class NameCandidate:
    words: Sequence[Word]
    before: Sequence[Word]
    """Up to two words, the nearest last."""
    after: Sequence[Word]

    @property
    def previous(self) -> str:
        return self.before[-1].lower if self.before and not self.words[0].opens else ""

    @property
    def lead(self) -> str:
        return " ".join(word.lower for word in self.before)

    @property
    def has_role(self) -> bool:
        """Whether a role follows the name, as in "Odile, my neighbour"."""
        is_apposed = len(self.after) > 1 and self.after[0].gap == ", "
        is_owned = is_apposed and self.after[0].lower in ("my", "our", "his", "her")
        return is_owned and any(word.lower in cues.BEINGS for word in self.after[1:])

    @property
    def following(self) -> str:
        """The next word of the clause, past an adverb."""
        for word in self.after:
            if word.gap != " ":
                break
            if word.lower not in _ADVERBS:
                return word.lower
        return ""

    @property
    def label(self) -> str:
        label = self.words[-1].token.ent_type_ or self.words[0].token.ent_type_
        return type_of_label(label) if label else "THING"

    @property
    def has_first_name(self) -> bool:
        first = self.words[0]
        return is_first_name(first.lower) and not is_common(first.text) and not first.text.isupper()


def is_junk(run: NameCandidate) -> bool:
    """Whether these words can be no name, whatever else the passage says."""
    first, size = run.words[0], len(run.words)
    if all(part in cues.DATE_WORDS for part in first.lower.split("-")) and "-" in first.text:
        return True
    if size > 1 and not run.words[-1].text[1:].isalpha():
        counted = run.words[-2].lower
        if counted in cues.NUMBERED_PARTS or (counted.endswith("s") and is_common(counted)):
            return counted != "windows"
    if size > 1:
        return all(len(word.text) == 1 or not word.is_capitalised for word in run.words)
    if first.lower in _NO_NAME_ALONE:
        return True
    if len(first.text) == 1:
        return first.text not in "CR" or run.previous not in ("in", "learn", "use", "uses", "know")
    if first.text.rstrip("s").isupper():
        return _is_junk_acronym(run)
    is_adjective = first.token.pos_ == "ADJ" and first.token.dep_ in ("amod", "nmod")
    return is_adjective and run.label in ("GROUP", "LANGUAGE")


def _is_junk_acronym(run: NameCandidate) -> bool:
    word = run.words[0]
    if word.text in ("US", "UK", "EU", "UN", "LA", "AI", "C#"):
        return False
    if word.lower in cues.GENERIC_ACRONYMS or word.text in _ALPHABET or is_common(word.text):
        return True
    is_shouted = len(word.text) > 4 and word.token.pos_ in ("ADJ", "ADV", "VERB", "INTJ")
    return is_shouted or (len(word.text) == 2 and run.label != "PLACE")


def is_name(run: NameCandidate) -> bool:
    first = run.words[0]
    if first.zone == TextZone.LABEL:
        return _is_name_in_label(run)
    if len(run.words) > 1:
        return not all(is_common(word.text) for word in run.words) or _is_plain_name(run)
    if _ODD_SPELLING.search(first.text) or first.text.isupper():
        return True
    if first.opens:
        return _is_opening_name(run)
    if is_common(first.text):
        is_known = first.lower in cues.PRODUCTS or is_first_name(first.lower)
        is_cued = run.previous in cues.BEINGS or run.previous in ("named", "called", "joined")
        is_firm = run.label == "ORG" and run.previous in ("at", "for")
        is_place = run.label == "PLACE" or bool(_PLACED.search(run.lead))
        is_guessed = is_firm or is_place or (run.label == "PERSON" and not is_verb(first.text))
        return is_known or is_cued or (is_guessed and first.gap == " ")
    return True


def _is_plain_name(run: NameCandidate) -> bool:
    """Whether everyday words, such as "Open Road Media", have more than capitals to be a name."""
    if run.words[0].text.isupper() or (run.after and run.after[0].gap.startswith(":")):
        return False
    if run.words[-1].lower in cues.HEAD_TYPES or run.following in cues.AGENT_VERBS:
        return True
    return run.words[0].gap == " " and run.label not in ("THING", "")


def _is_name_in_label(run: NameCandidate) -> bool:
    first, last = run.words[0], run.words[-1]
    if any(is_common(word.text) for word in run.words if word.lower not in cues.HEAD_TYPES):
        return len(run.words) == 1 and first.lower in cues.PRODUCTS
    if len(run.words) == 1:
        is_odd = bool(_ODD_SPELLING.search(first.text))
        is_met = run.previous in ("with", "at") and run.label in ("PERSON", "PLACE", "ORG")
        return is_odd or is_met or run.has_first_name or first.lower in cues.PRODUCTS
    is_firm = last.lower in LEGAL_SUFFIXES or cues.HEAD_TYPES.get(last.lower) == "ORG"
    is_descriptive = is_common(first.text) or first.lower.endswith(("al", "ic", "ive", "ed"))
    return run.has_first_name or (is_firm and not is_descriptive)


def _is_opening_name(run: NameCandidate) -> bool:
    """Whether a word at the start of a sentence is a name. Its capital proves nothing there."""
    word = run.words[0]
    acts = run.following in cues.AGENT_VERBS
    if word.lower in cues.PRODUCTS:
        return True
    if is_common(word.text):
        return is_first_name(word.lower) and run.following in cues.PERSONAL_VERBS
    if run.following in _DETERMINERS:
        return False  # An order: "Mark each side".
    if run.has_first_name or acts:
        return not word.lower.endswith("ly") or word.token.pos_ != "ADV" or run.has_first_name
    if run.has_role or (run.after and run.after[0].gap in ("'", "’") and run.after[0].text == "s"):
        return True
    if word.token.pos_ == "PROPN" and run.label in ("PERSON", "PLACE"):
        return True
    return bool(run.following) and _is_subject(run)


def _is_subject(run: NameCandidate) -> bool:
    word = run.words[0]
    after = next(each for each in run.after if each.lower == run.following)
    if not word.text.isascii() or (after.lower == "and" and _is_paired(run)):
        return word.token.tag_ != "NNS"
    is_inflected = after.text.islower() and after.text.endswith(("s", "ed"))
    is_subject = after.token.tag_ in ("VBZ", "VBD", "MD") or after.lower in _AUXILIARIES
    if word.token.pos_ in ("PROPN", "") or run.label != "THING":
        return is_subject or is_inflected
    # Mistagged names are common, and a terse note is more often about somebody than a maxim.
    is_plural = word.lower.endswith("s") and not after.lower.endswith("s")
    if len(word.token.doc) >= _TERSE or is_plural or word.lower.endswith(("ed", "ly")):
        return False
    return is_subject or (is_inflected and is_verb(after.text))


def _is_paired(run: NameCandidate) -> bool:
    return len(run.after) > 1 and run.after[1].text.istitle() and not is_common(run.after[1].text)


def type_of(run: NameCandidate) -> str:
    """A name's type. The model's label counts last, since it only guesses at unusual names."""
    first, last, label = run.words[0], run.words[-1], run.label
    if len(run.words) == 1 and first.lower in cues.LANGUAGES:
        return "GROUP" if run.previous in ("is", "am", "m", "are", "the") else "LANGUAGE"
    if first.lower in cues.TITLES:
        return "PERSON"
    if last.lower in LEGAL_SUFFIXES:
        return "ORG"
    if kind := _type_by_head(run):
        return kind
    if first.lower in cues.PRODUCTS or first.text.endswith(("++", "#")):
        return "PRODUCT"
    if not last.text[-1].isdigit() and _is_person(run):
        return "PERSON"
    if _EMPLOYED.search(run.lead):
        return "ORG"
    if _PLACED.search(run.lead):
        return "PLACE"
    return label if label and _bears_out(run, label) else "THING"


def _bears_out(run: NameCandidate, label: str) -> bool:
    first = run.words[0]
    if label == "PERSON":
        is_plain = all(word.text.istitle() and not is_common(word.text) for word in run.words)
        is_met = run.previous in ("met", "told", "asked", "married", "named")
        acts = run.following in cues.AGENT_VERBS
        return is_plain and (len(run.words) > 1 or is_met or acts) and run.previous != "the"
    # "Each Request" and "a Worker" are kinds of thing, whatever their capitals.
    if len(run.words) == 1 and label != "PRODUCT" and label != "GROUP":
        is_located = run.previous in ("in", "to", "from", "near", "visited", "at")
        if run.previous in _COUNTING or (is_common(first.text) and not is_located):
            return False
    if label == "ORG":
        return run.previous == "at" or (run.previous == "the" and len(run.words) > 1)
    if label == "PRODUCT":
        return len(run.words) > 1 or run.previous in ("a", "an", "the", "my", "use", "using")
    if label == "PLACE":
        is_spelt = not _ODD_SPELLING.search(first.text) and first.text != "AI"
        is_subject = first.opens and len(run.words) == 1 and bool(run.following)
        acts = is_subject or run.following in cues.AGENT_VERBS
        return is_spelt and not acts and run.previous not in ("with", "met")
    return label != "GROUP" or first.lower.removesuffix("s").endswith(("an", "sh", "ese", "ch"))


def _type_by_head(run: NameCandidate) -> str | None:
    first, last = run.words[0], run.words[-1]
    if len(run.words) == 1:
        return "EVENT" if cues.HEAD_TYPES.get(first.lower) == "EVENT" else None
    if run.has_first_name and len(run.words) == 2 and run.label == "PERSON":
        return None
    leads = run.words[1].text == "of" or first.lower in ("lake", "mount")
    return cues.HEAD_TYPES.get(first.lower if leads else last.lower)


def _is_person(run: NameCandidate) -> bool:
    if (
        run.has_role
        or run.previous in cues.BEINGS - {"client", "customer", "partner"}
        or (run.previous in ("hey", "hi", "hello", "dear", "thanks", "bye"))
    ):
        return True
    if run.label == "PLACE" and run.previous in ("in", "to", "from", "near", "of", "visited"):
        return False
    if any(is_common(word.text) for word in run.words[1:] if word.is_capitalised):
        return run.has_first_name and run.label == "PERSON"
    is_subject = run.words[0].opens or run.words[-1].token.dep_.startswith("nsubj")
    is_subject = is_subject and not run.words[0].text.isupper()
    return run.has_first_name or (is_subject and run.following in cues.PERSONAL_VERBS)
