"""Replies of an API that were saved as they came: pages, each with a list of records."""

from collections.abc import Iterable, Iterator

from synaptome.importing.records import OUTSIDE_LISTS, Found, Item, LeftOut, Page, Problem

_LISTS = ("results", "memories", "relations")
_LISTS_OF_ANY_API = ("data", "items", "records")
_TOTALS = ("count", "total", "total_count", "totalCount")
_ONWARDS = ("next", "has_more", "hasMore", "next_page", "nextPage", "next_cursor")
_PAGING = {*_TOTALS, *_ONWARDS, "previous", "page", "page_size", "pageSize"}
_TEXTS = {"text", "content", "memory", "messages"}


def unpaged(items: Iterable[Item | Problem]) -> Iterator[Item | Problem]:
    """A page in a list of pages gives its records, and then the rest of it, as a document does."""
    for item in items:
        if isinstance(item, Problem) or item.under:
            yield item
        elif lists := _lists_in(item.value):
            yield from (Item(item.line, each, key) for key in lists for each in item.value[key])
            rest = {key: value for key, value in item.value.items() if key not in lists}
            yield Item(item.line, rest, OUTSIDE_LISTS)
        elif isinstance(item.value, list) and item.value and all(map(_is_memory, item.value)):
            yield from (Item(item.line, each, "results") for each in item.value)
        else:
            yield item


def account_of(rest: Item, records: int) -> Iterator[Found]:
    """Of what a page or a document holds beside its records."""
    given = rest.value
    total = next((given[key] for key in _TOTALS if type(given.get(key)) is int), None)
    if total is not None or given.keys() & _ONWARDS:
        yield Page(rest.line, records, total, any(map(given.get, _ONWARDS)))
    yield LeftOut("keys beside the lists of records", len(given.keys() - _PAGING))


def _lists_in(value: object) -> list[str]:
    if not isinstance(value, dict) or value.keys() & _TEXTS:
        return []
    keys = _LISTS + _LISTS_OF_ANY_API * bool(value.keys() & _PAGING)
    return [key for key in keys if isinstance(value.get(key), list)]


def _is_memory(value: object) -> bool:
    return isinstance(value, dict) and "memory" in value
