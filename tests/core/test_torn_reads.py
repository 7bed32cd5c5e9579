"""A node that is deleted while a query reads it comes back without its properties."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from domain.core.torn_reads import TornRead
from graph.documents import sessions
from graph.knowledge import entities, facts
from graph.memories import memories
from services.memories import remember


def failing_once(monkeypatch, module, name, error=TornRead):
    real, calls = getattr(module, name), []

    async def torn(*arguments, **named):
        calls.append(name)
        if len(calls) == 1:
            raise error
        return await real(*arguments, **named)

    monkeypatch.setattr(module, name, torn)
    return calls


def test_a_read_is_repeated(api, monkeypatch):
    api.remember("The kettle is blue")
    calls = failing_once(monkeypatch, memories, "in_order")
    assert (api.texts(), len(calls)) == (["The kettle is blue"], 2)


def test_a_bug_is_not_taken_for_one(api, monkeypatch, refused):
    calls = failing_once(monkeypatch, memories, "in_order", KeyError)
    with refused("INTERNAL"):
        api.texts()
    assert len(calls) == 1


@pytest.mark.parametrize("conversion", [memories.memory_from, entities.entity_from])
def test_a_node_without_properties_is_a_torn_read(conversion):
    with pytest.raises(TornRead):
        conversion({})


def test_a_mutation_is_not_repeated(api, monkeypatch, refused):
    calls = failing_once(monkeypatch, remember, "submit")
    with refused("INTERNAL"):
        api.remember("The kettle is blue")
    assert (api.texts(), len(calls)) == ([], 1)


@pytest.mark.parametrize(
    ("module", "conversion", "mutation"),
    [
        (memories, "memory_from", 'updateMemory(id: "m", patch: {text: "Moved"}) { id }'),
        (memories, "memory_from", 'remember(memories: [{id: "m", text: "TEXT", session: "s"}, {text: "More"}]) { memories { id } }'),
        (entities, "entity_from", 'mergeEntities(ids: [], into: "ENTITY") { id }'),
        (facts, "_fact", 'reinforceFact(id: "FACT") { id }'),
        (sessions, "_sessions", 'closeSession(name: "s") { __typename }'),
    ],
    ids=["update", "remember", "merge", "reinforce", "close"],
)  # fmt: skip
def test_what_a_mutation_looks_up_first_is_read_again(
    api, monkeypatch, module, conversion, mutation
):
    text = "Ana lives in Porto"
    api.remember({"id": "m", "text": text, "session": "s"})
    known = {"TEXT": text, "ENTITY": api.entities("id")[0]["id"], "FACT": api.facts("id")[0]["id"]}
    real, tears = getattr(module, conversion), [TornRead()]

    def torn_once(*row):
        if tears:
            raise tears.pop()
        return real(*row)

    monkeypatch.setattr(module, conversion, torn_once)
    assert api("mutation { " + re.sub("|".join(known), lambda m: known[m[0]], mutation) + " }")
    assert not tears


@pytest.mark.parametrize("change", ["revise", "erase"])
def test_recalls_beside_changes_all_find_what_stays(api, change):
    api.remember("The kettle is blue")
    targets = api.remember(*(f"Kettle number {n} is dented" for n in range(15)))

    def change_all():
        for each in targets:
            if change == "erase":
                api.erase(ids=[each["id"]])
            else:
                api.update(each["id"], text="A kettle was mended")

    with ThreadPoolExecutor(1) as pool:
        changing, firsts = pool.submit(change_all), set()
        while not (changing.done() and firsts):
            firsts.add(api.recalled("blue kettle")[0])
        changing.result()
    assert firsts == {"The kettle is blue"}
