"""The first start: a tenant, a key, the demo if asked for, and how to go on."""

import json
import shlex
import sys
from urllib.parse import urlencode

from domain.errors import NotFound, Unauthenticated
from domain.keys import Grant
from domain.paging import Window
from services import keys
from services.resources import Caller, Resources
from synaptome.demo import DEMO_QUESTION, DEMO_SCOPE, load_demo
from synaptome.local.folder import DataFolder, Running, write_private

FIRST_TENANT = "default"


async def welcome(resources: Resources, folder: DataFolder, running: Running, demo: bool) -> str:
    """Returns what to print."""
    working = await _working_key(resources, folder)
    secret = None if working else await _first_key(resources, folder)
    working = working or secret
    if demo:
        operator = await keys.operator_of(
            resources.database, FIRST_TENANT, resources.limits, resources.clock()
        )
        await load_demo(Caller(resources, operator))
    lines = [
        f"Synaptome is ready at {running.url}/graphql (GraphiQL, in a browser).",
        f"The explorer: {explorer_link(running.url, working, demo)}",
    ]
    if running.browser_url:
        lines.append(f"Neo4j Browser: {running.browser_url}")
        lines.append(f"  Its user is neo4j, and the password is in {folder.password_file}")
    if not working:
        lines.append(
            f"Make a key with: synaptome key create --data {shlex.quote(str(folder.path))}"
        )
        return "\n".join(lines)
    # Only to a terminal, since anything else is likely to be a log.
    if secret and sys.stdout.isatty():
        lines.append(f"Your key: {secret}")
    lines.append(f"The key of the tenant {FIRST_TENANT!r} is in {folder.key_file}. Try:\n")
    return "\n".join([*lines, _first_call(folder, running, demo), ""])


def explorer_link(url: str, key: str | None, demo: bool) -> str:
    """It signs in by itself, if it goes to a terminal: anything else is likely to be a log."""
    fields = {"key": key} if key and sys.stdout.isatty() else {}
    if demo:
        fields |= {"scope": DEMO_SCOPE, "ask": DEMO_QUESTION}
    return f"{url}/#{urlencode(fields, safe='/')}" if fields else f"{url}/"


async def _first_key(resources: Resources, folder: DataFolder) -> str | None:
    """Only while the tenant has no key at all, so that revoking this one is final."""
    database, limits, now = resources.database, resources.limits, resources.clock()
    try:
        operator = await keys.operator_of(database, FIRST_TENANT, limits, now)
        if (await keys.list_keys(database, operator, Window("keys", 1))).items:
            return None
    except NotFound:
        pass
    _, secret = await keys.create_for_tenant(database, FIRST_TENANT, "first", Grant(), limits, now)
    write_private(folder.key_file, secret)
    return secret


async def _working_key(resources: Resources, folder: DataFolder) -> str | None:
    try:
        secret = folder.key_file.read_text().strip()
        await keys.authenticate(resources, f"Bearer {secret}")
    except (OSError, Unauthenticated):
        return None
    return secret


def _first_call(folder: DataFolder, running: Running, demo: bool) -> str:
    query = 'mutation { remember(memories: [{text: "I moved to Porto"}]) { memories { id } } }'
    if demo:
        arguments = f'scope: "{DEMO_SCOPE}", query: "{DEMO_QUESTION}", limit: 3'
        query = f"{{ recall({arguments}) {{ hits {{ score excerpt }} }} }}"
    return (
        f"  curl {running.url}/graphql -H 'Content-Type: application/json' \\\n"
        f'    -H "Authorization: Bearer $(cat {shlex.quote(str(folder.key_file))})" \\\n'
        f"    -d {shlex.quote(json.dumps({'query': query}))}"
    )
