import gc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from graphql.execution.collect_fields import FieldDetails

from domain.core.errors import Unavailable
from domain.core.scopes import Scope
from domain.events.activation import ActivatedEdge, ActivatedNode, Activation, EdgeType, NodeKind
from graph.events.activation import announce
from services.erasure.expiry import any_due, erase_due
from tests.support.event_log import append, clear, listed, log_event
from tests.support.harness import START
from tests.support.sockets import socket_of, subscribers, until

EVENTS = """subscription ($scope: String, $reach: Reach! = SUBTREE, $filter: EventFilter, $after: String) {
    events(scope: $scope, reach: $reach, filter: $filter, after: $after) { subjectId name cursor } }"""
ACTIVATION = """subscription ($scope: String) { activation(scope: $scope) {
    query scope hops missed seeds { id } nodes { id kind level } edges { source target } } }"""


@pytest.fixture
def subscribe(server, api, stack):
    """Returns the socket once the subscription has begun."""

    def begin(client, document, on=server, copies=1, options=None, **variables):
        before = subscribers(on, api)
        socket = stack.enter_context(socket_of(client, close_timeout=0, **options or {}))
        for id in range(copies):
            socket.subscribe(document, str(id), **variables)
        until(server, lambda: subscribers(on, api) == before + copies)
        return socket

    return begin


def publish(server, on, *activations):
    async def all_at_once():
        for activation in activations:
            on.resources.hub.publish(activation)

    server.run(all_at_once())


def lit(api, query, path="", nodes=(), edges=()):
    return Activation(query, Scope(api.tenant, path), START, nodes, edges)


def test_a_tail_starts_now_and_keeps_to_its_scopes_and_filter(api, server, subscribe):
    append(server, api, "a", "earlier")
    tail = subscribe(api.mint(pin="a"), EVENTS)
    named = subscribe(api, EVENTS, filter={"names": ["deploy"]})
    upward = subscribe(api, EVENTS, scope="a", reach="ANCESTORS")
    append(server, server.new_tenant(), "a", "foreign")
    for path in ("", "ab", "a/b", "a"):
        append(server, api, path, f"/{path}")
    log_event(api, "other")
    cursor = log_event(api, "deploy")["cursor"]
    assert tail.take(2) == ["/a/b", "/a"]
    assert upward.take(2) == ["/", "/a"]
    assert named.next()["cursor"] == cursor


def test_resuming_on_another_replica_amid_writes_has_no_gaps_or_repeats(
    api, server, replica, stack
):
    start = log_event(api, "start")["cursor"]
    append(server, api, "old", *map(str, range(250)))
    other = replica(shared_events=8, poll_seconds=0.01).client(api)

    def write(path):
        for n in range(10):
            append(server, api, path, f"{path}{n}", f"{path}{n}'")

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write, path) for path in "abcd"]
        seen = []
        for client, count in [(api, 255), (other, 75)]:
            socket = stack.enter_context(socket_of(client, max_queue=None))
            socket.subscribe(EVENTS, after=seen[-1] if seen else start)
            seen += socket.take(count, "cursor")
        for writer in writers:
            writer.result()
    first_page = listed(api, "cursor", after=start)
    assert seen == first_page + listed(api, "cursor", after=first_page[-1])


def test_local_commits_need_no_poll_and_subscribers_share_one_read(
    api, replica, subscribe, monkeypatch
):
    quiet = replica(poll_seconds=3600)
    client = quiet.client(api)
    sockets = [subscribe(client, EVENTS, on=quiet, copies=100) for _ in range(2)]
    database, queries = quiet.resources.database, Counter()
    run = database.run

    def counting(name, /, **parameters):
        queries[name] += 1
        return run(name, **parameters)

    monkeypatch.setattr(database, "run", counting)
    log_event(client, "once")
    assert [socket.take(100, "name") for socket in sockets] == [["once"] * 100] * 2
    assert queries["tail_events"] == 1


