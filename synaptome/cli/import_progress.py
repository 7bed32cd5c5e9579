"""Progress on standard error: a bar in a terminal, and elsewhere a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.progress import Progress

from synaptome.cli.output import note
from synaptome.importing.enrichment import Backlog, follow
from synaptome.remote import Remote
from synaptome.wording import counted

_SECONDS_BETWEEN_LINES = 10
_BRIEF_SECONDS = 30
_STALLED_SECONDS = 600


@contextmanager
def bar(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields what takes the amount that is done."""
    shown = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task, began = shown.add_task(doing, total=total), time.monotonic()
    next_line = began + _SECONDS_BETWEEN_LINES

    def advance(done: int) -> None:
        nonlocal next_line
        shown.update(task, completed=done)
        if shown.disable and 0 < done < total and (now := time.monotonic()) > next_line:
            next_line = now + _SECONDS_BETWEEN_LINES
            left = (now - began) * (total - done) / done
            note(f"{doing}: {done / total:.0%}, {duration(left)} left")

    with shown:
        yield advance


def wait_for(remote: Remote, id: str, wait: bool | None) -> Backlog:
    """With `wait` None, only while the end is near. Ctrl-C ends the wait, and nothing else."""
    backlogs = follow(remote, id)
    backlog = first = next(backlogs)
    if wait is False or not first.pending:
        return first
    unread = counted(first.pending, "memory", "memories")
    patience = _STALLED_SECONDS if wait else _BRIEF_SECONDS
    note(f"Keywords find it all now. The models are reading {unread}.")
    with suppress(KeyboardInterrupt), bar("Enriching", first.pending) as advance:
        for backlog in backlogs:
            advance(first.pending - backlog.pending)
            lengthy = not wait and (backlog.seconds_left or 0) > _BRIEF_SECONDS
            if lengthy or backlog.seconds_still > patience:
                break
    return backlog


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {seconds:.0f} s"
    return f"about {seconds / 60:.0f} min" if seconds < 5_400 else f"about {seconds / 3_600:.1f} h"
