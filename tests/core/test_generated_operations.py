"""Operations and tool calls made from the schemas: never INTERNAL, and never a hang."""

from types import SimpleNamespace

import pytest
from graphql import Visitor, is_enum_type, print_ast, visit
from hypothesis import given, note
from hypothesis import strategies as st
from hypothesis_graphql import Mode, from_schema, nodes
from mcp.types import INVALID_PARAMS, PARSE_ERROR

from tests.support import hostile
from tests.support.calls import (
    MUTATIONS,
    QUERIES,
    SCHEMA,
    TOOL_SCHEMAS,
    WORDS,
    call_tool,
    tool_arguments,
)
from tests.support.harness import START
from tests.support.holdings import HOME, cursors_of, furnish
from tests.support.hostile import examples

# They would leave later calls nothing to work on.
_SWEEPING = {"everything", "pattern", "olderThanDays", "importanceBelow", "filter", "entity"}
_SERVERS_FAULT = {"INTERNAL", "UNAVAILABLE"}


@pytest.fixture(scope="module")
def tenant(server):
    server.clock.now = START
    api = server.new_tenant()
    ids = furnish(api, server.clock)
    cursors = {name: each for name, each in cursors_of(api, ids).items() if each}
    yield SimpleNamespace(api=api, ids=ids, cursors=cursors)
    # Whatever was accepted can also be worked on, exported and erased.
    api.maintain(scope="", reach="SUBTREE", cycle="HEAVY")
    assert '"record":"end"' in api.http.get("/export?reach=subtree").text
    api.erase(scope="", reach="SUBTREE", everything=True)


def check(reply):
    assert reply.status_code < 500, reply.text
    for error in reply.json().get("errors", ()):
        assert error["extensions"]["code"] not in _SERVERS_FAULT, error


def odd_values(operation, path, tenant):
    kind = operation.leaves[path]
    if is_enum_type(kind):
        return list(kind.values)
    if path == ("after",) and operation.name in tenant.cursors:
        return hostile.forged(tenant.cursors[operation.name])
    assert kind.name in hostile.VALUES, f"Add some {kind.name} values to tests/support/hostile.py"
    return hostile.VALUES[kind.name]


def send(tenant, operation, odd):
    given = {("scope",): HOME} | odd
    if operation.name in ("erase", "prune") and _SWEEPING & {path[0] for path in odd}:
        given["dryRun",] = True
    check(tenant.api.post(operation.document, **operation.variables(tenant.ids, given)))


@examples(150)
@given(st.randoms(use_true_random=True))
def test_a_valid_call_with_a_few_odd_values(tenant, chance):
    """Wholly random arguments seldom get past the first check, and no literal can hold a NaN."""
    operation, _ = chance.choice([(o, path) for o in QUERIES + MUTATIONS for path in o.leaves])
    paths = chance.choices(list(operation.leaves), k=chance.randint(1, 3))
    odd = {path: chance.choice(odd_values(operation, path, tenant)) for path in paths}
    note(f"{operation.name} {odd!a}")
    send(tenant, operation, odd)


def test_every_time_may_be_in_the_first_year_at_the_widest_offset(tenant):
    """Neo4j takes no offset past 18 hours. The fixture then exports what was stored."""
    for operation in QUERIES + MUTATIONS:
        for path, kind in operation.leaves.items():
            if kind.name == "DateTime":
                send(tenant, operation, {path: "0001-01-01T23:59:00+23:59"})


class Plausible(Visitor):
    """Gives a generated operation a scope that has data, a short page, and a forged cursor."""

    def __init__(self, chance, tenant):
        super().__init__()
        cursor = chance.choice(hostile.forged(chance.choice(list(tenant.cursors.values()))))
        self._values = {
            "scope": nodes.String(HOME),
            "first": nodes.Int(3),
            "limit": nodes.Int(3),
            "after": chance.choice([nodes.Null, nodes.Null, nodes.String(cursor)]),
        }

    def leave_argument(self, node, *_):
        value = self._values.get(node.name.value)
        return value and type(node)(name=node.name, value=value)


@pytest.mark.parametrize("mode", Mode)
def test_generated_operations(tenant, mode):
    def strings(*values):
        return st.sampled_from([each for each in values if isinstance(each, str)]).map(nodes.String)

    encodable = [text for text in hostile.TEXTS if text.encode(errors="ignore").decode() == text]
    scalars = {
        "String": strings(WORDS, "chat", "Ana") | strings(*encodable) | st.text().map(nodes.String),
        "ID": strings(*tenant.ids.values()) | strings(*encodable),
        "Float": (st.floats(0, 1) | st.floats(allow_nan=False, allow_infinity=False)).map(
            nodes.Float
        ),
        "DateTime": strings(*hostile.TIMES) | st.datetimes().map(nodes.String),
        "Date": st.dates().map(nodes.String),
        "JSON": strings(*encodable) | st.integers().map(nodes.Int) | st.just(nodes.Object([])),
    }

    @examples(50 if mode is Mode.POSITIVE else 15)
    @given(
        from_schema(SCHEMA, custom_scalars=scalars, mode=mode, print_ast=lambda d: d), st.randoms()
    )
    def run(document, chance):
        text = print_ast(visit(document, Plausible(chance, tenant)))
        note(text)
        check(tenant.api.post(text))

    run()


@examples(100)
@given(st.randoms(use_true_random=True))
def test_a_tool_call_with_a_few_odd_values(tenant, chance):
    tool = chance.choice(sorted(TOOL_SCHEMAS))
    arguments = chance.choice(tool_arguments(tool, tenant.ids))
    shapes = TOOL_SCHEMAS[tool]["properties"] or {"unknown": {"type": "string"}}
    for name in chance.choices(list(shapes), k=chance.randint(1, 2)):
        likely = {"integer": "Int", "number": "Float"}.get(shapes[name]["type"], "String")
        kind = chance.choice([likely, likely, "DateTime", "JSON"])
        arguments |= {name: chance.choice(hostile.VALUES[kind])}
    note(f"{tool} {arguments!a}")
    reply = call_tool(tenant.api, HOME, tool, arguments)
    if "error" in reply:
        assert reply["error"]["code"] in (PARSE_ERROR, INVALID_PARAMS), reply
    else:
        assert reply["result"]["content"][0]["text"].partition(":")[0] not in _SERVERS_FAULT
