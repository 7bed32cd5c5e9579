import pytest

from tests.support.harness import said


@pytest.fixture(scope="module")
def ana(server):
    api = server.new_tenant()
    api.remember(
        said("I adopted a cat yesterday.", "2024-03-01", speaker="Ana"),
        said("I am going to visit Lisbon next month.", "2024-05-10", speaker="Ana"),
        said("I finished the marathon.", "2024-04-20", speaker="Ana"),
        said("I sold my bike last year.", "2024-04-21", speaker="Ben"),
    )
    return api


def events(api, arguments, fields="when { start }"):
    return api(f"{{ temporalFacts({arguments}) {{ nodes {{ {fields} }} }} }}")["nodes"]


def starts(api, arguments):
    return [node["when"]["start"] for node in events(api, arguments)]


def test_dates_resolve_in_the_memorys_own_offset(api):
    text = "I renewed my passport yesterday"
    (stored,) = api.remember(
        {"text": text, "at": "2024-03-01T00:30:00+13:00"}, fields="id dates { start end }"
    )
    assert stored["dates"] == [{"start": "2024-02-29", "end": "2024-03-01"}]
    api.update(stored["id"], at="2024-02-29T11:30:00Z")
    assert api.memory(stored["id"], "dates { start }") == {"dates": [{"start": "2024-02-28"}]}


def test_a_port_is_no_date(api):
    assert api.remember("The SSH tunnel uses port 2022", fields="dates { start }") == [
        {"dates": []}
    ]


def test_a_question_gets_its_answer_first(ana):
    assert starts(ana, 'query: "When did Ana adopt the cat?"')[0] == "2024-02-29"
    assert starts(ana, 'query: "When will Ana go to Lisbon?"')[0] == "2024-06-01"


def test_a_timeline_says_what_was_not_dated(ana):
    assert events(ana, 'entity: "ana"', "type dated") == [
        {"type": "OCCURRED", "dated": True},
        {"type": "OCCURRED", "dated": False},
        {"type": "PLANNED", "dated": True},
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ('keywords: "marathons"', ["2024-04-20"]),
        ("types: [PLANNED]", ["2024-06-01"]),
        ('since: "2023-12-31", before: "2024-04-20"', ["2023-01-01", "2024-02-29"]),
        ('entity: "Ben", query: "When was the cat adopted?"', ["2023-01-01"]),
        ('entity: "nobody"', []),
    ],
)
def test_filters(ana, arguments, expected):
    assert starts(ana, arguments) == expected


@pytest.mark.parametrize("arguments", ["", 'query: "What did Ana do?",'])
def test_pages(ana, arguments):
    page = ana(
        f"{{ temporalFacts({arguments} first: 3) {{ totalCount pageInfo {{ endCursor }} }} }}"
    )
    rest = starts(ana, f'{arguments} after: "{page["pageInfo"]["endCursor"]}"')
    assert (page["totalCount"], rest) == (4, starts(ana, f"{arguments} first: 9")[3:])
