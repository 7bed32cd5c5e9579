"""Abstracts and overviews, and searching by them."""

from dataclasses import replace
from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from domain.core.scopes import Scope
from domain.documents.layers import layered_score
from domain.memories.kinds import Author
from domain.memories.writes import Write
from extraction.text.extracts import extract
from graph.core.transactions import write_scope
from graph.documents.folders import FolderTree
from services.documents import abstracts, layers
from services.memories.commits import apply_changes
from services.memories.storing import MemoryChanges
from services.operations.sweep import Sweep
from tests.support.documents import entry, write

LAYERS = "l0: text(layer: ABSTRACT) l1: text(layer: OVERVIEW) l2: text"
GUIDE = "# Bees\n" + "\n".join(
    f"## {part}\nThe {part} of a hive needs care in spring. Check the {part} for damp and mites."
    for part in ("roof", "floor", "frames", "entrance", "stand", "feeder")
)


def refreshed(api, **arguments):
    return api.maintain("layersRefreshed", **arguments)


def search(api, query, fields="entry { uri }", **arguments):
    document = f"""query ($query: String!, $scope: String, $under: String! = "", $types: [EntryType!],
            $layer: Layer! = ABSTRACT) {{
        searchEntries(query: $query, scope: $scope, under: $under, types: $types, layer: $layer) {{ {fields} }} }}"""
    hits = api(document, query=query, **arguments)
    return [hit["entry"]["uri"] if "entry" in hit else hit for hit in hits]


def test_layers_are_the_same_before_and_after_the_job(api, server):
    write(api, "resources/farm/bees.md", GUIDE)
    before = entry(api, "resources/farm/bees.md", LAYERS)
    assert "hive" in entry(api, "resources/", LAYERS)["l0"]
    count = server.resources.analyser.embedder.tokens.count
    assert count(before["l0"]) <= 100 < count(before["l1"])
    assert before["l2"] == GUIDE
    assert [refreshed(api, dryRun=True), refreshed(api), refreshed(api)] == [3, 3, 0]
    assert entry(api, "resources/farm/bees.md", LAYERS) == before
    assert before["l0"] in api.texts(filter={"kinds": ["ABSTRACT"]})
    assert api.texts() == [GUIDE]

    write(api, "resources/farm/bees.md", GUIDE, tags=["same words"])
    assert refreshed(api) == 0
    write(api, "resources/farm/bees.md", "The goats got out.")
    for uri in ("resources/farm/bees.md", "resources/farm/", "resources/", ""):
        assert all("goats" in text for text in entry(api, uri, LAYERS).values())
    assert refreshed(api) == 3


def test_the_job_waits_for_a_change_to_rest(api, server, clock):
    def run():
        sweep = Sweep(server.resources, Scope(api.tenant, ""), clock(), dry=False)
        server.run(layers.refresh(sweep))
        return sorted(api.texts(filter={"kinds": ["ABSTRACT"]}))

    write(api, "agent/a", "First")
    clock.advance(seconds=20)
    write(api, "agent/a", "Second")
    clock.advance(seconds=20)
    assert run() == []
    clock.advance(seconds=30)
    assert run() == ["Second", "a: Second"]


def test_erasing_a_turn_withdraws_the_layers_above_it(api, server):
    turns = ["The gate word is marzipan77.", "I cycle to work.", "Raw tool output"]
    secret, *_ = api.remember(
        *({"text": text, "session": "s", "indexed": "Raw" not in text} for text in turns)
    )
    assert refreshed(api) == 2
    assert "marzipan77" in entry(api, "session/", LAYERS)["l1"]
    api.erase(ids=[secret["id"]])
    assert "marzipan77" not in server.everything_of(api)
    assert entry(api, "session/s", LAYERS) == {
        "l0": turns[1],
        "l1": turns[1],
        "l2": "\n".join(turns[1:]),
    }
    assert refreshed(api) == 2


def test_an_llms_abstract_stands_while_its_source_does(api, server, clock):
    write(api, "agent/a", "Bees need care.")
    refreshed(api)
    resources, scope = server.resources, Scope(api.tenant, "")
    (old,) = server.run(
        abstracts.stored(FolderTree(resources.database, scope, clock()), ["agent/a"])
    ).values()
    new = replace(old, content=replace(old.content, text="On beekeeping", author=Author.LLM))
    (analysis,) = server.run(resources.analyser.analyse([new.content.analysis_input]))
    rewrite = Write(scope, [old], 0, "", clock(), resources.tuning.memories)
    rewrite.rewrite(new)
    changes = MemoryChanges.of([rewrite], {new.content.analysis_input: analysis})
    store = partial(apply_changes, resources=resources, changes=changes)
    server.run(write_scope(resources.database, scope, clock, store))
    write(api, "agent/a", "Bees need care.", tags=["same words"])
    assert refreshed(api) == 1, "only its folder"
    assert entry(api, "agent/a", LAYERS)["l0"] == "On beekeeping"
    assert entry(api, "agent/", LAYERS)["l0"] == "a: On beekeeping"


def test_search_returns_entries_with_or_without_the_job(api):
    id = write(api, "resources/farm/bees.md", GUIDE)["memory"]["id"]
    write(api, "resources/office/tax.md", "The tax return is due in April.")
    api.remember({"text": "My train to Ghent was late.", "session": "trip"}, "A note on mites")
    for _ in ("before the job", "after it"):
        assert search(api, "mites in a hive")[0] == "resources/farm/bees.md"
        assert search(api, "delayed train", scope="below")[0] == "session/trip"
        assert search(api, "mites", types=["FOLDER"])[0] == "resources/farm/"
        assert search(api, "mites", under="resources/office") == ["resources/office/tax.md"]
        assert search(api, "mites", under="session") == ["session/trip"]
        assert search(api, "mites", under="session/trip") == ["session/trip"]
        (hit,) = search(api, "feeder", "text excerpt", under="resources/farm/bees.md", layer="FULL")
        assert hit["text"] == GUIDE
        assert hit["excerpt"].startswith("## feeder")
        refreshed(api)
    api("mutation ($ids: [ID!]!) { archive(ids: $ids) { id } }", ids=[id])
    assert "resources/farm/bees.md" not in search(api, "mites in a hive")


@given(st.lists(st.floats(0, 1), max_size=50), st.floats(0, 1), st.floats(0, 1))
def test_more_evidence_never_lowers_a_score(passages, abstract, folder):
    score = layered_score(passages, abstract, folder)
    assert 0 <= layered_score(passages[1:], 0, 0) <= score + 1e-9 <= 1


@given(
    st.lists(st.tuples(st.none(), st.text("ab .\n", min_size=1)), min_size=1), st.integers(8, 40)
)
def test_an_extract_keeps_to_its_budget(parts, budget):
    def count(line):
        return len(line.split()) + 1

    assert count(extract(parts, budget, count)) <= budget
