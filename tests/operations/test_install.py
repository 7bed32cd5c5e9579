"""Installs the program outside the checkout, as a user would."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import run
from tests.support.harness import Api
from tests.support.processes import Serve, using

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_copy_serves(api, server, tmp_path, source):
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    else:
        # A repository of the working tree, so that uncommitted work is tested too.
        git = ["git", f"--git-dir={tmp_path}/repository", f"--work-tree={ROOT}"]
        author = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ]
        for command in (["init"], ["add", "--all"], [*author, "commit", "--message=snapshot"]):
            subprocess.run([*git, *command], cwd=ROOT, check=True, capture_output=True)
        package = f"git+file://{tmp_path}/repository"
    environment = tmp_path / "environment"
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, "--constraint", ROOT / "constraints.txt", package)

    api.remember("The lighthouse is red")
    variables = using(server.resources.database.settings) | {"SYNAPTOME_JOBS_ENABLED": "false"}
    with Serve(
        tmp_path / "data", program=[environment / "bin" / "synaptome"], **variables
    ) as served:
        assert Api(served.running.url, api.key).recalled("lighthouse") == ["The lighthouse is red"]


@pytest.mark.parametrize(
    ("python", "system", "machine", "macos", "named"),
    [
        ((3, 15), "linux", "x86_64", "", "Python"),
        ((3, 12), "darwin", "x86_64", "15.1", "Intel"),
        ((3, 12), "darwin", "arm64", "13.6", "macOS 13.6"),
        ((3, 14), "darwin", "arm64", "14.0", None),
    ],
)
def test_a_machine_without_builds_is_told_at_once(
    monkeypatch, python, system, machine, macos, named
):
    monkeypatch.setattr(run, "sys", SimpleNamespace(version_info=python, platform=system))
    monkeypatch.setattr(run.platform, "machine", lambda: machine)
    monkeypatch.setattr(run.platform, "mac_ver", lambda: (macos,))
    assert named in run.unsupported() if named else run.unsupported() is None
