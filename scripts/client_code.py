"""The schema as Python source, for write_client.py, which then formats it."""

import runpy
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphql import (
    GraphQLSchema,
    get_named_type,
    get_nullable_type,
    is_enum_type,
    is_input_object_type,
    is_leaf_type,
    is_list_type,
    is_non_null_type,
    is_required_argument,
    is_required_input_field,
    value_from_ast_untyped,
)

PACKAGE = Path(__file__).parent.parent / "client" / "synaptome_client"

# Importing it would import the very code that is being written.
snake = runpy.run_path(str(PACKAGE / "_names.py"))["snake"]

_SCALARS = {"String": "str", "ID": "str", "Int": "int", "Float": "float", "Boolean": "bool"}
_READ = _SCALARS | {"JSON": "Any", "Date": "date", "DateTime": "datetime", "Time": "str"}
_GIVEN = _READ | {"Date": "date | str", "DateTime": "datetime | str"}
_BY_HAND = ("mutation remember",)
_COSTLY = ("explain", "totalCount", "Entry.text")
_ITEMS = {"Recall": "hits", "SummarySearch": "hits", "RememberResult": "memories"}
_PAGE_SIZE = 100
_IMPORTS = """
from __future__ import annotations
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Literal, Required, TypedDict, Unpack
"""


def enums(schema: GraphQLSchema) -> str:
    lines = ['"""The enums. A later server may send values that aren\'t listed."""', _IMPORTS]
    lines += [
        f"{kind.name} = Literal{list(kind.values)}" for kind in _types(schema) if is_enum_type(kind)
    ]
    return "\n".join(lines)


def inputs(schema: GraphQLSchema) -> str:
    spread = {"MemoryInput"} | {
        get_named_type(argument.type).name
        for _, field in _operations(schema)
        for argument in field.args.values()
        if _is_spread(argument)
    }
    lines = ['"""The inputs, which are plain dictionaries."""', _IMPORTS, _importing(schema)]
    for kind in filter(is_input_object_type, _types(schema)):
        required, optional = [], []
        for name, field in kind.fields.items():
            hint = _hint(field.type, given=True)
            if is_required_input_field(field):
                required.append(f"    {snake(name)}: Required[{hint}]")
            else:
                optional.append(f"    {snake(name)}: {hint}")
        base = "TypedDict"
        if kind.name in spread and _keywords_of(kind) != kind.name:
            base = _keywords_of(kind)
            about = _docstring(f"What is optional in {kind.name}, as keyword arguments.", 1)
            lines += [f"class {base}(TypedDict, total=False):", about, *optional]
            optional = []
        lines += [f"class {kind.name}({base}, total=False):", _docstring(kind.description, 1)]
        lines += required + optional
    return "\n".join(lines)


def results(schema: GraphQLSchema) -> str:
    lines = ['"""The results. schema.graphql describes each field."""', _IMPORTS]
    lines += [
        _importing(schema),
        "from synaptome_client._results import Listing, OnRequest, Result",
    ]
    for kind in _result_types(schema):
        items = "nodes" if _is_connection(kind) else _ITEMS.get(kind.name)
        base = f'Listing["{get_named_type(kind.fields[items].type)}"]' if items else "Result"
        lines += [f"class {kind.name}({base}):", _docstring(kind.description, 1)]
        lines += [f'    _items = "{items}"'] if items else []
        for name, field in _fields(kind):
            hint = _hint(field.type)
            hint = f"OnRequest[{hint}]" if _is_on_request(kind, name, field) else hint
            lines.append(f"    {snake(name)}: {hint}")
    return "\n".join(lines)


