import re
import zipfile
from urllib.parse import parse_qs, urlsplit

import pytest

from domain.knowledge.lineage import Relation
from synaptome.cli.browser import saved_queries
from tests.support.commands import announced, command, printed
from tests.support.harness import START, said, together
from tests.support.samples import ROOT, blocks

PAGE = "docs/reference/explorer.md"
LOCAL = "http://127.0.0.1:20002/browser/?dbms=bolt://neo4j@127.0.0.1:20001"
STYLE = (ROOT / "cypher/explore/synaptome.grass").read_text()
RULES = dict(re.findall(r"^([\w.]+) \{ (.*) \}$", STYLE, re.M))
SHOWN = {
    "changed-facts": "'was': 'Ana lives_in Ghent'.*'now': \\['Ana lives_in Porto'",
    "conversation": "Ghent",
    "entity-history": "Ana lives_in Ghent.*Ana lives_in Porto",
    "entity-neighbourhood": "Porto",
    "fact-sources": "Porto",
    "fading-associations": "Porto",
    "feedback": "Where does Ana live",
    "hubs": "^.{0,20}'Ana'",
    "lineage-chain": "The disk filled up",
    "orphans": "Hermit",
    "revisions": "'was': 'The disk filled', 'now': 'The disk filled up'",
    "scopes": "'memories': 6",
    "strongest-associations": "Porto",
}


@pytest.fixture(scope="module")
def tenant(server):
    server.clock.now = START
    api = server.new_tenant()
    turn = {"speaker": "Ana", "session": "chat"}
    api.remember(
        said("I live in Ghent", "2023-05-01", **turn),
        said("Ana moved to Porto yesterday", "2025-03-02", **turn),
        said("The disk filled", "2025-04-01"),
        said("The build failed", "2025-04-02"),
        said("Old logs were deleted", "2025-04-03"),
        together("Hermit"),
    )
    api.update("The disk filled", text="The disk filled up")
    link = "mutation ($a: ID!, $how: LinkRelation!, $b: ID!) { addLink(sourceId: $a, relation: $how, targetId: $b) { depth } }"
    api(link, a="The disk filled", how="CAUSED", b="The build failed")
    api(link, a="The build failed", how="RESOLVED_BY", b="Old logs were deleted")
    api.feedback("HELPFUL", ["Ana moved to Porto yesterday"], query="Where does Ana live?")
    return api.tenant


@pytest.fixture
def opened(monkeypatch):
    """The addresses that a web browser was asked to open."""
    addresses = []
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", lambda address: not addresses.append(address))
    return addresses


def spelt_out(value):
    """With the nodes of paths, which their own text leaves out."""
    if isinstance(value, dict):
        return {key: spelt_out(each) for key, each in value.items()}
    return (
        list(map(spelt_out, value)) if isinstance(value, list) else getattr(value, "nodes", value)
    )


@pytest.mark.parametrize("name", saved_queries())
def test_a_saved_query_finds_what_it_is_for(server, tenant, name):
    query = saved_queries()[name]
    assert server.cypher(query)
    rows = server.cypher(
        query.replace("'' AS within", f"'{tenant}/' AS within").replace(
            ":Tenant)", f":Tenant {{id: '{tenant}'}})"
        )
    )
    assert re.search(SHOWN[name], str(spelt_out(rows)))
    assert f"| `{name}` |" in (ROOT / PAGE).read_text()


def test_the_style_sheet_covers_every_label_and_relationship():
    code = re.sub("//.*", "", "".join(file.read_text() for file in ROOT.glob("cypher/**/*.cypher")))
    labels = re.findall(r"\(\w*:([A-Z][a-z]\w+)", code)
    types = "|".join(re.findall(r"\[\w*:([A-Z_|]+)\b", code)).split("|")
    assert set(RULES) == {
        *("node", "relationship"),
        *(f"node.{label}" for label in labels),
        *(f"relationship.{type}" for type in (*types, *(each.value for each in Relation))),
    }


def test_the_style_sheet_is_what_the_browser_parses():
    """It knows no comments or lists of selectors, and drops a value with a colon in it."""
    assert len(RULES) == len(list(filter(None, STYLE.splitlines())))
    for body in RULES.values():
        assert re.fullmatch(r'(?:[a-z-]+: (?:#[0-9A-F]{6}|\d+px|"[\w{}<>]+"); ?)+', body)


def test_every_node_gets_a_caption(server, tenant):
    nodes = server.cypher(
        "MATCH (n) WHERE n.scope STARTS WITH $tenant OR n.key STARTS WITH $tenant OR $tenant IN [n.tenant, n.id] "
        "RETURN DISTINCT labels(n)[0] AS label, keys(n) AS keys",
        tenant=tenant,
    )
    assert len({node["label"] for node in nodes}) > 10
    for node in nodes:
        assert set(re.findall(r"\{(\w+)\}", RULES[f"node.{node['label']}"])) & set(node["keys"])


def test_it_opens_the_browser_and_gives_the_password(api, tmp_path, opened):
    with announced(tmp_path, api, LOCAL):
        shown = printed("browser", "orphans", "--data", tmp_path)
        printed("browser", "--no-open", "--data", tmp_path)
        assert command("browser", "typo", "--data", tmp_path).status == 2
    (address,) = opened
    assert address.startswith(LOCAL)
    assert parse_qs(urlsplit(address).query)["arg"] == [saved_queries()["orphans"]]
    assert ("open-sesame" in shown, "open-sesame" in address) == (True, False)
    assert (tmp_path / "browser/synaptome.grass").read_text() == STYLE
    with zipfile.ZipFile(tmp_path / "browser/queries.zip") as archive:
        assert archive.namelist() == [f"Synaptome/{name}.cypher" for name in SHOWN]


def test_with_no_display_it_says_how_to_tunnel(api, tmp_path, opened, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    with announced(tmp_path, api, LOCAL):
        ran = command("browser", "--data", tmp_path)
    assert (ran.status, opened, LOCAL in ran.out) == (0, [], True)
    assert "-L 20002:127.0.0.1:20002 -L 20001:127.0.0.1:20001" in ran.err


def test_with_another_neo4j_it_opens_no_guess_and_prints_no_password(
    api, tmp_path, opened, monkeypatch
):
    with announced(tmp_path, api):
        assert "open-sesame" not in printed("browser", "--data", tmp_path)
    assert command("browser", "--data", tmp_path).status == 9
    monkeypatch.setenv("SYNAPTOME_NEO4J_URI", "neo4j+s://db.example:7687")
    ran = command("browser", "--data", tmp_path)
    assert ran.out.startswith(
        "http://db.example:7474/browser/?dbms=neo4j%2Bs://neo4j@db.example:7687"
    )
    assert (opened, "--browser-url" in ran.err) == ([], True)


def test_the_manuals_samples(api, server, tenant, tmp_path, opened):
    with announced(tmp_path, api, LOCAL):
        for line in blocks(PAGE, "sh"):
            printed(*line.split()[1:], "--data", tmp_path)
    assert [urlsplit(address).port for address in opened] == [20002, 20002, 7474]
    assert all(map(server.cypher, blocks(PAGE, "cypher")))
