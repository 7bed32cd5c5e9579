from extraction.naming.spans import Named, named
from extraction.utterance import Utterance

_QUANTITIES = {"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"}


def find_names(utterance: Utterance) -> list[Named]:
    doc = utterance.doc
    found = [
        named(e.start, e.end, e.text, e.label_) for e in doc.ents if e.label_ not in _QUANTITIES
    ]
    found += [
        named(t.i, t.i + 1, t.text, "THING") for t in doc if t.pos_ == "PROPN" and not t.ent_type_
    ]
    return sorted((each for each in found if each), key=lambda each: each.start)
