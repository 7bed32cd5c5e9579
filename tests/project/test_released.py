"""A program written against the last release keeps working."""

import pytest
from graphql import build_schema, find_breaking_changes, find_dangerous_changes
from graphql.utilities import DangerousChangeType

from scripts.record_release import (
    RELEASED,
    ROOT,
    breaking_changes,
    current_surface,
    released_surface,
)


def schema_changes(released, current):
    """A changed default breaks whoever left the argument out."""
    old, new = build_schema(released), build_schema(current)
    defaults = [
        change
        for change in find_dangerous_changes(old, new)
        if change.type is DangerousChangeType.ARG_DEFAULT_VALUE_CHANGE
    ]
    return [change.description for change in [*find_breaking_changes(old, new), *defaults]]


def test_the_schema_only_grows():
    texts = [(folder / "schema.graphql").read_text() for folder in (RELEASED, ROOT)]
    assert schema_changes(*texts) == []


def test_no_route_tool_command_setting_or_client_name_goes():
    released = released_surface()
    assert {owner.split()[0] for owner in released} >= {"route", "tool", "command", "client"}
    assert "model" in released["settings embedder"]
    assert breaking_changes(released, current_surface()) == []


@pytest.mark.parametrize(
    ("fields", "breaks"),
    [("a(n: Int = 1, m: Int): Int! b: Int", False), ("b: Int", True), ("a(n: Int = 2): Int", True)],
)
def test_the_check_of_the_schema_sees_a_break(fields, breaks):
    changes = schema_changes("type Query { a(n: Int = 1): Int }", f"type Query {{ {fields} }}")
    assert bool(changes) == breaks


@pytest.mark.parametrize(
    ("current", "changes"),
    [
        ({"tool": ["query", "limit", "more"], "other": ["x!"]}, []),
        ({}, ["tool is gone"]),
        ({"tool": ["query!"]}, ["tool lost limit"]),
        ({"tool": ["query!", "limit!"]}, ["tool now needs limit!"]),
    ],
)
def test_the_check_of_the_rest_sees_a_break(current, changes):
    assert breaking_changes({"tool": ["query!", "limit"]}, current) == changes
