import pytest

from domain.knowledge.entities import Mention
from extraction.validators import installed_validators
from services.memories.pending import finish_pending

MERGE = (
    "mutation ($ids: [ID!]!, $into: ID!) { mergeEntities(ids: $ids, into: $into) { name aliases } }"
)
SPLIT = "mutation ($id: ID!, $names: [String!]!) { splitEntity(id: $id, names: $names) { name } }"


def id_of(api, name):
    (entity,) = api.entities("id", name=name)
    return entity["id"]


def test_an_alias_lasts_only_while_it_is_clear(api):
    api.remember("Mel likes pottery", "Melanie lives in Leeds")
    assert api.entities(name="mel") == [{"name": "Melanie", "aliases": ["Mel"]}]
    assert api.facts() == ["Melanie likes pottery", "Melanie lives_in Leeds"]
    (melissa,) = api.remember("Melissa speaks Greek")
    assert api.facts(subject="Mel") == ["Mel likes pottery"]
    api.erase(ids=[melissa["id"]])
    assert api.facts(subject="Mel") == ["Melanie likes pottery", "Melanie lives_in Leeds"]


def test_you_is_the_other_party_whenever_they_turn_up(api):
    def turn(speaker, text):
        return api.remember({"speaker": speaker, "text": text, "session": "s"})[0]

    def mentioned():
        return {
            e["name"]
            for e in api.memory(first["id"], "entities { nodes { name } }")["entities"]["nodes"]
        }

    first = turn("Ana", "You live in Leeds, and your dog is lovely.")
    assert "Ben" not in mentioned()
    turn("Ben", "Yes.")
    assert "Ben" in mentioned()
    third = turn("Cleo", "Hello.")
    assert "Ben" not in mentioned()
    api.erase(ids=[third["id"]])
    assert "Ben" in mentioned()


def test_two_scopes_have_their_own_entities(api):
    for scope in ("a", "b"):
        api.remember("Alice lives in Leeds", scope=scope)
    assert api.entities("id", name="alice", scope="a") != api.entities(
        "id", name="alice", scope="b"
    )


def test_merging_and_splitting_last(api, refused):
    api.remember("Bruno lives in Ghent", "Zorro moved to Porto")
    merged = api(MERGE, ids=[id_of(api, "Zorro")], into=id_of(api, "Bruno"))
    assert merged == {"name": "Bruno", "aliases": ["Zorro"]}
    api.remember("Zorro speaks Greek")
    assert api.facts() == ["Bruno lives_in Porto", "Bruno speaks Greek"]
    with refused("INVALID_INPUT", "not all"):
        api(SPLIT, id=id_of(api, "Bruno"), names=["Bruno", "Zorro"])
    assert api(SPLIT, id=id_of(api, "Bruno"), names=["bruno"]) == [
        {"name": "Zorro"},
        {"name": "Bruno"},
    ]
    assert api.facts() == ["Bruno lives_in Ghent", "Zorro lives_in Porto", "Zorro speaks Greek"]


def test_a_split_outranks_an_alias(api):
    api.remember("Mel likes pottery", "Melanie lives in Leeds")
    api(SPLIT, id=id_of(api, "Mel"), names=["Mel"])
    api.remember("Mel speaks Greek")
    assert api.facts(subject="Melanie") == ["Melanie lives_in Leeds"]


def test_given_entities_follow_their_memory(api):
    (stored,) = api.remember(
        {"text": "It shipped", "entities": [{"name": "Apollo", "type": "PROJECT"}]}
    )
    assert api.entities("name type") == [{"name": "Apollo", "type": "PROJECT"}]
    api.update(stored["id"], entities=[])
    assert api.entities() == []


def test_a_pattern_finds_entities_in_old_and_new_memories(api, server, refused):
    def tickets():
        server.run(finish_pending(server.resources))
        return [e["name"] for e in api.entities("name type", scope="a/b") if e["type"] == "TICKET"]

    add = 'mutation ($p: String!) { addEntityPattern(scope: "a", pattern: $p, type: "TICKET") { pending } }'
    api.remember("closed t17 today", "nothing here", scope="a/b")
    assert api(add, p=r"\bt\d+") == {"pending": 1}
    api.remember("opened t18", scope="a/b")
    assert tickets() == ["t17", "t18"]
    api(
        'mutation ($p: String!) { removeEntityPattern(scope: "a", pattern: $p) { pending } }',
        p=r"\bt\d+",
    )
    assert tickets() == []
    for bad in ("(", r"(a)\1", "x*"):
        with refused("INVALID_INPUT", "pattern"):
            api(add, p=bad)


def no_bruno(item, text):
    return not (isinstance(item, Mention) and item.name == "Bruno")


def test_a_validator_is_loaded_by_entry_point_and_can_veto(api, server, tmp_path, monkeypatch):
    package = tmp_path / "veto-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: veto\nVersion: 1\n")
    (package / "entry_points.txt").write_text(
        f"[synaptome.validators]\nveto = {__name__}:no_bruno\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(server.resources.analyser, "validators", installed_validators())
    api.remember("Bruno lives in Ghent", "Odile speaks Greek")
    assert (api.facts(), api.entities(name="Bruno")) == (["Odile speaks Greek"], [])


def test_credentials_are_redacted_before_anything_is_stored(api, server):
    token, password = "ghp_" + "a1B2c3D4e5F6" * 3, "hunter2-Zx9!qq"
    memory = {
        "text": f"Deploy with {token} today",
        "metadata": {"db": {"password": password}, "n": 1},
    }
    (stored,) = api.remember(memory, fields="id text metadata")
    api.update(stored["id"], tags=[token], change={"reason": f"rotated {token}"})
    api.assert_fact("CI", "uses", token)
    assert stored["text"] == "Deploy with [REDACTED] today"
    assert stored["metadata"] == {"db": {"password": "[REDACTED]"}, "n": 1}
    assert "a1b2c3" not in server.everything_of(api)


@pytest.mark.parametrize("text", ["明天下午三点在东京开会", "Собака спит на диване", "🙂"])
def test_text_in_another_language_is_stored_whole(api, text):
    assert api.remember(text, fields="pending") == [{"pending": False}]
    assert api.recalled(text) == [text]


def test_a_name_that_grows_when_normalised_is_stored(api):
    name = "ﷺ" * 512
    api.remember({"text": "I agree", "speaker": name, "entities": [{"name": f"{name[1:]}x"}]})
    assert api.entities("name", name=name) == [{"name": name}]
