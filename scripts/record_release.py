"""Records what a release promises, in `tests/released/`. Tests fail if any of it goes.

Usage, when releasing: python -m scripts.record_release
"""

import inspect
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

import typer.main
from pydantic import BaseModel

import synaptome_client
from synaptome.cli import app
from synaptome.cli.output import STATUSES
from synaptome.http.app import create_app
from synaptome.mcp_api.server import TOOLS
from synaptome.settings import Settings
from synaptome_client import errors, langgraph, types

ROOT = Path(__file__).parent.parent
RELEASED = ROOT / "tests" / "released"
REQUIRED = "!"

Surface = dict[str, list[str]]
"""The names that each route, tool, command, section or class has."""
_Entries = Iterator[tuple[str, list[str]]]


def current_surface() -> Surface:
    entries = [
        *_routes(),
        *_tools(),
        *_commands(typer.main.get_command(app), "synaptome"),
        *_settings(Settings, "settings"),
        *_client(),
        ("errors", [f"{code}={status}" for code, status in STATUSES.items()]),
    ]
    return {owner: sorted(names) for owner, names in sorted(entries)}


def released_surface() -> Surface:
    lines = (line.partition(":") for line in (RELEASED / "surface.txt").read_text().splitlines())
    return {owner: names.split() for owner, _, names in lines}


def breaking_changes(released: Surface, current: Surface) -> list[str]:
    changes = [f"{owner} is gone" for owner in released if owner not in current]
    for owner in released.keys() & current.keys():
        old, new = released[owner], current[owner]
        kept = {name.removesuffix(REQUIRED) for name in new}
        changes += [f"{owner} lost {n}" for n in old if n.removesuffix(REQUIRED) not in kept]
        changes += [f"{owner} now needs {n}" for n in new if n.endswith(REQUIRED) and n not in old]
    return sorted(changes)


def _routes() -> _Entries:
    methods: Surface = {}
    routes: list[Any] = create_app(MagicMock(), Settings.model_construct()).routes
    for route in routes:
        # What the explorer's page loads is its own affair.
        if not route.path.startswith("/explorer/"):
            served = getattr(route, "methods", ["WEBSOCKET"]) or ["ANY"]
            methods.setdefault(f"route {route.path}", []).extend(served)
    yield from methods.items()


def _tools() -> _Entries:
    for name, tool in TOOLS.items():
        schema = tool.listing().input_schema
        yield f"tool {name}", _arguments(schema)
        for part, definition in schema.get("$defs", {}).items():
            yield f"tool {name} {part}", _arguments(definition)


def _arguments(schema: Mapping[str, Any]) -> list[str]:
    properties, required = schema.get("properties", {}), schema.get("required", ())
    return [
        *schema.get("enum", ()),
        *(name + REQUIRED * (name in required) for name in properties),
        *(f"{name}={value}" for name in properties for value in properties[name].get("enum", ())),
    ]


def _commands(command: Any, name: str) -> _Entries:
    names = []
    for each in command.params:
        names += [flag + REQUIRED * each.required for flag in each.opts + each.secondary_opts]
        names += [f"{each.opts[0]}={value}" for value in each.type_descriptor.choices or ()]
    yield f"command {name}", names
    for child_name, child in getattr(command, "commands", {}).items():
        yield from _commands(child, f"{name} {child_name}")


def _settings(model: type[BaseModel], name: str) -> _Entries:
    yield name, list(model.model_fields)
    for section, field in model.model_fields.items():
        if inspect.isclass(field.annotation) and issubclass(field.annotation, BaseModel):
            yield from _settings(field.annotation, f"{name} {section}")


def _client() -> _Entries:
    """The fields of results and inputs follow from the schema, which has a check of its own."""
    for module in (synaptome_client, errors, langgraph, types):
        yield f"client {module.__name__}", _exported(module)
    for module in (synaptome_client, langgraph):
        for name in module.__all__:
            kind = getattr(module, name)
            members = {n: m for n, m in inspect.getmembers(kind) if _is_ours(m) and n[0] != "_"}
            yield f"client {name}", list(members)
            for method, function in {"__init__": kind.__init__, **members}.items():
                # The async client is made from the same source as the other.
                if inspect.isfunction(function) and _is_ours(function) and "Async" not in name:
                    yield f"client {name}.{method}", _parameters(function)


def _exported(module: ModuleType) -> list[str]:
    own = [name for name, each in vars(module).items() if _is_ours(each) and name[0] != "_"]
    return list(getattr(module, "__all__", own))


def _is_ours(member: object) -> bool:
    module: str = getattr(getattr(member, "fget", member), "__module__", None) or ""
    return module.startswith(synaptome_client.__name__)


def _parameters(function: Any) -> list[str]:
    return [
        each.name + REQUIRED * (each.default is each.empty)
        for each in list(inspect.signature(function).parameters.values())[1:]
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


if __name__ == "__main__":
    shutil.copy(ROOT / "schema.graphql", RELEASED)
    lines = (" ".join([f"{owner}:", *names]) for owner, names in current_surface().items())
    (RELEASED / "surface.txt").write_text("".join(f"{line}\n" for line in lines))
