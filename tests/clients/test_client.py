import asyncio
import inspect
import os
import pickle
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from graphql import build_schema, parse, validate

import synaptome_client as client
from domain.core.errors import SynaptomeError
from scripts.write_client import PACKAGE, generated_files
from synaptome.local.folder import DataFolder, RunningServer
from synaptome_client import AsyncSynaptome, Synaptome, types
from synaptome_client._generated.operations import ARGUMENTS
from synaptome_client._names import camel, snake
from synaptome_client._results import selection
from tests.support.samples import ROOT, blocks

SCHEMA = build_schema((ROOT / "schema.graphql").read_text())


@pytest.fixture
def memory(api):
    with Synaptome(api.url, api.key, scope="home") as connected:
        yield connected


def test_the_generated_code_is_current():
    written = {path: path.read_text() for path in PACKAGE.glob("_generated/**/*.py")}
    assert written == generated_files(), "run: python -m scripts.write_client"


def test_every_operation_has_a_method_whose_names_survive_the_round_trip():
    for operation, arguments in ARGUMENTS.items():
        kind, field = operation.split()
        name = f"watch_{snake(field)}" if kind == "subscription" else snake(field)
        twins = [inspect.signature(getattr(each, name)) for each in (Synaptome, AsyncSynaptome)]
        assert twins[0].parameters == twins[1].parameters
        assert [camel(snake(each)) for each in arguments] == list(arguments)
    for kind in SCHEMA.type_map.values():
        assert all(camel(snake(name)) == name for name in getattr(kind, "fields", ()))


def test_every_result_can_be_selected_whole():
    fragments = {
        name: selection(kind, tuple(kind.__annotations__))
        for name, kind in vars(types).items()
        if inspect.isclass(kind) and hasattr(kind, "to_dict") and name in SCHEMA.type_map
    }
    document = "".join(f"fragment {name} on {name}{each}" for name, each in fragments.items())
    faults = {error.message for error in validate(SCHEMA, parse(document), max_errors=1_000)}
    assert faults == {f"Fragment '{name}' is never used." for name in fragments}
    assert len(fragments) > 50


def test_every_query_that_needs_no_argument_is_within_the_limits_at_its_defaults(memory):
    memory.remember("Ana moved to Porto in May 2024", session="chat")
    called = 0
    for name, field in SCHEMA.query_type.fields.items():
        required = [a for a in field.args.values() if str(a.type).endswith("!")]
        if name != "memory" and all(each.ast_node.default_value for each in required):
            result = getattr(memory, snake(name))()
            if isinstance(result, client.Pages):
                assert len(result.all()) == result.count(), name
            called += 1
    assert called > 20


@pytest.mark.parametrize("page", ["docs/reference/python.md", "client/README.md"])
def test_the_manual_runs(api, monkeypatch, page):
    monkeypatch.setenv("SYNAPTOME_URL", api.url)
    monkeypatch.setenv("SYNAPTOME_API_KEY", api.key)
    names = {"__name__": "manual"}
    for sample in blocks(page, "python"):
        exec(sample, names)
    assert api.recalled("Porto", scope="users/ana")[0] == "I moved to Porto last spring"


def test_it_imports_nothing_heavy():
    code = "import sys, synaptome_client; print(*{m.split('.')[0] for m in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "spacy", "numpy", "neo4j", "langgraph", "domain"} & set(loaded)


def test_values_come_back_as_they_went(memory):
    metadata = {"snake_case": {"camelCase": [1, None, {"at": "x"}]}, "big": 2**64}
    at = datetime(2024, 3, 1, 9, tzinfo=UTC)
    stored = memory.remember("Zoë left yesterday", at=at, metadata=metadata, tags={"trip"})
    assert (stored.at, stored.metadata, stored.tags) == (at, metadata, ["trip"])
    assert stored.dates[0].start.isoformat() == "2024-02-29"
    assert memory.memory(stored.id) == stored == pickle.loads(pickle.dumps(stored))
    assert stored.to_dict()["dates"][0]["end"].day == 1
    assert memory.memories(filter={"metadata": {"snake_case": {"camelCase": 1}}}).count() == 1
    assert memory.update_memory(stored.id, metadata=None).metadata is None
    assert memory.memory(stored.id).tags == ["trip"]


def test_a_batch_shares_fields_and_leaves_the_callers_inputs_alone(memory):
    own = {"text": "two", "speaker": "Bruno"}
    stored = memory.remember((each for each in ["one", own]), speaker="Ana", wait=False)
    assert [(each.speaker, each.scope) for each in stored] == [("Ana", "home"), ("Bruno", "home")]
    assert own == {"text": "two", "speaker": "Bruno"}
    assert memory.remember("three", scope="", indexed=False).scope == ""
    assert memory.remember([]) == []


