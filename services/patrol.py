"""The heavy cycle's check of the store, which takes as many nights as the store needs."""

import logging
from datetime import timedelta

from graph import integrity, store
from services.integrity import Inspection
from services.resources import Resources

UNSOUND = "Unsound"

log = logging.getLogger(__name__)


async def patrol(resources: Resources) -> str | None:
    """Checks the indexes, and the next pages of a round. It mends nothing, and says if it must."""
    database, settings, now = resources.database, resources.tuning.verify, resources.clock()
    inspection = await Inspection.begin(database, resources.clock, mends=False)
    state = await store.read_state(database)
    after, began = state.verify_after, state.verify_began or now
    resting = state.verify_began and began <= now < began + timedelta(days=settings.every_days)
    if after is None and not resting:
        after, began = "", now
    if after is not None:
        after = await _go_on(inspection, after, settings.pages_per_cycle)
        await integrity.note_patrol(database, after, began)
    if inspection.result.sound:
        return None
    found = ", ".join(f"{count} {kind.value}" for kind, count in inspection.result.found.items())
    log.warning("The check of the store found faults (%s). Run `synaptome repair`.", found)
    return UNSOUND


async def _go_on(inspection: Inspection, after: str, pages: int) -> str | None:
    """Returns the salt of the last scope that it finished, or None once it has seen them all."""
    database = inspection.database
    while turns := await integrity.scopes_after(database, after):
        for turn in turns:
            cursors, faults = turn.cursors, turn.faults
            while cursors and pages:
                page = await inspection.page(turn.scope, cursors)
                cursors, faults, pages = page.following, faults + len(page.faults), pages - 1
            reached = turn._replace(cursors=cursors, faults=faults)
            await integrity.note_progress(database, reached, inspection.clock())
            if cursors:
                return after
            after = turn.salt
    return None