def operations(schema: GraphQLSchema) -> str:
    holders = [kind.fields for kind in _types(schema) if is_input_object_type(kind)]
    holders += [field.args for _, field in _operations(schema)]
    named = [(name, get_named_type(each.type)) for held in holders for name, each in held.items()]
    json_fields = {name for name, kind in named if kind.name == "JSON"}
    if both := json_fields & {name for name, kind in named if is_input_object_type(kind)}:
        raise ValueError(f"The client tells JSON by its name, and {both} are also input objects")
    arguments = {
        operation: {name: str(argument.type) for name, argument in field.args.items()}
        for operation, field in _operations(schema)
    }
    return "\n".join(
        [
            '"""The type of each argument, and the names that hold callers\' own JSON."""',
            "# ruff: noqa: E501",
            f"JSON_FIELDS = {tuple(sorted(json_fields))}",
            "ARGUMENTS: dict[str, dict[str, str]] = {",
            *(f'    "{name}": {types},'.replace("'", '"') for name, types in arguments.items()),
            "}  # fmt: skip",
        ]
    )


def methods(schema: GraphQLSchema) -> str:
    given = [kind for kind in _types(schema) if is_input_object_type(kind)]
    input_names = {name for kind in given for name in (kind.name, _keywords_of(kind))}
    result_names = [kind.name for kind in _result_types(schema)]
    lines = [
        '"""A method for each field of the API. schema.graphql describes each argument."""',
        '# mypy: disable-error-code="no-any-return"',
        _IMPORTS,
        _importing(schema),
        f"from synaptome_client._generated.inputs import {', '.join(sorted(input_names))}",
        f"from synaptome_client._generated.results import {', '.join(result_names)}",
        "from synaptome_client._async.base import AsyncBase",
        "from synaptome_client._async.pages import AsyncPages",
        "from synaptome_client._async.subscription import AsyncSubscription",
        "class AsyncApi(AsyncBase):",
    ]
    lines += [_method(*each) for each in _operations(schema) if each[0] not in _BY_HAND]
    return "\n".join(lines)


def _method(operation: str, field: Any) -> str:
    kind, name = operation.split()
    result = get_named_type(field.type)
    paged = kind == "query" and _is_connection(result)
    parameters, given = _parameters(field, paged)
    define, name, returns = "async def", snake(name), _hint(field.type)
    call = f'await self._call("{operation}", {returns}, {given})'
    if paged:
        item = get_named_type(result.fields["nodes"].type)
        define, returns = "def", f"AsyncPages[{item}]"
        call = f'self._list("{operation}", {item}, {given})'
    elif kind == "subscription":
        define, name, returns = "def", f"watch_{name}", f"AsyncSubscription[{result}]"
        call = f'self._watch("{operation}", {result}, {given})'
    head = f"    {define} {name}({parameters}) -> {returns}:"
    return f"{head}\n{_docstring(field.description, 2)}\n        return {call}"


def _parameters(field: Any, paged: bool) -> tuple[str, str]:
    """A method's parameters, and the expression that gathers its arguments from them."""
    positional, keywords, rest, given = ["self"], [], [], "locals()"
    for name, argument in field.args.items():
        kind, hint = get_named_type(argument.type), _hint(argument.type, given=True)
        if _is_spread(argument):
            needed = {snake(n): f for n, f in kind.fields.items() if is_required_input_field(f)}
            positional += [f"{n}: {_hint(f.type, given=True)}" for n, f in needed.items()]
            rest = [f"**fields: Unpack[{_keywords_of(kind)}]"]
            gathered = "".join(f'"{each}": {each}, ' for each in needed)
            given += f' | {{"{snake(name)}": {f"{{{gathered}**fields}}" if needed else "fields"}}}'
        elif paged and name == "first":
            keywords.append(f"page_size: int = {_PAGE_SIZE}")
        elif is_required_argument(argument):
            positional.append(f"{snake(name)}: {hint}")
        else:
            # `memory(id)` reads better than `memory(id=id)`.
            place = positional if name == "id" and name == next(iter(field.args)) else keywords
            place.append(f"{snake(name)}: {hint} = {_default(argument)!r}")
    result = get_named_type(field.type)
    if _has_more(get_named_type(result.fields["nodes"].type) if paged else result):
        keywords.append("include: Sequence[str] = ()")
    return ", ".join(positional + (["*", *keywords] if keywords else []) + rest), given


