"""These empty and rewrite a whole installation, so they have one of their own."""

import asyncio
import gzip
import re
from contextlib import ExitStack
from datetime import timedelta

import pytest

from domain.core.errors import SetupError, Unavailable
from graph.operations.migrations import migrate
from graph.transfer import backup
from services.erasure.expiry import erase_due
from services.erasure.removal import erase_tenant
from services.transfer import backup as copying
from synaptome.local.folder import FolderInUse
from synaptome.operations import commands as care_module
from synaptome.operations.backend import database_beside
from synaptome.operations.commands import StoreCommands
from synaptome.settings import load_settings
from tests.support.commands import command, printed
from tests.support.every_label import fill_with_every_label
from tests.support.harness import START, LiveServer, said
from tests.support.imports import ADD, BEGIN, UNDO
from tests.support.processes import using

VALUES = """[
    1, 1.0, -0.0, 1.0 / 0, 9223372036854775807, '', 'é\\n😀', true, [], [1, 2], [0.1, 2.0], ['a'],
    date('0001-01-01'), time('10:00:00.123456789+05:30'), localtime('23:59:59.999999999'),
    localdatetime('2026-01-01T00:00'), datetime('2026-01-01T00:00:00.000000001Z'),
    datetime('2026-01-01T00:00-03:30'), datetime('2025-10-26T02:30+01:00[Europe/Berlin]'),
    datetime('2025-10-26T02:30+02:00[Europe/Berlin]'), duration('P1M-2DT-3.000000004S'),
    point({x: 1, y: 2}), point({latitude: 1, longitude: 2, height: 3}), [date('2026-01-01')], $bytes
]"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    live = LiveServer(load_settings(data=tmp_path_factory.mktemp("cared-for")))
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        stack.enter_context(live)
        live.stop = stack.close
        patch.setattr(care_module, "_load_analyser", lambda *_: live.resources.analyser)
        yield live


@pytest.fixture
def commands(server):
    """On an empty installation, as on an external Neo4j."""
    empty(server)
    connection = server.resources.database.settings
    return StoreCommands(server.settings.model_copy(update={"neo4j": connection}), server.clock)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup"


def empty(server):
    server.cypher("MATCH (n) WHERE NOT n:Store DETACH DELETE n")
    server.cypher("MATCH (store:Store) REMOVE store.erasuresAfter, store.restoring")


def restore(server, commands, file, replaying=True):
    later = file.with_name("erasures")
    asyncio.run(commands.list_erasures(later))
    empty(server)
    asyncio.run(commands.restore(file, later if replaying else None))


def unzipped(file):
    return gzip.decompress(file.read_bytes()).decode().lower()


def mutate(api, fields, **variables):
    declared = ", ".join(f"${name}: ID!" for name in variables)
    return api(f"mutation {declared and f'({declared})'} {{ {fields} }}", **variables)


def after_each_body(monkeypatch, act):
    """Calls `act` with a scope's path once its memories are copied, until it returns True."""
    body, done = backup.scope_body, []

    async def watched(transaction, scope):
        async for node in body(transaction, scope):
            yield node
        if not done and await asyncio.to_thread(act, scope.path):
            done.append(True)

    monkeypatch.setattr(backup, "scope_body", watched)


