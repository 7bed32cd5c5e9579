"""Writes `schema.graphql` and the reference pages from the code."""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main
from pydantic import BaseModel, SecretStr

from domain.core.errors import SynaptomeError
from graphql_api.schema import schema
from synaptome.cli import app
from synaptome.cli.output import FAILED, STATUSES
from synaptome.settings import Settings

ROOT = Path(__file__).parent.parent
_NOTICE = "<!-- Written by scripts/write_reference.py. -->"


_OFTEN_CHANGED = (
    "data",
    "host",
    "port",
    "allowed_hosts",
    "allowed_origins",
    "log_level",
    "neo4j.uri",
    "neo4j.password",
    "neo4j.heap",
    "embedder.model",
    "llm.url",
    "llm.model",
)
_SETTINGS_OPENING = """\
No setting is needed to start. To change one, put it in a TOML file:

```toml
port = 9000

[neo4j]
heap = "2g"
```

The file is `synaptome/config.toml` in your configuration folder, unless `--config` or
`SYNAPTOME_CONFIG` names another. Each setting is also a variable, such as `SYNAPTOME_NEO4J_HEAP`,
in which a list or a table is JSON. A flag outranks a variable, and a variable outranks the file.
"""


def generated_files() -> dict[str, str]:
    pages = {"settings": _settings(), "cli": _cli(), "errors": _errors()}
    return {"schema.graphql": f"{schema.as_str()}\n"} | {
        f"docs/reference/{name}.md": "\n".join([_NOTICE, "", *lines, ""])
        for name, lines in pages.items()
    }


def _settings() -> Iterator[str]:
    yield "# Settings\n"
    yield _SETTINGS_OPENING
    rows = {row.split("`")[1]: row for row in _setting_rows(Settings, "")}
    heading = "| Setting | Default | Meaning |\n|---|---|---|"
    yield f"## Those that people change\n\n{heading}"
    yield from (rows.pop(name) for name in _OFTEN_CHANGED)
    yield f"\n## All the others\n\n{heading}"
    yield from rows.values()


def _setting_rows(model: type[BaseModel], prefix: str) -> Iterator[str]:
    for name, field in model.model_fields.items():
        if inspect.isclass(field.annotation) and issubclass(field.annotation, BaseModel):
            yield from _setting_rows(field.annotation, f"{name}.")
            continue
        unset = (
            field.default_factory or field.default is None or isinstance(field.default, SecretStr)
        )
        default = "" if unset else f"`{json.dumps(field.default, default=str)}`"
        yield f"| `{prefix}{name}` | {default} | {field.description} |"


def _cli() -> Iterator[str]:
    yield "# Command line"
    yield from _commands(typer.main.get_command(app), "synaptome")


def _commands(command: Any, name: str) -> Iterator[str]:
    if children := getattr(command, "commands", None):
        for child_name, child in children.items():
            yield from _commands(child, f"{name} {child_name}")
        return
    yield f"\n## `{name}`\n\n{command.help}\n\n| Option | Meaning |\n|---|---|"
    for parameter in command.params:
        spellings = ", ".join(f"`{each}`" for each in parameter.opts + parameter.secondary_opts)
        yield f"| {spellings} | {parameter.help}{_values(parameter)} |"


def _values(parameter: Any) -> str:
    choices = [f"`{each}`" for each in parameter.type_descriptor.choices or ()]
    default = parameter.default
    shown = default not in (None, "") and not isinstance(default, bool)
    return f" One of {', '.join(choices)}." * bool(choices) + f" Default: `{default}`." * shown


def _errors() -> Iterator[str]:
    yield "# Errors\n\nEvery GraphQL error has an `extensions.code`."
    yield "A command that meets one ends with its [exit status](shell.md#exit-status).\n"
    yield "| Code | Exit status | Meaning |\n|---|---|---|"
    for error in SynaptomeError.__subclasses__():
        if error.__module__ == SynaptomeError.__module__:
            yield f"| `{error.code}` | {STATUSES[error.code]} | {error.__doc__} |"
    fault = "A fault of ours. The message gives its reference in the server's log."
    yield f"| `INTERNAL` | {FAILED} | {fault} |"


if __name__ == "__main__":
    for path, text in generated_files().items():
        (ROOT / path).parent.mkdir(exist_ok=True)
        (ROOT / path).write_text(text)
