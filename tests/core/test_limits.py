import json
import re
from pathlib import Path

import pytest
from graphql import get_introspection_query

from domain.core.limits import Limits
from domain.knowledge.vocabulary import EntityPattern
from graph.memories import memories
from tests.support.caps import cpu_capped, memory_capped
from tests.support.sockets import socket_of, until


def nested(levels):
    return json.loads("[" * levels + "]" * levels)


FAN_OUT = "entities(first: 200) { nodes { memories(first: 200) { nodes { id } } } }"
DOUBLING = " ".join(f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(40))
SPREAD = "...f " * 300 + "} fragment f on Query { a(b: [" + "1 " * 10_000 + "]) { c }"
EMBED = "query ($texts: [String!]!) { embed(texts: $texts) }"


def record(api, **episode):
    document = "mutation ($all: [EpisodeInput!]!) { recordEpisodes(episodes: $all) { __typename } }"
    api(document, all=[{"task": "x", "outcome": "SUCCESS", **episode}])


def set_slot(api, value, key="k"):
    api("mutation ($k: String!, $v: JSON!) { setSlot(key: $k, value: $v) { key } }", k=key, v=value)


ATTEMPTS = [
    ("body_bytes", lambda api: api.remember(*["x" * 999_999] * 17)),
    ("text_characters", lambda api: api.remember("x" * 1_000_001)),
    ("batch_items", lambda api: api.remember(*["x"] * 1001)),
    ("query_characters", lambda api: api.recall("x" * 32_001)),
    ("metadata_bytes", lambda api: api.remember({"text": "x", "metadata": "é" * 33_000})),
    ("metadata_bytes", lambda api: api.remember({"text": "x", "metadata": [0] * 200_000})),
    ("metadata_levels", lambda api: api.remember({"text": "x", "metadata": nested(33)})),
    ("metadata_levels", lambda api: api.remember({"text": "x", "metadata": nested(700)})),
    ("name_characters", lambda api: api.remember({"text": "x", "externalId": "x" * 513})),
    ("list_items", lambda api: api.remember({"text": "x", "tags": ["x"] * 201})),
    ("slot_bytes", lambda api: set_slot(api, "x" * 2**18)),
    (
        "details_bytes",
        lambda api: record(api, actions=[{"name": "x", "arguments": "x" * 60_000}] * 18),
    ),
    ("episode_actions", lambda api: record(api, actions=[{"name": "x"}] * 1001)),
    ("uri_segments", lambda api: api(f'{{ entry(uri: "resources{"/a" * 16}") {{ uri }} }}')),
    ("page_size", lambda api: api.memories(first=201)),
    ("page_size", lambda api: api.recall("x", limit=201)),
    ("context_tokens", lambda api: api('{ context(query: "x", maxTokens: 100001) { text } }')),
    ("scope_segments", lambda api: api.recall("x", scope="/".join("a" * 9))),
    ("scope_characters", lambda api: api.recall("x", scope="a" * 513)),
    ("document_levels", lambda api: api.memory("x", "next { " * 14 + "id" + " }" * 14)),
    ("document_levels", lambda api: api("{ a " * 50 + "}" * 50)),
    ("document_levels", lambda api: api("{ a " * 5000 + "}" * 5000)),
    ("document_fields", lambda api: api.memory("x", "id " * 1001)),
    ("document_fields", lambda api: api("{ ...f0 } " + DOUBLING)),
    ("document_tokens", lambda api: api("{ embed(texts: [" + '"a" ' * 50_000 + "]) }")),
    ("document_cost", lambda api: api.memories(FAN_OUT)),
    ("document_cost", lambda api: api(f"{{ {SPREAD} }}")),
    ("variable_items", lambda api: api(EMBED, texts=["x"] * 100_001)),
    ("variable_items", lambda api: api.remember(*[{"text": "x", "tags": ["x"] * 200}] * 500)),
]


def test_every_limit_is_tried():
    """Those that take a socket, stored data or a crowd are set or named by tests of their own."""
    tests = "".join(
        each.read_text("utf-8") for each in Path(__file__).parents[1].rglob("test_*.py")
    )
    names = "|".join(Limits.model_fields)
    elsewhere = re.findall(rf'(?:limit\(|limits\), "|limits\\?\.|EXCEEDED", ")({names})\b', tests)
    assert set(Limits.model_fields) - {*dict(ATTEMPTS), *elsewhere} == set()


