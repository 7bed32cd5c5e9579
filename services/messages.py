"""A session's messages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter

from domain.filters import MemoryFilter
from domain.memories import Draft, Memory
from domain.messages import Message, Role
from domain.paging import Page, Window
from graph import sessions
from services import remember
from services.resources import Caller
from services.workspaces import readable


async def add(
    caller: Caller, path: str | None, drafts: Sequence[Draft], wait: bool
) -> list[Memory]:
    """One without a text gets it from its parts."""

    def with_text(index: int, draft: Draft) -> Draft:
        message = draft.content.details
        if draft.content.text.strip() or not isinstance(message, Message):
            return draft
        message.check(f"messages[{index}]", caller.limits)
        return replace(draft, content=replace(draft.content, text=message.text))

    caller.writing(path)
    caller.limits.check("batch_items", len(drafts), "The number of messages")
    drafts = [with_text(*each) for each in enumerate(drafts)]
    return await remember.remember(caller, path, drafts, wait, where="messages[{}]")


async def list_messages(
    caller: Caller,
    path: str | None,
    session: str,
    roles: Sequence[Role] | None,
    newest_first: bool,
    window: Window,
) -> Page[Memory]:
    scope, filter = readable(caller, path, session).scope, MemoryFilter(roles=roles)
    found = await sessions.messages(
        caller.database,
        scope,
        session,
        filter,
        newest_first=newest_first,
        after=window.after,
        limit=window.fetch,
        now=caller.now,
    )
    total = partial(sessions.count_messages, caller.database, scope, session, filter, caller.now)
    return window.page(found, attrgetter("position"), total)
