"""Compiles the samples of docs/reference/typescript.md, and runs them in Node."""

import os
import shutil
import subprocess

import pytest

from domain.core.digests import digest
from synaptome.local.cache import ensure_entry
from tests.support.proxy import Proxy
from tests.support.samples import blocks

PAGE = "docs/reference/typescript.md"
TOOLS = ["typescript@5", "graphql@16"]
MAIN = """import { run } from "./page.js";
await run(process.env.URL, process.env.KEY, console.log).catch((error) => console.log(error.code));"""


def packages(cache):
    (install,) = (sample.split() for sample in blocks(PAGE, "sh"))

    def build(folder):
        options = ["--prefix", folder, "--no-package-lock", "--no-audit", "--ignore-scripts"]
        subprocess.run([*install, *TOOLS, *options], cwd=folder, check=True)

    return ensure_entry(cache / f"npm-{digest(install, TOOLS)[:12]}", build) / "node_modules"


@pytest.mark.skipif(not shutil.which("npm"), reason="needs Node")
def test_the_front_end_writes_recalls_and_resumes_its_events(api, server, tmp_path):
    (tmp_path / "node_modules").symlink_to(packages(server.settings.fetch.cache))
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "main.js").write_text(MAIN)
    for sample in blocks(PAGE, "ts"):
        (tmp_path / sample.split()[1]).write_text(sample)
    options = ["--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext"]
    subprocess.run(["node_modules/.bin/tsc", *options, "page.ts"], cwd=tmp_path, check=True)

    page = api.mint(pin="shop/users/42", ttlSeconds=900)
    with Proxy(api.url) as proxy:
        node = subprocess.Popen(
            ["node", "--experimental-websocket", "main.js"],
            cwd=tmp_path,
            env=os.environ | {"URL": proxy.url, "KEY": page.key},
            stdout=subprocess.PIPE,
            text=True,
        )
        try:
            assert node.stdout.readline() == "Recalled: Ana prefers blue\n"
            assert node.stdout.readline() == "REMEMBERED\n"
            proxy.cut()
            page.erase(ids=[page.memories("id")["nodes"][0]["id"]])
            assert node.stdout.readline() == "ERASED\n"
            key = page("{ currentKey { id } }")["id"]
            api("mutation ($id: ID!) { revokeKey(id: $id) { id } }", id=key)
            assert node.communicate(timeout=60)[0] == "UNAUTHENTICATED\n"
        finally:
            node.kill()
