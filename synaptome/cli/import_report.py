"""What `synaptome import` says as it works, and at its end."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict

from rich.console import Console
from rich.progress import Progress

from synaptome.cli.output import inert, note, words_of, write, write_json
from synaptome.importing.sending import ImportReport, ImportTotals, ModelBacklog, follow
from synaptome.remote import Remote
from synaptome.wording import counted, redaction_note

_SECONDS_BETWEEN_LINES = 10
_BRIEF_SECONDS = 30
_STALLED_SECONDS = 600

_MOST_REMARKS = 10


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


def wait_for(remote: Remote, id: str, wait: bool | None) -> ModelBacklog:
    """Waits for the models, or with `wait` None only if the end is near. Ctrl-C ends the wait."""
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


def show(report: ImportReport, dry_run: bool, as_json: bool) -> None:
    note_problems(report)
    if not as_json:
        write(inert("\n".join(_sentences(report, dry_run))))
        return
    write_json(
        {
            "id": report.id,
            "dryRun": dry_run,
            "formats": report.formats,
            "memories": asdict(report.memories),
            "facts": asdict(report.facts),
            "fromExport": report.from_export,
            "redacted": report.redacted,
            "undated": report.undated,
            "pending": report.pending,
            "secondsLeft": report.seconds_left if report.pending else 0,
            "leftOut": report.left_out,
            "remarks": report.remarks,
            "problems": list(map(asdict, report.problems)),
        }
    )


def note_problems(report: ImportReport) -> None:
    report.problems.sort(key=lambda problem: (problem.file, problem.line or 0))
    for problem in report.problems:
        note(str(problem))


def still_pending(id: str, pending: int, seconds_left: int | None) -> str:
    left = f", with {duration(seconds_left)} left" if seconds_left else ""
    return (
        f"Pending: {counted(pending, 'memory', 'memories')}, which only keywords find so far. "
        f"The models read the newest first{left}. Follow it with: synaptome imports wait {id}"
    )


def _sentences(report: ImportReport, dry_run: bool) -> Iterator[str]:
    yield from report.remarks[:_MOST_REMARKS]
    if report.formats:
        yield f"Files: {_listed(report.formats)}."
    if report.from_export:
        counts = {words_of(record): count for record, count in report.from_export.items()}
        yield f"From the export: {_listed(counts)}."
    if report.memories != ImportTotals() or not report.from_export:
        yield f"Memories: {_tallied(report.memories, dry_run)}."
    if report.facts != ImportTotals():
        facts = f"{report.facts.added:,} found" if dry_run else _tallied(report.facts, False)
        yield f"Facts: {facts}."
    if report.memories.erased or report.facts.erased or report.from_export["erasedEarlier"]:
        yield "What was erased earlier stays erased. --restore-erased brings it back."
    if report.redacted:
        yield redaction_note(report.redacted)
    if report.undated and report.memories.added:
        yield f"Without a time, and so dated now: {report.undated:,}."
    if report.left_out:
        yield f"Left out: {_listed(report.left_out)}."
    if report.problems:
        yield f"Not imported: {len(report.problems):,} (each is named on standard error)."
    if report.id and report.pending:
        yield still_pending(report.id, report.pending, report.seconds_left)
    if report.id:
        yield f"Undo it with: synaptome imports undo {report.id}"
    elif dry_run:
        yield "This was a dry run, and nothing was changed."


def _tallied(tally: ImportTotals, dry_run: bool) -> str:
    added, revised = ("to add", "to revise") if dry_run else ("added", "revised")
    others = {
        revised: tally.revised,
        "already there": tally.unchanged,
        "erased earlier": tally.erased,
    }
    return _listed({added: tally.added} | {name: n for name, n in others.items() if n})


def _listed(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{count:,} {name}" for name, count in counts.items())
