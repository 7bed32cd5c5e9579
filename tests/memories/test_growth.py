"""What a call reads doesn't grow with what it doesn't ask for. Reads are counted, never timed."""

import pytest

from graph.core.database import Database, Transaction
from graph.core.queries import query_text
from graph.knowledge import names
from tests.support.harness import said, together


def total_hits(profile):
    return profile["dbHits"] + sum(map(total_hits, profile.get("children", [])))


@pytest.fixture
def sent(monkeypatch):
    """The name and the parameters of each query that has run."""
    queries = []

    def recording(run):
        async def recorded(self, name, /, slot=0, **parameters):
            queries.append((name, parameters))
            return await run(self, name, slot, **parameters)

        return recorded

    for runner in (Database, Transaction):
        monkeypatch.setattr(runner, "run", recording(runner.run))
    return queries


@pytest.fixture
def cost(server, sent):
    """Neo4j's database hits for the last query of a name, which is run again and rolled back."""

    async def profile(name):
        text = query_text(name).replace("CYPHER 25", "CYPHER 25 PROFILE", 1)
        async with server.resources.database._driver.session() as session:
            transaction = await session.begin_transaction()
            summary = await (await transaction.run(text, dict(sent)[name])).consume()
            await transaction.rollback()
        return total_hits(summary.profile)

    return lambda name: server.run(profile(name))


@pytest.fixture
def names_read(monkeypatch):
    keys, name_from = [], names._name
    monkeypatch.setattr(names, "_name", lambda row: keys.append(row["key"]) or name_from(row))
    return keys


def person(name):
    return {"text": "noted", "entities": [{"name": name, "type": "PERSON"}]}


def test_a_name_is_found_without_reading_its_namesakes_in_other_scopes(api, cost):
    api.remember(together("Ana"), scope="users/z")
    assert len(api.entities(name="Ana", scope="users/z")) == 1
    alone = cost("entities_named")
    for number in range(5):
        api.remember(together("Ana"), scope=f"users/{number}")
    assert cost("entities_named") == alone
    everyone = '{ entities(scope: "users", reach: SUBTREE, name: "Ana") { totalCount } }'
    assert api(everyone) == {"totalCount": 6}


def test_only_a_change_to_who_is_a_person_reads_the_names_that_start_alike(api, names_read):
    api.remember(*map(person, ["Melanie", "Melville"]))
    names_read.clear()
    api.remember(person("Melanie"))
    api.remember({"text": "noted", "entities": [{"name": "Melbourne", "type": "PLACE"}]})
    assert names_read == ["melanie"]
    api.remember(person("Melissa"))
    assert {"melville", "melbourne"} <= set(names_read)


def test_a_known_name_that_turns_out_to_be_a_person_gets_its_alias(api):
    api.remember(person("Melanie"), {**person("Mel"), "entities": [{"name": "Mel", "type": "ORG"}]})
    assert api.entities("name", name="Mel") == [{"name": "Mel"}]
    stored = api.remember(person("Mel"), person("Mel"))
    assert api.entities("name", name="Mel") == [{"name": "Melanie"}]
    api.erase(ids=[each["id"] for each in stored])
    assert api.entities("name", name="Mel") == [{"name": "Mel"}]


def test_erasing_a_turn_reads_only_a_few_others(api, cost):
    turns = [{"text": "Yes", "session": "s", "speaker": name} for name in ("Ana", "Ben") * 50]
    api.erase(ids=[api.remember(*turns)[0]["id"]])
    assert cost("update_parties") < len(turns)


def test_a_page_of_events_reads_no_further_than_its_end(api, cost):
    def adopted(days):
        return (said(f"I adopted cat {day} yesterday.", f"2024-03-{day:02}") for day in days)

    api.remember(*adopted(range(2, 6)))
    assert len(api("{ temporalFacts(first: 2) { nodes { text } } }")["nodes"]) == 2
    few = cost("find_temporal_facts")
    api.remember(*adopted(range(6, 20)))
    assert cost("find_temporal_facts") == few
    assert api("{ temporalFacts(first: 2) { totalCount } }") == {"totalCount": 18}


def test_a_context_reads_its_instructions_and_its_surroundings_once(api, sent):
    api.remember({"text": "Answer briefly", "kind": "INSTRUCTION"}, "The kiln fires on Fridays")
    sent.clear()
    text = api('{ context(query: "kiln", filter: {since: "2020-01-01T00:00:00Z"}) { text } }')
    assert "Answer briefly" in text["text"] and "Fridays" in text["text"]
    ran = [name for name, _ in sent]
    assert ran.count("instructions_and_corrections") == ran.count("surroundings_of_hits") == 1
