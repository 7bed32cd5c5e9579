"""The first start: a tenant, a key, the demo if asked for, and how to go on."""

import json
import shlex
import sys
from datetime import datetime, timedelta
from urllib.parse import urlencode

from domain.core.errors import NotFound, Unauthenticated
from domain.core.keys import Grant
from domain.core.paging import PageRequest
from domain.core.scopes import Reach
from domain.knowledge.lineage import MemoryType
from domain.learning.feedback import Feedback, Verdict
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content, Draft
from graph.erasure.erasure import scopes_in
from services.core import keys
from services.learning.feedback import learn
from services.memories.remember import remember
from services.resources import Caller, Resources
from synaptome.local.folder import DataFolder, RunningServer, write_private

DEMO_SCOPE = "demo/ines"
DEMO_QUESTION = "Why did the bread come out flat?"

# Notes in the parent scope, which every scope below it inherits.
_POLICIES = [
    "Orders above 500 euros need a second signature.",
    "Every label must list nuts, sesame and gluten.",
]
# Ines and the assistant take turns.
_CONVERSATIONS = {
    "2025-02-03T09:10:00+01:00": [
        "I live in Ghent, and I work at Fernbank as a bookkeeper. But I want to open a bakery.",
        "That is a big step. Do you have a name for it?",
        "Forno Azul, after my grandmother's blue oven. My brother Tomas is drawing the logo.",
        "Is there anything that I should keep in mind when I suggest recipes?",
        "I am allergic to hazelnuts. And I love cardamom.",
    ],
    "2025-05-19T18:40:00+01:00": [
        "I moved to Porto last week! I signed the lease for the shop yesterday.",
        "Congratulations! When do you open?",
        "We plan to open on 14 June. Moinho Velho will deliver the flour every Tuesday.",
    ],
    "2025-07-08T06:15:00+01:00": [
        "Disaster. All forty sourdough loaves came out flat this morning.",
        "I am sorry. Did you find out why?",
        "The bread was flat because the thermostat stuck at 34 degrees. It showed ERR_TEMP_07.",
        "Then the dough overproofed. What will you do?",
        "We decided to replace the thermostat and to prove the dough in the fridge overnight.",
    ],
    "2025-09-12T14:30:00+01:00": [
        "Marta Reis works at Forno Azul now. She used to bake at Padaria Central in Braga.",
        "Good news. What will she take on?",
        "Marta Reis runs the night shift, and Tomas delivers the bread to Hotel Aurora.",
        "And how is Tomas?",
        "Tomas lives in Lisbon, but he is tired of the drive.",
    ],
    "2025-11-21T20:05:00+00:00": [
        "I adopted a cat two days ago. She sleeps on the flour sacks, so we call her Farinha.",
        "A fitting name. And how is the shop doing?",
        "The cardamom buns won first prize at the Bolhão market last Saturday.",
        "Well done! Does the family know?",
        "Tomas moved to Porto in October, so he was there. I work at Forno Azul full time now.",
    ],
}
# The shop's log, from which lineage is inferred.
_LOG = [
    ("2025-07-08", MemoryType.ERROR, "The sourdough for Hotel Aurora failed: it was overproofed."),
    ("2025-07-09", MemoryType.TASK, "Find out why the sourdough for Hotel Aurora overproofed."),
    (
        "2025-07-10",
        MemoryType.LEARNING,
        "A new thermostat from Frio Norte fixed the sourdough for Hotel Aurora.",
    ),
    ("2025-07-12", MemoryType.DECISION, "Frio Norte will check the thermostat every month."),
]
# These fade within weeks.
_REMINDERS = {
    "The van is parked behind Moinho Velho today.": 0.3,
    "Hotel Aurora wants twenty extra rolls this week.": 0.12,
}
_PAST_QUESTIONS = {
    "Who supplies the flour?": ["2025-05-19-2"],
    "What went wrong with the sourdough?": ["2025-07-08-2", "2025-07-08-4", "log-2"],
}