def test_errors_have_codes(api, server, subscribe, stack, refused):
    append(server, api, "a", "1", "2")
    stale = listed(api, "cursor")[0]
    clear(api, scope="a")
    socket = stack.enter_context(socket_of(api.mint(pin="a")))
    nested = "subscription { activation " + "{ nodes " * 20 + "{ id }" + "}" * 21
    for code, document, variables in [
        ("FORBIDDEN", EVENTS, {"scope": "b"}),
        ("FORBIDDEN", ACTIVATION, {"scope": ""}),
        ("INVALID_INPUT", EVENTS, {"after": "nonsense"}),
        ("INVALID_INPUT", "subscription { nothing }", {}),
        ("CURSOR_EXPIRED", EVENTS, {"after": stale}),
        ("LIMIT_EXCEEDED", nested, {}),
    ]:
        socket.subscribe(document, **variables)
        with refused(code):
            socket.next()
    full = subscribe(api, ACTIVATION, copies=100)
    full.subscribe(ACTIVATION, "one more")
    with refused("LIMIT_EXCEEDED", "socket_operations"):
        full.next()


@pytest.mark.parametrize("document", [EVENTS, ACTIVATION], ids=["events", "activation"])
@pytest.mark.parametrize("ending", ["revoked", "expired"])
@pytest.mark.parametrize("idle", [True, False])
def test_a_subscription_ends_with_its_key(
    api, server, clock, subscribe, refused, document, ending, idle
):
    browser = api.mint(ttlSeconds=60)
    id = browser("{ currentKey { id } }")["id"]
    socket = subscribe(browser, document)
    if ending == "expired":
        clock.advance(seconds=60)
    else:
        api("mutation ($id: ID!) { revokeKey(id: $id) { id } }", id=id)
    if not idle:
        publish(server, server, lit(api, "too late"))
        log_event(api, "too late")
    with refused("UNAUTHENTICATED", ending):
        socket.next()


def test_an_outage_is_waited_out_but_not_for_ever(
    api, server, clock, replica, subscribe, monkeypatch, refused
):
    other, failures = replica(poll_seconds=0.01), []
    socket = subscribe(other.client(api), EVENTS, on=other)

    def fail_with(error):
        async def away(name, /, **parameters):
            failures.append(name)
            raise error

        failures.clear()
        monkeypatch.setattr(other.resources.database, "run", away)
        until(server, lambda: failures)

    fail_with(Unavailable("away"))
    append(server, api, "", "meanwhile")
    monkeypatch.undo()
    assert socket.take(1) == ["meanwhile"]
    fail_with(Unavailable("away"))
    clock.advance(seconds=30)
    with refused("UNAVAILABLE"):
        socket.next()
    monkeypatch.undo()
    socket = subscribe(other.client(api), EVENTS, on=other)
    fail_with(RuntimeError("a secret"))
    with refused("INTERNAL", "^Internal error"):
        socket.next()


def test_a_recall_is_heard_in_its_subtree_until_the_listener_leaves(api, server, subscribe):
    (stored,) = api.remember("Ana lives in Porto", scope="a/b")
    live, scope = server.resources.hub, Scope(api.tenant, "a/b")
    assert not live.listening(scope)
    socket = subscribe(api, ACTIVATION, scope="a")
    api.recall("elsewhere", scope="ab")
    api.recall("Where does Ana live?", scope="a/b")
    heard = socket.next()
    assert (heard["query"], heard["scope"], heard["missed"]) == ("Where does Ana live?", "a/b", 0)
    assert stored in heard["seeds"]
    assert (heard["hops"], [edge["source"] for edge in heard["edges"]]) == (1, [stored["id"]])
    assert {node["kind"] for node in heard["nodes"]} == {"MEMORY", "ENTITY", "FACT"}
    socket.connection.close()
    until(server, lambda: api.tenant not in live.watches)
    assert not live.listening(scope)
    assert "listener" not in server.everything_of(api)


