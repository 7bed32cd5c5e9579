"""`synaptome import` against the server, and undoing it."""

import json
import shlex
import shutil
from types import SimpleNamespace

import pytest

from domain.core.scopes import Scope
from services.memories.pending import take_turn
from synaptome.importing import sending
from tests.support.commands import as_json, command, point_at, printed
from tests.support.imports import ADD, BEGIN, CSV, SAMPLES, UNDO, tally
from tests.support.samples import blocks


@pytest.fixture
def imported(api, monkeypatch, tmp_path):
    """Saves a file, imports it, and returns the report."""
    point_at(monkeypatch, api)

    def run(name, content, *flags):
        (tmp_path / name).write_text(content, "utf-8")
        return json.loads(command("import", tmp_path / name, "--json", *flags).out)

    return run


def test_every_format_is_done_at_once_repeats_nothing_and_is_undone(api, server, imported):
    api.remember("It stays", scope="a")
    flags = ("import", SAMPLES, "--scope", "a", "--me", "Ana")
    dry = as_json(*flags, "--dry-run")
    assert api.texts(scope="a") == ["It stays"]
    first = as_json(*flags)
    assert len(first["formats"]) == 9
    assert (first["memories"], first["pending"]) == (dry["memories"], 0)
    assert len(api.texts(scope="a")) == first["memories"]["added"] + 1 == 23
    assert "Odile Marsh works_at Fernbank" in api.facts(scope="a")
    days = api('{ temporalFacts(scope: "a", query: "passport") { nodes { when { start } } } }')[
        "nodes"
    ]
    assert {"when": {"start": "2024-02-29"}} in days

    again = as_json(*flags)
    assert (again["id"], again["memories"], again["facts"]) == (
        None,
        tally(0, 0, 25),
        tally(0, 0, 3),
    )
    assert [each["id"] for each in as_json("imports", "list")["imports"]] == [first["id"]]
    declined = command("imports", "undo", first["id"])
    assert (declined.status, "into a: 22 memories, 3 facts" in declined.err) == (1, True)
    assert "erased: 22" in printed("imports", "undo", first["id"], "--yes")
    assert api.texts(scope="a") == ["It stays"]
    left = server.everything_of(api)
    assert not any(word in left for word in ("odile", "quince", "passport", "['import']"))


def test_imported_facts_keep_their_times_and_give_way_to_news(api, imported):
    printed("import", SAMPLES / "mif.json", "--no-wait")
    assert api.facts(asOf="2020-01-01T00:00:00Z") == ["Odile lives_in Leeds"]
    assert api.facts(asOf="2023-01-01T00:00:00Z") == ["Odile lives_in Ghent"]
    api.remember("Odile moved to Porto")
    assert api.facts(predicates=["lives_in"]) == ["Odile lives_in Porto"]


def test_only_what_is_new_is_added(api, imported):
    assert imported("a.csv", "text\nYes\nYes\n")["memories"] == tally(added=2)
    api.update(api.memories("id")["nodes"][0]["id"], text="Yes, edited")
    assert imported("b.csv", "text\nNo\nYes\nYes\nYes\n")["memories"] == tally(2, 0, 2)
    assert api.texts() == ["Yes, edited", "Yes", "No", "Yes"]


def test_row_numbers_and_repeated_ids_overwrite_nothing(api, imported):
    imported("cats.csv", "id,text\n1,Tabby\n1,Calico\n")
    assert imported("dogs.csv", "id,text\n1,Beagle\n")["memories"] == tally(added=1)
    assert imported("cats (1).csv", "id,text\n1,Tabby\n2,Manx\n")["memories"] == tally(1, 0, 1)
    assert imported("dogs.csv", "id,text\n1,Boxer\n")["memories"] == tally(revised=1)
    assert sorted(api.texts()) == ["Boxer", "Calico", "Manx", "Tabby"]


def test_undoing_puts_back_what_was_revised_unless_it_was_edited_since(api, server, imported):
    imported("a.csv", "id,text\na,Bruno lives in Ghent\nb,Tea\n")
    _, edited = api.memories("id")["nodes"]
    one = imported("a.csv", "id,text\na,Bruno lives in Porto\nb,Coffee\n")
    two = imported("a.csv", "id,text\na,Bruno lives in Leeds\n")
    api.update(edited["id"], text="Cocoa")
    assert as_json("imports", "undo", two["id"], "--yes")["reverted"] == 1
    undone = as_json("imports", "undo", one["id"], "--yes")
    assert undone == {"erased": 0, "assertions": 0, "reverted": 1, "kept": 1}
    assert sorted(api.texts()) == ["Bruno lives in Ghent", "Cocoa"]
    assert api.facts() == ["Bruno lives_in Ghent"]
    assert not any(word in server.everything_of(api) for word in ("porto", "leeds"))