@pytest.mark.parametrize(("limit", "attempt"), ATTEMPTS)
def test_a_limit_is_named_and_costs_little(api, refused, limit, attempt):
    """The caps count the client's work too."""
    with cpu_capped(10), memory_capped(100), refused("LIMIT_EXCEEDED", limit) as caught:
        attempt(api)
    assert caught.value.extensions["limit"] == limit
    assert caught.value.extensions["maximum"] == getattr(Limits(), limit)
    assert api.texts() == []


def test_a_checkpoint_of_too_much_is_refused(api, server, refused, monkeypatch):
    monkeypatch.setitem(vars(server.resources.limits), "checkpoint_items", 1)
    set_slot(api, 1, "one")
    api("mutation { createCheckpoint { id } }")
    set_slot(api, 2, "two")
    with refused("LIMIT_EXCEEDED", "checkpoint_items"):
        api("mutation { createCheckpoint { id } }")


def test_all_tenants_subscriptions_are_bounded(api, server, refused, monkeypatch):
    subscribers = server.resources.admission.subscribers
    until(server, lambda: subscribers.taken == 0)
    monkeypatch.setitem(vars(server.resources.limits), "subscriptions", 1)
    with socket_of(api) as first, socket_of(server.new_tenant()) as second:
        first.subscribe("subscription { events { cursor } }")
        until(server, lambda: subscribers.taken == 1)
        second.subscribe("subscription { events { cursor } }")
        with refused("OVERLOADED", "limits.subscriptions"):
            second.next()


def test_a_summary_of_too_many_episodes_says_so(api, server, monkeypatch):
    monkeypatch.setitem(vars(server.resources.limits), "reflected_episodes", 1)
    for truncated in (False, True):
        record(api, task=f"Try {truncated}")
        assert api("{ episodeSummary { truncated } }") == {"truncated": truncated}


def test_a_slow_pattern_holds_up_no_other_request(api, monkeypatch):
    def names_in(*_):
        return [api("{ __typename }")]

    api('mutation { addEntityPattern(pattern: "x*y|x", type: "X") { pending } }')
    monkeypatch.setattr(EntityPattern, "names_in", names_in)
    api.http.timeout = 60
    api.remember("x")
    assert api.entities("name") == [{"name": "Query"}]


def test_the_limits_themselves_are_allowed(api):
    name = "😀" * 512
    memory = {"text": "x", "metadata": nested(32), "id": name, "externalId": name, "session": name}
    assert api.remember(memory, scope=name) == [{"id": name}]
    assert api.memory(name, "next { " * 13 + "id" + " }" * 13) == {"next": None}
    assert "Memory" in {kind["name"] for kind in api(get_introspection_query())["types"]}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"not json",
        b"\xff\xfe\x00",
        b"[]",
        b"5",
        b"{}",
        b"[" * 100_000,
        b'{"query": 5}',
        b'{"query": "{"}',
        b'{"query": "{ nothing }"}',
        b'{"query": "subscription { nothing }"}',
        b'{"query": "{ __typename }", "variables": [1]}',
        b'{"query": "{ __typename }", "operationName": "other"}',
        b'{"query": "{ memory { id } }"}',
        b'{"query": "{ memories(first: -1) { totalCount } }"}',
        b'{"query": "{ ...a } fragment a on Query { ...a }"}',
        b'{"query": "query ($n: Int = 1) { memories(first: $n) { totalCount } }", "variables": {"n": null}}',
        b'{"query": "query ($n: Int!) { memories(first: $n) { totalCount } }", "variables": {"n": NaN}}',
    ],
    ids=lambda body: repr(body[:60]),
)
def test_a_malformed_request_is_invalid_input(api, body):
    reply = api.http.post("/graphql", content=body, headers={"Content-Type": "application/json"})
    assert reply.json()["errors"][0]["extensions"]["code"] == "INVALID_INPUT"


def test_an_internal_error_is_masked(api, refused, monkeypatch, caplog):
    async def failing(*_, **__):
        raise KeyError("mar" + "zipan")

    monkeypatch.setattr(memories, "in_order", failing)
    with refused("INTERNAL") as caught:
        api.memories()
    assert "marzipan" not in str(caught.value) + caplog.text
    assert str(caught.value).split()[-1] in caplog.text
