"""A data folder's server in the background: whoever needs it starts it, and it outlives them."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import psutil
from filelock import FileLock

from domain.core.errors import SetupError
from synaptome.local.folder import DataFolder, RunningServer

if TYPE_CHECKING:
    from synaptome.settings import Settings

_POLL_SECONDS = 0.2
_STOP_SECONDS = 180
# A go-between that ends at once, since some clients kill all the descendants of what they ran.
_LAUNCHER = (
    "import subprocess, sys;"
    "print(subprocess.Popen(sys.argv[1:], stdout=2, start_new_session=True).pid)"
)


def ensure_server(settings: "Settings", config: Path | None) -> RunningServer:
    """Starts one unless one runs or is starting, and waits until it serves.

    `config` is the file that `settings` were loaded from, if one was named.
    """
    folder, started = DataFolder(settings.data), False
    while (running := folder.running()) is None:
        if not started:
            started = _start_unless_taken(folder, settings, config)
        elif not _is_taken(folder):
            raise SetupError(f"The server didn't start. {log_file(folder)} ends:\n{_tail(folder)}")
        time.sleep(_POLL_SECONDS)
    return running


def stop_server(folder: DataFolder) -> bool:
    """Waits until it and its Neo4j have ended. False if there was none."""
    if (process := server_process(folder)) is None:
        if folder.in_use():
            raise SetupError(
                f"{folder.path} is in use, but not by a server that this user can stop."
            )
        return False
    deadline = time.monotonic() + _STOP_SECONDS
    # On Windows that would kill it outright, and leave its Neo4j running.
    if os.name != "nt":
        with contextlib.suppress(psutil.NoSuchProcess):
            process.terminate()
    while _works_in(folder, process):
        if os.name == "nt":
            folder.stop_file.touch()  # Again, since a server that is starting clears it.
        if time.monotonic() > deadline:
            raise SetupError(f"The server (process {process.pid}) has not stopped yet.")
        time.sleep(_POLL_SECONDS)
    return True


def server_process(folder: DataFolder) -> psutil.Process | None:
    """The folder's server, even while it is starting, and whether or not it is detached."""
    try:
        process = psutil.Process(int(_pid_file(folder).read_text()))
    except (OSError, ValueError, psutil.Error):
        return None
    return process if _works_in(folder, process) else None


def note_process(folder: DataFolder, pid: int) -> None:
    _pid_file(folder).write_text(f"{pid}\n")


def log_file(folder: DataFolder) -> Path:
    return folder.path / "server.log"


def _pid_file(folder: DataFolder) -> Path:
    return folder.path / "server.pid"


def _works_in(folder: DataFolder, process: psutil.Process) -> bool:
    """Whether a process has the folder's lock or log open, and didn't just inherit the id."""
    try:
        return any(Path(file.path).parent == folder.path for file in process.open_files())
    except psutil.Error:
        return False


def _is_taken(folder: DataFolder) -> bool:
    """Whether a server has the folder, or has started and is about to claim it."""
    return server_process(folder) is not None or folder.in_use()


def _start_unless_taken(folder: DataFolder, settings: "Settings", config: Path | None) -> bool:
    try:
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder.path / "start.lock"):
            if _is_taken(folder):
                return False
            note_process(folder, _launch(folder, _command(folder, settings, config)))
    except (OSError, subprocess.CalledProcessError) as error:
        raise SetupError(f"Can't start a server in {folder.path}: {error}") from error
    return True


def _command(folder: DataFolder, settings: "Settings", config: Path | None) -> list[str]:
    # -P, or a project's own `services` or `domain` would be imported in place of ours.
    command = [sys.executable, "-P", "-m", "synaptome", "serve", "--data", str(folder.path)]
    if named := config or os.environ.get("SYNAPTOME_CONFIG"):
        command += ["--config", str(Path(named).resolve())]
    # Its clients learn the address from the folder, so any port will do.
    return command if _is_free(settings.host, settings.port) else [*command, "--port", "0"]


def _is_free(host: str, port: int) -> bool:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError:
        return False
    return True


def _launch(folder: DataFolder, command: list[str]) -> int:
    log = log_file(folder)
    if log.exists():
        log.replace(log.with_suffix(".log.1"))
    with log.open("ab") as output:
        launcher = [sys.executable, "-I", "-S", "-c", _LAUNCHER, *command]
        return int(
            subprocess.check_output(
                launcher, cwd=folder.path, stdin=subprocess.DEVNULL, stderr=output
            )
        )


def _tail(folder: DataFolder) -> str:
    lines = log_file(folder).read_text(errors="replace").splitlines()
    return "\n".join(line[:300] for line in lines[-10:])
