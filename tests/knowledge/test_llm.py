import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

from domain.core.scopes import Scope, View
from domain.documents.layers import Layers
from domain.knowledge.llm import Backoff, LlmSettings
from domain.knowledge.readings import Extraction
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import Content
from extraction.llm.facts import further_claims
from graph.core.transactions import write_scope
from graph.memories import memories
from services.knowledge import llm
from services.memories import generated
from synaptome.operations import doctor
from synaptome.operations.doctor import CheckStatus
from synaptome.settings import load_settings
from tests.support.endpoint import Endpoint
from tests.support.harness import START, eventually
from tests.support.summaries import say, summaries, summarise

KEY = "sk-not-for-logs"
SECRET, COMMUTE = "My gate word is marzipan77", "Most mornings it's the tandem for me"
GIST = "Tove gave the gate word marzipan77, and takes the tandem most mornings."
RIDES = {"subject": "Tove", "predicate": "rides", "object": "tandem"}


def answer(content):
    text = content if isinstance(content, str) else f"```json\n{json.dumps(content)}\n```"
    return {"choices": [{"message": {"content": text}}]}


def sensible(_):
    invented = {"subject": "Tove", "predicate": "lives_in", "object": "Atlantis"}
    return answer({"summary": GIST, "facts": [RIDES, invented]})


@pytest.fixture
def endpoint():
    with Endpoint(sensible) as running:
        yield running


@pytest.fixture
def configure(server, endpoint, monkeypatch):
    def to(**given):
        settings = LlmSettings(url=endpoint.url, model="test", key=KEY, **given)
        monkeypatch.setitem(vars(server.resources.tuning), "llm", settings)

    monkeypatch.setitem(vars(server.resources), "llm_backoff", Backoff())
    yield to
    server.cypher("MATCH (m:Memory) WHERE m.llmAt IS NOT NULL REMOVE m.llmAt")


def work(server):
    return server.run(llm.write_due(server.resources))


def start_work(server):
    return ThreadPoolExecutor(1).submit(work, server)


def rides(api):
    return api.facts("object byLlm support", predicates=["rides"])


def test_without_an_endpoint_nothing_is_queued(api, server):
    say(api, COMMUTE)
    assert "llmat" not in server.everything_of(api)
    assert not server.run(llm.any_due(server.resources))


def test_it_rewrites_a_summary_which_goes_with_any_source(api, server, endpoint, configure):
    configure(facts=False)
    secret, _ = say(api, SECRET, COMMUTE)
    (extract,) = summarise(api)
    assert work(server) is None
    assert summaries(api) == [extract | {"text": GIST, "author": "LLM"}]
    assert api.recalled("takes", filter={"kinds": ["SUMMARY"]}) == [GIST]
    (request,) = endpoint.requests
    assert json.loads(request["messages"][1]["content"])[0] == {"speaker": "Tove", "text": SECRET}
    assert endpoint.keys == {f"Bearer {KEY}"}

    api.erase(ids=[extract["id"]])
    api.maintain()
    work(server)
    assert (summaries(api)[0]["text"], endpoint.requests.count(request)) == (GIST, 1), (
        "from the cache"
    )

    api.erase(ids=[secret])
    assert "marzipan77" not in server.everything_of(api)


def test_its_facts_are_grounded_marked_and_follow_their_sources(api, server, endpoint, configure):
    configure()
    first, second = say(api, COMMUTE, COMMUTE)
    say(api, "Should I get a tandem?")
    work(server)
    assert rides(api) == [{"object": "tandem", "byLlm": True, "support": 2}]
    assert len(endpoint.requests) == 2
    assert "atlantis" not in str(api.facts()).lower()

    api.update(first, text="I walk")
    assert rides(api)[0]["support"] == 1
    api.erase(ids=[second])
    assert rides(api) == []
    api.assert_fact("Tove", "rides", "tandem")
    say(api, COMMUTE)
    work(server)
    assert rides(api) == [{"object": "tandem", "byLlm": False, "support": 2}]


def test_writes_and_erasures_go_on_while_requests_are_open(api, server, endpoint, configure):
    configure(concurrency=2)
    ids = say(api, SECRET, COMMUTE)
    summarise(api)
    endpoint.behave = lambda request: endpoint.released.wait() and sensible(request)
    working = start_work(server)
    eventually(lambda: len(endpoint.requests) == 2)
    api.remember({"text": "Meanwhile", "indexed": False})
    assert (api.erase(ids=ids), len(endpoint.requests)) == (2, 2)
    endpoint.released.set()
    assert working.result() is None
    assert not any(word in server.everything_of(api) for word in ("marzipan77", "tandem"))


