"""Writes that arrive together share a transaction, and still succeed or fail alone."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest

from domain.core.errors import Unavailable
from domain.core.scopes import Scope
from graph.core.batches import plan_batches
from graph.core.database import Database, Transaction
from graph.core.failures import may_pass
from graph.core.settings import ConnectionSettings
from graph.core.transactions import write_scope
from services.memories.group_commit import GroupCommitter
from tests.support.harness import ApiError, eventually

TURN = {"speaker": "Ana", "session": "s", "at": "2024-03-01T12:00:00Z"}


@pytest.fixture
def statements(monkeypatch):
    """The names of those that have run in transactions."""
    names, run = [], Transaction.run

    async def recorded(self, name, /, *arguments, **parameters):
        names.append(name)
        return await run(self, name, *arguments, **parameters)

    monkeypatch.setattr(Transaction, "run", recorded)
    return names


@pytest.fixture
def at_once(api, server, monkeypatch):
    """Holds the scope's lock until every call is queued. Gives each one's result or error code."""

    def attempt(call):
        try:
            return call()
        except ApiError as error:
            return error.code

    def send(*calls):
        joined, join, held = [], GroupCommitter.join, []

        async def counted(self, key, item, commit):
            joined.append(item)
            return await join(self, key, item, commit)

        async def hold(_):
            held.append(True)
            await asyncio.to_thread(eventually, lambda: len(joined) >= len(calls))

        monkeypatch.setattr(GroupCommitter, "join", counted)
        holding = write_scope(server.resources.database, Scope(api.tenant, ""), server.clock, hold)
        with ThreadPoolExecutor(len(calls) + 1) as pool:
            holder = pool.submit(server.run, holding)
            eventually(lambda: held)
            replies = []
            for call in calls:
                replies.append(pool.submit(attempt, call))
                eventually(lambda: len(joined) >= len(replies))
            holder.result()
            return [reply.result() for reply in replies]

    return send


def writer(api, text, **fields):
    return lambda: api.remember({"text": text, **fields}, fields="text revision")[0]


def test_a_turn_takes_five_statements(api, statements):
    api.remember({"text": "Good morning", **TURN})
    statements.clear()
    api.remember({"text": "I live in Porto with Ben.", "externalId": "1", **TURN})
    # The judge's come after the commit.
    assert len(statements[: statements.index("log_events") + 1]) == 5, statements
    assert "Ana lives_in Porto" in api.facts()


def test_waiting_writes_share_a_transaction(api, at_once, statements):
    texts = [f"I live in Porto, I said {n} times." for n in range(8)]
    replies = at_once(*(writer(api, text, **TURN) for text in texts))
    assert [reply["text"] for reply in replies] == texts
    assert statements.count("store_memories") == 2, "the first alone, and then all the rest"
    nodes = api.memories("text next { text }")["nodes"]
    assert [node["text"] for node in nodes] == texts
    assert [node["next"]["text"] for node in nodes[:-1]] == texts[1:]
    assert api.facts() == ["Ana lives_in Porto"]


def test_a_bad_write_fails_no_neighbour(api, at_once):
    api.remember({"text": "Elsewhere", "id": "taken"}, scope="other")
    replies = at_once(
        writer(api, "First"),
        writer(api, "Second", id="mine"),
        writer(api, "An id of another scope", id="taken", **TURN),
        writer(api, "No such parent", parentId="nobody"),
        writer(api, "A neighbour's id", id="mine"),
        writer(api, "Third"),
    )
    assert replies[2:5] == ["CONFLICT", "NOT_FOUND", "CONFLICT"]
    assert api.texts() == ["First", "Second", "Third"]
    assert api.texts(scope="other") == ["Elsewhere"]


def test_writes_to_one_memory_take_turns(api, at_once):
    revisions = [writer(api, f"Version {n}", externalId="one") for n in range(4)]
    replies = at_once(writer(api, "First"), *revisions)
    assert sorted(reply["revision"] for reply in replies[1:]) == [1, 2, 3, 4]
    assert api.memories()["totalCount"] == 2


def test_a_commit_that_may_have_landed_is_not_tried_again():
    tried = []

    async def commit(items):
        tried.append(list(items))
        raise Unavailable("Neo4j is not answering")

    async def both():
        groups = GroupCommitter()
        joining = [groups.join("scope", item, commit) for item in "ab"]
        return await asyncio.gather(*joining, return_exceptions=True)

    assert [type(each) for each in asyncio.run(both())] == [Unavailable] * 2
    assert tried == [["a", "b"]]


def test_a_caller_who_hangs_up_takes_nobody_along():
    async def one_leaves():
        async def commit(items):
            first.cancel()
            await asyncio.sleep(0)
            return items

        groups = GroupCommitter()
        first, second = (asyncio.create_task(groups.join("scope", i, commit)) for i in "ab")
        return await second

    assert asyncio.run(one_leaves()) == "b"


def test_planning_ahead_writes_nothing(api, server):
    api.remember({"text": "I live in Porto with Ben.", **TURN})
    count = "MATCH (n) RETURN count(n) AS nodes, sum(n.events) AS events"
    before = server.cypher(count)
    server.run(plan_batches(server.resources.database, server.resources.slot.number))
    assert server.cypher(count) == before


def test_a_write_that_never_connected_is_not_in_doubt():
    async def attempt(port):
        settings = ConnectionSettings(uri=f"bolt://127.0.0.1:{port}", password="none")
        async with aclosing(Database(settings)) as database:
            await database._auto_commit_write("RETURN 1", {})

    with socket.socket() as unheard, pytest.raises(Exception) as caught:
        unheard.bind(("127.0.0.1", 0))
        asyncio.run(attempt(unheard.getsockname()[1]))
    assert may_pass(caught.value)


def test_a_tracked_recall_is_a_write(api, server, monkeypatch, refused):
    api.remember("The kettle is blue")
    monkeypatch.setattr(server.resources.database, "takes_writes", False)
    assert api.recalled("kettle")
    with refused("UNAVAILABLE"):
        api('{ recall(query: "kettle", track: true) { id } }')
