"""Each test damages a real store behind the server's back."""

import json
from dataclasses import replace

import pytest

from domain.core.clock import system_clock
from domain.core.errors import SetupError
from domain.operations.integrity import VerifySettings
from graph.operations import migrations
from services.memories.pending import finish_pending
from services.operations.integrity import verify_nightly
from services.operations.maintenance import run_nightly
from tests.support.commands import command
from tests.support.harness import eventually, said
from tests.support.transfers import fill, mutate, view

REPORT = "sound memories pending faults { kind count mended examples }"
WALRUS = "Ana saw a walrus asleep on the ice in Tromsø"
PASSAGE = "MATCH (m:Memory {uid: $tenant + ':walrus'})<-[:OF]-(p:Passage) "
DAMAGE = {
    "no passage": ("PASSAGE_MISSING", PASSAGE + "DETACH DELETE p"),
    "no terms": ("PASSAGE_MISSING", PASSAGE + "REMOVE p.terms"),
    "no vector": ("VECTOR_MISSING", PASSAGE + "REMOVE p.embedding, p.sketch"),
    "short vector": ("NOT_IN_VECTOR_INDEX", PASSAGE + "SET p.embedding = [0.6, 0.8]"),
    "zero vector": ("NOT_IN_VECTOR_INDEX", PASSAGE + "SET p.embedding = [x IN p.embedding | 0.0]"),
    "no scope token": ("NOT_IN_KEYWORD_INDEX", PASSAGE + "SET p.within = 'elsewhere'"),
    "no mention": (
        "MENTION_MISSING",
        PASSAGE + "MATCH (m)-[link:MENTIONS]->({name: 'Ana'}) DELETE link",
    ),
}


def faults(report):
    return {each["kind"]: sorted(each["examples"]) for each in report["faults"]}


def verify(api):
    return api(f"{{ verify(reach: SUBTREE) {{ {REPORT} }} }}")


def repair(api, server):
    report = mutate(api, f"repair(reach: SUBTREE) {{ {REPORT} }}")
    server.run(finish_pending(server.resources))
    after = verify(api)
    assert report["sound"] and (after["faults"], after["pending"]) == ([], 0)
    return report


def not_online(api):
    listed = api("{ indexes { name state } }")
    return {each["name"]: each["state"] for each in listed if each["state"] != "ONLINE"}


@pytest.fixture
def notes(api):
    api.remember(said(WALRUS, "2025-01-01", id="walrus"), said("Ana pays invoices", "2025-01-02"))


@pytest.fixture
def operator(api, server, monkeypatch):
    """Runs a command on the tests' Neo4j. A check keeps to this test's tenant."""
    connection = server.resources.database.settings
    monkeypatch.setenv("SYNAPTOME_NEO4J_URI", connection.uri)
    monkeypatch.setenv("SYNAPTOME_NEO4J_PASSWORD", connection.password.get_secret_value())
    (row,) = server.cypher("MATCH (t:Tenant {id: $id}) RETURN t.name AS name", id=api.tenant)

    def check(name):
        ran = command(name, "--tenant", row["name"], "--json")
        return ran.status, faults(json.loads(ran.out))

    return check


