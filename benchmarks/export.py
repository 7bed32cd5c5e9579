"""The time and the peak memory of exporting a large scope, and of importing it.

Usage: python benchmarks/export.py DATA [--memories 100000] [--no-import]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.conversations import read_conversations
from benchmarks.harness import serving
from benchmarks.large_stores import SCOPE, one_scope, turns_of
from benchmarks.operations import count_memories, erase_scope
from benchmarks.reporting import print_heading, print_row
from synaptome.local.folder import DataFolder

_COPY = "copy"


def measure(arguments: Sequence[str], server: psutil.Process) -> list[str]:
    """Runs a command. Returns its cells: seconds, its peak, and the server's before and at most."""
    before = peak = server.memory_info().rss
    own, started = 0, time.perf_counter()
    command = [sys.executable, "-m", "synaptome", *arguments]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            own = max(own, process.memory_info().rss)
        peak = max(peak, server.memory_info().rss)
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"synaptome {arguments[0]} failed.")
    seconds = time.perf_counter() - started
    return [f"{seconds:.1f}", *(f"{size / 1e6:,.0f}" for size in (own, before, peak))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--memories", type=int, default=100_000, help="in whole thousands")
    parser.add_argument("--no-import", action="store_true", help="only export")
    arguments = parser.parse_args()
    store = one_scope(turns_of(read_conversations(arguments.data)), arguments.memories)
    data = f"--data={store}"

    with serving(store, jobs_enabled=False) as api, tempfile.TemporaryDirectory() as folder:
        running = DataFolder(store).running()
        assert running
        server, file = psutil.Process(running.pid), Path(folder) / "export.jsonl"
        count = count_memories(api, SCOPE)
        print_heading(
            "Command", "Memories", "File MB", "Seconds", "CLI MB", "Server MB before", "At most"
        )
        cells = measure(["export", data, f"--scope={SCOPE}", str(file)], server)
        subject = f"{count:,}", f"{file.stat().st_size / 1e6:,.1f}"
        print_row("export", *subject, *cells)
        if not arguments.no_import:
            cells = measure(["import", data, f"--scope={_COPY}", str(file)], server)
            print_row("import", *subject, *cells)
            assert erase_scope(api, _COPY) == count


if __name__ == "__main__":
    main()
