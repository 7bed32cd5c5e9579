"""The explorer in Chromium, watched for errors and for requests to other hosts."""

import os
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.chromium import FLAGS, MISSING, find_chromium
from tests.support.harness import eventually

# These only bound a failure, on a machine that may be busy.
_PATIENCE = 60
expect.set_options(timeout=_PATIENCE * 1000)

_GRAPH = "document.getElementById('canvas')._cyreg.cy"


@contextmanager
def chromium():
    program = find_chromium()
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


class Tab:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.errors, self.hosts, self.excused = [], set(), ()
        page.set_default_timeout(_PATIENCE * 1000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._logged)
        page.on("request", self._requested)
        page.on("websocket", self._requested)

    def __call__(self, selector):
        return self.page.locator(selector)

    def open(self, api, **fragment):
        self.page.goto(f"{self.url}/#{urlencode({'key': api.key, **fragment})}")
        expect(self("#connection")).to_have_text("Live")

    def press(self, name, within="body"):
        self(within).get_by_role("button", name=name).first.click()

    def ask(self, question):
        self("#question").fill(question)
        self("#question").press("Enter")
        expect(self("#title")).to_have_text(question)

    def graph(self, expression):
        """Of Cytoscape's `cy`, since a canvas has no elements to find."""
        return self.page.evaluate(f"() => {{ const cy = {_GRAPH}; return {expression}; }}")

    def until(self, expression):
        return eventually(lambda: self.graph(expression), _PATIENCE)

    def click_node(self, label):
        places = self.graph("cy.nodes().map((n) => [n.data('node').label, n.renderedPosition()])")
        self("#canvas").click(position=dict(places)[label])

    def check(self):
        assert [e for e in self.errors if not any(text in e for text in self.excused)] == []
        assert self.hosts == {urlsplit(self.url).netloc}

    def _logged(self, message):
        if message.type in ("error", "warning"):
            self.errors.append(message.text)

    def _requested(self, request):
        if not request.url.startswith("data:"):
            self.hosts.add(urlsplit(request.url).netloc)
