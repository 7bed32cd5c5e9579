"""The local Neo4j's files, configuration and command line."""

import os
import random
import re
import socket
import subprocess
from pathlib import Path

from pydantic import Field

from domain.core.errors import SetupError
from graph.core.settings import ConnectionSettings
from synaptome.local.folder import DataFolder, write_private

_MEMORY_SIZE = r"^\d+[kmgKMG]$"
_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
_TELEMETRY = (
    "dbms.usage_report.enabled",
    "client.allow_telemetry",
    "server.bolt.telemetry.enabled",
    "dbms.fleet_manager.enabled",
    "server.fleet_discovery.enabled",
)


class Neo4jSettings(ConnectionSettings):
    java: Path | None = Field(
        None, description="The `java` for the local Neo4j. Default: one that is found or fetched."
    )
    heap: str = Field("1g", pattern=_MEMORY_SIZE, description="The local Neo4j's largest heap.")
    page_cache: str = Field("512m", pattern=_MEMORY_SIZE, description="Its page cache.")
    options: dict[str, str] = Field(
        {}, description="More lines for its `neo4j.conf`. Those that Synaptome writes are refused."
    )
    frozen_seconds: float = Field(
        60, gt=0, description="How long it may stay frozen before it is killed and started again."
    )


class Neo4jHome:
    def __init__(self, folder: DataFolder, settings: Neo4jSettings, java: Path, jars: Path) -> None:
        self.path = folder.neo4j_home
        self.console_log = self.path / "logs" / "console.log"
        self.stopped = self.path / "stopped"
        """While this file exists, no Neo4j runs here, and a start needn't look for one."""
        self.marker = f"--home-dir={self.path}"
        self._folder = folder
        self._settings = settings
        self._java = java
        self._classpath = str(jars / "*")
        self._class_archive = jars.with_suffix(".jsa")
        self._config = self.path / "conf" / "neo4j.conf"
        self.environment = os.environ | {
            "NEO4J_HOME": str(self.path),
            "NEO4J_CONF": str(self._config.parent),
        }

    @property
    def command(self) -> list[str]:
        return [
            str(self._java),
            f"-Xmx{self._settings.heap}",
            # It does no work beside the queries, and a heap this small pauses briefly.
            "-XX:+UseParallelGC",
            "-XX:+ExitOnOutOfMemoryError",
            # The first stop saves the parsed classes, and later boots take half as long.
            "-XX:+AutoCreateSharedArchive",
            "-XX:+VerifySharedSpaces",
            f"-XX:SharedArchiveFile={self._class_archive}",
            "-Xlog:cds*=off",
            "-Djava.awt.headless=true",
            "--add-modules=jdk.incubator.vector",
            "--enable-native-access=ALL-UNNAMED",
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES),
            *("-cp", self._classpath, "org.neo4j.server.Neo4jCommunity"),
            self.marker,
            f"--config-dir={self._config.parent}",
            "--console-mode",
        ]

    def prepare(self) -> tuple[int, int]:
        """Writes the configuration, and returns the Bolt and HTTP ports."""
        self.path.mkdir(mode=0o700, exist_ok=True)
        for name in ("conf", "logs", "web"):
            (self.path / name).mkdir(exist_ok=True)
        bolt = self._port("bolt", avoid=None)
        http = self._port("http", avoid=bolt)
        options = dict.fromkeys(_TELEMETRY, "false") | {
            "server.default_listen_address": "127.0.0.1",
            "server.default_advertised_address": "127.0.0.1",
            "server.bolt.listen_address": f":{bolt}",
            "server.bolt.advertised_address": f":{bolt}",
            "server.http.enabled": "true",
            "server.http.listen_address": f":{http}",
            "server.http.advertised_address": f":{http}",
            "server.memory.pagecache.size": self._settings.page_cache,
            "db.query.default_language": "CYPHER_25",
            # Or each query is planned anew, for seconds, whenever a parameter has another size.
            "internal.cypher.use_parameter_size": "false",
            # With keep-alives, the driver makes a task for each read of its socket, to time it.
            "server.bolt.connection_keep_alive_for_requests": "OFF",
            # Or a stop idles for ten seconds.
            "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
            "db.tx_log.rotation.retention_policy": "keep_none",
            "db.tx_log.preallocate": "false",
        }
        if taken := sorted(options.keys() & self._settings.options.keys()):
            raise SetupError(f"neo4j.options can't set {', '.join(taken)}: Synaptome does.")
        lines = [f"{name}={value}" for name, value in (options | self._settings.options).items()]
        write_private(self._config, "\n".join(["# Rewritten at every start.", *lines]))
        self._set_first_password()
        return bolt, http

    def _port(self, connector: str, avoid: int | None) -> int:
        """The last one if it is free, so that bookmarks of Neo4j Browser keep working."""
        written = self._config.read_text() if self._config.exists() else ""
        last = re.findall(rf"server\.{connector}\.listen_address=:(\d+)", written)
        # Below the range that outgoing connections draw from while Neo4j boots.
        for port in [*map(int, last), *random.SystemRandom().sample(range(20_000, 32_000), 100)]:
            try:
                if port != avoid:
                    socket.create_server(("127.0.0.1", port)).close()
                    return port
            except OSError:
                continue
        raise SetupError("Found no free port on 127.0.0.1 for Neo4j.")

    def _set_first_password(self) -> None:
        if (self.path / "data" / "databases" / "system").exists():
            if not self._folder.password_file.exists():
                raise SetupError(
                    f"{self._folder.password_file} is missing. Restore it, or delete the folders "
                    f"called system under {self.path / 'data'} to get a new password. "
                    "They hold no memories."
                )
            return
        # In a file, because any user can read a command line.
        arguments = self.path / "conf" / "password.args"
        password = self._folder.neo4j_password()
        write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        try:
            result = subprocess.run(
                [str(self._java), "-cp", self._classpath, f"@{arguments}"],
                env=self.environment,
                capture_output=True,
                text=True,
                check=False,
            )
        finally:
            arguments.unlink()
        if result.returncode:
            raise SetupError(
                f"Couldn't set Neo4j's password: {result.stderr[-1000:]}\nRun `synaptome doctor`."
            )
