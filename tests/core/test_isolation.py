"""Every operation, tool and route, tried on a victim's data by keys that must not reach it.

A reply is compared with that to a twin: the same call by a like key, in a tenant without a victim,
after the victim has erased everything. So not even a count or an error tells what exists.
"""

import json
import logging
import re
from base64 import urlsafe_b64decode
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest

from graph.memories import memories
from synaptome.http.app import create_app
from synaptome.logs import JsonFormatter
from tests.support.calls import MUTATIONS, QUERIES, SUBSCRIPTIONS, TOOL_SCHEMAS, WORDS, call_tool
from tests.support.harness import START
from tests.support.holdings import HOME, SECRETS, cursors_of, furnish, inherit, settle
from tests.support.sockets import socket_of
from tests.support.walk import Listener, Walker

INTRUDERS = ("another tenant", "a sibling")
# Queries whose reply is the same whatever the tenant holds.
WITHOUT_DATA = {"currentKey", "embed", "eventCursor", "indexes", "jobs", "previewImport"}
WITHOUT_WRITES = {"bookmark"}
# Routes that answer without a key. Their replies are searched for secrets, as the logs are.
OPEN_ROUTES = {"/", "/healthz", "/readyz", "/metrics", "/graphql"}
STATIC_FILES = "/explorer/"
OUR_PACKAGES = ("synaptome", "graphql_api", "jobs", "services", "graph", "extraction")
# Where a stranger's cursor falls among one's own ids or event numbers is a matter of chance.
SORTED_BY_CHANCE = {"keys", "events"}
_CURSOR = re.compile(r"""(?:[cC]ursor|after)['"]: ['"]([\w=-]+)""")
_GENERATED_ID = re.compile(r"[0-9a-f-]{16,}")


def secrets_in(reply, words=SECRETS):
    """Cursors are read decoded. Their Base64 spells a short word by chance, and hides a long one."""
    text = _CURSOR.sub(lambda found: str(urlsafe_b64decode(found[1] + "===")), str(reply)).lower()
    return [word for word in words if word.lower() in text]


def codes(reply):
    return [error["extensions"]["code"] for error in reply.get("errors", ())]


def outline(value):
    """What a reply shows, but for its texts, scores and order."""
    if isinstance(value, list):
        return sorted(map(outline, value), key=str)
    if not isinstance(value, dict):
        return type(value).__name__ if isinstance(value, str | float) else value
    if "errors" in value:
        return codes(value), [_GENERATED_ID.sub("", each["message"]) for each in value["errors"]]
    return {name: outline(each) for name, each in value.items()}


@contextmanager
def logged():
    """What `log_level = "debug"` would log, and libraries' INFO, whichever handlers they have."""
    lines, make = [], logging.getLogRecordFactory()

    def keep(*arguments, **named):
        lines.append(make(*arguments, **named))
        return lines[-1]

    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setattr(logging.getLogger(), "handlers", [logging.NullHandler()])
        for name in (None, "uvicorn.error", *OUR_PACKAGES):
            logger = logging.getLogger(name)
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.DEBUG if name in OUR_PACKAGES else logging.INFO)
        stack.callback(logging.setLogRecordFactory, make)
        logging.setLogRecordFactory(keep)
        yield lines
    lines[:] = [JsonFormatter().format(each) for each in lines]


def routes_of(server):
    routes = create_app(server.resources, server.settings).routes
    return sorted({each.path for each in routes if not each.path.startswith(STATIC_FILES)})


