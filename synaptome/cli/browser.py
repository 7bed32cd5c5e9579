"""`synaptome browser`: Neo4j Browser on this installation's database."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

import typer

from domain.core.errors import InvalidInput, Unavailable
from synaptome.cli.options import Config, Data
from synaptome.cli.output import note, write

if TYPE_CHECKING:
    from synaptome.local.folder import DataFolder

_USUAL_HTTP_PORT = 7474


class _Neo4j(NamedTuple):
    uri: str
    user: str
    database: str
    page: str | None = None
    """Of its Browser. Known only for the local Neo4j, as is the password."""
    password: str | None = None


def browser(
    query: Annotated[
        str | None, typer.Argument(help="A saved query to put in its editor, such as orphans.")
    ] = None,
    browser_url: Annotated[
        str | None, typer.Option(help="Where the Browser of your own Neo4j is.")
    ] = None,
    opening: Annotated[
        bool, typer.Option("--open/--no-open", help="Open it, given a display.")
    ] = True,
    data: Data = None,
    config: Config = None,
) -> None:
    """Open Neo4j Browser, which sees every tenant, and print its password."""
    from synaptome.local.folder import DataFolder
    from synaptome.settings_file import data_setting

    editor = {} if query is None else {"cmd": "edit", "arg": _saved_query(query)}
    folder = DataFolder(data_setting(data, config))
    neo4j = _neo4j_of(folder, config)
    page = browser_url or neo4j.page
    address = _address(page or _usual_page(neo4j.uri), neo4j, editor)
    style, queries = _write_style_and_queries(folder.path / "browser")
    write(address)
    password = neo4j.password or "the one that you set as neo4j.password"
    rows = [
        ("User", neo4j.user),
        ("Password", password),
        ("Style", str(style)),
        ("Queries", str(queries)),
    ]
    for name, value in rows:
        write(f"{name:10}{value}")
    note("Drop those two files on its page, one at a time. It sees every tenant, and can write.")
    if not page:
        note("That address is only where a Browser usually is. If yours isn't, pass --browser-url.")
    elif opening and not _opened(address):
        note("No web browser could be opened here." + _tunnel(neo4j))


def saved_queries() -> dict[str, str]:
    from importlib import resources

    files = sorted((resources.files("cypher") / "explore").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".cypher"): file.read_text(encoding="utf-8")
        for file in files
        if file.name.endswith(".cypher")
    }


def _saved_query(name: str) -> str:
    queries = saved_queries()
    if name not in queries:
        raise InvalidInput(f"No saved query is called {name!r}. There are: {', '.join(queries)}")
    return queries[name]


def _neo4j_of(folder: "DataFolder", config: Path | None) -> _Neo4j:
    if running := folder.running():
        password = running.neo4j_password if running.browser_url else None
        return _Neo4j(
            running.neo4j_uri,
            running.neo4j_user,
            running.neo4j_database,
            running.browser_url,
            password,
        )

    from synaptome.settings import load_settings

    named = load_settings(config).neo4j
    if not named.uri:
        raise Unavailable(f"No server is running on {folder.path}. Start it: synaptome serve")
    return _Neo4j(named.uri, named.user, named.database)


def _usual_page(uri: str) -> str:
    host = urlsplit(uri).hostname or "localhost"
    return f"http://{f'[{host}]' if ':' in host else host}:{_USUAL_HTTP_PORT}/browser/"


def _address(page: str, neo4j: _Neo4j, editor: dict[str, str]) -> str:
    """The Browser's link. It has no password, which would stay in the web browser's history."""
    if not page.startswith(("http://", "https://")):
        raise InvalidInput("--browser-url is no address; write it like http://host:7474/browser/")
    bolt = urlsplit(neo4j.uri)
    dbms = f"{bolt.scheme}://{neo4j.user}@{bolt.netloc.rpartition('@')[2]}"
    filled = {"dbms": dbms, "db": neo4j.database, **editor}
    return f"{page.partition('?')[0]}?{urlencode(filled, safe=':/@', quote_via=quote)}"


def _write_style_and_queries(folder: Path) -> tuple[Path, Path]:
    """Writes a style sheet, and a zip of queries that the Browser loads as favourites."""
    import zipfile
    from importlib import resources

    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    style, queries = folder / "synaptome.grass", folder / "queries.zip"
    style.write_bytes((resources.files("cypher") / "explore" / style.name).read_bytes())
    with zipfile.ZipFile(queries, "w") as archive:
        for name, text in saved_queries().items():
            archive.writestr(f"Synaptome/{name}.cypher", text)
    return style, queries


def _opened(address: str) -> bool:
    import webbrowser

    # With no display it would start a text browser, in which the page can't run.
    able = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return (able or sys.platform in ("darwin", "win32")) and webbrowser.open(address)


def _tunnel(neo4j: _Neo4j) -> str:
    if not neo4j.page:
        return ""
    ports = (urlsplit(address).port for address in (neo4j.page, neo4j.uri))
    forwards = " ".join(f"-L {port}:127.0.0.1:{port}" for port in ports)
    return f" From another machine, first run:\n  ssh -N {forwards} THIS_HOST"