@pytest.mark.slow
def test_a_failed_or_missing_index_is_the_operators_to_mend(api, notes, server, operator, refused):
    """First, since it makes Neo4j plan every query again."""
    assert not_online(api) == {}
    server.cypher("CREATE (:Term {scope: 'nowhere', name: 'x'})")
    for statement in (
        "DROP INDEX term_name",
        "MATCH (t:Term {scope: 'nowhere'}) SET t.name = reduce(s = '', n IN range(1, 2000) | s + 'secret')",
        "CREATE INDEX term_name FOR (n:Term) ON (n.scope, n.name)",
        "DROP CONSTRAINT track_record_key",
        "DROP INDEX passage_terms",
    ):
        server.cypher(statement)
    broken = {"term_name": "FAILED", "track_record_key": "MISSING", "passage_terms": "MISSING"}
    eventually(lambda: not_online(api) == broken)
    found = {"INDEX_FAILED": ["term_name"], "INDEX_MISSING": ["passage_terms", "track_record_key"]}
    try:
        with refused("UNAVAILABLE", "synaptome repair"):
            api.recall("walrus")
        with pytest.raises(SetupError, match="synaptome repair"):
            server.run(migrations.await_indexes(server.resources.database))
        report = mutate(api, f"repair {{ {REPORT} }}")
        assert (report["sound"], faults(report), not_online(api)) == (False, found, broken)
        assert operator("verify") == (12, found)
        assert operator("repair") == (12, found), "what made it fail is still there"
        assert not_online(api) == {"term_name": "FAILED"}
    finally:
        server.cypher("MATCH (t:Term) WHERE t.scope = 'nowhere' DELETE t")
        mended = operator("repair")
    assert mended == (0, {"INDEX_FAILED": ["term_name"]})

    server.cypher("DROP INDEX passage_vectors")
    with refused("UNAVAILABLE", "synaptome repair"):
        api.recall("walrus")
    rebuilt = command("reindex")
    assert rebuilt.status == 0 and "passage_vectors" in rebuilt.out
    assert command("reindex", "--index", "nothing").status == 6
    assert operator("verify") == (0, {})
    assert api.recalled("arctic sea mammal")[0] == WALRUS


def test_a_store_with_everything_is_sound_and_reindexing_changes_nothing(
    api, server, clock, monkeypatch
):
    fill(api, clock)
    api.remember({"text": "Not for searching", "indexed": False}, "?!", '"a" \\ b:(c* AND')
    api.erase(scope="shop", ids=["two"])
    api.maintain(scope="shop", cycle="HEAVY")
    before, report = view(api, "shop"), verify(api)
    assert report["faults"] == [] and report["memories"] > 20
    monkeypatch.setattr("graph.operations.integrity.PAGE", 3)
    assert verify(api) == report, "pages of any size see each memory once"

    assert mutate(api, "reindex(reach: SUBTREE)") == verify(api)["pending"] == report["memories"]
    assert api.recalled("timeout error", scope="shop")
    server.run(finish_pending(server.resources))
    assert (verify(api), view(api, "shop")) == (report, before)
    stats = api("{ storageStats(reach: SUBTREE) { archived passages vectors } }")
    assert stats["passages"] - stats["vectors"] == stats["archived"] == 1


@pytest.mark.parametrize(("kind", "statement"), DAMAGE.values(), ids=DAMAGE)
def test_a_memory_that_cannot_be_found_is_mended(api, notes, server, kind, statement):
    def state():
        scores = [api.recall(query)["hits"] for query in ("arctic sea mammal", "walrus")]
        return scores, api.entities("name"), api.facts()

    before = state()
    server.cypher(statement, tenant=api.tenant)
    found = verify(api)
    assert not found["sound"] and faults(found) == {kind: ["walrus"]}
    assert faults(repair(api, server)) == faults(found)
    assert state() == before


def test_a_document_does_not_get_its_bad_vector_back(api, server):
    mutate(api, 'writeDocument(uri: "resources/a.md", document: {text: "Ship it."}) { uri }')
    server.cypher("MATCH (p:Passage {scope: $s}) SET p.embedding = [1.0]", s=f"{api.tenant}/")
    assert list(faults(repair(api, server))) == ["NOT_IN_VECTOR_INDEX"]


def test_a_lost_entity_comes_back_with_its_facts_and_its_count(api, server):
    api.remember(said("Ana lives in Porto", "2025-01-01"), said("Ana likes figs", "2025-01-02"))
    before = api.facts(entity="Ana")
    server.cypher("MATCH (e:Entity {scope: $s, name: 'Ana'}) DETACH DELETE e", s=f"{api.tenant}/")
    assert set(faults(repair(api, server))) == {"DANGLING_NODE", "MENTION_MISSING"}
    assert api.facts(entity="Ana") == before != []
    api.erase(ids=["Ana lives in Porto", "Ana likes figs"])
    assert api.entities() == [] and verify(api)["sound"]


