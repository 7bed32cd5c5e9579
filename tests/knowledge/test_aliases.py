import unicodedata
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.knowledge.aliases import KnownName, block_of, resolve_aliases
from extraction.text.names import key_of


def aliases(*names):
    """As a scope does it: block by block. A bare key is a person."""
    blocks = defaultdict(list)
    for name in names:
        known = KnownName(name, "PERSON") if isinstance(name, str) else name
        blocks[block_of(known.key)].append(known)
    return {key: full for block in blocks.values() for key, full in resolve_aliases(block).items()}


@pytest.mark.parametrize(
    "spellings",
    [
        ("Zoë", "ZOE", "Zoë’s", " zoe\n"),
        ("Marlow Dynamics", "the Marlow  Dynamics", "Marlow Dynamics, Inc.", "Marlow Dynamics'"),
        ("Fernbank", "Fernbank GmbH", "Fernbank Ltd's", "Fernbank & Co.", "Fernbank™"),
    ],
)
def test_spellings_of_a_name_share_a_key(spellings):
    assert len(set(map(key_of, spellings))) == 1


def test_look_alikes_have_keys_of_their_own():
    names = ["Server 1", "Server 2", "C", "C++", "C#", "Jon", "John", "A 1", "1", "The", "Inc"]
    assert len(set(map(key_of, names))) == len(names)


@given(st.text(st.characters() | st.sampled_from(" '’s,.\t\0")).filter(str.strip))
def test_a_key_is_never_blank_and_has_no_control_character(name):
    key = key_of(name)
    assert key.strip()
    assert all(unicodedata.category(each) != "Cc" for each in key)
    block_of(key)


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("mel", "melanie"),
        ("ana", "ana silva"),
        ("bob", "robert"),
        ("liz", "elizabeth okoro"),
        ("dan smith", "daniel smith"),
        ("quillon", "quillon varga"),
    ],
)
def test_a_short_form_is_an_alias(short, full):
    assert aliases(short, full) == {short: full}
    assert aliases(KnownName(short, "THING"), full) == {short: full}


@pytest.mark.parametrize(
    "names",
    [
        ("mel", "melanie", "melissa"),
        ("mel", "melanie", "melisandre"),
        ("ana", "ana silva", "ana costa"),
        ("jon", "john"),
        ("ann", "anna"),
        ("paul", "paula"),
        ("paul", "pauline"),
        ("dan", "dana"),
        ("dan smith", "dana smith"),
        ("dan smith", "daniel jones"),
        ("maria", "marianne"),
        ("server", "server 1"),
        (KnownName("georgia", "PLACE"), "georgia lind"),
        ("marlow", KnownName("marlow dynamics", "ORG")),
        (KnownName("visual", "THING"), KnownName("visual studio", "THING")),
        (KnownName("mel", "PERSON", speaks=True), KnownName("melanie", "PERSON", speaks=True)),
        (KnownName("john", "PERSON", speaks=True), "john lennon"),
    ],
)
def test_doubts_and_look_alikes_stay_apart(names):
    assert aliases(*names) == {}


def test_an_alias_leads_straight_to_the_fullest_name():
    assert aliases("mel", "melanie", "melanie roth") == dict.fromkeys(
        ["mel", "melanie"], "melanie roth"
    )


def test_numbered_names_do_not_crowd_a_block():
    assert max(Counter(block_of(f"server {number}") for number in range(500)).values()) == 1


KEYS = st.builds(
    "{}{}".format,
    st.sampled_from(["mel", "melanie", "melissa", "bob", "rob", "robert", "bobby", "ana"]),
    st.sampled_from(["", " roth", " silva"]),
)
NAMES = st.builds(KnownName, KEYS, st.sampled_from(["PERSON", "THING", "ORG"]), st.booleans())


@given(st.lists(NAMES, max_size=7), st.randoms())
def test_aliases_have_no_order_no_chains_and_one_speaker(names, random):
    found = aliases(*names)
    assert found == aliases(*random.sample(names, len(names))) == resolve_aliases(names)
    assert not found.keys() & found.values()
    speakers = {name.key for name in names if name.speaks}
    assert len({found.get(key, key) for key in speakers}) == len(speakers)
