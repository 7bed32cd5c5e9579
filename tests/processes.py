"""The program as a user runs it."""

import os
import subprocess
import sys

import httpx
import psutil

from synaptome.local.folder import DataFolder
from tests.harness import Api, eventually

PROGRAM = (sys.executable, "-m", "synaptome")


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


class Serve:
    def __init__(self, data, *flags, program=PROGRAM, **variables):
        self.folder = DataFolder(data)
        self._output = data.with_name(f"{data.name}.log")
        with self._output.open("w") as output:
            self.process = psutil.Popen(
                [*program, "serve", "--data", data, "--port", "0", *flags],
                cwd=data.parent,
                env=os.environ | variables,
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self):
        try:
            self.running = eventually(self._announced, 500)
            eventually(self.ready)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def output(self):
        return self._output.read_text()

    @property
    def api(self):
        return Api(self.running.url, self.folder.key_file.read_text().strip())

    @property
    def neo4j(self):
        (child,) = (child for child in self.process.children() if child.name() == "java")
        return child

    def ready(self):
        return httpx.get(f"{self.running.url}/readyz", trust_env=False, timeout=60).is_success

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
        return self.process.wait(120)

    def _announced(self):
        assert self.process.poll() is None, self.output
        running = self.folder.running()
        return running if running and running.pid == self.process.pid else None
