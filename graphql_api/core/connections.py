"""Relay connections, paged by key."""

from collections.abc import Callable
from typing import Generic, TypeVar

import strawberry
from strawberry import field

from domain.core.paging import Count, Page
from graphql_api.core.resolver import resolver

Node = TypeVar("Node")
Item = TypeVar("Item")


@strawberry.type(description="Where a page ends.")
class PageInfo:
    has_next_page: bool = field(description="Whether more follow.")
    end_cursor: str | None = field(
        description="Pass it as `after` to go on. Null on an empty page."
    )


@strawberry.type(description="An item and its place in a list.")
class Edge(Generic[Node]):
    node: Node = field(description="The item.")
    cursor: str = field(description="Pass it as `after` to go on from this item.")


@strawberry.type(description="A page of a list. Writes between pages never shift it.")
class Connection(Generic[Node]):
    total: strawberry.Private[Count]
    nodes: list[Node] = field(description="The items.")
    edges: list[Edge[Node]] = field(description="The items with their cursors.")
    page_info: PageInfo = field(description="Where the page ends.")

    @resolver("The length of the whole list.")
    async def total_count(self) -> int:
        return self.total if isinstance(self.total, int) else await self.total()


def connection(page: Page[Item], present: Callable[[Item], Node]) -> Connection[Node]:
    nodes = [present(item) for item in page.items]
    return Connection(
        total=page.total,
        nodes=nodes,
        edges=[Edge(node=n, cursor=cursor) for n, cursor in zip(nodes, page.cursors, strict=True)],
        page_info=PageInfo(
            has_next_page=page.has_next, end_cursor=page.cursors[-1] if nodes else None
        ),
    )