def test_a_restored_installation_is_the_same(commands, api, server, file, monkeypatch):
    pinned = fill_with_every_label(api, "users/ana")
    (shared,) = api.remember("The office is in Ghent", "Quillon is gone")[:1]
    api.erase(pattern="Quillon")
    pinned.feedback("HELPFUL", [shared["id"]], query="where is the office")
    server.cypher("CREATE (:Completion {scope: $s, id: ''})", s=f"{api.tenant}/")
    server.cypher(
        f"MATCH (m:Memory) WITH m LIMIT 1 UNWIND {VALUES} AS value "
        "CREATE (:Unheard:Of {value: value})-[:NOVEL {value: value}]->(m)",
        bytes=b"\x00\xff",
    )

    def answers():
        hits = pinned.recall("Where does Bruno live?")["hits"]
        return (
            hits,
            pinned.memories("id text revision"),
            pinned.facts(),
            pinned.edges(),
            api.texts(),
        )

    before, database = answers(), server.resources.database
    fingerprint = server.run(copying.fingerprint(database))
    for name, value in using(database.settings).items():
        monkeypatch.setenv(name, value)
    assert "1 tenant, 2 keys" in printed("backup", file)
    assert file.stat().st_mode & 0o777 == 0o600
    assert "quillon" not in unzipped(file)
    assert "isn't empty" in command("restore", file).err
    empty(server)
    printed("restore", file)
    assert server.run(copying.fingerprint(database)) == fingerprint
    assert all(before)
    assert answers() == before
    assert (
        server.cypher(
            f"UNWIND {VALUES} AS value WITH value WHERE NOT EXISTS {{ (n:Unheard:Of)-[e:NOVEL]->() "
            "WHERE n.value = value = e.value AND valueType(n.value) = valueType(value) } RETURN value",
            bytes=b"\x00\xff",
        )
        == []
    )
    api.remember("The log goes on")
    (log,) = server.cypher("MATCH (e:Event) RETURN count(*) - count(DISTINCT e.number) AS doubled")
    assert log == {"doubled": 0}


def test_a_restore_that_was_cut_off_is_not_served(commands, api, server, file, monkeypatch):
    api.remember("Bruno lives in Ghent")
    asyncio.run(commands.backup(file, 60))
    with monkeypatch.context() as patch:
        patch.setattr(backup.Restorer, "add_edges", None)
        with pytest.raises(TypeError):
            restore(server, commands, file)
    with pytest.raises(SetupError, match="cut off"):
        server.run(migrate(server.resources.database))
    asyncio.run(commands.restore(file, None))
    server.run(migrate(server.resources.database))
    assert (api.texts(), api.facts()) == (["Bruno lives in Ghent"], ["Bruno lives_in Ghent"])


