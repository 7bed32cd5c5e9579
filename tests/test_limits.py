import json

import pytest
from graphql import get_introspection_query

from graph import memories


def nested(levels):
    return json.loads("[" * levels + "]" * levels)


FAN_OUT = "entities(first: 200) { nodes { memories(first: 200) { nodes { id } } } }"
DOUBLING = " ".join(f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(40))


@pytest.mark.parametrize(
    ("limit", "attempt"),
    [
        ("body_bytes", lambda api: api.remember(*["x" * 999_999] * 17)),
        ("text_characters", lambda api: api.remember("x" * 1_000_001)),
        ("batch_items", lambda api: api.remember(*["x"] * 1001)),
        ("query_characters", lambda api: api.recall("x" * 32_001)),
        ("metadata_bytes", lambda api: api.remember({"text": "x", "metadata": "é" * 33_000})),
        ("metadata_levels", lambda api: api.remember({"text": "x", "metadata": nested(33)})),
        ("name_characters", lambda api: api.remember({"text": "x", "externalId": "x" * 513})),
        ("list_items", lambda api: api.remember({"text": "x", "tags": ["x"] * 201})),
        ("page_size", lambda api: api.memories(first=201)),
        ("page_size", lambda api: api.recall("x", limit=201)),
        ("scope_segments", lambda api: api.recall("x", scope="/".join("a" * 9))),
        ("scope_characters", lambda api: api.recall("x", scope="a" * 513)),
        ("document_levels", lambda api: api.memory("x", "next { " * 14 + "id" + " }" * 14)),
        ("document_levels", lambda api: api("{ a " * 50 + "}" * 50)),
        ("document_levels", lambda api: api("{ a " * 5000 + "}" * 5000)),
        ("document_fields", lambda api: api.memory("x", "id " * 1001)),
        ("document_fields", lambda api: api("{ ...f0 } " + DOUBLING)),
        ("document_tokens", lambda api: api("{ embed(texts: [" + '"a" ' * 50_000 + "]) }")),
        ("document_cost", lambda api: api.memories(FAN_OUT)),
    ],
)
def test_a_limit_is_named(api, refused, limit, attempt):
    with refused("LIMIT_EXCEEDED", limit) as caught:
        attempt(api)
    assert caught.value.extensions["limit"] == limit
    assert api.texts() == []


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
