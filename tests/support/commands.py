"""The command line in this process, which spares each test a start of Python."""

import io
import json
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from synaptome.cli import run
from synaptome.local.folder import DataFolder, RunningServer, write_private


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments, input=b""):
    out, err = io.StringIO(), io.StringIO()
    stdin = io.TextIOWrapper(io.BytesIO(input))
    with patch.object(sys, "stdin", stdin), redirect_stdout(out), redirect_stderr(err):
        status = run(list(map(str, arguments)))
    return Ran(status, out.getvalue(), err.getvalue())


def printed(*arguments, **options):
    # On a busy machine, a context could run out of its usual time.
    patience = ("--timeout-seconds", 300) if arguments[0] == "context" else ()
    ran = command(*arguments, *patience, **options)
    assert ran.status == 0, ran.err
    return ran.out


def as_json(*arguments, **options):
    return json.loads(printed(*arguments, "--json", **options))


def point_at(monkeypatch, api):
    monkeypatch.setenv("SYNAPTOME_URL", api.url)
    monkeypatch.setenv("SYNAPTOME_API_KEY", api.key)


@contextmanager
def announced(path, api, browser_url=None):
    """A data folder as `serve` leaves it while it runs, which leads to the tests' server."""
    folder = DataFolder(path)
    running = RunningServer(
        pid=1,
        url=api.url,
        neo4j_uri="bolt://127.0.0.1:20001",
        neo4j_user="neo4j",
        neo4j_password="open-sesame",
        neo4j_database="neo4j",
        browser_url=browser_url,
    )
    with folder.claimed():
        write_private(folder.key_file, api.key)
        folder.announce(running)
        yield folder