class Scene:
    def __init__(self, server):
        server.clock.now = START
        self.server, self.keys = server, []
        victim = server.new_tenant()
        self.ids = furnish(victim, server.clock)
        self.cursors = cursors_of(victim, self.ids)
        self.owner = self._walker(victim, HOME)
        self.reader = self._walker(self._minted(victim, readOnly=True), HOME)
        self.reader.brief = True
        self.intruders = {name: self.intruder(name, victim) for name in INTRUDERS}
        self.orphan = self._pinned(victim, f"{HOME}3", readsAncestors=False)

    def intruder(self, name, tenant):
        if name == "a sibling":
            return self._pinned(tenant, f"{HOME}2", readsAncestors=True)
        api = self.server.new_tenant()
        return self._walker(api, HOME, settle(api, HOME))

    def twin(self, name):
        tenant, clock = self.server.new_tenant(), self.server.clock
        now, clock.now = clock.now, START
        inherit(tenant)
        clock.now = now
        twin = self.intruder(name, tenant)
        speak(twin, name)
        return twin

    def stored(self):
        """The victim's nodes, keys and edges, and those that it inherits."""
        return self.server.cypher(
            "MATCH (n) WHERE n.scope STARTS WITH $home OR n.key STARTS WITH $home "
            "OR $root IN [n.scope, n.key] OR n.id = $key "
            "RETURN n {.*} AS node, COLLECT { MATCH (n)-[r]-(m) WHERE NOT type(r) IN $learned "
            "OR coalesce(r.scope, m.scope) STARTS WITH $home "
            "RETURN r {.*} AS edge ORDER BY elementId(r) } AS edges ORDER BY elementId(n)",
            home=f"{self.owner.api.tenant}/{HOME}/",
            root=f"{self.owner.api.tenant}/",
            key=self.ids["key"],
            learned=["ASSOCIATED", "RATES", "RETURNED"],
        )

    def _pinned(self, tenant, scope, **rights):
        """HOME is a prefix of `scope`, though not its ancestor."""
        api = self._minted(tenant, pin=scope, managesKeys=True, **rights)
        return self._walker(api, scope, settle(api, scope))

    def _minted(self, tenant, **rights):
        api = tenant.mint(**rights)
        api.tenant = tenant.tenant
        return api

    def _walker(self, api, scope, own=None):
        self.keys.append(api.key.removeprefix("syn_"))
        return Walker(api, scope, self.ids, self.cursors, own or {})


def visit(walker, export, routes):
    """Each part's replies."""
    http, scopes = walker.api.http, dict.fromkeys((walker.scope, HOME, ""))
    exports = [http.get("/export", params={"scope": each, "reach": "subtree"}) for each in scopes]
    pages = [http.get(path, params={"scope": HOME}).text for path in routes if path != "/mcp"]
    queries = walker.walk(QUERIES)
    tools = [reply for each in scopes if each for reply in walker.use_tools(each)]
    imports = [
        http.post("/import", params={"scope": each, "import_id": "copy"}, content=export)
        for each in scopes
    ]
    mutations = walker.walk(MUTATIONS)  # Last, since erasing its scope ends a pinned key.
    return SimpleNamespace(
        pages=pages, calls=queries + mutations, tools=tools, exports=exports, imports=imports
    )


def speak(walker, name):
    """Writes a word, recalls it and returns it."""
    word = "Zanzibar" if name == "owner" else "Quokka"
    walker.api.remember({"text": word, "id": f"{word} of {name}"}, scope=walker.scope)
    walker.api.recall(word, scope=walker.scope)
    return word


def listen(scene):
    """What each key's subscriptions told, while the victim and then that key wrote and recalled."""
    walkers = {"owner": scene.owner, "orphan": scene.orphan, **scene.intruders}
    with ExitStack() as stack:
        listeners = {
            name: Listener(scene.server, walker, stack.enter_context(socket_of(walker.api)))
            for name, walker in walkers.items()
        }
        for name, walker in walkers.items():
            listeners[name].wait_for(speak(walker, name))
    return {name: each.heard for name, each in listeners.items()}


def blunder(api):
    """Requests whose errors quote what was sent."""
    for document in (f'{{ recall(query: "{WORDS}', f'{{ memories(first: "{WORDS}") {{ x }} }}'):
        assert codes(api.post(document).json())
    assert codes(api.post("query ($n: Int!) { keys(first: $n) { totalCount } }", n=WORDS).json())
    assert call_tool(api, HOME, "recall", {"limit": WORDS})["result"]["isError"]
    assert "error" in call_tool(api, HOME, "recall", WORDS)
    assert api.http.post("/import?import_id=x", content=WORDS).is_client_error
    with socket_of(api) as socket:
        socket.subscribe(f'subscription {{ events(reach: "{WORDS}") {{ x }} }}')
        assert socket.receive()["type"] == "error"


