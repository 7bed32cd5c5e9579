"""Counts the items in an operation's variables. Resolvers see them only once all are converted."""

from collections.abc import Iterator, Mapping
from typing import Any

from graphql import (
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLSchema,
    OperationDefinitionNode,
    get_named_type,
    is_leaf_type,
    type_from_ast,
)


def list_lengths(
    schema: GraphQLSchema, operation: OperationDefinitionNode, variables: Mapping[str, Any]
) -> Iterator[int]:
    """Each comes before its list is read, so the caller can stop at a long one."""
    for definition in operation.variable_definitions or ():
        value = variables.get(definition.variable.name.value)
        if isinstance(value, list | dict):
            yield from _lengths(type_from_ast(schema, definition.type), value)


def _lengths(kind: object, value: object) -> Iterator[int]:
    if isinstance(kind, GraphQLNonNull):
        kind = kind.of_type
    if isinstance(kind, GraphQLList):
        items = value if isinstance(value, list) else [value]
        yield len(items)
        if not is_leaf_type(get_named_type(kind)):
            for item in items:
                yield from _lengths(kind.of_type, item)
    elif isinstance(kind, GraphQLInputObjectType) and isinstance(value, dict):
        for name, field in kind.fields.items():
            if isinstance(inner := value.get(name), list | dict):
                yield from _lengths(field.type, inner)
