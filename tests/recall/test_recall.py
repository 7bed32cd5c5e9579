import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.recall.candidates import POOL
from tests.support.hostile import examples

NOTES = [
    r"The CI/CD job for C++ lives in D:\build",
    "ERR_CONN_42 in user_service.py",
    "Zoë wohnt in Köln",
    "The SSH tunnel uses port 2022",
    "明天下午三点在东京开会",
    "Собака спит на диване",
    "The user asked for better service at the hotel.",
    "I went to my sister's place in May, and we talked for hours about how she built her shed.",
    "Marta is allergic to penicillin",
    "PaymentGateway retries three times",
    "Tickets for The Who are in the drawer",
    "Lunch was great 🌮",
]
BILLS = [
    "We still owe the plumber for March.",
    "The electricity bill hasn't been paid.",
    "A reminder came about the late rent.",
    "The supplier is waiting for their money.",
    "Payment for the desks is behind schedule.",
]


@pytest.fixture(scope="module")
def notes(server):
    api = server.new_tenant()
    api.remember(*NOTES)
    return api


@pytest.fixture(scope="module")
def crowded(server):
    """With more near misses than a filtered search looks at before it names its memories."""
    api = server.new_tenant()
    api.remember(*(f"The invoice is overdue ({n})" for n in range(400)), scope="big")
    api.remember(*({"text": text, "tags": ["rare"]} for text in BILLS), scope="big")
    api.remember(*BILLS, scope="small")
    return api


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("CI/CD", 0),
        ("C++ (job", 0),
        ('"build', 0),
        ("job AND", 0),
        ("user_service", 1),
        ("err_conn_42", 1),
        ("koln", 2),
        ("Ko\u0308ln", 2),
        ("May we reuse port 2022?", 3),
        ("东京", 4),
        ("собака", 5),
        ("Which medicine must she avoid?", 8),
        ("payment gateway", 9),
        ("the who", 10),
        ("🌮", 11),
        (
            "You are a helpful assistant. Follow the hotel's style guide. " * 400
            + "What is Marta allergic to?",
            8,
        ),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_the_right_note_comes_first(notes, query, best):
    assert notes.recalled(query)[0] == NOTES[best]


@examples(60)
@given(
    st.one_of(
        st.text(st.characters(codec="utf-8"), min_size=1),
        st.text('+-&|!(){}[]^"~*?:\\/ aNDORT', min_size=1),
        st.sampled_from(["*:*", "AND", " ".join(f"w{n}" for n in range(5000)), "a" * 32_000]),
    ).filter(str.strip)
)
def test_any_text_is_a_query(notes, query):
    scores = [hit["score"] for hit in notes.recall(query)["hits"]]
    assert len(scores) == 10
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] <= 1


def test_broken_queries_are_refused(notes, refused):
    for query in ("picnic plan \ud83e", " "):
        with refused("INVALID_INPUT", "query"):
            notes.recall(query)


def test_one_minimum_score_serves_every_query(notes):
    for query, best in [("What is Marta allergic to?", 8), ("ssh port", 3), ("ERR_CONN_42", 1)]:
        assert notes.recalled(query, minScore=0.5) == [NOTES[best]]
    for query in ("How tall is Mount Kenya?", "recipe for pancakes"):
        assert notes.recalled(query, minScore=0.5) == []


def test_a_small_scope_is_not_starved(crowded):
    assert sorted(crowded.recalled("invoice overdue", scope="small")) == sorted(BILLS)


def test_a_narrow_filter_is_not_starved(crowded):
    found = crowded.recalled("invoice overdue", scope="big", filter={"tags": ["rare"]})
    assert sorted(found) == sorted(BILLS)


def test_expired_matches_hide_no_keyword_match(api, clock):
    brief = ({"text": "Kiln", "expiresAt": "2026-01-16T00:00:00Z"} for _ in range(POOL + 1))
    api.remember("The kiln was fired on a cold Friday morning", *brief)
    clock.advance(days=1)
    found = api.recalled("kiln", options={"mode": "KEYWORD"})
    assert found == ["The kiln was fired on a cold Friday morning"]


def test_pages_go_on_without_repeats(crowded):
    hits, after = [], None
    for limit in (7, 60, 60, 200):
        page = crowded.recall("invoice overdue", scope="big", limit=limit, after=after)
        assert page["pageInfo"]["hasNextPage"]
        hits, after = hits + page["hits"], page["pageInfo"]["endCursor"]
    assert len({hit["memory"]["id"] for hit in hits}) == 327
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert hits[:50] == crowded.recall("invoice overdue", scope="big", limit=50)["hits"]


def test_the_last_page_says_so(notes):
    page = notes.recall("anything", limit=len(NOTES))
    assert (len(page["hits"]), page["pageInfo"]["hasNextPage"]) == (len(NOTES), False)


def test_the_end_of_a_long_text_is_found_and_crowds_nothing_out(api):
    filler = "".join(f"Paragraph {n} describes the harbour's tides.\n\n" for n in range(1500))
    text = filler + "The lighthouse keeper is called Orsolya."
    long, _ = api.remember(text, "Bread needs salt")
    best = api.recall("Who looks after the lighthouse?")["hits"][0]
    assert best["excerpt"].endswith("Orsolya.")
    assert len(best["excerpt"]) < 1000
    assert api.memory(long["id"], "text") == {"text": text}
    assert api.recalled("harbour tides")[1] == "Bread needs salt"


def test_an_answer_is_found_through_its_question(api):
    api.remember(*NOTES)
    api.remember(
        *(
            {"text": text, "speaker": speaker, "session": "chat"}
            for speaker, text in [
                ("Ben", "Morning!"),
                ("Ana", "Hello there."),
                ("Ben", "What is your favourite novel?"),
                ("Ana", "Middlemarch, without a doubt."),
            ]
        )
    )
    assert "Middlemarch, without a doubt." in api.recalled("Ana's favourite novel", limit=2)


def test_the_speaker_and_the_month_decide_between_equals(api):
    api.remember(
        *(
            {
                "text": "I went hiking.",
                "id": f"{who}{month}",
                "speaker": who,
                "at": f"2024-0{month}-09T10:00:00Z",
            }
            for who in ("Ana", "Ben")
            for month in (3, 5, 7)
        )
    )
    assert api.recall("Where did Ana hike in May 2024?")["hits"][0]["memory"]["id"] == "Ana5"


def test_recall_falls_back_on_keywords(notes, break_embedder, refused):
    break_embedder("")
    found = notes.recall("penicillin")
    assert found["keywordOnly"]
    assert [hit["excerpt"] for hit in found["hits"]] == [NOTES[8]]
    with refused("UNAVAILABLE"):
        notes('{ embed(texts: ["x"]) }')


def test_a_name_outranks_names_that_look_like_it(api):
    api.remember(
        "Satnevmar signed a contract with Korfennev",
        "Polgilmar visited Satfenkor",
        "Korbafen signed a contract with Sattevmar",
        "Satmarnev sent an offer to Poltevkor",
        "Margilfen visited Satlumpol",
    )
    best, second, *_ = api.recall("Who dealt with Sattevmar?")["hits"]
    assert best["excerpt"] == "Korbafen signed a contract with Sattevmar"
    assert second["score"] < 0.75 * best["score"]