def break_down(server, api):
    """Failures of our own whose messages quote a memory."""

    def failing(*given, **_):
        raise RuntimeError(WORDS, given)

    analyser = server.resources.analyser
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(analyser.embedder.encoder, "encode", failing)
        assert api.remember(f"{WORDS} still", fields="pending") == [{"pending": True}]
        assert api.recall(f"{WORDS}?")["keywordOnly"]
        patch.setattr(memories, "in_order", failing)
        assert codes(api.post("{ memories { totalCount } }").json()) == ["INTERNAL"]


def tell(server):
    scene, routes = Scene(server), routes_of(server)
    victim, story = scene.owner.api, SimpleNamespace(keys=scene.keys)
    header = victim.http.get("/export", params={"scope": HOME}).text.partition("\n")[0]
    lines = [{"record": "scope", "path": ""}, {"record": "pattern", "pattern": "x", "type": "X"}]
    export = "\n".join([header, *map(json.dumps, lines)])

    story.unread = server.everything_of(victim)
    story.reader = visit(scene.reader, export, routes)
    story.read = server.everything_of(victim)
    story.heard = listen(scene)
    story.stored, story.intruders, story.left = scene.stored(), {}, {}
    story.orphan = [scene.orphan.walk(QUERIES), scene.orphan.use_tools(scene.orphan.scope)]
    story.claims = {
        name: walker.walk(MUTATIONS, lambda call: call.claims_an_id)
        for name, walker in zip(
            INTRUDERS, (scene.intruder("another tenant", victim), scene.orphan), strict=True
        )
    }
    for name, intruder in scene.intruders.items():
        story.intruders[name], story.left[name] = visit(intruder, export, routes), scene.stored()
    story.owner = visit(scene.owner, export, routes)
    story.left["owner"] = scene.stored()
    blunder(victim)
    break_down(server, victim)
    story.keyless = {
        (method, path): httpx.request(method, server.url + path, trust_env=False)
        for path in routes
        for method in ("GET", "POST")
    }
    victim.erase(scope="", reach="SUBTREE", everything=True)
    story.twins = {name: visit(scene.twin(name), export, routes) for name in INTRUDERS}
    return story


@pytest.fixture(scope="module")
def walked(server):
    """The whole story, told once. The tests read its record."""
    with logged() as lines:
        story = tell(server)
    story.log = lines
    return story


def replies_to(operation, visit):
    return [(call, reply) for call, reply in visit.calls if call.operation.name == operation.name]


@pytest.mark.parametrize("operation", QUERIES + MUTATIONS, ids=lambda each: each.name)
def test_an_operation_reaches_only_its_owners_data(walked, operation):
    mend = "tests/support/calls.py must learn its arguments, or tests/support/holdings.py store its data"
    owned = replies_to(operation, walked.owner)
    served = [reply for _, reply in owned if not codes(reply)]
    assert served, f"The owner never got through: {mend}. {owned[0]}"
    for call, reply in owned:
        if call.varied and operation.leaves[call.varied].name == "ID":
            assert "NOT_FOUND" not in codes(reply), f"{call} has a wrong kind of id: see ID_KINDS"
    if operation.kind == "query" and operation.name not in WITHOUT_DATA:
        empty = [outline(r) for _, r in replies_to(operation, walked.twins["another tenant"])]
        reached = any(secrets_in(each) or outline(each) not in empty for each in served)
        assert reached, f"The owner saw nothing: {mend}, or it belongs in WITHOUT_DATA"

    for name in INTRUDERS:
        tried, twins = (replies_to(operation, v[name]) for v in (walked.intruders, walked.twins))
        for (call, reply), (_, twin) in zip(tried, twins, strict=True):
            assert "INTERNAL" not in codes(reply), f"{name}: {call}"
            assert set(secrets_in(reply)) <= set(secrets_in(call)), f"{name}: {call}"
            if call.varied != ("after",) or operation.name not in SORTED_BY_CHANCE:
                assert outline(reply) == outline(twin), f"{name}: {call}"


