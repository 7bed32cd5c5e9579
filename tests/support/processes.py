"""The program as a user runs it."""

import os
import subprocess

from benchmarks.faults.servers import PROGRAM, Server
from tests.support.harness import Api


def cli(*arguments, **variables):
    command = [*PROGRAM, *map(str, arguments)]
    environment = os.environ | {"COLUMNS": "200"} | variables
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def using(connection):
    """The variables that point a server at another's Neo4j."""
    return {
        "SYNAPTOME_NEO4J_URI": connection.uri,
        "SYNAPTOME_NEO4J_PASSWORD": connection.password.get_secret_value(),
    }


class Serve(Server):
    @property
    def api(self):
        return Api(self.running.url, self.key)