def test_what_outlives_its_memory_is_found_and_goes(api, server, operator, monkeypatch):
    monkeypatch.setattr("graph.operations.integrity.PAGE", 2)
    gone = said("Ana moved to Quillon yesterday", "2025-03-01", id="gone")
    api.remember(said("Ana lives in Lisbon", "2024-01-10"), said("Bo met Cy", "2024-01-11"), gone)
    api.update("gone", tags=["revised"])
    api.feedback("HELPFUL", ["gone"], query="Is it Quillon?")
    assert api.facts(subject="Ana") == ["Ana lives_in Quillon"]
    server.cypher("MATCH (m:Memory {uid: $uid}) DETACH DELETE m", uid=f"{api.tenant}:gone")

    labels = ["Cue", "Entity", "Fact", "Name", "Passage", "Reputation", "TemporalFact"]
    assert faults(verify(api)) == {"DANGLING_NODE": labels}
    assert operator("verify") == (12, {"DANGLING_NODE": sorted([*labels, "Revision", "Statement"])})
    assert operator("repair")[0] == 0
    server.clock.now = system_clock()  # As the command's.
    server.run(finish_pending(server.resources))
    assert operator("verify") == (0, {})
    assert "quillon" not in server.everything_of(api)
    assert api.facts(subject="Ana") == ["Ana lives_in Lisbon"]


def test_a_key_sees_and_mends_only_its_own(api, notes, server, operator, refused):
    other, pinned = server.new_tenant(), api.mint(pin="users/1")
    other.remember("Tove cycles")
    server.cypher(DAMAGE["no vector"][1], tenant=api.tenant)
    for stranger in (other, pinned):
        assert repair(stranger, server)["faults"] == []
    assert other("{ storageStats { memories passages vectors characters } }") == {
        "memories": 1,
        "passages": 1,
        "vectors": 1,
        "characters": len("Tove cycles"),
    }
    reader = api.mint(readOnly=True)
    for call in ("repair { sound }", "reindex", 'reindex(scope: "")'):
        with refused("FORBIDDEN"):
            mutate(pinned if "scope" in call else reader, call)
    assert faults(verify(reader)) == {"VECTOR_MISSING": ["walrus"]}
    whole = command("verify")
    assert whole.status == 12 and "vector missing" in whole.out and "not sound" in whole.out
    repair(api, server)


def test_the_heavy_cycle_checks_a_part_each_night(api, notes, server, clock, no_other_jobs, caplog):
    def stats():
        return api("{ storageStats { faults verifiedAt } }")

    server.cypher(DAMAGE["no passage"][1], tenant=api.tenant)
    # Scopes are checked in the order of their salts, and this round has only ours left.
    server.cypher("MATCH (s:Scope {key: $key}) SET s.salt = '~' + s.salt", key=f"{api.tenant}/")
    tuning = replace(server.resources.tuning, verify=VerifySettings(pages_per_cycle=1))
    resources = replace(server.resources, tuning=tuning)

    assert server.run(verify_nightly(resources)) is None
    assert stats() == {"faults": 0, "verifiedAt": None}
    assert server.run(run_nightly(resources)) == "Unsound"
    assert stats() == {"faults": 1, "verifiedAt": clock().isoformat()}
    assert "1 passage missing" in caplog.text
    assert server.run(verify_nightly(resources)) is None, "the next round isn't due"
    clock.advance(days=7)
    server.run(verify_nightly(resources))
    assert server.cypher("MATCH (s:Store) RETURN s.verifyAfter AS after") == [{"after": ""}]

    server.cypher(
        "MATCH (s:Scope {key: $key}) SET s.salt = substring(s.salt, 1)", key=f"{api.tenant}/"
    )
    repair(api, server)
    assert stats()["faults"] == 0