FIRST_TENANT = "default"


async def load_demo(caller: Caller) -> None:
    """Loads the demo. A scope that is already there stays as it is."""

    async def is_new(path: str) -> bool:
        return not await scopes_in(caller.database, caller.reading(path, Reach.SCOPE))

    if await is_new(parent := DEMO_SCOPE.rpartition("/")[0]):
        await remember(caller, parent, _policies(caller.now))
    if await is_new(DEMO_SCOPE):
        stored = await remember(caller, DEMO_SCOPE, [*_turns(), *_log(), *_reminders(caller.now)])
        ids = {memory.external_id: memory.id for memory in stored}
        for question, answers in _PAST_QUESTIONS.items():
            helpful = [ids[answer] for answer in answers]
            verdict = Feedback(verdict=Verdict.HELPFUL, query=question, memory_ids=helpful)
            await learn(caller, DEMO_SCOPE, verdict)


def _policies(now: datetime) -> list[Draft]:
    return [
        Draft(
            content=Content(text=text, kind=MemoryKind.NOTE, at=now, tags=("policy",)),
            dated=False,
            external_id=f"rule-{number}",
        )
        for number, text in enumerate(_POLICIES)
    ]


def _turns() -> list[Draft]:
    return [
        Draft(
            content=Content(
                text=text,
                kind=MemoryKind.MESSAGE,
                at=datetime.fromisoformat(start) + timedelta(minutes=number),
                speaker="assistant" if number % 2 else "Ines",
                session=start[:10],
            ),
            dated=True,
            external_id=f"{start[:10]}-{number}",
        )
        for start, texts in _CONVERSATIONS.items()
        for number, text in enumerate(texts)
    ]


def _log() -> list[Draft]:
    return [
        Draft(
            content=Content(
                text=text,
                kind=MemoryKind.NOTE,
                at=datetime.fromisoformat(f"{day}T17:00:00+01:00"),
                type=type,
            ),
            dated=True,
            external_id=f"log-{number}",
        )
        for number, (day, type, text) in enumerate(_LOG)
    ]


def _reminders(now: datetime) -> list[Draft]:
    return [
        Draft(
            content=Content(text=text, kind=MemoryKind.NOTE, at=now, decay_rate=decay_rate),
            dated=False,
            external_id=f"reminder-{number}",
        )
        for number, (text, decay_rate) in enumerate(_REMINDERS.items())
    ]


async def welcome(
    resources: Resources, folder: DataFolder, running: RunningServer, demo: bool
) -> str:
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
    """The explorer's link. It carries the key only to a terminal, never to a log."""
    fields = {"key": key} if key and sys.stdout.isatty() else {}
    if demo:
        fields |= {"scope": DEMO_SCOPE, "ask": DEMO_QUESTION}
    return f"{url}/#{urlencode(fields, safe='/')}" if fields else f"{url}/"


async def _first_key(resources: Resources, folder: DataFolder) -> str | None:
    """Makes a key only if the tenant has none at all, so that revoking it is final."""
    database, limits, now = resources.database, resources.limits, resources.clock()
    try:
        operator = await keys.operator_of(database, FIRST_TENANT, limits, now)
        if (await keys.list_keys(database, operator, PageRequest("keys", 1))).items:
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


def _first_call(folder: DataFolder, running: RunningServer, demo: bool) -> str:
    query = 'mutation { remember(memories: [{text: "I moved to Porto"}]) { memories { id } } }'
    if demo:
        arguments = f'scope: "{DEMO_SCOPE}", query: "{DEMO_QUESTION}", limit: 3'
        query = f"{{ recall({arguments}) {{ hits {{ score excerpt }} }} }}"
    return (
        f"  curl {running.url}/graphql -H 'Content-Type: application/json' \\\n"
        f'    -H "Authorization: Bearer $(cat {shlex.quote(str(folder.key_file))})" \\\n'
        f"    -d {shlex.quote(json.dumps({'query': query}))}"
    )
