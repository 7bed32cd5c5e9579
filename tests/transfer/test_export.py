import json
import re
import shlex
from dataclasses import fields

import pytest
from typer.testing import CliRunner

from domain.core.errors import SynaptomeError, Unavailable
from domain.core.scopes import Scope, View
from domain.memories.memories import Content
from domain.transfer.records import RECORDS
from graph.core.queries import MEMORY_PROPERTIES, named_queries, query_text
from graph.memories import memories
from graph.memories.records import memory_from, memory_uid
from services.memories.pending import finish_pending
from services.transfer import export as exporting
from synaptome.cli import app
from tests.support.samples import ROOT, blocks
from tests.support.transfers import (
    METADATA,
    SAMPLE,
    exported,
    fill,
    imported,
    mutate,
    records,
    view,
)

EXPORTED = """Scope Term Policy Verdict Session Memory Revision Passage Assertion Cue Reputation
    TrackRecord Workspace Checkpoint Slot Entry Tombstone CHILD_OF DERIVED_FROM COVERS CAUSED RESOLVED_BY
    INFORMED TRIGGERED SUPERSEDED_BY MAYBE_SUPERSEDED_BY RELATED_TO REJECTED ASSOCIATED RATES OF"""
DERIVED = "Statement Name Entity Fact TemporalFact Folder IN NEXT MENTIONS STATES ABOUT SIMILAR_TO"
LEFT_BEHIND = "Store Tenant Key Erasure Job Import Event Listener Relay Receipt RETURNED Completion"
KEPT = "alreadyThereOrLeftOut"


def test_every_label_is_exported_or_known_not_to_be():
    code = re.sub(r"//.*", "", "\n".join(named_queries().values()))
    labels = {n for found in re.findall(r"[(\[]\w*:([A-Z][\w|]*)", code) for n in found.split("|")}
    assert set(EXPORTED.split()) <= labels
    assert labels - set(f"{EXPORTED} {DERIVED} {LEFT_BEHIND}".split()) == set()


def test_a_subtree_moves_whole(api, server, clock, tmp_path, monkeypatch):
    fill(api, clock)
    before, file = view(api, "shop"), exported(api, "shop", tmp_path / "shop.jsonl")
    assert {line["record"] for line in records(file)} == set(RECORDS)
    assert all(value not in (None, [], {"nodes": []}) for value in before.values())

    assert not {"memories", "associations", "assertions"} & set(imported(api, None, file))
    assert view(api, "shop") == before

    # The ids of derived things are unique in a database, so the original makes way.
    api.erase(scope="shop", reach="SUBTREE", everything=True)
    other = server.new_tenant()
    for model in ("analyse", "embed_passages"):
        monkeypatch.setattr(server.resources.analyser, model, None)
    assert "pending" not in imported(other, "new/home", file)
    assert set(imported(other, "new/home", file)) == {KEPT}
    assert view(other, "new/home") == before
    again = exported(other, "new/home", tmp_path / "again.jsonl")
    assert sorted(map(json.dumps, records(again))) == sorted(map(json.dumps, records(file)))

    monkeypatch.undo()
    other.maintain(scope="new/home", cycle="HEAVY")
    assert view(other, "new/home")["summaries"] == before["summaries"]
    mutate(other, 'restoreCheckpoint(scope: "new/home", session: "work", name: "before") { id }')
    assert [n["text"] for n in view(other, "new/home")["scratchpad"]["nodes"]] == ["counted"]


@pytest.mark.parametrize("sample", sorted(SAMPLE.parent.glob("*.jsonl")), ids=lambda f: f.stem)
def test_the_sample_of_each_version_opens_whole(api, clock, tmp_path, sample):
    clock.advance(days=2, hours=1)
    imported(api, None, sample)

    def gist(file):
        machines_own = ("salt", "passages", "vector", "pending")
        lines = ({k: v for k, v in r.items() if k not in machines_own} for r in records(file))
        # The order of edges, and of their ends, follows the salt.
        return sorted(json.dumps(r | {"entities": sorted(r.get("entities", []))}) for r in lines)

    assert gist(exported(api, "shop", tmp_path / "again.jsonl")) == gist(sample)
    assert {line["record"] for line in records(SAMPLE)} == set(RECORDS)
    assert api.facts(scope="shop", subject="Ana") == ["Ana lives_in Porto"]
    assert api.facts(scope="shop", subject="Bruno") == []
    assert api.memory("Ana moved to Porto", "metadata")["metadata"] == METADATA


def test_without_vectors_facts_come_at_once_and_the_rest_follows(api, server, clock, tmp_path):
    api.remember("Ana lives in Porto", "Tove works at Zentrix with Ana")
    api.feedback("HELPFUL", [api.memories("id")["nodes"][0]["id"]], query="Where is Ana?")
    file, other = exported(api, None, tmp_path / "x", vectors=False), server.new_tenant()
    assert "vector" not in file.read_text()
    assert imported(other, None, file)["pending"] == 2
    assert other.facts() == api.facts() != []
    server.run(finish_pending(server.resources))
    assert other.memories("pending")["nodes"] == [{"pending": False}] * 2
    assert other.edges() == api.edges() != {}


