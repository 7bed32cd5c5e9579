import re

import pytest
from graphql import GraphQLEnumType, build_schema, parse, validate
from strawberry import UNSET
from strawberry.types.base import StrawberryOptional

from graphql_api.schema import schema
from scripts.write_reference import generated_files
from tests.support.samples import PAGES, ROOT, blocks

SCHEMA = build_schema((ROOT / "schema.graphql").read_text())


@pytest.mark.parametrize(("path", "text"), generated_files().items(), ids=lambda v: str(v)[:24])
def test_a_generated_file_is_current(path, text):
    assert (ROOT / path).read_text() == text, "run: python scripts/write_reference.py"


def test_everything_in_the_schema_is_described():
    described = {}
    for name, kind in SCHEMA.type_map.items():
        members = kind.values if isinstance(kind, GraphQLEnumType) else getattr(kind, "fields", {})
        described[name] = kind.description
        for member, definition in members.items():
            described[f"{name}.{member}"] = definition.description
            for argument, given in getattr(definition, "args", {}).items():
                described[f"{name}.{member}({argument})"] = given.description
    assert [name for name, text in described.items() if not text and name[:2] != "__"] == []


def anchors(file):
    headings = re.findall(r"^#+ (.+)", file.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_the_manuals_operations_and_links_are_valid(page):
    for sample in blocks(page, "graphql"):
        assert validate(SCHEMA, parse(sample)) == []
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text()):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_an_argument_that_may_be_left_out_has_a_default_in_its_resolver():
    lacking = [
        f"{field.python_name}({argument.python_name})"
        for known in schema.schema_converter.type_map.values()
        for field in getattr(known.definition, "fields", ())
        for argument in field.arguments
        if isinstance(argument.type, StrawberryOptional) and argument.default is UNSET
    ]
    assert lacking == []