def test_a_row_that_the_server_refuses_is_named(api, imported, tmp_path):
    report = imported("a.csv", f"text,speaker\nOne,\nTwo,{'x' * 600}\nThree,\n")
    assert [(each["line"], "speaker" in each["message"]) for each in report["problems"]] == [
        (3, True)
    ]
    assert api.texts() == ["One", "Three"]
    assert command("import", tmp_path / "a.csv").status == 1


def test_a_large_import_is_found_by_keyword_first(api, server, imported, monkeypatch):
    """The server enriches one memory in each minute of the command's clock."""
    minutes = []

    def sleep(_):
        minutes.append(server.run(take_turn(server.resources, Scope(api.tenant, ""))))

    clock = SimpleNamespace(sleep=sleep, monotonic=lambda: 60 * len(minutes))
    monkeypatch.setattr(sending, "time", clock)
    monkeypatch.setattr("services.memories.pending._BATCH", 1)
    monkeypatch.setattr(sending, "_SMALL", (1, 1_000))
    report = imported("a.csv", CSV)
    assert (report["pending"], report["secondsLeft"]) == (1, 60)
    assert [node["pending"] for node in api.memories("pending")["nodes"]] == [True, False, False]
    assert api.recalled("passport")[0] == "I renewed my passport yesterday"
    assert as_json("imports", "wait", report["id"]) == {"pending": 0, "secondsLeft": 0}


def test_keys_hold(api, server, refused):
    id = api(BEGIN, scope="a")["id"]
    record = {"memory": {"text": "One"}, "fingerprint": "1"}
    strangers = {"NOT_FOUND": server.new_tenant(), "FORBIDDEN": api.mint(readOnly=True)}
    for code, key in [*strangers.items(), ("NOT_FOUND", api.mint(pin="a/b"))]:
        with refused(code):
            key(ADD, id=id, records=[record])
        with refused(code):
            key(UNDO, id=id)
    assert server.new_tenant()("{ imports(reach: SUBTREE) { totalCount } }") == {"totalCount": 0}
    assert api("{ imports(reach: SUBTREE) { totalCount } }") == {"totalCount": 1}


def test_an_undo_in_steps_closes_the_import(api, refused):
    id = api(BEGIN)["id"]
    records = [{"memory": {"text": text}, "fingerprint": text} for text in ("One", "Two")]
    api(ADD, id=id, records=records)
    assert api(UNDO, id=id, limit=1) == {"erased": 1, "done": False}
    with refused("CONFLICT", "being undone"):
        api(ADD, id=id, records=records)
    assert api(UNDO, id=id) == {"erased": 1, "done": True}


def test_an_export_of_our_own_is_loaded_and_undone(api, server, imported, monkeypatch, tmp_path):
    api.remember("Bruno lives in Ghent", scope="a/b")
    printed("export", "--scope", "a", tmp_path / "a.jsonl", "--reach", "subtree")
    point_at(monkeypatch, other := server.new_tenant())
    report = as_json("import", "--scope", "c", tmp_path / "a.jsonl", "--no-wait")
    assert other.texts(scope="c/b") == ["Bruno lives in Ghent"]
    printed("imports", "undo", report["id"], "--yes")
    assert "ghent" not in server.everything_of(other)


def test_the_manual(api, imported, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES, "downloads", ignore=lambda _, names: set(names) - {"chatgpt.json"})
    shutil.make_archive("chatgpt-export", "zip", "downloads")
    (tmp_path / "diary.csv").write_text(*blocks("docs/reference/import.md", "csv"))
    for line in "".join(blocks("docs/reference/import.md", "sh")).splitlines():
        latest = [each["id"] for each in as_json("imports", "list")["imports"]]
        words = [latest[0] if word == "ID" else word for word in shlex.split(line, True)[1:]]
        printed(*words, input=b"y\n")
    assert api.texts(scope="users/ana")[0] == "I renewed my passport yesterday"
