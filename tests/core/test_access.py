import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.harness import Api

REVOKE = "mutation ($id: ID!) { revokeKey(id: $id) { revokedAt } }"
PATHS = ["", "shop", "shop/users/42", "shop/users/42/chat", "shop/users/420", "Shop"]


@pytest.fixture
def shop(api):
    for path in PATHS:
        api.remember({"text": f"note in /{path}", "id": f"/{path}"}, scope=path)
    return api


def scopes_recalled(api, **arguments):
    return sorted(hit["memory"]["scope"] for hit in api.recall("note", **arguments)["hits"])


@pytest.mark.parametrize(
    ("reach", "expected"),
    [("SCOPE", PATHS[2:3]), ("ANCESTORS", PATHS[:3]), ("SUBTREE", PATHS[2:4]), ("ALL", PATHS[:4])],
)
@pytest.mark.parametrize("by_keyword", [False, True])
def test_reach(shop, break_embedder, reach, expected, by_keyword):
    if by_keyword:
        break_embedder("")
    assert scopes_recalled(shop, scope="shop/users/42", reach=reach) == expected
    listed = shop.memories("scope", scope="shop/users/42", reach=reach)["nodes"]
    assert sorted(node["scope"] for node in listed) == expected


def test_another_tenant_sees_nothing(shop, server, refused):
    other = server.new_tenant()
    assert scopes_recalled(other, reach="ALL") == other.texts(reach="ALL") == []
    assert other.memory("/shop", "id") is other.memory("/shop/users/42/c", "id") is None
    assert other("{ events(reach: ALL) { totalCount } }") == {"totalCount": 0}
    with refused("NOT_FOUND"):
        other.update("/shop", text="mine now")
    with refused("NOT_FOUND"):
        other(REVOKE, id=shop("{ currentKey { id } }")["id"])


def test_a_pinned_key(shop, refused):
    pinned = shop.mint(pin="shop/users/42")
    assert pinned.remember("x", fields="scope") == [{"scope": "shop/users/42"}]
    assert set(scopes_recalled(pinned)) == set(PATHS[:3])
    assert pinned.memory("/shop/users/420", "id") is None
    for attempt in (
        lambda: pinned.remember("x", scope="shop"),
        lambda: pinned.remember("x", scope="shop/users/420"),
        lambda: pinned.update("/shop", text="x"),
        lambda: pinned.recall("note", scope="shop/users/420"),
        lambda: pinned.memories(scope="shop", reach="SUBTREE"),
        lambda: pinned('{ scopes(scope: "") { totalCount } }'),
        lambda: pinned("{ keys { totalCount } }"),
        lambda: pinned.mint(),
    ):
        with refused("FORBIDDEN"):
            attempt()


def test_a_key_without_ancestors_or_writing(shop, refused):
    narrow = shop.mint(pin="shop/users/42", readsAncestors=False, readOnly=True)
    assert scopes_recalled(narrow, reach="ALL") == PATHS[2:4]
    assert narrow.memory("/shop", "id") is None
    with refused("FORBIDDEN", "read-only"):
        narrow.remember("x")
    with refused("FORBIDDEN", "read-only"):
        narrow.update("/shop/users/42", text="x")


@pytest.mark.parametrize(
    "wish",
    [
        {"pin": "a"},
        {"pin": "a/bc"},
        {"readOnly": False},
        {"readsAncestors": True},
        {"ttlSeconds": 61},
    ],
)
def test_a_minted_key_is_never_wider(api, refused, wish):
    backend = api.mint(
        pin="a/b", readOnly=True, readsAncestors=False, ttlSeconds=60, managesKeys=True
    )
    with refused("FORBIDDEN"):
        backend.mint(**wish)
    rights = "{ currentKey { pin readOnly readsAncestors expiresAt } }"
    assert backend.mint()(rights) == backend(rights)


def test_a_key_manages_only_narrower_keys(api, refused):
    backend = api.mint(name="backend", pin="a", managesKeys=True)
    backend.mint(name="browser", pin="a/1")
    api.mint(name="sibling", pin="b")
    assert {key["name"] for key in backend("{ keys { nodes { name } } }")["nodes"]} == {
        "backend",
        "browser",
    }
    with refused("NOT_FOUND"):
        backend(REVOKE, id=api("{ currentKey { id } }")["id"])


def test_keys_expire_and_are_revoked_and_are_never_stored(api, server, clock):
    brief, lasting = api.mint(ttlSeconds=60), api.mint()
    clock.advance(seconds=60)
    api(REVOKE, id=lasting("{ currentKey { id } }")["id"])
    for client in (brief, lasting, Api(api.url, "syn_" + "0" * 64), Api(api.url, "x")):
        reply = client.post("{ __typename }")
        assert reply.status_code == 401
        assert reply.json()["errors"][0]["extensions"] == {"code": "UNAUTHENTICATED"}
    assert api.key[4:] not in str(server.cypher("MATCH (key:Key) RETURN key {.*}"))


@pytest.mark.parametrize("path", ["/shop", "shop/", "a//b", "a/../b", "a\nb", "\ud83e"])
def test_a_malformed_scope_is_refused(api, refused, path):
    with refused("INVALID_INPUT", "scope"):
        api.remember("x", scope=path)


def test_host_and_origin(api):
    def post(**headers):
        return api.http.post("/graphql", json={"query": "{ __typename }"}, headers=headers)

    assert "ALLOWED_HOSTS" in post(Host="rebound.example").text
    assert post(Origin="https://other.example").status_code == 403
    assert post(Origin=api.url).status_code == 200
    allowed = post(Origin="https://app.example")
    assert allowed.headers["access-control-allow-origin"] == "https://app.example"
    preflight = {
        "Origin": "https://app.example",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    assert api.http.options("/graphql", headers=preflight).status_code == 200


def open_socket(api, **options):
    url = api.url.replace("http", "ws") + "/graphql"
    return connect(url, subprotocols=["graphql-transport-ws"], proxy=None, **options)


def exchange(socket, **message):
    socket.send(json.dumps(message))
    while (reply := json.loads(socket.recv()))["type"] == "complete":
        pass
    return reply


def test_a_socket_needs_a_key_for_every_operation(api):
    browser = api.mint()
    with open_socket(api) as socket:
        hello = {"authorization": f"Bearer {browser.key}"}
        assert exchange(socket, type="connection_init", payload=hello)["type"] == "connection_ack"
        ask = {"type": "subscribe", "payload": {"query": "{ currentKey { id } }"}}
        api(REVOKE, **exchange(socket, id="1", **ask)["payload"]["data"]["currentKey"])
        assert "UNAUTHENTICATED" in json.dumps(exchange(socket, id="2", **ask))
    with open_socket(api) as socket, pytest.raises(ConnectionClosed, match="4403"):
        exchange(socket, type="connection_init", payload={})
    with pytest.raises(InvalidStatus):
        open_socket(api, origin="https://other.example")
