"""Bounded queues, deadlines, and giving way."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

import synaptome_client as client
from domain.core.scopes import Scope
from domain.core.throttling import REST_PER_WORK, ActiveQueries, BulkThrottle, current_tenant
from extraction.models.worker import ModelWorker
from graph.core.transactions import write_scope
from tests.support.harness import eventually
from tests.support.sockets import socket_of, until

PING = "{ currentKey { id } }"
EVENTS = "subscription { events { cursor } }"


@pytest.fixture
def limit(server, monkeypatch):
    def lower(**limits):
        for name, value in limits.items():
            monkeypatch.setitem(vars(server.resources.limits), name, value)

    return lower


@pytest.fixture
def room(server):
    return server.resources.admission.operations


@contextmanager
def locked(server, api):
    """Holds up the tenant's writes, and gives a pool to send them from."""
    holding, done = threading.Event(), threading.Event()

    async def hold(_):
        holding.set()
        await asyncio.to_thread(done.wait)

    scope = Scope(api.tenant, "")
    with ThreadPoolExecutor(8) as pool:
        pool.submit(server.run, write_scope(server.resources.database, scope, server.clock, hold))
        try:
            assert holding.wait(60)
            yield pool
        finally:
            done.set()


def test_a_tenant_fills_only_its_share(server, api, limit, room, refused):
    other = server.new_tenant()
    limit(operations=4, tenant_operations=3, tenant_concurrency=2)
    with locked(server, api) as pool:
        writes = [pool.submit(api.remember, text) for text in "abc"]
        eventually(lambda: (room.taken, room.waiting) == (3, 1))
        assert server.resources.queue_depths()["operations_waiting"] == 1
        for method, path in [
            ("POST", "/graphql"),
            ("POST", "/mcp"),
            ("GET", "/export"),
            ("POST", "/import"),
        ]:
            reply = api.http.request(method, path)
            (error,) = reply.json()["errors"]
            wait = int(reply.headers["retry-after"])
            assert reply.status_code == 503
            assert error["extensions"] == {"code": "OVERLOADED", "retryAfter": wait}
        with socket_of(api) as socket, refused("OVERLOADED", "limits.tenant_operations"):
            socket.subscribe('mutation { logEvent(name: "refused") { cursor } }')
            socket.next()
        # It is known not to have run, so its outcome is not in doubt.
        with (
            client.Synaptome(api.url, api.key, retries=0) as memory,
            pytest.raises(client.Overloaded),
        ):
            memory.log_event("refused")
        assert other(PING)
        with refused("OVERLOADED", r"limits\.operations"):
            other("{ a: currentKey { id } b: currentKey { id } }")
    assert all(write.result() for write in writes)
    assert sorted(api.texts()) == ["a", "b", "c"]
    assert api("{ events(filter: {types: [CUSTOM]}) { totalCount } }")["totalCount"] == 0
    until(server, lambda: room.taken == 0)


def test_a_wait_for_a_turn_ends(server, api, limit, room, refused):
    limit(tenant_concurrency=1, queue_seconds=0.05)
    with locked(server, api) as pool:
        pool.submit(api.remember, "first")
        eventually(lambda: room.taken == 1)
        with refused("OVERLOADED", "limits.queue_seconds"):
            api.remember("second")
    assert api.texts() == ["first"]


def test_a_write_has_a_deadline(server, api, limit, room, refused):
    limit(write_seconds=0.1)
    document = 'mutation { logEvent(name: "late") { cursor } }'
    with locked(server, api), socket_of(api) as socket:
        with refused("UNAVAILABLE", "limits.write_seconds"):
            api(document)
        socket.subscribe(document)
        with refused("UNAVAILABLE", "limits.write_seconds"):
            socket.next()
        until(server, lambda: room.taken == 0)
    assert api("{ events { totalCount } }")["totalCount"] == 0


def test_a_query_has_a_deadline_and_a_subscription_has_none(
    server, api, limit, refused, monkeypatch
):
    embedder, release = server.resources.analyser.embedder, threading.Event()
    embed = embedder.embed_queries
    monkeypatch.setattr(embedder, "embed_queries", lambda texts: release.wait() and embed(texts))
    with socket_of(api) as socket:
        limit(query_seconds=0.3)
        socket.subscribe(EVENTS)
        until(server, lambda: api.tenant in server.resources.hub.watches)
        try:
            with refused("UNAVAILABLE", "limits.query_seconds"):
                api.recall("a question that was never embedded")
        finally:
            release.set()
        limit(query_seconds=300)
        cursor = api('mutation { logEvent(name: "later") { cursor } }')["cursor"]
        assert socket.next()["cursor"] == cursor


