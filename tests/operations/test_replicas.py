"""Two servers that share only Neo4j. test_subscriptions.py has more on what each hears."""

import asyncio
from collections import Counter

import neo4j
import pytest

from graph.core import followers
from jobs.scheduler import run_if_due
from jobs.settings import JobSettings
from services.operations import jobs
from synaptome_client import Synaptome
from tests.support.sockets import socket_of, subscribers, until

WRITE = 'mutation { remember(memories: [{id: "m", text: "Ana lives in Porto"}]) { memories { id } } bookmark }'
READ = '{ memory(id: "m") { text } recall(query: "Porto", track: true) { id hits { excerpt } } }'


def ask(api, document, bookmark):
    body = {"query": document, "extensions": {"bookmark": bookmark}}
    return api.http.post("/graphql", json=body).json()


@pytest.fixture
def modes(monkeypatch):
    """Counts the sessions that a cluster would send to its leader, and to any member."""
    counts, session = Counter(), neo4j.AsyncDriver.session

    def counting(driver, **options):
        counts[options.get("default_access_mode", neo4j.WRITE_ACCESS)] += 1
        return session(driver, **options)

    monkeypatch.setattr(neo4j.AsyncDriver, "session", counting)
    return counts


def test_what_one_writes_erases_or_revokes_holds_on_the_other_at_once(api, replica, refused):
    other = replica()
    there = other.client(api)
    api.remember({"id": "m", "text": "Ana lives in Porto"})
    assert there.recalled("Where does Ana live?") == ["Ana lives in Porto"]
    assert there.facts() == ["Ana lives_in Porto"]
    there.erase(ids=["m"])
    assert api.recalled("Where does Ana live?") == api.facts() == []

    minted = other.client(api.mint())
    api(
        "mutation ($id: ID!) { revokeKey(id: $id) { id } }",
        id=minted("{ currentKey { id } }")["id"],
    )
    with refused("UNAUTHENTICATED"):
        minted.texts()


def test_only_a_query_with_a_bookmark_may_go_to_a_follower(api, replica, modes):
    there = replica().client(api)
    bookmark = api.post(WRITE).json()["data"]["bookmark"]
    assert there.texts() == ["Ana lives in Porto"]
    assert ask(there, 'mutation { pin(ids: ["m"]) { id } }', bookmark)["data"]
    assert not modes[neo4j.READ_ACCESS]

    ask(there, "{ eventCursor }", bookmark)  # A server reads the seal's secret once.
    modes.clear()
    assert ask(there, '{ memory(id: "m") { id } }', bookmark)["data"] == {"memory": {"id": "m"}}
    assert modes == {neo4j.WRITE_ACCESS: 1, neo4j.READ_ACCESS: 1}, "the key, and then the memory"
    tracked = ask(there, READ, bookmark)["data"]["recall"]
    assert api.feedback("HELPFUL", ["m"], "repeated", recallId=tracked["id"]) == {"repeated": False}


def test_the_python_client_passes_a_bookmark_only_when_told_to(api, modes):
    with Synaptome(api.url, api.key) as client:
        client.remember("Ana lives in Porto", id="m")
        lagging = client.since(client.bookmark())
        assert client.memory("m") and not modes[neo4j.READ_ACCESS]
        assert [each.id for each in lagging.within().memories()] == ["m"]
        assert modes[neo4j.READ_ACCESS]


@pytest.mark.parametrize("forged", ["FB:kcwQ", "", "é", 7, ["a"]])
def test_a_forged_bookmark_is_refused(api, forged):
    (error,) = ask(api, READ, forged)["errors"]
    assert error["extensions"]["code"] == "INVALID_INPUT" and "bookmark" in error["message"]


def test_the_leader_answers_when_a_follower_cannot(server, modes):
    async def twice():
        with followers.reading_after(["FB:unknown"]):
            return [await server.resources.database.run("ping") for _ in range(2)]

    assert server.run(twice()) == [[{"alive": 1}]] * 2
    assert modes[neo4j.READ_ACCESS] == 1


def test_a_subscriber_on_one_hears_the_others_events_and_recalls(api, server, replica, stack):
    other = replica(poll_seconds=0.01)
    events, recalls = (stack.enter_context(socket_of(other.client(api))) for _ in range(2))
    cursor = api("{ eventCursor }")
    events.subscribe("subscription ($c: String) { events(after: $c) { subjectId } }", c=cursor)
    recalls.subscribe("subscription { activation { query } }")
    until(server, lambda: subscribers(other, api) == 2)
    other.client(api).recall("announced by now")
    recalls.next()
    api.remember({"id": "m", "text": "noted"})
    api.recall("Porto")
    assert events.next() == {"subjectId": "m"}
    assert recalls.next() == {"query": "Porto"}


@pytest.mark.parametrize("name", ["light", "heavy"])
def test_a_cycle_that_both_try_runs_once(api, server, replica, no_other_jobs, name):
    both = [server.resources, replica().resources]

    async def together():
        return await asyncio.gather(*(run_if_due(each, name, JobSettings()) for each in both * 3))

    assert sorted(server.run(together())) == [False] * 5 + [True]
    assert {job["name"]: len(job["runs"]) for job in api("{ jobs { name runs { error } } }")}[
        name
    ] == 1


@pytest.mark.parametrize("name", sorted(jobs.JOBS))
def test_a_lease_keeps_the_other_out_until_its_holder_is_dead(
    api, server, replica, clock, no_other_jobs, monkeypatch, name
):
    other, settings = replica().resources, JobSettings(lease_seconds=30)
    workers, started, release = [], asyncio.Event(), asyncio.Event()

    async def work(resources):
        workers.append(resources)
        started.set()
        if resources is server.resources:
            await release.wait()

    async def begin():
        task = asyncio.create_task(run_if_due(server.resources, name, settings))
        await started.wait()
        return task

    async def end(task):
        release.set()
        await task

    monkeypatch.setitem(jobs.JOBS, name, jobs.JobDefinition(work))
    stuck = server.run(begin())
    assert not server.run(run_if_due(other, name, settings))
    clock.advance(seconds=31)
    assert server.run(run_if_due(other, name, settings))
    server.run(end(stuck))
    assert workers == [server.resources, other]
    job = next(j for j in api("{ jobs { name running runs { seconds } } }") if j["name"] == name)
    assert not job["running"] and [run["seconds"] is None for run in job["runs"]] == [False, True]
