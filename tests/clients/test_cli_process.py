"""The command line as a process: what it reaches, what it loads, and how it ends."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys

import pytest

from domain.core.errors import SynaptomeError
from synaptome.cli.output import STATUSES
from synaptome.local.folder import DataFolder
from synaptome.settings import load_settings
from synaptome.settings_file import data_setting
from tests.support.commands import announced, as_json, command, point_at, printed
from tests.support.harness import eventually
from tests.support.processes import PROGRAM
from tests.support.samples import ROOT, blocks
from tests.support.sockets import Replica

PAGE = "docs/reference/shell.md"


@pytest.fixture
def closed_url():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"


def test_the_local_server_is_found_with_light_imports_and_no_proxy(api, tmp_path, closed_url):
    api.remember("The kiln is hot")
    with announced(tmp_path, api):
        result = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "synaptome", "recall", "kiln"],
            env=os.environ
            | {"SYNAPTOME_DATA": str(tmp_path), "http_proxy": closed_url, "no_proxy": ""},
            capture_output=True,
            text=True,
            check=True,
        )
    assert "The kiln is hot" in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    heavy = {"neo4j", "numpy", "pydantic_settings", "pygments", "spacy", "strawberry", "websockets"}
    assert not imported & {*heavy, "synaptome.settings"}


def test_the_data_folder_is_the_one_in_the_settings(tmp_path, monkeypatch):
    file = tmp_path / "settings.toml"
    file.write_text('data = "written"')
    for variable in ("", "variable"):
        monkeypatch.setenv("SYNAPTOME_DATA", variable)
        for flag, config in ((None, None), (None, file), (tmp_path, file)):
            assert data_setting(flag, config) == load_settings(config, data=flag).data


@pytest.mark.parametrize(
    ("arguments", "input", "status", "message"),
    [
        ("remember", b" \n", 2, "no text"),
        ("remember", b"caf\xe9", 2, "not UTF-8"),
        ("remember caf\udce9", b"", 2, "text"),
        ("remember x --metadata {", b"", 2, "--metadata"),
        ("remember x --at yesterday", b"", 2, "2025-03-01"),
        ("remember x --scope users/", b"", 2, "empty segment"),
        ("remember x --lines --external-id a", b"", 2, "--lines"),
        ("remember --lines", b"x\n" * 1001, 3, "batch_items"),
        ("recall x --min-score nan", b"", 2, "[sS]core"),
        ("recall x -n 201", b"", 3, "page_size"),
        ("stats --scope a --here", b"", 2, "not both"),
        ("erase --yes", b"", 2, "--everything"),
        ("erase --yes --everything --tag a", b"", 2, "--everything"),
        ("erase --yes --pattern (", b"", 2, "pattern"),
        ("erase --yes --pattern=", b"", 2, "pattern"),
        ("erase --yes --entity=", b"", 2, "entity"),
        ("graph Nobody", b"", 6, "Nobody"),
        ("watch --type typo", b"", 2, "fact-closed"),
        ("watch --after typo", b"", 2, "cursor"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_named(api, monkeypatch, arguments, input, status, message):
    point_at(monkeypatch, api)
    ran = command(*arguments.split(), input=input)
    assert (ran.status, ran.out) == (status, "")
    assert re.search(message, ran.err)


def test_keys_hold(api, monkeypatch):
    point_at(monkeypatch, api.mint(readOnly=True, pin="a"))
    for arguments in ("remember x", "erase --everything --yes", "watch --scope b"):
        assert command(*arguments.split()).status == 5
    for key in ("syn_wrong", "syn_é"):
        monkeypatch.setenv("SYNAPTOME_API_KEY", key)
        assert [command(name).status for name in ("stats", "watch", "context")] == [4, 4, 4]


def test_a_wrong_address_is_named(api, monkeypatch, closed_url):
    point_at(monkeypatch, api)
    for url, status, message in (
        (f"{api.url}/graphql", 0, ""),
        (f"{api.url}/elsewhere", 9, "HTTP 404"),
        (closed_url, 9, "No Synaptome answers"),
        (api.url.removeprefix("http://"), 1, "is no address"),
    ):
        monkeypatch.setenv("SYNAPTOME_URL", url)
        ran = command("facts")
        assert (ran.status, message in ran.err) == (status, True)


def test_a_server_that_is_away_fails_commands_but_not_a_hook(api, tmp_path, monkeypatch):
    monkeypatch.setenv("SYNAPTOME_DATA", str(tmp_path))
    assert [command(*each.split()).status for each in ("stats", "context --strict")] == [9, 9]
    hook = command("context", "--here")
    assert (hook.status, hook.out, "synaptome serve" in hook.err) == (0, "", True)
    with DataFolder(tmp_path).claimed():
        assert "still starting" in command("stats").err
    with socket.create_server(("127.0.0.1", 0)) as silent:
        point_at(monkeypatch, api)
        monkeypatch.setenv("SYNAPTOME_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert command("context", "--timeout-seconds", 1)[:2] == (0, "")


def test_a_closed_pipe_and_ctrl_c_end_it_quietly(api, server, monkeypatch):
    point_at(monkeypatch, api)
    api.remember("There is something to export")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    for arguments in (["stats"], ["export", "-"]):
        with subprocess.Popen([*PROGRAM, *arguments], **pipes) as cut:
            cut.stdout.close()
            assert (cut.stderr.read(), cut.wait()) == ("", 141)
    # Whatever started the tests may ignore the signal, and a child would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*PROGRAM, "watch"], **pipes) as watching:
        signal.signal(signal.SIGINT, before)
        eventually(lambda: api.tenant in server.resources.hub.watches)
        watching.send_signal(signal.SIGINT)
        assert (watching.stderr.read(), watching.wait()) == ("Watching (root) and below.\n", 130)


def test_watch_says_where_to_resume_when_the_server_stops(api, server, monkeypatch):
    log = 'mutation { logEvent(name: "deploy") { cursor } }'
    first, last = api(log)["cursor"], api(log)["cursor"]
    replica = Replica(server)
    point_at(monkeypatch, replica.client(api))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PROGRAM, "watch", "--json", "--after", first], **pipes) as watching:
        line = watching.stdout.readline()
        replica.stop()
        assert json.loads(line)["event"]["cursor"] == last
        assert (f"--after {last}" in watching.stderr.read(), watching.wait()) == (True, 9)


def test_every_error_code_has_a_status_that_the_manual_gives():
    errors = [each for each in SynaptomeError.__subclasses__() if hasattr(each, "code")]
    assert {error.code for error in errors} == set(STATUSES)
    manual = (ROOT / "docs/reference/errors.md").read_text()
    for code, status in STATUSES.items():
        assert f"| `{code}` | {status} |" in manual


def run_line(line, monkeypatch):
    """The little of the shell that the manual uses."""
    words, input = shlex.split(line), b""
    if words[0] == "export":
        return monkeypatch.setenv(*words[1].split("="))
    if words[0] == "printf":
        words, input = words[3:], words[1].replace("\\n", "\n").encode()
    assert words[0] == "synaptome"
    assert printed(*(words[1:-2] if ">" in words else words[1:]), input=input), line
    return None


def test_the_manuals_samples(api, monkeypatch):
    point_at(monkeypatch, api)
    for line in "".join(blocks(PAGE, "sh")).splitlines():
        run_line(line, monkeypatch)
    assert as_json("stats")["memories"] == 3
    printed("remember", "--here", "We deploy on Tuesdays")
    (settings,) = map(json.loads, blocks(PAGE, "json"))
    hook = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    assert "We deploy on Tuesdays" in printed(*hook.split()[1:])
