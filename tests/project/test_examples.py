import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_release_agent_does_better_for_what_it_recalls(api, monkeypatch, capsys):
    monkeypatch.setenv("SYNAPTOME_URL", api.url)
    monkeypatch.setenv("SYNAPTOME_API_KEY", api.key)
    runpy.run_path(str(EXAMPLES / "release_agent.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "$ fetch: ok",
        "$ npm install: failed",
        "User: No, use pnpm to install dependencies here.",
        "The agent restarts from its last checkpoint.",
        "$ pnpm install: ok",
        "$ publish: ok",
        "FAILURE: fetch, npm install",
        "SUCCESS: fetch, pnpm install, publish",
    ]
