import json
import shlex

import pytest

from synaptome import cli
from tests.support.samples import PAGES, blocks


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "graphql")])
def test_a_pages_operations_run_in_order(api, page):
    for sample in blocks(page, "graphql"):
        if not sample.startswith("subscription"):
            assert api.post(sample).json().get("errors") is None, sample


def test_the_tutorial_shows_the_real_replies(api):
    replies = iter(api.post(step).json()["data"] for step in blocks("docs/tutorial.md", "graphql"))
    for shown in blocks("docs/tutorial.md", "json"):
        assert json.loads(shown) in replies


def test_the_readmes_commands_and_python_run(api, monkeypatch, capsys):
    monkeypatch.setenv("SYNAPTOME_URL", api.url)
    monkeypatch.setenv("SYNAPTOME_API_KEY", api.key)
    for line in "".join(blocks("README.md", "sh")).splitlines():
        if line.startswith("synaptome "):
            assert cli.run(shlex.split(line)[1:]) == 0
    first, second = capsys.readouterr().out.splitlines()[-2:]
    assert "The doctor upped" in first and "(superseded) I take 10 mg" in second
    exec(*blocks("README.md", "python"), {})
    assert "a cat called Miso" in capsys.readouterr().out
