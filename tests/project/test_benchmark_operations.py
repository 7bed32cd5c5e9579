"""No test runs the benchmarks, so a change to the schema could break them unseen."""

import ast
import re
from pathlib import Path

from graphql import build_schema, parse, validate

ROOT = Path(__file__).parents[2]
OPERATION = re.compile(r"(?s)(query|mutation|subscription) ?[({].*\}\s*")


def test_the_benchmarks_operations_are_valid():
    schema = build_schema((ROOT / "schema.graphql").read_text())
    faults, checked = [], 0
    for path in (ROOT / "benchmarks").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        pieces = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        for node in nodes:
            whole = isinstance(node, ast.Constant) and node not in pieces
            if whole and OPERATION.fullmatch(str(node.value)):
                faults += [(path.name, e.message) for e in validate(schema, parse(node.value))]
                checked += 1
    assert faults == []
    assert checked > 15
