"""`synaptome import`."""

import json
from collections.abc import Callable
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from domain.core.calendars import ORDER_HEADER, ZONE_HEADER, Calendar, DateOrder, zone_named
from domain.core.errors import InvalidInput, Unavailable
from synaptome.cli.options import Config, Data, DryRun, HereOption, Json, Scope, locate
from synaptome.cli.output import FAILED, note, write
from synaptome.importing import columns
from synaptome.importing.options import Format, ImportOptions

if TYPE_CHECKING:
    from synaptome.importing.run import ImportRun
    from synaptome.remote import Remote


def _reading(help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Reading", case_sensitive=False, **more)


Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        exists=True,
        allow_dash=True,
        help="Files, folders or zip files, or - for standard input.",
    ),
]
Me = Annotated[str | None, _reading("Who the user is, and who 'I' is in a note.", metavar="NAME")]
Zone = Annotated[
    str | None,
    _reading(
        "Where it was said, such as Europe/Lisbon. Default: the scope's, or yours.", metavar="ZONE"
    ),
]
Order = Annotated[DateOrder | None, _reading("How to read a date such as 03/04/2025.")]
Encoding = Annotated[str | None, _reading("Such as cp1250. Default: detected.")]
Columns = Annotated[
    list[str] | None,
    _reading("The column or key that holds a field, such as text=Remark.", metavar="FIELD=NAME"),
]
Wait = Annotated[
    bool | None,
    typer.Option(
        "--wait/--no-wait",
        help="Return when the models have read it all, or as soon as keywords find it. "
        "Default: wait if that is brief.",
        show_default=False,
    ),
]
PrintOption = Annotated[
    bool, typer.Option("--print", help="Only print the records, as JSON Lines. It needs no server.")
]


def import_files(
    paths: Paths,
    format: Annotated[Format | None, _reading("Default: detected.")] = None,
    me: Me = None,
    timezone: Zone = None,
    date_order: Order = None,
    encoding: Encoding = None,
    column: Columns = None,
    restore_erased: Annotated[
        bool, typer.Option("--restore-erased", help="Bring back what you erased earlier.")
    ] = False,
    wait: Wait = None,
    dry_run: DryRun = False,
    printing: PrintOption = False,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Import chats, notes, tables, other programs' memories, or an export."""
    from synaptome.cli import import_report
    from synaptome.importing.run import opened
    from synaptome.remote import device_zone

    options = ImportOptions(
        format=format,
        me=(me or "").strip() or None,
        zone=_zone(timezone),
        usual_zone=zone_named(Calendar.of(None, None, device_zone()).device_zone or "UTC"),
        restore_erased=restore_erased,
        date_order=date_order,
        encoding=_encoding(encoding),
        columns=dict(map(_column, column or ())),
    )

    def find() -> tuple["Remote", str | None]:
        remote, path = locate(scope, here, data, config)
        chosen = {ZONE_HEADER: timezone, ORDER_HEADER: date_order}
        remote.http.headers.update({name: str(value) for name, value in chosen.items() if value})
        return remote, path

    with opened(paths, options) as run:
        if printing:
            for record in run.inputs():
                write(json.dumps(record.value, sort_keys=True))
            import_report.note_problems(run.report)
        else:
            _send(run, find, dry_run, wait)
            import_report.show(run.report, dry_run, as_json)
    raise typer.Exit(FAILED if run.report.problems else 0)


def _send(
    run: "ImportRun",
    find: Callable[[], tuple["Remote", str | None]],
    dry_run: bool,
    wait: bool | None,
) -> None:
    try:
        remote, scope = find()
    except Unavailable as error:
        if not dry_run:
            raise
        note(f"{error}\nSo everything is counted as new.")
        run.count()
    else:
        _store(run, remote, scope, dry_run, wait)


def _store(
    run: "ImportRun", remote: "Remote", scope: str | None, dry_run: bool, wait: bool | None
) -> None:
    from synaptome.cli import import_report

    report = run.report
    try:
        with import_report.bar("Reading" if dry_run else "Importing", run.size) as advance:
            run.send(remote, scope, dry_run=dry_run, wait=wait is not False, progress=advance)
    except BaseException:
        import_report.note_problems(report)
        if report.id:
            note(
                f"Stopped part-way. Run it again to finish, or: synaptome imports undo {report.id}"
            )
        raise
    if report.id:
        report.pending, report.seconds_left, _ = import_report.wait_for(remote, report.id, wait)


def _zone(name: str | None) -> tzinfo | None:
    try:
        return None if name is None else zone_named(name)
    except InvalidInput as error:
        raise typer.BadParameter(str(error), param_hint="--timezone") from None


def _encoding(name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise typer.BadParameter(f"{name!r} is no encoding", param_hint="--encoding") from None
    return name


def _column(given: str) -> tuple[str, str]:
    field, _, name = given.partition("=")
    if field not in columns.FIELDS or not name.strip():
        advice = f"write it like text=Remark. The fields are {', '.join(columns.FIELDS)}"
        raise typer.BadParameter(advice, param_hint="--column")
    return field, name
