import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.core.errors import SynaptomeError
from synaptome.importing import exports
from tests.support.commands import as_json, point_at
from tests.support.hostile import examples
from tests.support.transfers import SAMPLE, exported, imported, mutate, records, written
from tests.support.workspaces import call, get, note, put

NOW = "2026-01-15T12:00:00+00:00"
ROOT = {"record": "scope", "path": ""}


def memory(id, **fields):
    times = {"at": NOW, "stored_at": NOW, "arrival": 1}
    return {"record": "memory", "id": id, "text": id, "kind": "note"} | times | fields


def scopes(api):
    return [node["path"] for node in api("{ scopes { nodes { path } } }")["nodes"]]


def test_a_copy_beside_its_original_gets_ids_of_its_own(api):
    imported(api, "a", SAMPLE)
    api.remember("Zed lives in Oslo", scope="a/copy")
    counts = imported(api, "a/copy", SAMPLE)
    assert counts["givenAnotherId"] == counts["memories"]
    assert "memories" not in imported(api, "a/copy", SAMPLE)
    assert api.facts(scope="a/copy") == sorted([*api.facts(scope="a"), "Zed lives_in Oslo"])
    assert api.edges(scope="a/copy") == api.edges(scope="a") | {"Oslo - Zed": 0.4}
    assert api.edges(scope="a/copy/ana") == api.edges(scope="a/ana") != {}
    api.erase(scope="a/copy", reach="SUBTREE", everything=True)
    assert api.memory("fix", "scope parent { id }") == {"scope": "a", "parent": {"id": "error"}}


def test_an_import_that_was_killed_is_finished_by_another(api, server, tmp_path, monkeypatch):
    def kill(read):
        if read > SAMPLE.stat().st_size / 3:
            raise KeyboardInterrupt

    whole = server.new_tenant()
    imported(whole, None, SAMPLE)
    monkeypatch.setattr(exports, "_PIECE_LINES", 9)
    with pytest.raises(KeyboardInterrupt):
        imported(api, None, SAMPLE, progress=kill)
    assert 0 < len(api.texts(scope="shop")) < len(whole.texts(scope="shop"))
    imported(api, None, SAMPLE)
    for look in ("texts", "facts", "edges"):
        assert getattr(api, look)(scope="shop") == getattr(whole, look)(scope="shop")
    marks = (
        "MATCH (n:Memory|Assertion) WHERE n.scope STARTS WITH $t RETURN DISTINCT n.importId AS id"
    )
    assert server.cypher(marks, t=api.tenant) == [{"id": "i1"}]


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data[: len(data) // 2], "cut off: line"),
        (lambda data: data[: data.rindex(b'{"record":"end"')], "cut off: it stops at line"),
        (lambda data: data.replace(b"Porto", b"Parto"), "damaged: its lines don't match"),
        (lambda data: data.replace(b'"pattern",', b'"pattern"\xff', 1), "damaged: line 3"),
        (lambda data: data.replace(b'"single":true', b'"single":7'), "Line 4: .*single"),
        (lambda data: data + data, "after the end"),
        (lambda data: data.replace(b'"version":', b'"version":9', 1), "Upgrade Synaptome"),
    ],
)
def test_a_damaged_file_writes_nothing(api, tmp_path, spoil, complaint):
    (file := tmp_path / "x").write_bytes(spoil(SAMPLE.read_bytes()))
    with pytest.raises(SynaptomeError, match=complaint):
        imported(api, None, file)
    assert scopes(api) == []


def test_a_dry_run_reads_a_file_as_windows_saves_it_and_writes_nothing(api, tmp_path):
    file = tmp_path / "x"
    file.write_bytes(b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    memories = sum(line["record"] == "memory" for line in records(SAMPLE))
    assert imported(api, None, file, dry_run=True)["memories"] == memories
    assert scopes(api) == []


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ({"record": "scope", "path": "../b"}, "'..' segment"),
        ({"record": "scope", "path": "/b"}, "empty segment"),
        ({"record": "key"}, "no record called 'key'"),
        ({"record": "reputation", "memory": {"id": "x", "scope": ".."}}, "'..' segment"),
        (memory("x", text=" "), "memory.text is blank"),
        (memory("x", text="picnic \ud83e"), "Not valid JSON"),
        (memory("x", text="a" * 1_000_001), "limits.text_characters"),
        (memory("x", scope="b"), "memory.scope"),
        (memory("x", stored_at="9999-12-31T00:00:00Z"), "out of range"),
        (memory("x", details={}), "has no details"),
        (memory("x", kind="document", details={"uri": "resources/../x"}), "'..' segment"),
    ],
)
def test_a_bad_line_is_named(api, tmp_path, line, complaint):
    with pytest.raises(SynaptomeError, match=f"^Line 4: .*{complaint}"):
        imported(api, "a", written(tmp_path / "x", [ROOT, memory("fine"), line]))
    assert scopes(api) == []


