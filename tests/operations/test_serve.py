"""A first start as a user makes it, and the commands beside a running server."""

import json
import socket
import subprocess

import httpx
import psutil
import pytest

from synaptome.settings import load_settings
from tests.support.harness import Api, eventually
from tests.support.processes import Serve, cli


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Serve(tmp_path_factory.mktemp("serve") / "my data", "--demo") as served:
        yield served


def test_the_printed_first_call_works(served):
    command = served.output[served.output.index("curl") :].partition("\n\n")[0]
    reply = subprocess.run(command, shell=True, capture_output=True, check=True)
    excerpts = [hit["excerpt"] for hit in json.loads(reply.stdout)["data"]["recall"]["hits"]]
    assert any("thermostat" in excerpt for excerpt in excerpts)
    assert served.api.key not in served.output


def test_the_browsers_are_served(served):
    assert "Neo4j Browser" in httpx.get(served.running.browser_url, trust_env=False).text
    page = httpx.get(
        f"{served.running.url}/graphql", headers={"Accept": "text/html"}, trust_env=False
    )
    assert "graphiql" in page.text.lower()
    assert f"The explorer: {served.running.url}/#scope=demo/ines&" in served.output


def test_it_keeps_to_itself(served):
    sockets = served.neo4j.net_connections("inet") + served.process.net_connections("inet")
    assert all(each.laddr.ip.endswith("127.0.0.1") for each in sockets)
    assert sum(each.status == psutil.CONN_LISTEN for each in sockets) == 3
    for secret in (
        served.folder.password_file,
        served.folder.key_file,
        served.folder.path / "server.json",
    ):
        assert secret.stat().st_mode & 0o777 == 0o600
    assert not any("libtorch" in each.path for each in served.process.memory_maps())


def test_a_second_server_and_a_taken_port_are_refused(served, tmp_path):
    second = cli("serve", "--data", served.folder.path, "--port", "0")
    assert second.returncode == 1
    assert f"process {served.process.pid}" in second.stderr
    port = served.running.url.rpartition(":")[2]
    assert "another --port" in cli("serve", "--data", tmp_path, "--port", port).stderr
    assert "another --port" in cli("doctor", "--data", tmp_path, "--port", port).stdout


def test_keys_from_the_command_line(served):
    where = ("--data", served.folder.path, "--tenant", "acme")
    made = cli("key", "create", *where, "--name", "[backend]")
    assert len(made.stdout.split()) == 1
    api = Api(served.running.url, made.stdout.strip())
    assert api.texts(reach="ALL") == []
    id = api("{ currentKey { id } }")["id"]
    assert f"{id}  [backend]" in cli("key", "list", *where).stdout
    assert cli("key", "revoke", id, *where).returncode == 0
    assert api.post("{ __typename }").status_code == 401


def test_erasing_a_tenant_from_the_command_line(served):
    data = ("--data", served.folder.path)
    api = Api(served.running.url, cli("key", "create", "--tenant", "gone", *data).stdout.strip())
    api.remember("Soon gone", scope="a")
    assert "1 scopes" in cli("tenant", "erase", "gone", "--yes", *data).stdout
    assert api.post("{ __typename }").status_code == 401
    assert "no tenant called 'gone'" in cli("key", "list", "--tenant", "gone", *data).stderr


def test_doctor(served):
    healthy = cli("doctor", "--data", served.folder.path)
    assert (healthy.returncode, "Neo4j 2026" in healthy.stdout) == (0, True)
    wrong = cli("doctor", "--data", served.folder.path, "--neo4j-uri", served.running.neo4j_uri)
    assert (wrong.returncode, "SYNAPTOME_NEO4J_PASSWORD" in wrong.stdout) == (1, True)


def test_options_reach_the_local_neo4j_unless_they_are_ours(server, tmp_path):
    given = load_settings().neo4j.options
    written = (server.settings.data / "neo4j" / "conf" / "neo4j.conf").read_text().splitlines()
    assert {f"{name}={value}" for name, value in given.items()} & set(written)
    ours = '{"server.bolt.listen_address": ":1"}'
    result = cli("serve", "--data", tmp_path, "--port", 0, SYNAPTOME_NEO4J_OPTIONS=ours)
    assert (result.returncode, "can't set server.bolt.listen_address" in result.stderr) == (1, True)


def test_an_absent_neo4j_is_named(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{closed.getsockname()[1]}"
        flags = ("--data", tmp_path, "--port", 0, "--neo4j-uri", uri)
        result = cli("serve", *flags, SYNAPTOME_NEO4J_WAIT_SECONDS="0")
    assert (result.returncode, f"No Neo4j answers at {uri}" in result.stderr) == (1, True)


def test_it_stops_with_its_neo4j_where_there_are_no_signals(served):
    """Last, since it stops the server."""
    neo4j = served.neo4j
    served.folder.stop_file.touch()
    eventually(lambda: not served.folder.in_use())
    assert not neo4j.is_running()
