import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from services.memories.pending import finish_pending
from tests.support.harness import said


def pending_of(api):
    return [node["text"] for node in api.memories("text pending")["nodes"] if node["pending"]]


def test_a_failing_embedder_drops_no_write(api, server, clock, break_embedder, caplog):
    mend = break_embedder("walrus")
    notes = [f"Note {n}" for n in range(50)]
    notes[16] = "The walrus sleeps on the ice"
    stored = api.remember(*notes, fields="pending")
    assert [n for n, memory in enumerate(stored) if memory["pending"]] == [16]
    assert api.texts() == notes
    assert api.recalled("sleeps ice")[0] == notes[16]

    server.run(finish_pending(server.resources))
    mend()
    server.run(finish_pending(server.resources))
    assert pending_of(api) == [notes[16]], "a failure is tried again only after a pause"
    clock.advance(minutes=1)
    server.run(finish_pending(server.resources))
    assert pending_of(api) == []
    assert api.recalled("arctic sea mammal")[0] == notes[16]
    assert "walrus" not in caplog.text


def test_a_caller_need_not_wait(api, server):
    (stored,) = api.remember("The boat sailed to Lisbon", wait=False, fields="id pending")
    assert stored["pending"]
    assert api.recalled("sailing") == ["The boat sailed to Lisbon"]
    assert api("{ stats { pending entities } }") == {"pending": 1, "entities": 0}
    server.run(finish_pending(server.resources))
    assert api("{ stats { pending entities passages } }") == {
        "pending": 0,
        "entities": 1,
        "passages": 1,
    }
    assert {"type": "ENRICHED"} in api("{ events { nodes { type } } }")["nodes"]


@pytest.mark.slow
def test_others_are_served_while_a_long_memory_is_embedded(api, server, monkeypatch):
    """Counts turns of the embedder rather than seconds."""
    encoder = server.resources.analyser.embedder.encoder
    encode, begun, served, turns = encoder.encode, threading.Event(), threading.Event(), []

    def counted(texts):
        if "tides" in texts[0]:
            begun.set()
            turns.append(served.is_set())
            if served.is_set():
                return encode(["short"] * len(texts))
        return encode(texts)

    monkeypatch.setattr(encoder, "encode", counted)
    text = "".join(f"Line {n} is about the tides.\n" for n in range(5_000))
    with ThreadPoolExecutor(1) as pool:
        long = pool.submit(api.remember, text)
        assert begun.wait(120)
        assert api.http.get("/readyz").status_code == 200
        api.remember("A short note")
        assert api.recalled("note") == ["A short note"]
        served.set()
        long.result()
    assert turns.count(False) < len(turns) / 4


def test_the_newest_go_first_and_no_backlog_holds_up_another(api, server, monkeypatch):
    server.run(finish_pending(server.resources))
    other, finished = server.new_tenant(), []
    api.remember(*(said(f"Day {n}", f"2020-01-0{n}") for n in (2, 1, 3)), scope="a", wait=False)
    api.remember("Sibling", scope="b", wait=False)
    other.remember("Stranger", wait=False)
    analyser = server.resources.analyser
    analyse = analyser.analyse

    async def noted(texts, known):
        finished.extend(each.text for each in texts)
        return await analyse(texts, known)

    monkeypatch.setattr(analyser, "analyse", noted)
    monkeypatch.setattr("services.memories.pending._BATCH", 1)
    server.run(finish_pending(server.resources))
    assert finished.index("Stranger") < 2
    finished.remove("Stranger")
    assert finished == ["Day 3", "Sibling", "Day 2", "Day 1"]
