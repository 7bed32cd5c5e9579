"""Facts, read by the real pipeline."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.knowledge.claims import FactType, built_in
from extraction.text.quoted import borrowed_ranges
from tests.support.hostile import examples


@pytest.fixture
def facts(read):
    """Each as "subject predicate object", with "not" or "once" before the predicate."""

    def of(text, speaker="Kim"):
        return {
            f"{c.subject.name} {'not ' * c.negated}{'once ' * c.ended}{c.predicate} {c.object.name}"
            for c in read(text, speaker).claims
        }

    return of


@pytest.mark.parametrize("name", ["Odile", "Tove", "Bruno", "Quillon Varga", "Sage", "Will"])
@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("speaks Polish", "speaks Polish"),
        ("speaks Greek.", "speaks Greek"),
        ("works at Fernbank", "works_at Fernbank"),
        ("chairs Fernbank's safety committee", "chairs Fernbank's safety committee"),
        ("lives in Ghent", "lives_in Ghent"),
        ("moved to Porto", "lives_in Porto"),
        ("has moved to Porto", "lives_in Porto"),
        ("is based in Lyon", "lives_in Lyon"),
        ("cycles to work", "cycles_to work"),
        ("likes green apples", "likes green apples"),
        ("hates olives", "not likes olives"),
        ("drives a Volvo", "drives Volvo"),
        ("no longer works at Fernbank", "not works_at Fernbank"),
        ("used to live in Ghent", "once lives_in Ghent"),
    ],
)
def test_a_short_note_is_read_whatever_the_name(facts, name, said, fact):
    assert facts(f"{name} {said}") == {f"{name} {fact}"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I cycle to work", "Kim cycles_to work"),
        ("I don't live in Ghent anymore", "Kim not lives_in Ghent"),
        ("I moved to a small flat in Porto.", "Kim lives_in Porto"),
        ("Yesterday Bruno moved to Porto.", "Bruno lives_in Porto"),
        ("I relocated from Ghent to Porto.", "Kim lives_in Porto; Kim once lives_in Ghent"),
        ("I got a job at Zentrix.", "Kim works_at Zentrix"),
        ("Odile joined Zentrix last year.", "Odile works_at Zentrix"),
        ("Odile left Fernbank", "Odile once works_at Fernbank"),
        ("I joined a gym.", "Kim member_of gym"),
        ("I'm a nurse at Fernbank.", "Kim is_a nurse; Kim works_at Fernbank"),
        ("I'm 46 years old.", "Kim age 46"),
        ("My favourite colour is teal.", "Kim favorite_color teal"),
        ("Tove's gate word is marzipan77", "Tove gate_word marzipan77"),
        ("Ana's sister lives in Rome.", "Ana's sister lives_in Rome; Ana has sister"),
        ("My sister Eva works at Acme.", "Eva works_at Acme; Kim has_sister Eva"),
        ("I have a dog named Rex.", "Kim has dog; Kim has_dog Rex"),
        ("Odile speaks Polish and Greek.", "Odile speaks Polish; Odile speaks Greek"),
        ("Ana lives in Rome and works at Acme.", "Ana lives_in Rome; Ana works_at Acme"),
        ("Ana owes Zentrix 40 euros", "Ana owes Zentrix; Ana owes 40 euros"),
        ("I prefer e-bikes.", "Kim prefers e-bikes"),
        ("I use Vim, can you suggest a plugin?", "Kim uses Vim"),
        ("`UserService` depends on Redis.", "UserService depends_on Redis"),
        ("I've never visited Peru.", "Kim not has_visited Peru"),
        ("I've never met Ana at the office.", "Kim not has_met Ana at the office"),
        ("I wanted to tell you I just joined a chess club.", "Kim member_of chess club"),
        ("That's why I love gardening!", "Kim likes gardening"),
        ("Baking is therapy for me.", "Kim likes Baking"),
        ("I'm a fan of both jazz like Miles, as well as modern pop.", "Kim likes jazz"),
        ("I miss my kids, Ann and Bob.", "Kim has_child Ann; Kim has_child Bob"),
        ('I love "The Salt Path".', "Kim likes The Salt Path"),
        ("bruno lives in ghent", "bruno lives_in ghent"),
        ("I love anything with cardamom", "Kim likes anything with cardamom"),
        ("I love films that end badly.", "Kim likes films that end badly"),
        ("Always been interested in maps.", "Kim interested_in maps"),
        ("I'm 34 and live in Leeds, can you help?", "Kim age 34; Kim lives_in Leeds"),
        ("Which tram is best, given that I live in Ghent?", "Kim lives_in Ghent"),
        ("I took up yoga. It calms me.", "Kim practices yoga"),
        ("I got into origami.", "Kim likes origami"),
        ("I have a passion for jazz.", "Kim likes jazz"),
        ("I can't live without coffee.", "Kim values coffee"),
        ("I can't eat peanuts.", "Kim not can eat peanuts"),
        ("I work in marketing.", "Kim works_in marketing"),
        ("I bought a camera.", "Kim has camera"),
        ("I'm building a site using Hugo.", "Kim works_on site; Kim uses Hugo"),
        ("I gave a talk at the food bank I volunteer at.", "Kim volunteers_at food bank"),
        ("People like the cakes I bake.", "Kim bakes cakes"),
        ("Rain spoiled my daily walks.", "Kim practices daily walks"),
        ("My kids drive me crazy.", "Kim has kids"),
    ],
)
def test_statements(facts, text, expected):
    assert facts(text) == set(expected.split("; "))


@pytest.mark.parametrize(
    "text",
    [
        "Does Bruno live in Rome?",
        "Will Bruno move to Rome",
        "Bruno lives in Rome?",
        "Bruno lives in Rome, right?",
        "Does my sister Eva live in Rome?",
        "Bruno might move to Rome",
        "Bruno almost moved to Rome.",
        "Bruno wants to move to Rome.",
        "Bruno flies to Rome tomorrow.",
        "If Bruno lived in Rome, he'd be happy",
        "Assuming Bruno lives in Rome",
        "Bruno lives in Rome or Milan.",
        "I wish I lived in Rome.",
        "I think Bruno lives in Rome.",
        "Bruno lives in Rome, I think.",
        "Ana says Bruno lives in Rome.",
        "It's not true that Bruno lives in Rome.",
        "I moved to the next step.",
        "I moved the sofa to Rome.",
        "We moved to Postgres.",
        "Bruno works at night.",
        "Bruno lives in fear.",
        "Tuesday works for Bruno.",
        "I joined Bruno for lunch.",
        "Budget tips for students",
        "I love it!",
        "I love everything about it",
        "bruno lives in fear",
        "config lives in git",
        "Running doesn't help me.",
        "I hope yoga helps me.",
        "Yoga would help me.",
        "Python lets me down.",
        "Do you like yoga? It calms me.",
        "Would it help, given that I might live in Ghent?",
        "I love the colours!",
        'She told me "I live in Rome".',
        "Ana wrote:\nI live in Rome.\n\nI work at Acme.",
        "> I live in Rome.",
        "```\nBruno lives in Rome\n```",
        "From: ana@example.org\nTo: kim@example.org\n\nI live in Rome.",
    ],
)
def test_what_asserts_nothing(facts, text):
    assert facts(text) == set()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Ana likes green apples", FactType.PREFERENCE),
        ("I can swim.", FactType.CAPABILITY),
        ("Odile is married to Bruno.", FactType.RELATIONSHIP),
        ("To deploy UserService, run make release.", FactType.PROCEDURE),
        ("Always answer in French.", FactType.PROCEDURE),
        ("SLA stands for service level agreement.", FactType.DEFINITION),
        ("I run every morning.", FactType.PATTERN),
    ],
)
def test_types(read, text, kind):
    assert [claim.type for claim in read(text).claims] == [kind]


def test_a_date_says_when_a_fact_began_or_ended(read):
    (moved,) = read("I moved to Porto last spring").claims
    assert (moved.since.start, moved.ended) == (date(2023, 3, 1), False)
    (left,) = read("I left Fernbank in 2021.").claims
    assert (left.since, left.until.start, left.ended) == (None, date(2021, 1, 1), True)


def test_an_assistant_states_nothing_of_itself_or_its_user(facts):
    advice = "I love jazz. You could move to Rome.\n\n- Walk your dog.\n- You use a planner."
    assert facts(advice, "assistant") == set()
    assert facts("Since you live in Ghent, take the tram.", "assistant") == set()
    assert facts("Congratulations on paying for your boat!", "assistant") == set()
    assert facts("Bruno lives in Ghent.", "assistant") == {"Bruno lives_in Ghent"}


def test_the_speaker_resumes_after_a_quotation(facts):
    assert facts("Ana wrote:\n> I live in Rome.\n\nI live in Ghent.") == {"Kim lives_in Ghent"}


def test_only_what_has_one_value_is_single():
    assert built_in("favorite_color").single
    assert built_in("lives_in").single
    assert not built_in("speaks").single
    assert built_in("chairs") is None


@pytest.mark.parametrize("piece", ['"a ', "“", " 'a", "Ana wrote: ", "\nOn it ", "> \n", "said "])
def test_a_long_text_of_unclosed_marks_is_read(piece):
    ranges = borrowed_ranges(piece * 20_000)
    assert ranges == sorted(ranges)


_WORDS = [
    "I",
    "my",
    "Ana",
    "Ana's",
    "is",
    "am",
    "lives",
    "moved",
    "to",
    "in",
    "and",
    "or",
    "not",
    "never",
    "used",
    "favourite",
    "sister",
    "named\n",
    "",
    "",
    "",
    "41",
    ",",
    ".",
    "?",
    "-",
    '"',
    "`",
    "\n",
    "To",
    "Always",
    "since",
    "can",
    "every",
    "love",
    "of",
    "a",
    "the",
    "as",
    "nurse",
    "called",
    "one",
    "me",
    "it",
    "yoga",
    "helps",
    "anything",
    "with",
    "using",
]


@examples(150)
@given(st.one_of(st.text(max_size=60), st.lists(st.sampled_from(_WORDS)).map(" ".join)))
def test_any_text_is_read(read, text):
    for claim in read(text).claims:
        assert claim.subject.key
        assert claim.predicate
        assert claim.object.key
        assert len(claim.object.name) <= 100


@pytest.mark.parametrize(
    "text",
    [
        "Do you have a dog?",
        "Is that your dog?",
        "What's your favourite song or album?",
        "I painted the fence.",
        "I didn't win the tournament.",
        "I hope I win a tournament.",
        "If I took the dogs, I'd be late.",
        "I walked the dogs at the shelter.",
        "I got into trouble.",
        "Losing my job would be hard.",
        "Maybe piano's my thing.",
        "> I took the dogs to the lake.",
    ],
)
def test_small_talk_that_gives_nothing_away(facts, text):
    assert facts(text) == set()


def test_an_assistant_speaks_of_anybodys_savings(facts):
    assert facts("Sure.\n\nInflation eats your savings and your writing.", "assistant") == set()
