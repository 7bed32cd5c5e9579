"""Reading the log of changes."""

from operator import attrgetter

from domain.events import Event
from domain.paging import Page, Window
from domain.scopes import Reach
from graph import events
from services.resources import Caller


async def list_events(
    caller: Caller, path: str | None, reach: Reach, window: Window
) -> Page[Event]:
    view = caller.reading(path, reach)
    found = await events.in_order(caller.database, view, window.number(0), window.fetch)
    return window.page(found, attrgetter("number"), lambda: events.count(caller.database, view))