def test_a_listener_sees_only_what_its_key_may_read(api, server, subscribe):
    wide = subscribe(api.mint(pin="a"), ACTIVATION)
    narrow = subscribe(api.mint(pin="a", readsAncestors=False), ACTIVATION)
    nodes = [
        ActivatedNode(id, NodeKind.ENTITY, Scope(api.tenant, path), id, 0.5, hop)
        for id, path, hop in [("seed", "a", 0), ("below", "a/b", 1), ("above", "", 2)]
    ]
    edges = [
        ActivatedEdge("seed", target, EdgeType.ASSOCIATION, 0.2) for target in ("below", "above")
    ]
    publish(server, server, lit(api, "q", "a", nodes, edges))
    assert wide.next()["hops"] == 2
    heard = narrow.next()
    assert [node["id"] for node in heard["nodes"]] == ["seed", "below"]
    assert heard["edges"] == [{"source": "seed", "target": "below"}]
    assert (heard["seeds"], heard["hops"]) == ([{"id": "seed"}], 1)


def test_a_slow_listener_is_told_what_it_missed(api, server, subscribe):
    socket = subscribe(api, ACTIVATION)
    publish(server, server, *(lit(api, str(n)) for n in range(130)))
    heard = [socket.next() for _ in range(100)]
    assert [each["query"] for each in heard] == [str(n) for n in range(30, 130)]
    assert [each["missed"] for each in heard] == [30] + [0] * 99


def test_a_stalled_listener_holds_up_neither_others_nor_a_shutdown(api, server, replica, subscribe):
    other = replica()
    client = other.client(api)
    subscribe(client, ACTIVATION, on=other, options={"max_queue": 1, "compression": None})
    lively = subscribe(client, "subscription { activation { missed } }", on=other)
    publish(server, other, *[lit(api, "x" * 500_000)] * 100)
    assert lively.take(100, "missed") == [0] * 100
    connections = other.uvicorn.server_state.connections
    assert any(each.transport.get_write_buffer_size() for each in connections)
    other.stop()
    until(server, lambda: not other.resources.hub.watches)


def test_activations_reach_another_replica_only_while_it_listens(
    api, server, clock, replica, subscribe
):
    (stored,) = api.remember("Ana lives in Porto", scope="a")
    other, scope = replica(poll_seconds=0.01), Scope(api.tenant, "a")
    socket = subscribe(other.client(api), ACTIVATION, on=other, scope="a")
    publish(server, other, lit(api, "announced by now", "a"))
    socket.next()
    api.recall("unheard", scope="b")
    api.recall("Where is Wendeline's friend Ana?", scope="a")
    heard = socket.next()
    assert heard["query"] == "Where is Wendeline's friend Ana?"
    assert stored in heard["seeds"]
    assert "wendeline" not in server.everything_of(api)
    socket.send(type="complete", id="0")
    until(server, lambda: not other.resources.hub.watches)
    api.recall("unheard", scope="a")
    assert not server.resources.hub.listening(scope)


def test_what_a_dead_replica_left_behind_expires(api, server, clock):
    scope, resources = Scope(api.tenant, ""), server.resources
    server.run(announce(resources.database, "dead", api.tenant, [scope], START.replace(second=15)))
    api.recall("wendeline")
    until(server, lambda: not resources.hub._relaying)
    assert "wendeline" in server.everything_of(api)
    clock.advance(seconds=15)
    api.recall("wendeline")
    assert not resources.hub.listening(scope)
    assert server.run(any_due(resources))
    server.run(erase_due(resources))
    assert "listener" not in server.everything_of(api)
    assert "wendeline" not in server.everything_of(api)


def test_a_subscription_by_http_is_told_to_use_a_socket(api, refused):
    with refused("INVALID_INPUT", "WebSocket"):
        api("subscription { activation { query } }")


def test_a_subscription_keeps_nothing_of_past_events(api, subscribe):
    def fields_held():
        gc.collect()
        return sum(type(each) is FieldDetails for each in gc.get_objects())

    socket, before = subscribe(api, EVENTS, filter={"types": ["REMEMBERED"]}), fields_held()
    api.remember(*(f"Note {n}" for n in range(40)))
    assert len(socket.take(40)) == 40
    assert fields_held() - before < 40
