from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.samples import load_parser
from domain.knowledge.entities import YOU
from extraction.entities.concepts import mentions_in
from extraction.entities.references import referent
from extraction.text.utterance import Utterance
from tests.support.hostile import examples

NOW = datetime(2024, 3, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def nlp():
    return load_parser().nlp


@pytest.fixture
def names(read):
    return lambda text: {each.name for each in read(text, "Ines").mentions} - {"Ines", "you"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Odile speaks Polish", ["Odile", "Polish"]),
        ("Tove cycles to work", ["Tove"]),
        ("Bruno moved to Porto", ["Bruno", "Porto"]),
        ("Quillon Varga owes Zentrix 40 euros", ["Quillon Varga", "Zentrix"]),
        ("Odile works at Fernbank", ["Odile", "Fernbank"]),
        ("Zoë wohnt in Köln", ["Zoë", "Köln"]),
        ("Does Bruno live in Rome?", ["Bruno", "Rome"]),
        ("Ilse and Tove flew to Los Angeles on Monday", ["Ilse", "Tove", "Los Angeles"]),
        ("Hey Mel! Wow, congrats!", ["Mel"]),
        ("Will said that April moved in May.", ["Will", "April"]),
        ("Dr. Okoro left the University of Ghent", ["Dr. Okoro", "University of Ghent"]),
        ("Ask Ana de la Cruz or Sean O'Neill", ["Ana de la Cruz", "Sean O'Neill"]),
        ("Server 1 is slower than Server 2.", ["Server 1", "Server 2"]),
        ("We ported it from C++ to C# and Python 3.12.", ["C++", "C#", "Python 3.12"]),
        ("ERR_CONN_42 in user_service.py", ["ERR_CONN_42", "user_service.py"]),
        ("`UserService` calls getUser and returns `None`", ["UserService", "getUser"]),
        ("I signed up for a pottery class.", ["pottery class"]),
        ('I am reading "The Salt of the Earth".', ["The Salt of the Earth"]),
        ("Thanks! Sounds great. Life is SO good. Music helps.", []),
        ("It took three days and 40 dollars last Friday at 9 PM.", []),
        ("### Next Steps\n\n1. **Gather Feedback**: Ask around.\n- Budget Review: soon", []),
        ('Click "Export Options", then sign it [Your Name].', []),
        ("```python\nclass CartStore:\n    row_count = None\n    return True\n```", ["CartStore"]),
        ("Ich habe die Rechnung mit dem Fahrrad zur Post gebracht.", []),
        ("Вчера мы долго гуляли по парку.", []),
    ],
)
def test_names_are_whole_and_without_junk(names, text, expected):
    assert names(text) == set(expected)


@pytest.mark.parametrize(
    "note",
    [
        "{}",
        "{} signed the contract.",
        "{}: renewal is due",
        "{}'s invoice is late",
        "{}' office moved",
        "{} Inc. raised its prices",
        "Call {} tomorrow",
        "Emailed {} about the audit",
        "Yesterday {} shipped 40 pumps",
        "Note 7: {} wants a discount",
        "Note 7 about {}",
        "We owe {} 300 euros",
        "We sent {} 12 boxes",
        "The {} account needs an owner",
        "Is {} still a customer?",
        "Client {} asked for a demo",
        "Met the CEO of {} on Friday",
        "{} CEO Ana Silva resigned",
        "The {} Q3 report is out",
        "Ana and {} agreed",
        "- **{}**: waiting for a reply",
        "- {}",
        "# Meeting with {}",
        'The supplier ("{}") is new',
        "Invoice from {}, number 12",
    ],
)
def test_a_firm_has_one_key_in_any_wording(read, note):
    mentions = read(note.format("Marlow Dynamics")).mentions
    assert [(each.key, each.type) for each in mentions if "marlow" in each.key] == [
        ("marlow dynamics", "ORG")
    ]


def test_types_follow_the_wording(read):
    text = "Bruno moved to Porto. Odile speaks Polish. Odile works at Fernbank."
    assert {each.name: each.type for each in read(text).mentions} == {
        "Bruno": "PERSON",
        "Porto": "PLACE",
        "Odile": "PERSON",
        "Polish": "LANGUAGE",
        "Fernbank": "ORG",
    }


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("I lost my keys", "my", "Ines"),
        ("Did you sleep?", "you", "you"),
        ("Well, you never know.", "you", None),
        ("Running makes you strong.", "you", None),
        ("The disk I/O is slow", "I", None),
        ("Bruno moved to Porto. He likes it.", "He", "Bruno"),
        ("My sister Ana rang. She is well.", "She", "Ana"),
        ("Odile works at Fernbank. Her desk is new.", "Her", "Odile"),
        ("Ana met Odile. She was late.", "She", None),
        ("Ana has a sister. She is a pilot.", "She", None),
        ("Bruno called him.", "him", None),
        ("Thanks, Ana! She is well.", "She", None),
        ("Quillon Varga owes money", "Varga", "Quillon Varga"),
        ("The cup is empty", "cup", None),
    ],
)
def test_what_a_word_stands_for(nlp, text, word, expected):
    utterance = Utterance(nlp(text), "Ines", NOW)
    found = referent(next(each for each in utterance.doc if each.text == word), utterance)
    assert (found and found.name) == expected
    assert found is None or found in mentions_in(utterance)


def test_borrowed_text_has_no_speaker_or_listener(nlp):
    doc = nlp("I owe you one")
    assert YOU in mentions_in(Utterance(doc, None, NOW))
    assert mentions_in(Utterance(doc, None, NOW, [(0, len(doc.text))])) == []


def test_a_blank_pipeline_still_finds_names(nlp):
    doc = type(nlp)()("I told Ana Silva about user_service.py")
    found = [each.name for each in mentions_in(Utterance(doc, None, NOW))]
    assert found == ["user", "Ana Silva", "user_service.py"]


def test_another_language_relies_on_its_own_pipeline(nlp):
    import spacy

    german = spacy.blank("de")
    patterns = [("PER", "Ilse"), ("LOC", "Köln"), ("MISC", "Tatort")]
    german.add_pipe("entity_ruler").add_patterns([{"label": a, "pattern": b} for a, b in patterns])
    found = mentions_in(Utterance(german("Ilse sieht am Abend in Köln Tatort"), None, NOW))
    assert [each.type for each in found] == ["PERSON", "PLACE", "THING"]


PIECES = ["Ana", "Dr.", "of", "'s", "she", "you", "I", "May", "Inc", "2", "a_b", "X" * 120, "```"]


@examples(60)
@given(st.lists(st.sampled_from([*PIECES, *'    \n"`*#-.,&']) | st.text(max_size=4), max_size=25))
def test_any_text_gives_sound_mentions(nlp, pieces):
    text = "".join(pieces)
    parsed, unparsed = (Utterance(doc, None, NOW) for doc in (nlp(text), nlp.make_doc(text)))
    for mention in (*mentions_in(parsed), *mentions_in(unparsed)):
        assert mention == YOU or mention.key.strip()
        assert 0 < len(mention.name) <= 100
        assert mention.name.isprintable()
