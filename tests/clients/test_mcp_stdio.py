"""`synaptome mcp`, the server that it starts, and the manual's configurations."""

import json
import os
import shlex
import socket
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from domain.core.errors import SetupError, Unavailable
from synaptome.cli import app
from synaptome.cli.options import repository_scope
from synaptome.cli.output import status_of
from synaptome.local import detached
from synaptome.local.folder import DataFolder, RunningServer
from synaptome.server import _bind
from synaptome.settings import load_settings
from tests.support.harness import eventually
from tests.support.mcp_clients import ToolError, over_http, over_stdio
from tests.support.processes import using
from tests.support.samples import ROOT, blocks

PAGE = "docs/reference/mcp.md"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def report_on(folder):
    return json.loads(run("status", "--json", "--data", folder.path).stdout)


@pytest.fixture
def folder(tmp_path):
    folder = DataFolder(tmp_path / "my data")
    yield folder
    detached.stop_server(folder)


def test_a_named_server_is_used_in_the_repositorys_scope_below_the_pin(api, tmp_path, folder):
    project = tmp_path / "shop"
    subprocess.run(["git", "init", "--quiet", project], check=True)
    (project / "src").mkdir()
    named = {"SYNAPTOME_URL": api.url, "SYNAPTOME_API_KEY": api.mint(pin="ana").key}
    with over_stdio("--data", folder.path, cwd=project / "src", mode="legacy", **named) as agent:
        agent("remember", text="Zoë's café opens at 8")
        assert "Zoë's café" in agent("recall", query="café")
        with pytest.raises(ToolError, match="NOT_FOUND"):
            agent("forget", ids=["nothing"])
    assert api.texts(scope=f"ana/{repository_scope(project)}") == ["Zoë's café opens at 8"]
    assert not folder.path.exists()


def test_clients_share_a_detached_server_that_outlives_them(
    server, api, tmp_path, folder, monkeypatch
):
    for name, value in using(server.resources.database.settings).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SYNAPTOME_JOBS_ENABLED", "false")
    monkeypatch.setenv("SYNAPTOME_PORT", api.url.rpartition(":")[2])  # Taken.
    # A folder is given a key only by the first start on a Neo4j, and tests share theirs.
    folder.path.mkdir()
    folder.key_file.write_text(api.key)
    data = ("--data", folder.path)
    with over_stdio(*data, "--wait-seconds", 0, cwd=tmp_path) as first:
        settings, pool = load_settings(data=folder.path), ThreadPoolExecutor()
        racers = [pool.submit(detached.ensure_server, settings, None) for _ in range(3)]
        assert "remember" in first.tools
        with pytest.raises(ToolError, match="still starting, so this call did nothing"):
            first("remember", text="Too soon")
        pid = eventually(lambda: report_on(folder)["pid"])
        assert report_on(folder)["state"] == "starting"
    with over_stdio(*data, "--wait-seconds", 500, cwd=tmp_path) as second:
        second("remember", text="The lighthouse is red")
        assert 'Scope: "personal"\nMemories: 1' in second("get_memory_stats")
    assert (report_on(folder)["state"], report_on(folder)["pid"]) == ("running", pid)
    assert [racer.result().pid for racer in racers] == [pid] * 3
    assert not (folder.path / "server.log.1").exists()
    assert pid not in [child.pid for child in psutil.Process().children(recursive=True)]

    (sample,) = (block for block in blocks(PAGE, "sh") if block.startswith("synaptome"))
    asked, stopped = (run(*shlex.split(line, True)[1:], *data) for line in sample.splitlines())
    assert (asked.exit_code, "running" in asked.stdout, stopped.stdout) == (0, True, "Stopped.\n")
    assert (run("status", *data).exit_code, report_on(folder)["state"]) == (
        status_of(Unavailable()),
        "stopped",
    )


def test_a_failed_start_is_told_and_the_next_call_finds_a_server(server, api, tmp_path, folder):
    misspelt = {"SYNAPTOME_HOST": "::1::", "SYNAPTOME_PORT": "0"}
    running = RunningServer(
        pid=os.getpid(),
        url=api.url,
        neo4j_uri="",
        neo4j_user="",
        neo4j_password="",
        neo4j_database="",
        browser_url=None,
    )
    with over_stdio("--data", folder.path, "--scope", "a/b", cwd=tmp_path, **misspelt) as agent:
        with pytest.raises(ToolError, match=r"(?s)didn't start.*server\.log.*Can't listen"):
            agent("get_memory_stats")
        # The session's server stands in for one that is restarted with another key.
        for tenant in (api, server.new_tenant()):
            with folder.claimed():
                folder.key_file.write_text(tenant.key)
                folder.announce(running)
                agent("remember", text="Back again")
            assert tenant.texts(scope="a/b") == ["Back again"]


def test_stop_spares_a_stranger_with_the_old_process_id(folder):
    folder.path.mkdir()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stranger:
        detached.note_process(folder, stranger.pid)
        assert "No server is running" in run("stop", "--data", folder.path).stdout
        assert stranger.poll() is None


def configurations():
    files = [*map(json.loads, blocks(PAGE, "json")), *map(tomllib.loads, blocks(PAGE, "toml"))]
    yield from (servers["synaptome"] for file in files for servers in file.values())
    for words in (shlex.split(block) for block in blocks(PAGE, "sh") if block.startswith("claude")):
        if "--" in words:
            command, *arguments = words[words.index("--") + 1 :]
            yield {"command": command, "args": arguments}
        else:
            headers = dict(word.split(": ") for word in words if ": " in word)
            yield {"url": words[words.index("synaptome") + 1], "headers": headers}


@pytest.mark.parametrize("configuration", list(configurations()))
def test_the_manuals_configurations(api, configuration, tmp_path):
    if "command" in configuration:
        name, *flags = (
            a.replace("${workspaceFolder}", str(tmp_path)) for a in configuration["args"]
        )
        assert configuration["command"].endswith("/.venv/bin/synaptome")
        assert get_command(app).commands[name].make_context(name, flags).params["scope"] is None
        return
    assert configuration["url"] == f"http://127.0.0.1:{load_settings().port}/mcp"
    given = configuration.get("headers") or configuration["http_headers"] | {
        "Authorization": "Bearer YOUR_KEY"
    }
    headers = {name: value.replace("YOUR_KEY", api.key) for name, value in given.items()}
    with over_http(api, headers=headers) as agent:
        assert agent("get_memory_stats").startswith('Scope: "projects/shop"')


def test_the_manual_lists_each_tool_with_what_it_needs(api):
    with over_http(api) as agent:
        for name, tool in agent.tools.items():
            needs = "".join(f" `{each}`," for each in tool.input_schema.get("required", ()))
            assert f"| `{name}` |{needs.rstrip(',')} |" in (ROOT / PAGE).read_text()


def test_two_starting_servers_cant_take_one_port():
    with _bind(load_settings(port=0)) as first, pytest.raises(SetupError, match="another --port"):
        _bind(load_settings(port=first.getsockname()[1]))


def test_a_restart_takes_a_port_whose_connections_are_closing():
    with socket.create_server(("127.0.0.1", 0)) as earlier:
        address = earlier.getsockname()
        with socket.create_connection(address):
            earlier.accept()[0].close()
    with _bind(load_settings(port=address[1])) as again:
        assert again.getsockname() == address