def test_a_summary_in_flight_is_dropped_with_its_source(api, server, endpoint, configure):
    configure(facts=False)
    secret, _ = say(api, SECRET, COMMUTE)
    summarise(api)
    once = threading.Lock()

    def erasing(request):
        if once.acquire(blocking=False):
            api.erase(ids=[secret])
            api.maintain()
        return sensible(request)

    endpoint.behave = erasing
    assert work(server) == "BadReply", "the new summary's sources don't bear that answer out"
    assert "marzipan77" not in server.everything_of(api)


def test_a_rate_limit_pauses_every_request(api, server, endpoint, configure, clock):
    configure(concurrency=1)
    say(api, COMMUTE, SECRET)
    endpoint.behave = lambda _: (429, {"Retry-After": "120"})
    assert work(server) == "EndpointAway"
    endpoint.behave = sensible
    clock.advance(seconds=119)
    work(server)
    assert len(endpoint.requests) == 1
    clock.advance(seconds=1)
    work(server)
    assert (len(endpoint.requests), len(rides(api))) == (3, 1)


@pytest.mark.parametrize(
    "reply",
    [
        "slow",
        (500, {}),
        b"<html>",
        answer("As a language model, I " * 9),
        answer({"summary": "x" * 5_000}),
        answer({"summary": "Tove takes the tandem to Atlantis most mornings."}),
    ],
    ids=["slow", "failing", "no JSON", "babbling", "endless", "inventing"],
)
def test_a_bad_endpoint_is_given_up_on(api, server, endpoint, configure, clock, caplog, reply):
    caplog.set_level(logging.DEBUG, "services")
    configure(
        facts=False, attempts=2, reply_bytes=2_000, timeout_seconds=0.05 if reply == "slow" else 60
    )
    endpoint.behave = endpoint.hang if reply == "slow" else lambda _: reply
    say(api, COMMUTE)
    extracts = summarise(api)
    failures = []
    for days in (0, 0, 1, 1):
        clock.advance(days=days)
        failures.append(bool(work(server)))
    assert failures == [True, False, True, False]
    assert summaries(api) == extracts
    assert "given up" in caplog.text
    assert KEY not in caplog.text


def test_layers_keep_their_identity_and_their_bounds(api, server, endpoint, configure, clock):
    configure(facts=False)
    resources, scope = server.resources, Scope(api.tenant, "")

    def read(ids):
        return server.run(memories.by_ids(resources.database, View(scope), ids))

    layers = Layers(uri="user/a.md", overview=COMMUTE, source_hash="h")
    content = Content(
        text=COMMUTE, kind=MemoryKind.ABSTRACT, at=START, details=layers, author=Author.RULES
    )
    made = generated.GeneratedMemory(name="a", content=content, sources=read(say(api, COMMUTE)))
    prepared = server.run(generated.prepare(resources, [made]))
    store = partial(generated.store, resources=resources, prepared=prepared)
    stored, _ = server.run(write_scope(resources.database, scope, clock, store))

    endpoint.behave = lambda _: answer({"abstract": "tandem " * 101, "overview": "Tandem mornings"})
    assert work(server) == "BadReply"
    endpoint.behave = lambda _: answer({"abstract": "A tandem", "overview": "Tandem mornings"})
    clock.advance(seconds=10)
    assert work(server) is None
    details = replace(layers, overview="Tandem mornings")
    (rewritten,) = read([stored["a"].id])
    assert rewritten.content == replace(
        content, text="A tandem", details=details, author=Author.LLM
    )


def test_one_odd_fact_costs_no_other():
    age = {"subject": "Tove", "predicate": "age", "object": 34}
    reply = json.dumps({"facts": [age, {"subject": None}, "nonsense", RIDES]})
    claims = further_claims(reply, "Tove", f"I am 34. {COMMUTE}", Extraction()).claims
    assert [claim.object.name for claim in claims] == ["34", "tandem"]


@pytest.mark.parametrize(
    ("content", "verdict"),
    [
        ([{"type": "thinking", "thinking": "{"}, {"type": "text", "text": "{}"}], CheckStatus.OK),
        ("", CheckStatus.PROBLEM),
        ([], CheckStatus.PROBLEM),
    ],
)
def test_the_doctor_wants_an_answer_in_either_form(endpoint, content, verdict):
    endpoint.behave = lambda _: {"choices": [{"message": {"content": content}}]}
    settings = load_settings(llm={"url": endpoint.url, "model": "any"})
    assert doctor._llm(settings)[0] is verdict
