"""The client through a proxy that loses replies and connections."""

import asyncio
import threading

import pytest

import synaptome_client as client
from synaptome_client import AsyncSynaptome, Synaptome
from tests.support.proxy import Proxy


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("synaptome_client._retries._LONGEST_PAUSE", 0.001)


@pytest.fixture
def proxy(api):
    with Proxy(api.url) as running:
        yield running


@pytest.fixture
def memory(api, proxy):
    with Synaptome(proxy.url, api.key, retries=2) as connected:
        yield connected


def test_a_write_whose_reply_is_lost_happens_once(memory, proxy):
    def twice_lost(method, *arguments, **keywords):
        proxy.lose_replies(2)
        before = proxy.requests
        result = method(*arguments, **keywords)
        assert proxy.requests == before + 3
        return result

    note, _ = twice_lost(memory.remember, ["Ana likes tea", {"text": "b", "external_id": "b"}])
    twice_lost(memory.add_messages, "chat", [{"role": "USER", "text": "Hello"}])
    twice_lost(memory.save_summary, "chat", "A greeting")
    twice_lost(memory.record_episodes, [{"task": "Brew tea", "outcome": "SUCCESS"}])
    twice_lost(memory.write_document, "resources/tea.md", "Steep it")
    procedure = twice_lost(memory.save_procedure, "tea", "Thirst", ["boil", "steep"])
    stored = memory.memories(filter={"kinds": ["SUMMARY"]}).all()
    stored = {each.id: each.revision for each in [*stored, *memory.memories()]}
    assert list(stored.values()) == [1] * 7

    twice_lost(memory.append_scratchpad, [{"text": "boiled"}])
    assert memory.scratchpad().count() == 1
    twice_lost(memory.feedback, "HELPFUL", memory_ids=[note.id])
    assert memory.memory(note.id, include=["reputation"]).reputation.helpful == 1
    assert twice_lost(memory.record_procedure_outcome, procedure.id, "SUCCESS").outcomes.count == 1
    fact = memory.assert_fact("Ana", "owns", "a kettle")
    assert twice_lost(memory.reinforce_fact, fact.id).support == fact.support + 1


def test_a_write_without_a_name_is_never_repeated(memory, proxy):
    revising = [{"text": text, "external_id": "x", "indexed": False} for text in "ab"]
    for write in (
        lambda: memory.log_event("deploy"),
        lambda: memory.graphql('# ours\nmutation { logEvent(name: "deploy") { cursor } }'),
        lambda: memory.remember(revising),
    ):
        proxy.lose_replies(1)
        with pytest.raises(client.OutcomeUnknown):
            write()
    assert proxy.requests == 3
    assert memory.events(filter={"names": ["deploy"]}).count() == 2
    assert memory.memory(external_id="x").revision == 2


def test_the_async_client_retries_alike(api, proxy):
    async def write():
        async with AsyncSynaptome(proxy.url, api.key) as memory:
            proxy.lose_replies(1)
            await memory.remember("once", wait=False)
            proxy.lose_replies(1)
            with pytest.raises(client.OutcomeUnknown):
                await memory.set_slot("a", 1)

    asyncio.run(write())
    assert (api.texts(), proxy.requests) == (["once"], 3)


def test_what_a_gateway_answers_decides_what_is_repeated(memory, proxy):
    proxy.answer(502, b"<html>")
    assert memory.stats().memories == 0
    proxy.answer(429)
    assert memory.log_event("deploy").name == "deploy"
    proxy.answer(504)
    with pytest.raises(client.OutcomeUnknown, match="504"):
        memory.log_event("deploy")
    proxy.answer(404, b"[]")
    with pytest.raises(client.SynaptomeError, match="404, and not in GraphQL"):
        memory.stats()
    assert proxy.requests == 6


def test_retries_run_out(api, memory, proxy):
    proxy.lose_replies(3)
    with pytest.raises(client.OutcomeUnknown):
        memory.remember("once", wait=False)
    assert api.texts() == ["once"]
    proxy.__exit__()
    for call in (lambda: memory.log_event("deploy"), memory.watch_activation().receive):
        with pytest.raises(client.Unavailable, match=proxy.url) as caught:
            call()
        assert type(caught.value) is client.Unavailable


def log(api, *names):
    for name in names:
        api("mutation ($name: String!) { logEvent(name: $name) { cursor } }", name=name)


def test_events_resume_without_gaps_or_repeats(api, memory, proxy):
    log(api, "before")
    with memory.watch_events() as events:
        proxy.cut()
        log(api, "a", "b")
        assert events.receive(30).name == "a"
        proxy.cut()
        log(api, "c")
        assert [events.receive(30).name for _ in "bc"] == ["b", "c"]
        assert events.receive(0) is None
    log(api, "d")
    assert next(iter(memory.watch_events(after=events.cursor))).name == "d"


def test_async_events_resume_too(api, proxy):
    async def watch():
        names = []
        async with AsyncSynaptome(proxy.url, api.key) as memory, memory.watch_events() as events:
            assert await events.receive(0) is None
            log(api, "a")
            async for event in events:
                names.append(event.name)
                proxy.cut()
                if len(names) == 3:
                    break
                log(api, event.name + "a")
        return names

    assert asyncio.run(watch()) == ["a", "aa", "aaa"]


def test_activations_arrive(memory):
    memory.remember("Ana lives in Porto")
    with memory.watch_activation() as activations:
        seen = (memory.recall("Ana") and activations.receive(0.2) for _ in range(100))
        assert next(filter(None, seen)).query == "Ana"


def test_closing_ends_a_waiting_loop(memory):
    with memory.watch_events() as events:
        waiting = threading.Thread(target=list, args=[events])
        waiting.start()
    waiting.join(30)
    assert not waiting.is_alive()


def test_a_subscription_ends_with_a_typed_error(api, memory):
    cursor = memory.event_cursor()
    log(api, "gone")
    memory.clear_events()
    with pytest.raises(client.CursorExpired):
        memory.watch_events(after=cursor).receive(30)
    with pytest.raises(client.InvalidInput, match="empty segment"):
        memory.watch_events(scope="a//b").receive(30)
    with pytest.raises(client.Unauthenticated):
        Synaptome(api.url, "syn_wrong").watch_activation().receive(30)
    minted = memory.create_key()
    with Synaptome(api.url, minted.secret).watch_events() as events:
        memory.revoke_key(minted.key.id)
        with pytest.raises(client.Unauthenticated):
            events.receive(30)