def test_an_old_backup_brings_nobody_back(commands, api, server, file):
    gone = server.new_tenant()
    gone.remember("Zztenant")
    api.remember("Zzscope lives in Ghent", scope="users/zzpath")
    pinned, revoked = api.mint(pin="users/zzpath"), api.mint(name="revoked")
    api.remember(
        {"id": "zzid", "text": "Zzperson moved to Leeds"},
        {"id": "again", "text": "First life"},
        {"id": "earlier", "text": "Zzpattern in an old revision"},
        {"id": "current", "text": "Zzpattern, which is revised later"},
        {"externalId": "replaced", "text": "Odile works at Fernbank"},
        {"text": "noted", "entities": [{"name": "Zzentity"}]},
        {"text": "Zzsession was discussed at length", "session": "talk", "speaker": "Ana"},
    )
    api.update("earlier", text="Harmless")
    api.erase(ids=["again"])
    api.remember({"id": "again", "text": "Second life"})
    api.assert_fact("Ana", "likes", "zzpattern")
    api.feedback("HELPFUL", ["again"], query="what of zzpattern")
    mutate(api, 'setSlot(session: "c", key: "k", value: "zzcopy") { key }')
    checkpoint = mutate(api, 'createCheckpoint(session: "c") { id }')["id"]
    mutate(
        api,
        """a: setSlot(session: "c", key: "k", value: "kept slot") { key }
        b: setSlot(key: "matched", value: "zzpattern") { key }
        c: setSlot(key: "deleted", value: "zzslot") { key }
        d: setSlot(session: "cleared", key: "k", value: "zzcleared") { key }
        e: setSlot(session: "talk", key: "k", value: "zzsession") { key }
        appendScratchpad(entries: [{text: "zzpattern"}, {text: "kept entry"}]) { number }
        f: logEvent(name: "zzpattern") { name } g: logEvent(scope: "log", name: "zzlog") { name }
        writeDocument(uri: "resources/a/b.txt", document: {text: "Zzdocument"}) { uri }
        closeSession(name: "talk") { name }""",
    )
    imported = api(BEGIN)["id"]
    memories = [{"text": "Zzimport"}, {"externalId": "replaced", "text": "Zzimport too"}]
    api(ADD, id=imported, records=[{"memory": m, "fingerprint": m["text"]} for m in memories])
    asyncio.run(commands.backup(file, 60))

    server.run(erase_tenant(server.resources.database, gone.tenant, server.clock))
    api.erase(scope="users", reach="SUBTREE", everything=True)
    api.update("current", text="Harmless too")
    for selector in ({"ids": ["zzid"]}, {"pattern": "(?i)zzpattern"}, {"entity": "Zzentity"}):
        api.erase(**selector)
    api(UNDO, id=imported)
    mutate(
        api,
        """deleteSlot(key: "deleted") clearWorkingMemory(session: "cleared") clearEvents(scope: "log")
        deleteCheckpoint(session: "c", id: $checkpoint) eraseSession(name: "talk") { erased }
        eraseDocument(uri: "resources/a/b.txt") { erased } revokeKey(id: $key) { id }""",
        checkpoint=checkpoint,
        key=server.cypher("MATCH (key:Key {name: 'revoked'}) RETURN key.id AS id")[0]["id"],
    )

    def words_left():
        # The log keeps the ids of erased memories.
        rows = str(server.cypher("MATCH (n) RETURN n {.*, subject: null, embedding: null}")).lower()
        return set(re.findall(r"zz[a-z]{2,}\b", re.sub(r"b(['\"]).*?(?<!\\)\1", "", rows)))

    assert words_left() == set()
    restore(server, commands, file)
    assert "zz" not in unzipped(file.with_name("erasures"))
    assert words_left() == set()
    assert sorted(api.texts()) == ["Harmless", "Odile works at Fernbank", "Second life"]
    assert api.facts() == ["Odile works_at Fernbank"]
    assert all(each in server.everything_of(api) for each in ("kept slot", "kept entry"))
    assert [each.post("{ __typename }").status_code for each in (gone, pinned, revoked)] == [
        401
    ] * 3
    restore(server, commands, file, replaying=False)
    assert len(words_left()) >= 14


def test_the_list_is_trimmed_and_an_older_list_loses_nothing(commands, api, server, clock, file):
    api.remember({"id": "again", "text": "First life"})
    api.erase(ids=["again"])
    api.remember({"id": "again", "text": "Second life"})
    (entry,) = server.cypher("MATCH (e:Erasure) RETURN e {.id, .place, .marks} AS e")
    clock.advance(days=401)
    server.run(erase_due(server.resources))
    assert server.cypher("MATCH (e:Erasure) RETURN e") == []
    asyncio.run(commands.backup(file, 60))
    server.cypher("CREATE (e:Erasure) SET e = $e, e.at = $at", **entry, at=START)
    restore(server, commands, file)
    assert api.texts() == ["Second life"]


def test_a_large_scope_is_copied_while_it_is_written_to(commands, api, server, file, monkeypatch):
    monkeypatch.setattr(copying, "SMALL_SCOPE", 0)
    api.remember(said("Bruno lives in Ghent", "2020-01-01"), "Quillon stays a while")

    def write(_):
        api.remember(said("Bruno moved to Porto", "2025-01-01"))
        return api.erase(pattern="Quillon")

    after_each_body(monkeypatch, write)
    asyncio.run(commands.backup(file, 60))
    before = server.run(copying.fingerprint(server.resources.database))
    restore(server, commands, file, replaying=False)
    assert server.run(copying.fingerprint(server.resources.database)) == before
    assert "quillon" not in unzipped(file)


def test_writers_are_not_held_past_the_limit(commands, api, file):
    api.remember("Anything")
    with pytest.raises(Unavailable, match="--pause-seconds"):
        asyncio.run(commands.backup(file, 0))
    assert list(file.parent.iterdir()) == []


