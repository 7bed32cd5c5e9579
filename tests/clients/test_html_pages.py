"""How the pages and their libraries are served, and the link to them."""

import asyncio
import shutil
import sys

import httpx
import pytest
from starlette.applications import Starlette

from synaptome.explorer.pages import routes
from synaptome.local.assets import assets_entry, load_assets, prefetch_assets
from synaptome.local.cache import FetchSettings
from synaptome.operations import doctor
from synaptome.settings import load_settings
from synaptome.welcome import explorer_link

CYTOSCAPE = "/explorer/libraries/cytoscape.min.js"


@pytest.mark.parametrize("path", ["/", "/graphql"])
def test_a_page_needs_no_key_and_runs_only_its_own_scripts(server, path):
    page = httpx.get(server.url + path, headers={"Accept": "text/html"}, trust_env=False)
    assert page.headers["content-type"].startswith("text/html")
    assert "default-src 'none'; script-src 'self';" in page.headers["content-security-policy"]
    assert "//" not in page.text


def test_only_the_pages_files_are_served_and_only_once(api):
    for path in ("..%2Fpages.py", "pages.py", "index.html", "libraries/..%2F..%2Fx", "libraries/x"):
        assert api.http.get(f"/explorer/{path}").status_code == 404
    tag = api.http.get(CYTOSCAPE).headers["etag"]
    assert api.http.get(CYTOSCAPE, headers={"If-None-Match": tag}).status_code == 304


def test_missing_and_damaged_libraries_are_named_and_can_be_mended(tmp_path, caplog):
    offline, real = FetchSettings(cache=tmp_path, maven_mirror="none"), load_settings().fetch
    transport = httpx.ASGITransport(Starlette(routes=routes(offline)))

    async def outcome():
        async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
            assert (await client.get("/")).status_code == 200
            status = (await client.get(CYTOSCAPE)).status_code
            return f"{status} {(await client.get('/explorer/libraries')).text}"

    prefetch_assets(offline)
    assert "SYNAPTOME_FETCH_MAVEN_MIRROR" in caplog.text
    assert asyncio.run(outcome()).startswith("503 Couldn't fetch")
    load_assets(real)
    entry = shutil.copytree(assets_entry(real), assets_entry(offline))
    next(entry.iterdir()).write_bytes(b"torn")
    assert f"is damaged; delete {entry}" in asyncio.run(outcome())
    shutil.copytree(assets_entry(real), entry, dirs_exist_ok=True)
    assert asyncio.run(outcome()) == "200 "
    assert doctor._explorer(load_settings(fetch={"cache": tmp_path}))[0] is doctor.CheckStatus.OK


@pytest.mark.parametrize(
    ("terminal", "link"), [(True, "http://h/#key=syn_1"), (False, "http://h/")]
)
def test_the_link_has_the_key_only_in_a_terminal(monkeypatch, terminal, link):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    assert explorer_link("http://h", "syn_1", demo=False) == link
