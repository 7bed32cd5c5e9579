import subprocess
import sys

import pytest

from domain.core.errors import SetupError
from synaptome.settings import load_settings


def test_flags_outrank_variables_which_outrank_the_file(tmp_path, monkeypatch):
    file = tmp_path / "settings.toml"
    file.write_text('\ufeffport = 1\nhost = "file"\n[limits]\npage_size = 3\nbatch_items = 4\n')
    monkeypatch.setenv("SYNAPTOME_PORT", "2")
    monkeypatch.setenv("SYNAPTOME_LIMITS_PAGE_SIZE", "5")
    monkeypatch.setenv("SYNAPTOME_NEO4J_PASSWORD", "12345678")
    monkeypatch.setenv("SYNAPTOME_API_KEY", "for the client")
    settings = load_settings(file, port=9, host=None, neo4j={"uri": "bolt://db"})
    assert (settings.port, settings.host) == (9, "file")
    assert (settings.limits.page_size, settings.limits.batch_items) == (5, 4)
    assert (settings.neo4j.uri, settings.neo4j.password.get_secret_value()) == (
        "bolt://db",
        "12345678",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prot = 1", "prot"),
        ("[limits]\npage_size = 0", "limits.page_size"),
        ("port = ", "line 1|end of"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(SetupError, match=message):
        load_settings(tmp_path / "settings.toml")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "synaptome", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "serve" in result.stdout
    assert not imported & {"neo4j", "numpy", "pydantic", "spacy", "strawberry", "torch"}
