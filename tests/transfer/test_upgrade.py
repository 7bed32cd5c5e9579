"""What a released commit stored opens whole: its database, its backup and its export."""

import asyncio
import json
import tarfile
from contextlib import contextmanager

import pytest

from domain.core.keys import Grant
from graph.operations import migrations
from scripts.record_release import RELEASED
from scripts.record_store import FILES, PASSWORD, TOKEN
from services.core import keys
from services.memories.pending import finish_pending
from services.memories.rereading import reread_all
from synaptome.operations.commands import StoreCommands
from synaptome.settings import load_settings
from tests.support.calls import call_tool
from tests.support.commands import as_json, point_at
from tests.support.harness import Api, Clock, LiveServer
from tests.support.transfers import exported, imported, records

FORMATS = sorted(RELEASED.glob("format-*"))
DERIVED = {"reading", "given", "distilled", "passages", "pending", "import_key", "origin", "salt"}
"""Made by the models, or kept since a later format."""


def sources(file):
    """All that callers said or taught, record by record."""
    found, scope = [], None
    for record in records(file):
        scope = record["path"] if record["record"] == "scope" else scope
        is_derived = record.get("status") == "inferred" or record["record"] == "association"
        if not is_derived or "memories" in record:
            own = DERIVED - {"reading"} if record["record"] == "assertion" else DERIVED
            found.append(json.dumps([scope, {k: v for k, v in record.items() if k not in own}]))
    return sorted(set(found))


@contextmanager
def serving(data):
    with LiveServer(load_settings(data=data)) as server:
        server.clock.advance(days=2, hours=1)
        resources = server.resources
        ((name,),) = (row.values() for row in server.cypher("MATCH (t:Tenant) RETURN t.name"))
        making = keys.create_for_tenant(
            resources.database, name, None, Grant(), resources.limits, server.clock()
        )
        key, secret = server.run(making)
        api = Api(server.url, secret)
        api.tenant = key.tenant
        yield server, api


def catch_up(server):
    assert server.run(reread_all(server.resources)) is None
    server.run(finish_pending(server.resources))


def assert_answers(api):
    assert api.facts(scope="shop", subject="Ana") == ["Ana lives_in Porto"]
    assert api.facts(scope="shop", subject="Kestrel") == ["Kestrel owner Eli"]
    assert api.facts(scope="shop", subject="Bruno") == []
    assert api.recalled("Where does Ana live?", scope="shop")[0] == "Ana moved to Porto"
    assert not any(
        m["pending"] for m in api.memories("pending", scope="shop", reach="SUBTREE")["nodes"]
    )
    assert api("{ verify { sound } }")["sound"]


@pytest.fixture(scope="module", params=FORMATS, ids=lambda folder: folder.name)
def upgraded(request, tmp_path_factory):
    data = tmp_path_factory.mktemp("upgraded")
    with tarfile.open(request.param / "store.tar.xz") as archive:
        archive.extractall(data, filter="data")
    with serving(data) as (server, api):
        catch_up(server)
        yield request.param, server, api


def test_there_is_a_sample_of_each_released_format():
    assert [each.name for each in FORMATS][: migrations.FORMAT - 1] == [
        f"format-{number}" for number in range(1, migrations.FORMAT)
    ]


def test_a_database_opens_whole(upgraded, tmp_path):
    folder, server, api = upgraded
    assert server.run(migrations.stored_format(server.resources.database)) == migrations.FORMAT
    assert sources(exported(api, "shop", tmp_path / "now")) == sources(folder / "export.jsonl")
    assert_answers(api)


def test_files_that_it_imported_do_not_double(upgraded, tmp_path, monkeypatch):
    _, _, api = upgraded
    point_at(monkeypatch, api)
    edited = FILES | {"notes/plans.md": FILES["notes/plans.md"] + "\nThe lease is signed.\n"}
    for name, text in (edited | {"other/notes/todo.md": "Call the vet."}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def counts(path):
        report = as_json("import", tmp_path / path, "--scope", "shop/files")["memories"]
        return report["added"], report["revised"], report["unchanged"]

    assert counts("other/notes") == (1, 0, 0)
    assert counts("notes") == (0, 1, 3)
    assert len(api.texts(scope="shop/files")) == 5


def test_its_credentials_stay_in_their_memories_and_reach_nothing_else(upgraded):
    _, server, api = upgraded
    scope = "shop/ops"
    assert TOKEN in api.memory("leak", "text")["text"]
    shown = [
        api('{ context(scope: "shop/ops", query: "What do deploys use?", minScore: 0) { text } }'),
        api.entities(scope=scope),
        api.facts("sentence object", scope=scope, history=True),
        api.recalled("deploys", scope=scope),
        call_tool(api, scope, "get_memories", {"id": "leak"}),
        call_tool(api, scope, "recall", {"query": "deploys"}),
        call_tool(api, scope, "get_facts", {}),
    ]
    assert "Deploys use" in shown[0]["text"]
    assert [each for each in shown if TOKEN in str(each) or PASSWORD in str(each)] == []

    connection = server.resources.database.settings
    commands = StoreCommands(server.settings.model_copy(update={"neo4j": connection}), server.clock)
    found = asyncio.run(commands.credentials(redact=True))
    assert sorted((e.holder.label, e.credentials) for e in found) == [
        ("Assertion", 1),
        ("Memory", 2),
    ]
    assert asyncio.run(commands.credentials(redact=False)) == []
    catch_up(server)
    everything = server.everything_of(api)
    assert TOKEN.lower() not in everything and PASSWORD.lower() not in everything
    assert api.recalled("deploys", scope=scope)[0].startswith("Deploys use GITHUB_TOKEN=[REDACTED]")


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_backup_opens_whole(folder, tmp_path):
    commands = StoreCommands(load_settings(data=tmp_path / "data"), Clock())
    asyncio.run(commands.restore(folder / "backup.gz", None))
    with serving(tmp_path / "data") as (server, api):
        catch_up(server)
        assert sources(exported(api, "shop", tmp_path / "now")) == sources(folder / "export.jsonl")
        assert_answers(api)


def test_an_export_opens_whole_but_for_its_credentials(upgraded, tmp_path):
    folder, server, _ = upgraded
    api = server.new_tenant()
    assert imported(api, None, folder / "export.jsonl")["credentialsRedacted"] == 2
    catch_up(server)
    now, then = sources(exported(api, "shop", tmp_path / "now")), sources(folder / "export.jsonl")
    assert len(now) == len(then)
    assert [each for each in now if "REDACTED" not in each] == [e for e in then if TOKEN not in e]
    assert_answers(api)
