#!/usr/bin/env python3
"""Sets up `.venv` beside this file, then runs a command in it. Needs only Python.

python3 run.py serve [--demo ...]    or any other `synaptome` command
python3 run.py test [pytest's arguments]
python3 run.py lint
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
BIN = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / "python"
CONSTRAINTS = ROOT / "constraints.txt"
REQUIREMENTS = (ROOT / "pyproject.toml", ROOT / "client" / "pyproject.toml", CONSTRAINTS)
USUAL_TESTS = ("--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder")
OLDEST_PYTHON, NEWEST_PYTHON, OLDEST_MACOS = (3, 11), (3, 14), 14
SUPPORTED = (
    "It runs with Python 3.11 to 3.14, on Linux with glibc (x86-64 or ARM), macOS 14 or later on "
    "Apple silicon, and Windows on x86-64. Elsewhere, use Docker: see docs/deployment.md."
)
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def unsupported() -> "str | None":
    """What is wrong with this machine, if anything."""
    machine, macos = platform.machine().lower(), platform.mac_ver()[0]
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        return f"Python {platform.python_version()}"
    if sys.platform == "darwin" and machine != "arm64":
        return "An Intel Mac, or a Python that was built for one,"
    if sys.platform == "darwin" and int(macos.partition(".")[0] or OLDEST_MACOS) < OLDEST_MACOS:
        return f"macOS {macos}"
    if sys.platform == "linux" and platform.libc_ver()[0] != "glibc":
        return "A Linux without glibc"
    is_known = machine in ("x86_64", "amd64") or (
        os.name != "nt" and machine in ("arm64", "aarch64")
    )
    return None if is_known else f"This processor ({machine})"


def set_up(development: bool) -> None:
    """Installs again only when the requirements have changed."""
    requirements = b"".join(file.read_bytes() for file in REQUIREMENTS)
    wanted = hashlib.sha256(requirements + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed"
    installed = stamp.read_text() if stamp.exists() else ""
    if installed.startswith(wanted) and (installed.endswith("dev") or not development):
        return
    if lacking := unsupported():
        sys.exit(f"{lacking} has no builds of the libraries that Synaptome needs. {SUPPORTED}")
    print("Installing into .venv; the first time takes a few minutes.", file=sys.stderr)
    if not shutil.which("uv", path=BIN):
        _create_environment()
    install = [str(BIN / "uv"), "pip", "install", "--python", str(ENVIRONMENT)]
    install += ["--constraint", CONSTRAINTS.name, "--editable", ".[dev]" if development else "."]
    # So that the examples run in `.venv`. It needs nothing that the server doesn't.
    install += ["--editable", "./client"]
    # The usual torch for Linux brings gigabytes of CUDA, which only a GPU can use.
    lean = [*install, "--torch-backend=cpu"]
    cpu_only = sys.platform == "linux" and not shutil.which("nvidia-smi")
    _require(lean if cpu_only and _succeeds([*lean, "--dry-run"], quiet=True) else install)
    stamp.write_text(wanted + (" dev" if development else ""))


def _create_environment() -> None:
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("This Python has no `ensurepip`. On Debian or Ubuntu: apt install python3-venv")
    _require([str(PYTHON), "-m", "pip", "install", "--quiet", "-c", CONSTRAINTS.name, "uv"])


def _succeeds(command: list[str], quiet: bool = False) -> bool:
    errors = subprocess.DEVNULL if quiet else None
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr, stderr=errors) == 0


def _require(command: list[str]) -> None:
    if not _succeeds(command):
        sys.exit("The installation failed, as shown above. Run this again to resume it.")


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    # uv installs no bytecode, so with this set every start would compile every library again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    set_up(development=name in ("test", "lint"))
    if name == "lint":
        results = [_succeeds([str(BIN / tool), *options]) for tool, *options in LINTERS]
        sys.exit(not all(results))
    if name == "test":
        os.chdir(ROOT)
        quick = () if os.environ.get("SLOW_TESTS") else ("-m", "not slow")
        command = [str(PYTHON), "-m", "pytest", *(arguments or (*USUAL_TESTS, *quick))]
    else:
        command = [str(BIN / "synaptome"), name, *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)  # So that signals reach the server itself.


if __name__ == "__main__":
    main()
