import re

import pytest

from domain.core.errors import SetupError
from graph.core.queries import batches, named_queries
from graph.core.queries import migrations as statements
from graph.operations import migrations
from tests.support.plans import operators

SCANS = ("AllNodesScan", "LabelScan", "LabelsScan", "IndexScan", "TypeScan", "AllRelationshipsScan")
PARTS = {part for parts in batches().values() for part in parts}
"""Each is planned with its batch."""


@pytest.mark.parametrize("name", sorted(named_queries().keys() - PARTS))
def test_a_query_compiles_and_scans_no_label(server, name):
    plan = server.run(server.resources.database.plan(name))
    scans = [operator for operator in operators(plan) if operator.endswith(SCANS)]
    assert not scans or "// admin:" in named_queries()[name]


def test_the_check_sees_a_scan(server):
    plan = server.run(server.resources.database.plan("list_tenants"))
    assert any(operator.endswith(SCANS) for operator in operators(plan))


@pytest.mark.parametrize(
    ("copy", "spelling"),
    [
        (
            r"\w+\(\w+ IN \$facets.*?\)\)",
            "all(group IN $facets WHERE any(facet IN group WHERE facet IN m.facets))",
        ),
        (r"\w+\(\w+ IN \$excluded.*?\)", "none(facet IN $excluded WHERE facet IN m.facets)"),
    ],
    ids=["facets", "excluded"],
)
def test_what_queries_repeat_is_spelt_alike(copy, spelling):
    """They share no fragments, so that each runs in Neo4j Browser as it stands."""
    assert set(re.findall(copy, "".join(named_queries().values()))) == {spelling}


def test_a_query_that_takes_a_filter_applies_all_of_it():
    for name, text in named_queries().items():
        assert text.count("IN $facets") == text.count("IN $excluded"), name


def test_migrations_are_numbered_and_repeatable(api, server):
    api.remember("It survives")
    assert list(statements()) == list(range(1, migrations.FORMAT + 1))
    server.cypher("MATCH (store:Store) SET store.format = 0")
    server.run(migrations.migrate(server.resources.database))
    assert server.run(migrations.stored_format(server.resources.database)) == migrations.FORMAT
    assert api.recalled("survives") == ["It survives"]


def test_a_newer_format_is_refused(server):
    server.cypher("MATCH (store:Store) SET store.format = store.format + 1")
    try:
        with pytest.raises(SetupError, match="Upgrade Synaptome"):
            server.run(migrations.migrate(server.resources.database))
    finally:
        server.cypher("MATCH (store:Store) SET store.format = store.format - 1")


@pytest.mark.parametrize("version", ["4.4.40", "5.26.0", "2025.12.1", "2026.05.0"])
def test_an_old_neo4j_is_told_the_version_it_needs(version):
    with pytest.raises(SetupError, match=rf"{version}.* 2026\.06 or later"):
        migrations.check_version(version)


def test_every_node_has_a_caption(api, server):
    (stored,) = api.remember({"text": "Ana lives in Porto", "session": "s"})
    api.update(stored["id"], tags=["revised"])
    bare = server.cypher(
        "MATCH (n) WHERE coalesce(n.caption, n.name, n.text, n.type) IS NULL RETURN labels(n)"
    )
    assert bare == []
