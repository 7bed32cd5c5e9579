"""What the commands do."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synaptome.cli.graph import dot_string
from synaptome.cli.options import Kind, Reach, repository_scope
from synaptome.cli.output import one_line
from synaptome.cli.scopes import Cycle
from tests.support.commands import as_json, command, point_at, printed
from tests.support.harness import said, together
from tests.support.sockets import subscribers, until

TRICKY = '\x1b[2J\x9b31m\u202e [bold]x[/] :smile: "];\\N &lt;\r\nnext'
DOT_STRING = r'"(?:[^"\\]|\\[\\"n])*"'


@pytest.fixture(autouse=True)
def _pointed(api, monkeypatch):
    point_at(monkeypatch, api)


@pytest.fixture
def story(api):
    api.remember(
        said("Bruno lives in Ghent", "2023-05-01"),
        said("Bruno moved to Porto yesterday", "2025-03-02"),
        said("Odile works at Fernbank", "2025-04-01", tags=["work"]),
        said("Bruno works at Fernbank", "2025-04-02", tags=["work"]),
    )


def test_remember_takes_arguments_and_options(api):
    options = "--speaker Ana --session s --at 2024-03-01T09:00+01:00 --tag a --tag b --kind NOTE"
    id = printed("remember", "I", "like", "tea", *options.split(), "--metadata", '{"k": [1]}')
    assert api.memory(id.strip(), "text speaker session at tags kind metadata") == {
        "text": "I like tea",
        "speaker": "Ana",
        "session": "s",
        "at": "2024-03-01T09:00:00+01:00",
        "tags": ["a", "b"],
        "kind": "NOTE",
        "metadata": {"k": [1]},
    }


def test_remember_reads_standard_input(api):
    printed("remember", input="\ufeffZoë\n  wohnt\n".encode())
    printed("remember", "-", input="Köln\r\n".encode("utf-16"))
    assert len(as_json("remember", "--lines", input=b"one\r\n\r\ntwo\n")["memories"]) == 2
    assert api.texts() == ["Zoë\n  wohnt", "Köln", "one", "two"]


def test_the_scope_comes_from_a_flag_then_the_variable_then_the_key(api, monkeypatch, tmp_path):
    def scope(*flags):
        return as_json("stats", *flags)["scope"]

    point_at(monkeypatch, api.mint(pin="team"))
    assert scope() == "team"
    monkeypatch.setenv("SYNAPTOME_SCOPE", "team/a")
    assert (scope(), scope("--scope", "team/b")) == ("team/a", "team/b")
    monkeypatch.chdir(tmp_path)
    assert scope("--here") == "team/personal"
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git" / "HEAD").touch()
    assert scope("--here") == f"team/{repository_scope(tmp_path)}"


def test_recall(story):
    first, *rest = printed("recall", "Where does Bruno live?").splitlines()[1:]
    assert first.endswith("2025-03-02  Bruno moved to Porto yesterday")
    assert any("(superseded) Bruno lives in Ghent" in line for line in rest)
    hits = as_json("recall", "--tag", "work", "--since", "2025-04-02", input=b"Bruno")["hits"]
    assert [hit["memory"]["text"] for hit in hits] == ["Bruno works at Fernbank"]
    explained = printed("recall", "Fernbank", "--explain", "-n", 1)
    assert re.search(r"\+\d\.\d\d (keyword|vector): ", explained)
    assert "Milliseconds" in explained
    assert command("recall", "Bruno", "--scope", "a", "--reach", "scope")[:2] == (0, "")


def test_context_without_a_query_has_instructions_and_the_latest(api):
    assert printed("context") == ""
    api.remember(
        said("Answer briefly", "2020-01-01", kind="INSTRUCTION"),
        *(said(f"Shelf {n} holds jars", f"2025-01-{n:02}") for n in range(1, 10)),
    )
    opening = printed("context", "--max-tokens", 200)
    assert "Answer briefly" in opening
    assert re.findall(r'jars" "Shelf (\d)', opening) == list("56789")
    assert "Shelf 1 " in printed("context", "-", input=b"What does shelf 1 hold?")


def test_facts_and_timeline(story):
    assert re.search(r"Bruno +lives in +Porto +2025-03-01", printed("facts", "Bruno"))
    assert "Ghent" not in printed("facts")
    assert re.search(r"Ghent +2023-05-01 +2025-03-01", printed("facts", "--history"))
    (then,) = as_json("facts", "--as-of", "2024-01-01")["facts"]
    assert then["object"] == "Ghent"
    assert "more facts" in command("facts", "-n", 1).err
    assert re.search(r"^2025-03-01 +occurred .*Porto", printed("timeline", "Bruno"), re.M)
    assert as_json("timeline", "--before", "2020-01-01") == {"temporalFacts": [], "more": False}


def test_a_long_list_is_paged(story, monkeypatch):
    monkeypatch.setattr("synaptome.remote._PAGE", 2)
    found = as_json("facts", "--history", "-n", 3)
    assert (len({fact["id"] for fact in found["facts"]}), found["more"]) == (3, True)


def test_stats_and_maintain(api, story):
    api.remember("Below", scope="a/b")
    shown = printed("stats")
    assert re.search(r"Memories +4 \(4 note\)", shown)
    assert re.search(r"3 holding, 1 closed.*a/b +1", shown, re.S)
    edges = as_json("stats", "--reach", "subtree")["associations"]
    preview = printed("maintain", "--cycle", "light", "--dry-run", "--at", "2100-01-01")
    assert re.search(rf"edges pruned +{edges}$", preview, re.M)
    assert as_json("maintain", "--cycle", "light")["dryRun"] is False
    assert len(api.edges()) == edges


def test_erase_previews_and_asks(api, story):
    for answer in (b"", b"n\n", b"yesterday\n"):
        declined = command("erase", "--tag", "work", input=answer)
        assert declined.status == 1
        assert "2 memories" in declined.err
        assert "Odile works at Fernbank" in declined.err
    assert "Ghent" in printed("erase", "--entity", "Ghent", "--dry-run", "--yes")
    assert len(api.texts()) == 4
    assert printed("erase", "--tag", "work", input=b"y\n") == "Erased 2 memories.\n"
    assert printed("erase", "--pattern", "Fernbank") == "Nothing matches.\n"
    assert as_json("erase", "--everything", "--yes")["erased"] == 2


def test_erase_takes_the_ids_that_tables_show_and_no_other_prefix(api):
    made, _ = api.remember("Made", {"text": "Own", "id": "ticket-123"}, scope="a")
    assert command("erase", "ticket-12", "--yes").status == 6
    elsewhere = command("erase", made["id"], "--scope", "b", "--yes")
    assert (elsewhere.status, "in the scope 'a'" in elsewhere.err) == (6, True)
    printed("erase", made["id"][:8], "--yes")
    assert api.texts(scope="a") == ["Own"]


def test_erase_reaches_below_only_when_told(api):
    api.remember("Below", scope="a/b")
    assert as_json("erase", "--scope", "a", "--pattern", "Below", "--yes")["erased"] == 0
    assert as_json("erase", "--reach", "subtree", "--pattern", "Below", "--yes")["erased"] == 1


def test_a_neighbourhood(story):
    tree = printed("graph", "Odile")
    assert re.match(r"Odile\n\S+ Fernbank .*-> works at\n.*Bruno .*<- works at", tree)
    assert "Porto" not in tree
    assert "Porto" in printed("graph", "Odile", "--depth", 3)
    around = as_json("graph", "Odile works at Fernbank", "--depth", 1)
    assert [node["kind"] for node in around["nodes"]] == ["memory", "entity", "entity"]
    dot = printed("graph", "--dot")
    assert dot.count("shape=note") == 4
    assert re.search(r'n\d+ -> n\d+ \[label="lives in"\]', dot)


@pytest.mark.parametrize("centre", [(), ("Hub",)])
def test_a_graph_is_bounded(api, centre):
    api.remember(*(together("Hub", f"Spoke{n}") for n in range(8)))
    found = as_json("graph", *centre, "-n", 5)
    ids = {node["id"] for node in found["nodes"]}
    assert (len(ids), found["more"]) == (5, True)
    assert {edge[end] for edge in found["edges"] for end in ("source", "target")} == ids


def test_watch(api, server):
    api.remember("The kiln is hot", scope="a/b")
    with ThreadPoolExecutor() as pool:
        watching = pool.submit(printed, "watch", "--scope", "a", "--limit", 2)
        until(server, lambda: subscribers(server, api) == 2)
        api('mutation { logEvent(scope: "a", name: "deploy", data: {v: 2}) { cursor } }')
        api.recall("kiln \x1b[2J", scope="a/b")
    shown = watching.result()
    assert 'a  custom  deploy {"v": 2}' in shown
    assert re.search(r"a/b  recall  kiln \\x1b\[2J\n.*memory The kiln is hot", shown)
    cursor = api('{ events(scope: "a/b") { nodes { cursor } } }')["nodes"][0]["cursor"]
    resumed = as_json("watch", "--after", cursor, "--type", "custom", "--limit", 1)
    assert resumed["event"]["name"] == "deploy"


def test_stored_text_stays_text(api):
    api.remember({"text": TRICKY, "speaker": "[red]\u202e", "entities": [{"name": "[/] \u202e"}]})
    for arguments in (("recall", "next"), ("graph",), ("erase", "--everything", "--dry-run")):
        assert r"\x1b[2J\x9b31m\u202e [bold]x[/] :smile:" in printed(*arguments)
    for arguments in (("context",), ("graph", "--dot"), ("recall", "next", "--explain", "--json")):
        assert printed(*arguments).replace("\n", "").isprintable()
    assert as_json("recall", "next")["hits"][0]["memory"]["text"] == TRICKY


@given(st.text(st.characters() | st.sampled_from('"\\&#;\n\x1b'), max_size=60))
def test_any_text_is_one_dot_string(text):
    written = dot_string(text)
    assert re.fullmatch(DOT_STRING, written)
    assert written.isascii()
    assert not re.search("&(?!amp;|#)", written)
    assert not re.search(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e]", one_line(text))


def test_dot_keeps_the_text():
    text = 'a"\\N &lt; é'
    assert html.unescape(json.loads(dot_string(text))) == text


@pytest.mark.parametrize(
    ("enum", "name"), [(Kind, "MemoryKind"), (Reach, "Reach"), (Cycle, "MaintenanceCycle")]
)
def test_choices_are_the_schemas(api, enum, name):
    values = api(
        "query ($name: String!) { __type(name: $name) { enumValues { name } } }", name=name
    )
    assert [each["name"] for each in values["enumValues"]] == list(enum.__members__)