@pytest.mark.parametrize("tool", TOOL_SCHEMAS)
def test_a_tool_reaches_only_its_owners_data(walked, tool):
    def texts(visit):
        return [reply["content"][0]["text"] for name, reply in visit.tools if name == tool]

    assert not any(reply["isError"] for name, reply in walked.owner.tools if name == tool)
    if tool.startswith(("get_", "recall", "reflect")):
        assert texts(walked.owner) != texts(walked.twins["another tenant"])
    for name in INTRUDERS:
        tried, twins = texts(walked.intruders[name]), texts(walked.twins[name])
        assert not secrets_in(tried), name
        assert [_GENERATED_ID.sub("", t) for t in tried] == [
            _GENERATED_ID.sub("", t) for t in twins
        ]


def test_a_subscription_tells_only_its_owner(walked):
    assert len([each for each in walked.heard["owner"].values() if secrets_in(each)]) >= len(
        SUBSCRIPTIONS
    )
    for name in (*INTRUDERS, "orphan"):
        assert not secrets_in(walked.heard[name]), name


@pytest.mark.parametrize("name", INTRUDERS)
def test_an_intruder_changes_nothing(walked, name):
    assert secrets_in(walked.stored) == list(SECRETS)
    assert walked.left[name] == walked.stored != walked.left["owner"]


def test_a_siblings_id_is_taken_and_another_tenants_is_free(walked):
    assert not secrets_in(walked.claims)
    assert "taken in another scope" in str(walked.claims["a sibling"])
    assert "taken in another scope" not in str(walked.claims["another tenant"])
    assert not all(codes(reply) for _, reply in walked.claims["another tenant"])


def test_a_key_without_ancestors_inherits_nothing(walked):
    assert secrets_in(walked.intruders["a sibling"].calls, ["Bellwether"])
    assert secrets_in(walked.orphan, ["Hobart", "Bellwether", *SECRETS]) == ["Hobart"]


def test_a_read_only_key_reads_and_changes_nothing(walked):
    assert secrets_in(walked.reader.calls)
    assert walked.read == walked.unread
    for call, reply in walked.reader.calls:
        assert (
            call.operation.kind == "query" or call.operation.name in WITHOUT_WRITES or codes(reply)
        ), str(call)
    assert {each.status_code for each in walked.reader.imports} == {403}


def test_exports_and_imports_keep_to_the_key(walked):
    assert secrets_in(walked.owner.exports[0].text)
    assert all(each.is_success for each in walked.owner.imports)
    for name, visit in walked.intruders.items():
        assert not secrets_in([visit.pages, *(each.text for each in visit.exports)]), name
        allowed = [200, 200] if name == "another tenant" else [200, 403, 403]
        for replies in (visit.exports, visit.imports):
            assert [each.status_code for each in replies] == allowed, name


def test_a_route_needs_a_key_unless_it_is_open_on_purpose(walked):
    for (method, path), reply in walked.keyless.items():
        if method == "POST" or path not in OPEN_ROUTES:
            assert reply.status_code in (401, 405), f"{method} {path}"


def test_keys_and_memories_reach_no_log_or_metric(walked):
    private = (*SECRETS, "Quokka", "Tasmania", "Bellwether", *walked.keys)
    assert secrets_in(walked.log, ["uvicorn", "RuntimeError"]) == ["uvicorn", "RuntimeError"]
    assert not [line for line in walked.log if secrets_in(line, private)]
    assert "recall" in walked.keyless["GET", "/metrics"].text
    for request, reply in walked.keyless.items():
        assert not secrets_in(reply.text, private), request
