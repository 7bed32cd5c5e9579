"""Rewrites docs/images/explorer.png from a running `synaptome serve --demo`. Needs Chromium.

Usage: python -m scripts.screenshot_explorer [DATA_FOLDER]
"""

import sys
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from scripts.chromium import FLAGS, MISSING, find_chromium
from synaptome.local.folder import DataFolder
from synaptome.settings import load_settings
from synaptome.welcome import DEMO_QUESTION, DEMO_SCOPE

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "explorer.png"
_AS_OF = datetime(2025, 9, 1, tzinfo=UTC)
_SPREADING_MILLISECONDS = 6000


def main(data: str | None = None) -> None:
    folder = DataFolder(load_settings(data=data).data)
    running = folder.running() or sys.exit(f"No server is running in {folder.path}.")
    key = folder.key_file.read_text().strip()
    fragment = urlencode({"key": key, "scope": DEMO_SCOPE, "ask": DEMO_QUESTION})
    with sync_playwright() as playwright:
        program = find_chromium() or sys.exit(MISSING)
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        page = browser.new_page(viewport={"width": 1440, "height": 860}, color_scheme="dark")
        page.goto(f"{running.url}/#{fragment}")
        page.locator("#hits").get_by_role("button", name="We decided").first.click()
        page.locator("#detail").get_by_role("button", name="Ines", exact=True).click()
        page.get_by_label("As of").fill(str((_AS_OF - datetime.now(UTC)).days))
        page.get_by_label("As of").blur()
        page.locator("#replay").click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(_SPREADING_MILLISECONDS)
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main(*sys.argv[1:])
