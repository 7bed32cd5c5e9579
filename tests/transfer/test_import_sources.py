"""An import overwrites nothing from another source, and brings back nothing that was erased."""

import shutil

import pytest

from tests.support.commands import as_json, command, point_at, printed
from tests.support.imports import SAMPLES, tally
from tests.support.transfers import exported, fill, imported, mutate


@pytest.fixture
def load(api, monkeypatch):
    point_at(monkeypatch, api)
    return lambda *arguments: as_json("import", *arguments)["memories"]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("notes/todo.md", "# To do\n{}"),
        ("export.csv", "id,text\n1,{}\n"),
        ("export.csv", "external id,text\nA-1,{}\n"),
        ("rows.jsonl", '{{"id": "n1", "text": "{}"}}'),
        ("notes/journal.md", "# 2025-03-01\n{}\n# 2025-03-02\n"),
        ("mif.json", '{{"mif_version": "2.0", "memories": [{{"id": "1", "content": "{}"}}]}}'),
    ],
)
def test_namesakes_in_two_places_stay_two(api, load, saved, name, template, together):
    work, home = (saved(f"{p}/{name}", template.format(f"Mend the {p} gate")) for p in ("w", "h"))
    for paths in [(work, home)] if together else [(work,), (home,)]:
        assert load(*paths) == tally(added=len(paths))
    assert load(home, work) == tally(unchanged=2)
    home.write_text(template.format("Oil the lock"))
    assert load(work, home) == tally(revised=1, unchanged=1)
    assert sorted(text.split("\n")[-1] for text in api.texts()) == [
        "Mend the w gate",
        "Oil the lock",
    ]


def test_a_document_written_through_the_api_stays(api, load, saved):
    mutate(api, 'writeDocument(uri: "resources/notes/todo.md", document: {text: "Mine"}) { uri }')
    assert load(saved("notes/todo.md", "Theirs")) == tally(added=1)
    assert sorted(api.texts()) == ["Mine", "Theirs"]


def test_a_moved_folder_goes_on_being_the_same_source(api, load, saved, tmp_path):
    load(saved("old/notes/todo.md", "Paint the fence").parent)
    moved = shutil.move(tmp_path / "old", tmp_path / "new") / "notes"
    assert load(moved) == tally(unchanged=1)
    (moved / "todo.md").write_text("Oil the gate")
    assert (load(moved), api.texts()) == (tally(revised=1), ["Oil the gate"])


def test_a_random_id_is_the_same_record_in_a_later_export(api, load, saved):
    row = "id,text\n3f2b8c1e-5d4a-4b6f-9a7c-1e2d3c4b5a69,{}\n"
    load(saved("may.csv", row.format("Rent is 900")))
    assert load(saved("june.csv", row.format("Rent is 950"))) == tally(revised=1)


@pytest.mark.parametrize("how", [{"pattern": "Quillon"}, {"everything": True}])
def test_what_was_erased_stays_so_until_it_is_asked_back(api, load, saved, how):
    note = saved("notes/who.md", "Quillon owes me money")
    table = saved("notes/log.csv", "text\nQuillon rang\n")
    load(note, table)
    api.erase(**how)
    note.write_text("Quillon owes me money, still")
    assert load(note, table, "--dry-run") == load(note, table) == tally(erased=2)
    assert "2 erased earlier" in printed("import", note, table)
    assert api.texts() == []
    assert load(note, table, "--restore-erased") == tally(added=2)
    assert load(note, table) == tally(unchanged=2)


def test_an_erased_fact_stays_so(api, load):
    load(SAMPLES / "memory.jsonl")
    api.erase(entity="Odile Marsh")
    report = as_json("import", SAMPLES / "memory.jsonl")
    assert (report["facts"], report["memories"]["added"]) == (tally(erased=1), 0)
    assert api.facts(subject="Odile Marsh") == []


def test_an_undone_import_can_be_repeated(api, load, saved):
    file = saved("log.csv", "text\nThe van is blue\n")
    printed("imports", "undo", as_json("import", file)["id"], "--yes")
    assert (api.texts(), load(file)) == ([], tally(added=1))


def test_an_older_export_brings_back_nothing_that_was_erased(api, server, clock, tmp_path):
    fill(api, clock)
    file = exported(api, "shop", tmp_path / "shop.jsonl")
    words = ("adopted", "ordered", "dara", "noted")
    api.erase(scope="shop", pattern="(?i)adopted|ordered|dara|^noted$")
    assert imported(api, None, file)["erasedEarlier"] >= 5
    everything = server.everything_of(api).replace("noted again", "")
    assert [word for word in words if word in everything] == []

    moved = server.new_tenant()
    imported(moved, None, exported(api, "shop", tmp_path / "later.jsonl"))
    imported(moved, None, file)
    assert "adopted" not in server.everything_of(moved)


def test_a_scope_that_is_not_there_replaces_no_export(api, load, saved):
    api.remember("It is below", scope="shop/ana")
    file = saved("good.jsonl", "precious")
    for scope, advice in (("typo/none", "Nothing is stored"), ("shop", "--reach subtree")):
        ran = command("export", "--scope", scope, file)
        assert (ran.status > 0, advice in ran.err, file.read_text()) == (True, True, "precious")


def test_a_row_is_found_by_its_title(api, load, saved):
    table = saved("notes.csv", "Title,Content\nSourdough,Feed it twice a day\nTax,Due in May\n")
    assert (load(table), load(table)) == (tally(added=2), tally(unchanged=2))
    found = api.recalled("sourdough", options={"mode": "KEYWORD"})
    assert found == ["Sourdough\nFeed it twice a day"]
