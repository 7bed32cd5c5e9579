"""The settings' file, and the one setting that a quick command needs without loading the rest."""

import os
import tomllib
from pathlib import Path
from typing import Any

import platformdirs

from domain.core.errors import SetupError


def read_settings_file(file: Path | None) -> dict[str, Any]:
    named = file or os.environ.get("SYNAPTOME_CONFIG")
    path = Path(named or platformdirs.user_config_path("synaptome") / "config.toml")
    if not named and not path.exists():
        return {}
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SetupError(f"Can't read the settings in {path} as UTF-8 TOML: {error}") from None


def default_data() -> Path:
    return platformdirs.user_data_path("synaptome")


def data_setting(flag: Path | None, file: Path | None) -> Path:
    """What `load_settings(file, data=flag).data` is."""
    written = read_settings_file(file).get("data", default_data())
    if not isinstance(written, str | Path):
        raise SetupError("Wrong settings.\n  data: Input should be a path, in quotes")
    return Path(flag or os.environ.get("SYNAPTOME_DATA") or written)