def test_a_file_stays_inside_its_target(api, tmp_path):
    api.remember({"text": "Theirs", "id": "theirs"}, scope="b")
    salt = records(exported(api, "b", tmp_path / "b"))[0]["salt"]
    lines = [
        ROOT | {"salt": salt},
        memory("one"),
        memory("two"),
        {"record": "reputation", "memory": {"id": "theirs"}, "helpful": 9},
        {"record": "link", "source": "theirs", "target": "one", "relation": "CHILD_OF"},
        {"record": "link", "source": "one", "target": "two", "relation": "CHILD_OF"},
        {"record": "link", "source": "two", "target": "one", "relation": "CHILD_OF"},
    ]
    pinned, file = api.mint(pin="a"), written(tmp_path / "x", lines)
    with pytest.raises(SynaptomeError, match="pinned"):
        imported(pinned, "b", file)
    counts = imported(pinned, None, file)
    assert (counts["links"], counts.get("reputations")) == (1, None)
    assert api.memory("theirs", "parent { id }") == api.memory("two", "parent { id }")
    assert records(exported(api, "a", tmp_path / "a"))[0]["salt"] != salt


def test_undoing_leaves_only_what_callers_have_set(api, tmp_path):
    def kept():
        lines = records(exported(api, "shop", tmp_path / "x"))
        return [each for each in lines if each["record"] not in ("scope", "workspace", "erased")]

    put(api, "own", 1, scope="shop")
    before, id = kept(), mutate(api, 'beginImport(source: "sample") { id }')["id"]
    imported(api, None, SAMPLE, id=id)
    call(api, "createCheckpoint", "id", scope="shop")
    put(api, "plan", "mine", scope="shop")
    mutate(api, 'setRetentionPolicy(scope: "shop", kind: NOTE, rules: {maxCount: 9}) { kind }')
    mutate(api, f'undoImport(id: "{id}") {{ done }}')

    left = [(each["record"], each.get("key")) for each in kept() if each not in before]
    assert left == [("policy", None), ("slot", "plan"), ("checkpoint", None), ("slot", "own")]
    assert get(api, "plan", scope="shop") == "mine"


def test_rules_alone_are_an_import_and_undoing_it_lifts_them(api, tmp_path, monkeypatch):
    api.assert_fact("Kestrel", "owner", "Dara", validFrom="2024-01-01T00:00:00Z")
    api.assert_fact("Kestrel", "owner", "Eli", validFrom="2025-01-01T00:00:00Z")
    before, owner = api.facts(), {"name": "owner", "type": "relationship", "single": True}
    file = written(tmp_path / "x.jsonl", [ROOT, {"record": "predicate", **owner}])
    point_at(monkeypatch, api)
    id = as_json("import", file)["id"]
    assert api.facts() == before[1:] == ["Kestrel owner Eli"]
    as_json("imports", "undo", id, "--yes")
    assert api.facts() == before


def test_an_episode_from_the_deepest_data_of_a_scratchpad_loads(api, server, tmp_path):
    data = json.loads("[" * 32 + "]" * 32)
    call(api, "setTask", "id", task={"goal": "Ship"}, session="s")
    note(api, {"text": "build", "kind": "ACTION", "data": data}, session="s")
    call(api, "closeSession", "id", name="s")
    file = exported(api, None, tmp_path / "x")
    assert imported(server.new_tenant(), None, file, dry_run=True)["memories"] == 1


def test_credentials_are_redacted(api, server, tmp_path, monkeypatch):
    secret = "ghp_" + "a1B2" * 9
    monkeypatch.setattr(server.resources.analyser, "redacts", False)
    api.remember({"text": f"Ana uses {secret}", "entities": [{"name": secret}], "id": "x"})
    api.update("x", metadata={"token": secret})
    api.feedback("HELPFUL", ["x"], query=f"Who has {secret}?")
    api.assert_fact("Ana", "has", secret)
    api('mutation ($v: JSON!) { setSlot(key: "k", value: $v) { key } }', v=secret)
    file, other = exported(api, None, tmp_path / "x"), server.new_tenant()
    monkeypatch.setattr(server.resources.analyser, "redacts", True)
    assert imported(other, None, file)["pending"] == 1
    assert other.texts() == ["Ana uses [REDACTED]"]
    assert secret.lower() not in server.everything_of(other)


_ODD = [None, "", " ", "x" * 9_000, -1, 2**70, 1e308, [], {}, True, "0001-01-01T00:00:00+00:00"]


def _places(value, path=()):
    children = value.items() if isinstance(value, dict) else ()
    for key, child in enumerate(value) if isinstance(value, list) else children:
        yield (*path, key)
        yield from _places(child, (*path, key))


def test_no_odd_value_breaks_the_server(api):
    imported(api, "base", SAMPLE)
    header, lines = SAMPLE.read_text().partition("\n")[0], records(SAMPLE)

    @examples(60)
    @given(st.randoms(use_true_random=False))
    def check(chance):
        kind = chance.choice(sorted({line["record"] for line in lines}))
        line = json.loads(json.dumps(chance.choice([r for r in lines if r["record"] == kind])))
        if kind in ("memory", "assertion"):
            line["id"] = f"{chance.getrandbits(128):032x}"
        *way, last = chance.choice(list(_places(line)))
        holder = line
        for key in way:
            holder = holder[key]
        holder[last] = chance.choice(_ODD)
        piece = "\n".join([header, json.dumps(ROOT), json.dumps(line)])
        reply = api.http.post("/import?scope=base&import_id=odd", content=piece)
        assert reply.status_code in (200, 400, 413), reply.text

    check()
    assert '"record":"end"' in api.http.get("/export?scope=base").text