def test_subscribers_are_bounded_across_sockets(server, api, limit, refused):
    subscribers = server.resources.admission.subscribers
    until(server, lambda: subscribers.taken == 0)
    limit(tenant_subscriptions=1)
    with socket_of(api) as first, socket_of(api) as second, socket_of(server.new_tenant()) as other:
        first.subscribe(EVENTS)
        other.subscribe(EVENTS)
        until(server, lambda: subscribers.taken == 2)
        second.subscribe("subscription { activation { __typename } }")
        with refused("OVERLOADED", "limits.tenant_subscriptions") as caught:
            second.next()
        assert caught.value.extensions["retryAfter"] >= 1
    until(server, lambda: subscribers.taken == 0)


def test_a_large_write_goes_in_small_pieces_only_while_others_ask(server, api, monkeypatch):
    parser, sizes = server.resources.analyser.parser, []
    parse = parser.parse
    monkeypatch.setattr(parser, "parse", lambda pieces: sizes.append(len(pieces)) or parse(pieces))
    monkeypatch.setattr(server.resources.admission, "active_queries", ActiveQueries())
    monkeypatch.setattr("services.memories.remember._SMALL", 0)
    monkeypatch.setattr("services.memories.remember._BULKY", 0)
    api(PING)
    api.remember("one", "two", "three")
    server.new_tenant()(PING)
    api.remember("four", "five", "six")
    assert sizes == [3, 1, 1, 1]


def test_a_write_in_pieces_is_still_whole_or_absent(server, api, refused, monkeypatch):
    monkeypatch.setattr("services.memories.remember._SMALL", 0)
    monkeypatch.setattr("services.memories.remember._BULKY", 0)
    monkeypatch.setattr("graph.memories.remember._MEMORIES_PER_PIECE", 2)
    turns = [{"text": text, "id": text, "session": "chat"} for text in "abcde"]
    api.remember({"text": "elsewhere", "id": "taken"}, scope="other")
    server.new_tenant()(PING)
    with refused("CONFLICT", "taken in another scope"):
        api.remember(*turns, {"text": "f", "id": "taken"})
    assert api.texts() == []
    api.remember(*turns)
    following = [each["next"] for each in api.memories("next { id }")["nodes"]]
    assert following == [*({"id": id} for id in "bcde"), None]
    assert api("{ scopes { nodes { memoryCount } } }")["nodes"][0] == {"memoryCount": 5}


def test_a_lane_serves_queries_first_and_tenants_in_turn():
    order, begun, release = [], threading.Event(), threading.Event()

    async def send(worker, tenant, items):
        current_tenant.set(tenant)
        return await worker.bulk(lambda piece: order.extend(piece) or piece, items, 1)

    async def crowd(worker):
        blocker = asyncio.create_task(worker.urgent(lambda: begun.set() or release.wait()))
        await asyncio.to_thread(begun.wait)
        work = [send(worker, "a", ["a1", "a2"]), send(worker, "a", ["A1", "A2"])]
        work += [send(worker, "b", ["b1", "b2"]), worker.urgent(lambda: order.append("query"))]
        tasks = list(map(asyncio.create_task, work))
        abandoned = asyncio.create_task(send(worker, "c", ["c1"]))
        await asyncio.sleep(0)
        abandoned.cancel()
        await asyncio.wait([abandoned])
        depth = worker.depth
        release.set()
        return depth, (await asyncio.gather(*tasks, blocker))[0]

    with closing(ModelWorker("test")) as worker:
        assert asyncio.run(crowd(worker)) == (7, ["a1", "a2"])
    assert order == ["query", "a1", "b1", "A1", "b2", "a2", "A2"]


def test_bulk_work_rests_for_others_but_is_never_starved():
    now = 0.0
    active_queries = ActiveQueries(lambda: now)
    pace = BulkThrottle(active_queries, "importer")

    def rest_after(worked):
        nonlocal now
        began = now = now + worked
        for seconds in pace.pauses():
            now += seconds
        return now - began

    with active_queries.query("importer"):
        assert rest_after(0.1) == 0
    with active_queries.query("other"):
        assert rest_after(0.1) == pytest.approx(REST_PER_WORK * 0.1, abs=0.01)
    assert 0 < rest_after(0.1) < 0.01
    assert rest_after(61) == 0
    with active_queries.query("other"):
        assert sum(rest_after(1) for _ in range(100)) < 21