def test_a_field_that_was_not_fetched_says_how_to_get_it(memory):
    stored = memory.remember("Ana lives in Porto", include="entities")
    assert [entity.name for entity in stored.entities] == ["Ana", "Porto"]
    with pytest.raises(AttributeError, match=r"Memory\.parent was not fetched"):
        _ = stored.parent
    with pytest.raises(client.InvalidInput, match=r"'signals'.*excerpt"):
        memory.recall("Ana", include=["hits.signals"])


def test_what_a_later_server_adds_is_kept():
    event = types.Event({"type": "DREAMT", "at": "2030-01-01T00:00:00Z", "moodOfDay": {"a": 1}})
    assert (event.type, event.at.year, event.mood_of_day) == ("DREAMT", 2030, {"a": 1})
    error = client.errors.from_graphql({"message": "no", "extensions": {"code": "TOO_SLEEPY"}})
    assert (type(error), error.code) == (client.SynaptomeError, "TOO_SLEEPY")


def test_each_code_of_the_server_has_its_class():
    for kind in (each for each in SynaptomeError.__subclasses__() if hasattr(each, "code")):
        error = client.errors.from_graphql({"message": "no", "extensions": {"code": kind.code}})
        assert type(error) is getattr(client, kind.__name__)


def test_refusals_are_typed_and_name_the_cause(api, memory):
    reader = Synaptome(api.url, memory.create_key(read_only=True).secret)
    for kind, message, call in [
        (client.InvalidInput, "blank", lambda: memory.remember(" ")),
        (client.InvalidInput, "surrogate", lambda: memory.remember("picnic \ud83e")),
        (client.InvalidInput, "colour", lambda: memory.remember("a", colour="red")),
        (client.InvalidInput, "bytes", lambda: memory.remember(b"a")),
        (client.InvalidInput, "JSON", lambda: memory.set_slot("a", float("nan"))),
        (client.InvalidInput, "page_size", lambda: memory.memories(page_size=0).all()),
        (client.NotFound, None, lambda: memory.update_memory("nothing", text="a")),
        (client.Forbidden, None, lambda: reader.remember("a")),
        (client.Unauthenticated, None, lambda: Synaptome(api.url, "syn_wrong").stats()),
        (client.LimitExceeded, None, lambda: memory.recall("a", limit=201)),
    ]:
        with pytest.raises(kind, match=message) as caught:
            call()
    assert caught.value.extensions["maximum"] == 200
    assert api.key not in repr(memory) + repr(memory.memories())


def test_lists_page_in_both_flavours(api, memory):
    texts = [f"note {number}" for number in range(7)]
    memory.remember(texts, session="chat", indexed=False)
    listed = memory.memories(order="OLDEST_FIRST", page_size=3)
    assert [len(page) for page, _ in listed.pages()] == [3, 3, 1]
    assert [each.text for each in listed.take(4)] == texts[:4]
    assert [each.text for each in memory.messages("chat", page_size=2)] == texts
    assert (memory.messages("none").all(), memory.messages("none").count()) == ([], 0)

    async def read():
        async with AsyncSynaptome(api.url, api.key, scope="home") as memory:
            return [each.text async for each in memory.memories(page_size=3)]

    assert asyncio.run(read()) == texts[::-1]


@pytest.fixture
def folder(api, tmp_path):
    """As a server that is running on it leaves it."""
    folder = DataFolder(tmp_path / "data")
    neo4j = dict.fromkeys(["neo4j_uri", "neo4j_user", "neo4j_password", "neo4j_database"], "")
    with folder.claimed():
        folder.announce(RunningServer(pid=os.getpid(), url=api.url, browser_url=None, **neo4j))
        folder.key_file.write_text(f"{api.key}\n")
        yield folder


def test_it_finds_the_local_server(api, folder, tmp_path, monkeypatch):
    api.remember("one", wait=False)
    assert Synaptome(data=folder.path).stats().memories == 1
    (tmp_path / "config.toml").write_text(f"data = '{folder.path}'")
    monkeypatch.setenv("SYNAPTOME_CONFIG", str(tmp_path / "config.toml"))
    assert Synaptome().stats().memories == 1
    assert Synaptome(f"{api.url}/graphql/").stats().memories == 1
    monkeypatch.setenv("SYNAPTOME_API_KEY", api.mint(pin="narrow").key)
    assert Synaptome().current_key().pin == "narrow"


def test_a_missing_server_or_key_is_explained(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("SYNAPTOME_DATA", str(folder.path))
    killed = tmp_path / "killed"
    killed.mkdir()
    (killed / "server.json").write_text((folder.path / "server.json").read_text())
    for message, arguments in [
        ("No key for", {"url": "https://elsewhere.example"}),
        ("not an address", {"url": "localhost:8740", "api_key": "syn_a"}),
        ("characters", {"api_key": "syn_a\nb"}),
        ("blank", {"api_key": ""}),
        ("synaptome serve", {"data": killed}),
        ("synaptome serve", {"data": tmp_path / "absent"}),
    ]:
        with pytest.raises(client.SetupError, match=message):
            Synaptome(**arguments)
