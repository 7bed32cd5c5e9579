"""The time and the peak memory of exporting a small scope and a large one, and of importing them.

Usage: python benchmarks/export.py [--size 100000] [--no-import]

It reads the store that benchmarks/scale.py filled, and erases the copies that it imports.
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

from benchmarks.harness import serving
from benchmarks.operations import count_memories, erase_scope
from benchmarks.reporting import print_heading, print_row
from synaptome.local.folder import DataFolder

_SMALL = 1_000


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
    parser.add_argument("--size", type=int, default=100_000, help="as given to scale.py")
    kept = Path(__file__).parent.parent / ".benchmarks" / "scale"
    parser.add_argument("--store", type=Path, default=kept, help="as given to scale.py")
    parser.add_argument("--no-import", action="store_true", help="only export")
    arguments = parser.parse_args()
    data = f"--data={arguments.store}"

    with serving(arguments.store) as api, tempfile.TemporaryDirectory() as folder:
        running = DataFolder(arguments.store).running()
        assert running
        server = psutil.Process(running.pid)
        print_heading(
            "Command", "Memories", "File MB", "Seconds", "CLI MB", "Server MB before", "At most"
        )
        for scope in dict.fromkeys(map(str, (_SMALL, arguments.size))):
            if not (count := count_memories(api, scope)):
                sys.exit(f"The store has no scope {scope}; benchmarks/scale.py fills it.")
            file, copy = Path(folder) / f"{scope}.jsonl", f"copy of {scope}"
            cells = measure(["export", data, f"--scope={scope}", str(file)], server)
            subject = f"{count:,}", f"{file.stat().st_size / 1e6:,.1f}"
            print_row("export", *subject, *cells)
            if not arguments.no_import:
                cells = measure(["import", data, f"--scope={copy}", str(file)], server)
                print_row("import", *subject, *cells)
                assert erase_scope(api, copy) == count


if __name__ == "__main__":
    main()
