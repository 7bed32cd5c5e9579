"""Calls to every operation and MCP tool, made from their types and their arguments' names."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

from graphql import (
    GraphQLField,
    build_schema,
    get_named_type,
    get_nullable_type,
    is_enum_type,
    is_input_object_type,
    is_leaf_type,
    is_list_type,
    is_required_argument,
)

from graphql_api.schema import schema
from synaptome.mcp_api.server import TOOLS

SCHEMA = build_schema(schema.as_str())
WORDS = "Quokka lives in Tasmania"

# Each table is searched for a place, such as "setParent.parentId". The first match holds.
ID_KINDS = {
    r"recallId": ["recall"],
    r"import\w*\.(id|importId)$": ["import"],
    r"fact\w*\.id$|factIds": ["fact"],
    r"(entity|entities)\.into$": ["other entity"],
    r"(entity|entities)\.ids?$|entityIds": ["entity"],
    r"key\w*\.id$": ["key"],
    r"checkpoint\w*\.id$": ["checkpoint"],
    r"procedure\w*\.id$": ["procedure"],
    r"covers": ["message"],
    r"target|parentId": ["other memory"],
    r"": ["memory"],
}
# What `tests.support.transfers.fill` has named. Each is tried, even where the argument is optional.
NAMES = {
    r"(task|scratchpad|checkpoint|workingMemory)\w*\.session$": ["work"],
    r"\.sessions?$|session\.name$": ["chat"],
    r"checkpoint\.name$": ["before"],
    r"procedure\.name$": ["Refund"],
    r"\.(entity|subject)$|(profile|entities)\.name$": ["Ana"],
    r"splitEntity\.names$": ["Windhover"],
    r"\.key$": ["plan"],
    r"^entries\.uri$|folder\.uri$|\.(under|folder)$": ["resources/"],
    r"(document|entry)\.uri$": ["resources/ship.md"],
    r"\.pattern$": ["SKU-[0-9]+"],
    r"\.query$": ["Where does Ana live, and who has a cat? Refund or ship it?"],
    r"\.external_?id$": ["named"],
    r"\.pin$": ["shop"],
}
# What else an operation needs before it succeeds.
NEEDS = {
    r"\.messages\.text$|\.patch\.text$|\.task\.goal$|correctFact\.object$": [WORDS],
    r"pattern\.type$": ["SKU"],
    r"\.rules\.maxCount$": [400],
    r"restoreCheckpoint\.session$": ["work"],
    r"\.verdict$": ["HELPFUL"],
}
_PLAIN = {
    "String": WORDS,
    "JSON": {"words": WORDS},
    "Int": 1,
    "Float": 0.5,
    "Boolean": True,
    "Date": "2025-03-01",
    "DateTime": "2025-03-01T12:00:00Z",
}
_TELLING = ("id", "scope", "text", "name", "label", "cursor")


def looked_up(table, place):
    return next((found for key, found in table.items() if re.search(key, place, re.I)), [])


@dataclass(frozen=True)
class Operation:
    kind: str
    name: str
    field: GraphQLField

    @cached_property
    def document(self):
        """Each argument is a variable. It selects every field of every type that it can reach."""
        arguments = self.field.args
        selection = _selection(get_named_type(self.field.type), set())
        declared = [
            f"${name}: {each.type if is_required_argument(each) else get_nullable_type(each.type)}"
            for name, each in arguments.items()
        ] + ["$nestedScope: String"] * ("$nestedScope" in selection)
        passed = [f"{name}: ${name}" for name in arguments]
        return f"{self.kind} {_listed(declared)} {{ {self.name}{_listed(passed)} {selection} }}"

    @cached_property
    def leaves(self):
        """The type of every argument by its path, through input objects."""
        return dict(_leaves(self.field.args, ()))

    def place(self, path):
        return ".".join((self.name, *path))

    def variables(self, ids, given):
        """The least that is valid, with `given` values by their paths. `ids` are by kind."""
        return self._filled(self.field.args, (), ids, given)

    def values(self, path, ids):
        """Valid ones for a leaf."""
        kind, place = self.leaves[path], self.place(path)
        if kind.name == "ID":
            return [ids[each] for each in looked_up(ID_KINDS, place)]
        if known := looked_up(NEEDS, place) or (kind.name == "String" and looked_up(NAMES, place)):
            return known
        if is_enum_type(kind):
            return list(kind.values)
        assert kind.name in _PLAIN, (
            f"Add a {kind.name} to _PLAIN in tests/support/calls.py, for {place}"
        )
        return [_PLAIN[kind.name]]

    def _filled(self, arguments, above, ids, given):
        needed = [path for path in self.leaves if looked_up(NEEDS, self.place(path))]
        filled = {}
        for name, argument in arguments.items():
            path, kind = (*above, name), get_named_type(argument.type)
            wanted = any(each[: len(path)] == path for each in (*given, *needed))
            if not (wanted or is_required_argument(argument)):
                continue
            if path in given:
                value = given[path]
            elif is_input_object_type(kind):
                value = self._filled(kind.fields, path, ids, given)
            else:
                value = self.values(path, ids)[0]
            bare = is_list_type(get_nullable_type(argument.type)) and not isinstance(value, list)
            filled[name] = [value] if bare else value
        return filled


def _listed(items):
    return f"({', '.join(items)})" if items else ""


def _leaves(arguments, above):
    for name, argument in arguments.items():
        kind = get_named_type(argument.type)
        if is_input_object_type(kind):
            yield from _leaves(kind.fields, (*above, name))
        else:
            yield (*above, name), kind


def _selection(kind, seen):
    """A type that comes again only says which one it is."""
    if is_leaf_type(kind):
        return ""
    if kind.name in seen and not kind.fields.keys() & {"nodes", "endCursor"}:
        return f"{{ {' '.join(name for name in _TELLING if name in kind.fields) or '__typename'} }}"
    seen.add(kind.name)
    fields = []
    for name, field in kind.fields.items():
        needy = any(map(is_required_argument, field.args.values()))
        assert not needy, (
            f"Give {kind.name}.{name} its arguments in _selection in tests/support/calls.py"
        )
        passed = [f"{size}: 2" for size in ("first", "limit") if size in field.args]
        passed += ["scope: $nestedScope"] * ("scope" in field.args)
        fields.append(f"{name}{_listed(passed)} {_selection(get_named_type(field.type), seen)}")
    return f"{{ {' '.join(fields)} }}"


QUERIES, MUTATIONS, SUBSCRIPTIONS = (
    [Operation(kind, *each) for each in getattr(SCHEMA, f"{kind}_type").fields.items()]
    for kind in ("query", "mutation", "subscription")
)
TOOL_SCHEMAS = {name: tool.listing().input_schema for name, tool in TOOLS.items()}


def tool_arguments(tool, ids):
    """The least that is valid, and then that with each id or name that the tool may be given."""
    inputs = TOOL_SCHEMAS[tool]
    least, optional = {}, {}
    for name, shape in inputs["properties"].items():
        named = [ids["memory"]] if name in ("id", "ids") else looked_up(NAMES, f"{tool}.{name}")
        if name in inputs.get("required", ()):
            assert named or shape["type"] == "string", f"Add {tool}.{name} to NAMES in calls.py"
            least[name] = (named or shape.get("enum") or [WORDS])[0]
        elif named:
            optional[name] = named[0]
    return [least, *(least | {name: value} for name, value in optional.items())]


def call_tool(api, scope, tool, arguments):
    """JSON-RPC's whole reply. The SDK's client would refuse to send what some tests do."""
    call = {"name": tool, "arguments": arguments}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    headers = {
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "X-Synaptome-Scope": scope,
    }
    return api.http.post("/mcp", content=body, headers=headers).json()
