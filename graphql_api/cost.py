"""Measures a GraphQL document against the limits, before anything is validated or run."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLField,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLSchema,
    InlineFragmentNode,
    IntValueNode,
    ListValueNode,
    OperationDefinitionNode,
    SelectionSetNode,
    ValueNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_list_type,
    type_from_ast,
    value_from_ast_untyped,
)

from domain.core.limits import Limits
from domain.knowledge.changes import MOST_SUCCESSORS
from domain.recall.context import most_sources

_TOP_LEVEL_COST = 500
_DEFAULT_PAGE = 20
_PAGE_ARGUMENTS = ("first", "limit")
_BOUNDED_LISTS = {"supersededBy": MOST_SUCCESSORS}


def list_lengths(
    schema: GraphQLSchema, operation: OperationDefinitionNode, variables: Mapping[str, Any]
) -> Iterator[int]:
    """Yields each list's length before reading the list, so the caller can stop at a long one."""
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


class Meter:
    def __init__(self, schema: GraphQLSchema, document: DocumentNode, limits: Limits) -> None:
        self._schema = schema
        self._limits = limits
        self._definitions = document.definitions
        self._fragments = {
            node.name.value: node
            for node in document.definitions
            if isinstance(node, FragmentDefinitionNode)
        }
        self._variables: Mapping[str, Any] = {}
        self._fields = self._items = 0

    def check(self, variables: dict[str, Any]) -> None:
        """Checks the limits on every operation and fragment, since validation reads them all."""
        for node in self._definitions:
            if isinstance(node, OperationDefinitionNode):
                for length in list_lengths(self._schema, node, variables):
                    self._items += length
                    self._limits.check("variable_items", self._items, "The length of all lists")
                defaults = {
                    each.variable.name.value: self._value(each.default_value)
                    for each in node.variable_definitions or ()
                    if each.default_value
                }
                self._variables = ChainMap(variables, defaults)
                root = self._schema.get_root_type(node.operation)
                cost = self._cost(node.selection_set, root, level=1, page=1)
                self._limits.check("document_cost", cost, "The operation's cost")
        self._fields = 0
        for node in self._definitions:
            if isinstance(node, FragmentDefinitionNode):
                self._cost(node.selection_set, None, level=2, page=1)

    def distinct_fields(self, selections: SelectionSetNode) -> int:
        """Counts the fields that are selected. Each alias is one."""
        return len({(node.alias or node.name).value for node in self._flattened(selections, ())})

    def _cost(self, selections: SelectionSetNode, parent: object, level: int, page: int) -> int:
        """The objects that `selections` may return, where a list holds up to `page`."""
        self._limits.check("document_levels", level, "The document's nesting")
        cost = 0
        for node in self._flattened(selections, ()):
            name = node.name.value
            cost += _TOP_LEVEL_COST if level == 1 else 0
            if node.selection_set:
                field = getattr(parent, "fields", {}).get(name)
                child = field and get_named_type(field.type)
                # Introspection nests deeply, and has a validation rule of its own.
                deeper = 2 if name in ("ofType", "__schema") else level + 1
                size = self._page_size(node, field)
                if field and is_list_type(get_nullable_type(field.type)):
                    # A list that takes no size, or ids, is its parent's page.
                    items, size = size or _BOUNDED_LISTS.get(name, page), 1
                else:
                    items = 1
                cost += items * (1 + self._cost(node.selection_set, child, deeper, size or 1))
        return cost

    def _flattened(
        self, selections: SelectionSetNode, inside: tuple[str, ...]
    ) -> Iterator[FieldNode]:
        for node in selections.selections:
            self._fields += 1
            self._limits.check("document_fields", self._fields, "The number of fields")
            if isinstance(node, FieldNode):
                yield node
            elif isinstance(node, InlineFragmentNode):
                yield from self._flattened(node.selection_set, inside)
            elif isinstance(node, FragmentSpreadNode):
                name = node.name.value
                if name in self._fragments and name not in inside:
                    yield from self._flattened(self._fragments[name].selection_set, (*inside, name))

    def _value(self, node: ValueNode) -> object:
        """An argument's value, if it is a plain one. Nothing inside it is read."""
        if isinstance(node, VariableNode):
            return self._variables.get(node.name.value)
        if isinstance(node, ListValueNode):
            return node.values
        return value_from_ast_untyped(node) if isinstance(node, IntValueNode) else None

    def _page_size(self, node: FieldNode, field: GraphQLField | None) -> int | None:
        """How many items the field was asked for, if it is one that takes a number or a batch."""
        given = {each.name.value: self._value(each.value) for each in node.arguments or ()}
        for name in ("memories", "episodes", "ids"):
            if isinstance(items := given.get(name), list | tuple):
                return min(len(items), self._limits.batch_items)
        if field and "maxTokens" in field.args:
            tokens = given.get("maxTokens")
            budget = tokens if isinstance(tokens, int) else field.args["maxTokens"].default_value
            return most_sources(budget, self._limits.page_size)
        for name in _PAGE_ARGUMENTS:
            if field and name in field.args:
                size = given.get(name)
                asked = size if isinstance(size, int | float) else _DEFAULT_PAGE
                # A page that is too large is refused by its own limit, with a better message.
                return int(min(self._limits.page_size, max(1, asked)))
        return None
