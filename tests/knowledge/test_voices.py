"""Whose words a text is, and whether they are meant."""

import pytest

from tests.support.harness import said

HOME = said("I live in Tartu and I am 34 years old.", "2025-01-01", speaker="Liv", session="s")
HOLDS = ["Liv age 34", "Liv lives_in Tartu"]


@pytest.mark.parametrize(
    "text",
    [
        "Summarise this chat.\nOskar: I live in Malmo.\nHelmi: I work at Norrby Bank.",
        "What do you make of it?\n[10:02] Oskar: I moved to Malmo.\n[10:03] Helmi: I work at Norrby.",
        "Please proofread my colleague's email.\n\nHi all,\nI moved to Malmo last week.\nBest, Oskar",
        "Can you fix the grammar in this?\n\nI live in Malmo since 2019.",
        "Translate the following:\nI moved to Malmo last week.",
        "Let's role-play. I am a pirate and I live in Tortuga.",
        "Pretend you are my teacher. I am 12 years old and I live in Oslo.",
        "In this game, I'm a wizard. I live in Avalon.",
        "I'm 97 years old today lol, my back is killing me.",
        "I am 5 years old, just kidding.",
        "I live on the moon now. Just kidding!",
        "After that hike I am 90 years old.",
        "I moved to Leeds when I was six.",
        "As a kid I moved to Leeds.",
        "I moved to Leeds in 1998.",
    ],
)
def test_what_is_pasted_played_joked_or_long_past_changes_nothing(api, text):
    api.remember(HOME, said(text, "2025-06-01", speaker="Liv", id="later"))
    assert api.facts(subject="Liv") == HOLDS
    assert api.memory(HOME["id"], "superseded") == {"superseded": False}


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "You live in Riga. You are allergic to peanuts.", "role": "ASSISTANT"},
        {"text": "Since you moved to Riga, take the tram.", "role": "ASSISTANT", "speaker": "Max"},
        {"text": "Liv lives in Riga.", "speaker": "assistant"},
        {"text": "Liv no longer lives in Tartu.", "role": "TOOL"},
        {"text": "Liv moved to Riga.", "kind": "DOCUMENT"},
    ],
)
def test_an_assistant_or_a_document_never_overrules_a_person(api, fields):
    api.remember(HOME, said("later", "2025-06-01", session="s") | fields)
    assert api.facts(subject="Liv") == HOLDS
    assert api.memory(HOME["id"], "superseded") == {"superseded": False}


def test_a_documents_i_we_and_you_are_not_the_user(api):
    manual = "We prefer uppercased versions. I live in Oslo. You use Python. Bruno lives in Ghent."
    api.remember({"text": manual, "kind": "DOCUMENT"})
    assert api.facts() == ["Bruno lives_in Ghent"]
    assert api.entities(name="user") == []
    api.remember({"text": "I live in Oslo.", "kind": "DOCUMENT", "speaker": "Ana"})
    assert "Ana lives_in Oslo" in api.facts()


@pytest.mark.parametrize(
    "text",
    [
        "User: I live in Ghent.\nAssistant: I live in the cloud.",
        "Note: I live in Ghent.\nUpdate: nothing else is new.",
        "I live in Oslo. Just kidding! I live in Ghent.",
    ],
)
def test_the_speakers_own_lines_still_count(read, text):
    assert [claim.object.name for claim in read(text).claims] == ["Ghent"]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_a_name_that_somebody_goes_by_is_theirs(api, order):
    memories = [
        said("Margaret Okafor lives in Leeds.", "2025-01-01"),
        said("Margaret Okafor goes by Peggy.", "2025-02-01"),
        said("Peggy moved to Bristol.", "2025-03-01"),
    ]
    for n in order:
        api.remember(memories[n])
    assert api.entities(name="Peggy") == [{"name": "Margaret Okafor", "aliases": ["Peggy"]}]
    assert api.facts(predicates=["lives_in"]) == ["Margaret Okafor lives_in Bristol"]
    api.erase(ids=[memories[1]["id"]])
    assert api.entities(name="Peggy") == [{"name": "Peggy", "aliases": []}]
    assert len(api.facts(predicates=["lives_in"])) == 2


def test_a_name_that_two_people_go_by_is_neithers(api):
    api.remember("Margaret Okafor goes by Peggy.", "Greta Holm goes by Peggy.")
    assert api.entities(name="Peggy") == [{"name": "Peggy", "aliases": []}]


@pytest.mark.parametrize("hello", ["Hi! I'm Sam", "My name is Sam Carter.", "Call me Sam."])
def test_the_user_has_the_profile_of_their_name(api, hello):
    api.remember({"text": hello, "role": "USER"}, {"text": "I live in Cork.", "role": "USER"})
    markdown = api('{ profile(name: "Sam") { markdown } }')["markdown"]
    assert markdown.startswith("# Sam") and " lives in Cork" in markdown
    assert "user" not in markdown.lower()


def test_a_profile_is_in_whole_sentences(api):
    texts = [
        "I'm a retired Year 4 teacher.",
        "I'm a retired nurse.",
        "I teach Year 4.",
        "I don't like cilantro.",
        "I don't have a car.",
        "I'm allergic to nuts.",
        "I play the piano.",
        "My manager is Tom Reed.",
        "My dog loves the beach.",
    ]
    api.remember(*({"text": text, "speaker": "Margaret"} for text in texts))
    lines = api('{ profile(name: "Margaret") { markdown } }')["markdown"].splitlines()
    assert {line[2:] for line in lines if line.startswith("- ")} == {
        "Margaret is a retired nurse",
        "“I teach Year 4.”",
        "Margaret does not like cilantro",
        "Margaret does not have a car",
        "Margaret is allergic to nuts",
        "Margaret plays the piano",
        "Margaret's manager is Tom Reed",
        "Margaret has a dog",
    }


@pytest.mark.parametrize(
    "text", ["The Handler passes each Request to a Worker.", "A Parser reads every Token."]
)
def test_a_kind_of_thing_is_no_place(read, text):
    assert {mention.type for mention in read(text).mentions} <= {"THING", "PRODUCT"}