def test_what_is_erased_during_a_backup_stays_erased(commands, api, server, file, monkeypatch):
    api.remember({"id": "shared", "text": "The office is in Ghent"})
    api.remember("Quillon lives in Leeds", scope="c")
    api.remember("Anything", scope="a")
    api.feedback("HELPFUL", ["shared"], query="where is zentrix", scope="b")
    after_each_body(
        monkeypatch,
        lambda path: (
            path == "a" and api.erase(ids=["shared"]) and api.erase(scope="c", pattern=".")
        ),
    )
    asyncio.run(commands.backup(file, 60))
    assert "quillon" in unzipped(file)
    restore(server, commands, file, replaying=False)
    left = server.everything_of(api)
    assert [word for word in ("quillon", "zentrix", "ghent") if word in left] == []


def test_a_memory_that_moves_during_a_backup_is_there_once(
    commands, api, server, file, monkeypatch
):
    for scope in "abc":
        api.remember({"id": scope, "text": "Anything"}, scope=scope)

    def move(path):
        if path == "b" and api.erase(scope="c", ids=["c"]):
            return api.remember({"id": "c", "text": "Moved"}, scope="a")
        return None

    after_each_body(monkeypatch, move)
    asyncio.run(commands.backup(file, 60))
    restore(server, commands, file, replaying=False)
    assert api.memory("c", "text scope") == {"text": "Moved", "scope": "a"}


def test_vacuum_purges_what_expired_or_was_pruned(commands, api, server, clock):
    api.remember(
        {"text": "Expired", "expiresAt": (START + timedelta(days=1)).isoformat()},
        {"id": "archived", "text": "Archived", "kind": "INSTRUCTION"},
        {"id": "pruned", "text": "Pruned", "importance": 0.1},
        "Kept",
    )
    mutate(
        api,
        """archive(ids: ["archived", "pruned"]) { id }
        setRetentionPolicy(kind: NOTE, rules: {eraseBelow: 0.5}) { kind }""",
    )
    clock.advance(days=365)

    def vacuum(**options):
        purged = asyncio.run(commands.vacuum(**{"archived": False, "dry_run": False} | options))
        left = server.cypher("MATCH (m:Memory) RETURN m.text AS text ORDER BY text")
        return (purged.expired, purged.pruned, purged.spared), [row["text"] for row in left]

    assert vacuum(dry_run=True) == ((1, 1, 1), ["Archived", "Expired", "Kept", "Pruned"])
    assert vacuum() == ((1, 1, 1), ["Archived", "Kept"])
    assert vacuum(archived=True) == ((0, 1, 0), ["Kept"])


@pytest.mark.slow
def test_a_rewrite_leaves_no_erased_word_in_the_data_folder(commands, api, server):
    """Last, since it stops the server."""
    api.remember("Quillon Varga works at Zentrix. " * 5, "Odile speaks Peloponnesian " * 5)
    api.erase(pattern="Quillon")
    local, data = StoreCommands(server.settings, server.clock), server.settings.data
    with pytest.raises(FolderInUse):
        asyncio.run(local.rewrite(archived=False))
    server.stop()

    def found():
        words = (b"quillon", b"varga", b"zentrix", b"peloponnesian")
        contents = (path.read_bytes().lower() for path in data.rglob("*") if path.is_file())
        return {word.decode() for content in contents for word in words if word in content}

    async def stored():
        async with database_beside(server.settings) as database:
            return await database.run_text(
                "MATCH (key:Key), (:Passage)-[:OF]->(m) RETURN left(m.text, 5) AS text"
            )

    assert found() == {"quillon", "varga", "zentrix", "peloponnesian"}
    done = asyncio.run(local.rewrite(archived=False))
    assert found() == {"peloponnesian"}
    assert done.bytes_after < done.bytes_before
    assert asyncio.run(stored()) == [{"text": "Odile"}]
