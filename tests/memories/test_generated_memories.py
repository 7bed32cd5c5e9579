"""What the jobs make from memories follows its sources."""

from datetime import timedelta

import pytest

from domain.core.scopes import Scope, View
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import Content
from graph.core.transactions import write_scope
from graph.memories import memories
from services.memories import generated
from tests.support.harness import START

SUMMARIES = {"kinds": ["SUMMARY"]}


class Maker:
    def __init__(self, server, api):
        self.server, self.scope = server, Scope(api.tenant, "")

    def prepare(self, name, text, *ids, quotes=True):
        resources = self.server.resources
        sources = self.server.run(memories.by_ids(resources.database, View(self.scope), ids))
        content = Content(text=text, kind=MemoryKind.SUMMARY, at=START, author=Author.RULES)
        made = generated.GeneratedMemory(name=name, content=content, sources=sources, quotes=quotes)
        return self.server.run(generated.prepare(resources, [made]))

    def store(self, prepared):
        resources = self.server.resources
        storing = write_scope(
            resources.database,
            self.scope,
            resources.clock,
            lambda locked: generated.store(locked, resources, prepared),
        )
        return next((memory.id for memory in self.server.run(storing)[0].values()), None)

    def __call__(self, *arguments, **options):
        return self.store(self.prepare(*arguments, **options))


@pytest.fixture
def make(server, api):
    api.remember({"text": "The word is marzipan", "id": "a"}, {"text": "It rains", "id": "b"})
    return Maker(server, api)


def test_it_is_hidden_and_names_its_sources(api, make):
    id = make("gist", "Marzipan and rain", "a", "b")
    assert api.memory(id, "author sources { nodes { id } }") == {
        "author": "RULES",
        "sources": {"nodes": [{"id": "a"}, {"id": "b"}]},
    }
    assert "Marzipan and rain" not in api.texts() + api.recalled("marzipan")
    assert api.recalled("marzipan", filter=SUMMARIES) == ["Marzipan and rain"]


def test_erasure_follows_quotations_all_the_way(api, server, make):
    make("outer", "Marzipan", make("inner", "Marzipan and rain", "a", "b"))
    make("loose", "Two notes", "a", "b", quotes=False)
    assert api.erase(ids=["a"]) == 1
    assert "marzipan" not in server.everything_of(api)
    assert api.texts(filter=SUMMARIES) == ["Two notes"]
    api.erase(ids=["b"])
    assert api.texts(filter=SUMMARIES) == []


def test_what_quoted_a_replaced_one_still_goes_with_the_old_sources(api, server, make):
    inner = make("inner", "Marzipan and rain", "a", "b")
    make("outer", "Marzipan", inner)
    assert make("inner", "Rain", "b") == inner
    assert sorted(api.texts(filter=SUMMARIES)) == ["Marzipan", "Rain"]
    api.erase(ids=["a"])
    assert api.texts(filter=SUMMARIES) == ["Rain"]
    assert "marzipan" not in server.everything_of(api)


def test_nothing_is_stored_from_a_source_that_changed_meanwhile(api, make):
    inner = make("inner", "Rain", "b")
    late = [make.prepare("late", "Too late", id) for id in ("a", inner)]
    api.update("a", text="The word is nougat")
    make("inner", "Showers", "b")
    assert [make.store(each) for each in late] == [None, None]


def test_it_expires_with_what_it_quotes(api, clock, make):
    api.update("a", expiresAt=(START + timedelta(hours=1)).isoformat())
    make("gist", "Marzipan and rain", "a", "b")
    clock.advance(hours=1)
    assert api.texts(filter=SUMMARIES) == []


def test_a_caller_cant_take_a_generated_memorys_name(api, refused):
    with refused("INVALID_INPUT", "can't start with 'synaptome:'"):
        api.remember({"text": "Mine", "externalId": "synaptome:summary/1"})