def test_what_was_erased_or_has_expired_is_in_no_export(api, clock, tmp_path):
    gone, _, _ = api.remember(
        {"text": "Quillon owes Zentrix", "entities": [{"name": "Quillon"}, {"name": "Zentrix"}]},
        {"text": "Tove cycles", "entities": [{"name": "Tove"}, {"name": "Bike"}]},
        {"text": "Tove knows Marzipan", "expiresAt": "2026-01-15T13:00:00Z", "session": "marzipan"},
    )
    (into,), (alias,) = (api.entities("id", name=name) for name in ("Quillon", "Bike"))
    mutate(api, f'mergeEntities(ids: ["{alias["id"]}"], into: "{into["id"]}") {{ id }}')
    api.feedback("HELPFUL", [gone["id"]], query="What does Quillon owe?")
    api.erase(ids=[gone["id"]])
    clock.advance(hours=2)
    text = exported(api, None, tmp_path / "x").read_text().lower()
    assert "tove cycles" in text
    assert not [word for word in ("quillon", "zentrix", "marzipan", into["id"]) if word in text]


def test_pages_and_pieces_lose_nothing(api, server, tmp_path, monkeypatch):
    monkeypatch.setattr("graph.transfer.export._PAGE_CHARACTERS", 500)
    notes = [{"text": f"note {n}", "indexed": False} for n in range(260)]
    api.remember(*notes)
    other, seen = server.new_tenant(), []
    file = exported(api, None, tmp_path / "x")
    assert imported(other, None, file, progress=seen.append) == {"memories": 260}
    assert other.memories("id") == api.memories("id")
    assert len(seen) > 2 and seen == sorted(seen) and seen[-1] == file.stat().st_size


def test_keys_hold(api, tmp_path):
    api.remember("Ours", scope="a")
    api.remember("Theirs", scope="b")
    reader = api.mint(pin="a", readOnly=True)
    assert [r.get("text") for r in records(exported(reader, None, tmp_path / "x"))] == [
        None,
        "Ours",
    ]
    for scope in ("b", ""):
        with pytest.raises(SynaptomeError, match="pinned"):
            exported(reader, scope, tmp_path / "y")
    with pytest.raises(SynaptomeError, match="read-only"):
        imported(reader, None, tmp_path / "x")
    assert api.http.get("/export", headers={"Authorization": ""}).status_code == 401
    assert api.http.get("/export?reach=ALL").status_code == 400


def test_a_failed_export_leaves_the_earlier_file(api, tmp_path, monkeypatch):
    def failing(*_):
        raise Unavailable("Neo4j is not answering")

    api.remember("Ana lives in Porto")
    monkeypatch.setattr(exporting, "_CHUNK_BYTES", 1)
    monkeypatch.setattr(exporting, "learning", failing)
    (file := tmp_path / "backup").write_text("earlier")
    with pytest.raises(SynaptomeError, match="not answering"):
        exported(api, None, file)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("backup", "earlier")]


def test_the_manuals_samples_run(api, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "own.jsonl").write_text(blocks("docs/reference/export.md", "json")[0])
    assert imported(api, None, file) == {"memories": 1, "pending": 1}
    environment = {"SYNAPTOME_URL": api.url, "SYNAPTOME_API_KEY": api.key}
    for command in map(shlex.split, blocks("docs/reference/export.md", "sh")[0].splitlines()):
        result = CliRunner().invoke(app, command[1:], env=environment)
        assert "Exported 1 memory" in result.stderr
        assert records(tmp_path / command[-1])[-1]["text"] == "Ana lives in Porto"
    result = CliRunner().invoke(app, ["export", "-", "--scope", "shop/users/42"], env=environment)
    assert '"end"' in result.stdout


def test_the_manual_names_every_field():
    page = (ROOT / "docs/reference/export.md").read_text()
    names = {name for record, kind in RECORDS.items() for name in (record, *kind.model_fields)}
    assert [name for name in names if f"`{name}`" not in page] == []


def test_every_field_of_a_memory_comes_back_by_every_way(api, server, tmp_path):
    given = {
        "text": "The audit is on 4/5/2027", "role": "USER", "speaker": "Ana", "session": "s",
        "at": "2025-03-01T09:30:00+01:00", "tags": ["t"], "metadata": {"a": 1}, "importance": 0.3,
        "salience": 0.4, "decayRate": 0.2, "expiresAt": "2030-01-01T00:00:00Z", "agentId": "g",
        "runId": "r", "type": "TASK", "entities": [{"name": "Kiln"}], "externalId": "e", "id": "m",
    }  # fmt: skip
    api.http.headers["X-Synaptome-Date-Order"] = "dmy"
    api.remember(given, {"text": "Kept", "indexed": False, "id": "kept"})
    other = server.new_tenant()
    imported(other, None, exported(api, "", tmp_path / "all.jsonl"))

    def stored(owner):
        view = View(Scope(owner.tenant, ""))
        found = server.run(memories.by_ids(server.resources.database, view, ["m", "kept"]))
        return sorted(found, key=lambda memory: memory.id)

    kept, full = stored(api)
    assert [memory.content for memory in stored(other)] == [kept.content, full.content]
    # So that a new field of `Content` can't be left out of this test.
    at_default = {f.name for f in fields(Content) if getattr(full.content, f.name) == f.default}
    assert at_default == {"indexed", "author"}

    class Recording(dict):
        def __getitem__(self, name):
            asked.add(name)
            return super().__getitem__(name)

        def get(self, name):
            return self[name] if name in self else asked.add(name)

    asked = set()
    (row,) = server.cypher("MATCH (m:Memory {uid: $uid}) RETURN m {.*} AS m", uid=memory_uid(full))
    assert memory_from(Recording(row["m"])).content == full.content
    assert asked - {"updatedAt"} <= set(MEMORY_PROPERTIES)
    for query in ("read_hits", "export_memories"):
        assert all(f".{name}" in query_text(query) for name in MEMORY_PROPERTIES)