def _default(argument: Any) -> object:
    written = argument.ast_node.default_value
    value = written and value_from_ast_untyped(written)
    return tuple(value) if isinstance(value, list) else value


def _hint(kind: Any, given: bool = False) -> str:
    inner = get_nullable_type(kind)
    if is_list_type(inner):
        hint = f"{'Sequence' if given else 'list'}[{_hint(inner.of_type, given)}]"
    else:
        hint = (_GIVEN if given else _READ).get(inner.name, inner.name)
    return hint if is_non_null_type(kind) or hint == "Any" else f"{hint} | None"


def _is_on_request(owner: Any, name: str, field: Any) -> bool:
    """What is costly, and links to other things, which would lead in circles."""
    kind = get_named_type(field.type)
    if name in _COSTLY or f"{owner.name}.{name}" in _COSTLY:
        return True
    if is_leaf_type(kind):
        return False
    return (
        bool(field.args)
        or kind is owner
        or ("id" in kind.fields and not is_non_null_type(field.type))
    )


def _has_more(kind: Any) -> bool:
    return not is_leaf_type(kind) and any(
        _is_on_request(kind, name, field) or _has_more(get_named_type(field.type))
        for name, field in _fields(kind)
    )


def _is_connection(kind: Any) -> bool:
    return bool(kind.name.endswith("Connection"))


def _is_spread(argument: Any) -> bool:
    """Whether it is an input object whose fields become the method's own parameters."""
    return is_required_argument(argument) and is_input_object_type(argument.type.of_type)


def _keywords_of(kind: Any) -> str:
    split = any(map(is_required_input_field, kind.fields.values()))
    return f"{kind.name.removesuffix('Input')}Fields" if split else str(kind.name)


def _fields(kind: Any) -> Iterator[tuple[str, Any]]:
    """Those that can be selected without arguments. A connection's edges only repeat its nodes."""
    for name, field in kind.fields.items():
        repeats = name == "edges" and _is_connection(kind)
        if not (repeats or any(map(is_required_argument, field.args.values()))):
            yield name, field


def _result_types(schema: GraphQLSchema) -> list[Any]:
    found: dict[str, Any] = {}
    waiting = []
    for operation, field in _operations(schema):
        kind = get_named_type(field.type)
        paged = operation.startswith("query") and _is_connection(kind)
        waiting.append(kind.fields["nodes"] if paged else field)
    while waiting:
        kind = get_named_type(waiting.pop().type)
        if not is_leaf_type(kind) and kind.name not in found:
            found[kind.name] = kind
            waiting += [field for _, field in _fields(kind)]
    return [found[name] for name in sorted(found)]


def _operations(schema: GraphQLSchema) -> Iterator[tuple[str, Any]]:
    for root in filter(None, (schema.query_type, schema.mutation_type, schema.subscription_type)):
        for name, field in sorted(root.fields.items()):
            yield f"{root.name.lower()} {name}", field


def _types(schema: GraphQLSchema) -> list[Any]:
    return [kind for name, kind in sorted(schema.type_map.items()) if not name.startswith("__")]


def _importing(schema: GraphQLSchema) -> str:
    names = [kind.name for kind in _types(schema) if is_enum_type(kind)]
    return f"from synaptome_client._generated.enums import {', '.join(names)}"


def _docstring(description: str | None, depth: int) -> str:
    text = " ".join((description or "See schema.graphql.").split()).replace("\\", "\\\\")
    margin = "    " * depth
    padding = " " * text.endswith('"')
    return textwrap.fill(
        f'"""{text}{padding}"""', 100, initial_indent=margin, subsequent_indent=margin
    )
