"""A key's rate limit, on every way in, and the clients that wait it out."""

import uuid
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synaptome_client as client
from domain.core.errors import RateLimited
from domain.core.keys import Allowance, Rates
from tests.support.commands import command, point_at, printed
from tests.support.harness import START, Api
from tests.support.mcp_clients import over_http
from tests.support.sockets import socket_of

PING = "{ currentKey { id } }"


def aliased(count):
    return "{ ...all } fragment all on Query { %s }" % " ".join(  # noqa: UP031
        f"a{n}: currentKey {{ id }}" for n in range(count)
    )


@pytest.fixture
def waits(monkeypatch, clock):
    """The clients' pauses, which move the server's clock instead of taking time."""
    taken = []

    def wait(seconds):
        taken.append(seconds)
        clock.advance(seconds=seconds)

    for name in ("transport", "subscription"):
        monkeypatch.setattr(f"synaptome_client._generated.sync.{name}.sleep", wait)
    monkeypatch.setattr("synaptome.remote.sleep", wait)
    return taken


def test_a_refused_write_changes_nothing_and_works_when_it_was_told(api, clock, refused):
    limited = api.mint(callsPerMinute=2)
    limited(aliased(2))
    clock.advance(seconds=29)
    with refused("RATE_LIMITED", "2 calls a minute. Try again in 1 s"):
        limited.remember("too soon")
    clock.advance(seconds=1)
    limited.remember("in time")
    assert api.texts() == ["in time"]


def test_every_route_refuses_alike(api, refused):
    limited = api.mint(callsPerMinute=1)
    limited(PING)
    for method, path in [
        ("POST", "/graphql"),
        ("POST", "/mcp"),
        ("GET", "/export"),
        ("POST", "/import"),
    ]:
        reply = limited.http.request(method, path)
        assert (reply.status_code, reply.headers["retry-after"]) == (429, "60")
        assert reply.json()["errors"][0]["extensions"] == {"code": "RATE_LIMITED", "retryAfter": 60}
    with socket_of(limited) as socket:
        for document in (PING, "subscription { events { cursor } }"):
            socket.subscribe(document)
            with refused("RATE_LIMITED") as caught:
                socket.next()
            assert caught.value.extensions["retryAfter"] == 60


def test_each_alias_is_a_call(api, clock, refused):
    limited = api.mint(callsPerMinute=6)
    with socket_of(limited) as socket:
        socket.subscribe(aliased(4))
        socket.next()
    reply = limited.post(aliased(5))
    assert (reply.status_code, reply.headers["retry-after"]) == (429, "30")
    clock.advance(seconds=30)
    limited(aliased(5))
    clock.advance(hours=1)
    with refused("FORBIDDEN", "6 calls a minute, and the operation has 7"):
        limited(aliased(7))


def test_a_tool_is_one_call_however_many_operations_it_runs(api, clock):
    limited = api.mint(callsPerMinute=6)
    with over_http(limited) as agent:
        assert agent.tools
        clock.advance(minutes=1)
        limited(aliased(5))
        agent("get_memory_stats")
    assert limited.post(PING).status_code == 429


def test_minted_keys_draw_on_their_makers_limits(api, clock, refused):
    maker = api.mint(callsPerMinute=5, managesKeys=True)
    with refused("FORBIDDEN", "make over 5 calls a minute"):
        maker.mint(callsPerMinute=6)
    equal, lower = maker.mint(), maker.mint(callsPerMinute=3, managesKeys=True)
    grandchild = lower.mint()
    clock.advance(minutes=1)
    grandchild(aliased(3))
    assert lower.post(PING).status_code == 429
    equal(aliased(2))
    assert [key.post(PING).status_code for key in (maker, equal, api)] == [429, 429, 200]
    clock.advance(minutes=1)
    listed = maker("{ keys { nodes { callsPerMinute } } }")["nodes"]
    assert sorted(key["callsPerMinute"] for key in listed) == [3, 3, 5, 5]


@pytest.mark.parametrize("rate", [0, -1])
def test_a_limit_must_allow_something(api, refused, rate):
    with refused("INVALID_INPUT", "rate limit"):
        api.mint(callsPerMinute=rate)


@given(st.integers(1, 20), st.lists(st.tuples(st.integers(0, 9_000), st.integers(1, 20))))
def test_no_more_than_the_limit_gets_through_and_the_wait_is_exact(limit, attempts):
    rates, allowances, now, passed = Rates(), [Allowance("key", limit)], START, 0
    for milliseconds, wanted in attempts:
        now, calls = now + timedelta(milliseconds=milliseconds), min(wanted, limit)
        try:
            rates.spend(allowances, calls, now)
        except RateLimited as refusal:
            now += timedelta(seconds=refusal.retry_after)
            with pytest.raises(RateLimited):
                rates.spend(allowances, calls, now - timedelta(seconds=1))
            rates.spend(allowances, calls, now)
        passed += calls
        assert passed <= limit * (1 + (now - START) / timedelta(minutes=1)) + 1e-6


def test_the_client_waits_and_repeats_even_a_write_without_a_name(api, waits):
    limited = api.mint(callsPerMinute=2)
    with client.Synaptome(api.url, limited.key) as memory:
        start = memory.event_cursor()
        memory.log_event("first")
        memory.log_event("second")
        assert len(waits) == 1
        with memory.watch_events(after=start) as events:
            assert [events.receive().name for _ in range(2)] == ["first", "second"]
    assert len(waits) == 2
    assert 30 <= waits[0] <= 37.5
    with (
        client.Synaptome(api.url, limited.key, retries=0) as impatient,
        pytest.raises(client.RateLimited) as caught,
    ):
        impatient.log_event("third")
    assert 0 < caught.value.retry_after <= 30


def test_an_import_waits_but_other_commands_say_why_not(api, waits, monkeypatch, tmp_path):
    point_at(monkeypatch, api.mint(callsPerMinute=1))
    (notes := tmp_path / "notes.jsonl").write_text('{"text": "Ana likes tea"}\n')
    assert command("import", notes).status == 0
    assert api.texts() == ["Ana likes tea"]
    assert min(waits) >= 60
    waits.clear()
    assert command("recall", "tea").status == 10
    hook = command("context", "tea")
    assert (hook.status, hook.out, waits) == (0, "", [])
    assert "Try again in 60 s" in hook.err


def test_the_operator_sets_a_limit_and_sees_it(server, clock, monkeypatch, tmp_path):
    neo4j = server.resources.database.settings
    monkeypatch.setenv("SYNAPTOME_NEO4J_URI", neo4j.uri)
    monkeypatch.setenv("SYNAPTOME_NEO4J_PASSWORD", neo4j.password.get_secret_value())
    where = ("--data", tmp_path, "--tenant", uuid.uuid4().hex)
    secret = printed("key", "create", *where, "--calls-per-minute", 90).strip()
    assert Api(server.url, secret)("{ currentKey { callsPerMinute } }") == {"callsPerMinute": 90}
    assert "write, 90/min" in printed("key", "list", *where)
    assert command("key", "create", *where, "--calls-per-minute", 0).status == 2
