"""A tenant with one of everything, and the ids and cursors that lead to it."""

from tests.support.calls import QUERIES, WORDS
from tests.support.transfers import fill, mutate

HOME = "shop"
INHERITED = "Bellwether sets the prices"
# They are stored in HOME, and no call sends them.
SECRETS = (
    *("lisbon", "porto", "zentrix", "paymint", "jazz", "kestrel", "harbor", "figs", "dara"),
    *("fridays", "tag first", "parcel", "restock", "counted", "zanzibar"),
)


def inherit(api):
    api.remember({"text": INHERITED, "id": "inherited"}, scope="")


def furnish(api, clock):
    """Returns an id of each kind."""
    inherit(api)
    fill(api, clock)
    at = f'scope: "{HOME}"'
    api.remember({"text": "Zanzibar is warm", "id": "spare", "externalId": "named"}, scope=HOME)
    api.feedback("HELPFUL", ["inherited"], scope=HOME, query="Who sets prices in Zanzibar?")
    mutate(api, f'setSlot({at}, key: "plan", value: "Zanzibar") {{ key }}')
    mutate(api, f'setSlot({at}, session: "chat", key: "plan", value: "Zanzibar") {{ key }}')
    mutate(api, f'logEvent({at}, name: "Zanzibar") {{ name }}')
    key = f'{{name: "Zanzibar", pin: "{HOME}"}}'
    (checkpoint,) = api(f'{{ checkpoints({at}, session: "work") {{ nodes {{ id }} }} }}')["nodes"]
    return {
        "memory": "error",
        "other memory": "decision",
        "message": "jazz",
        "spare memory": "spare",
        "entity": api.entities("id", scope=HOME, name="Kestrel")[0]["id"],
        "other entity": api.entities("id", scope=HOME, name="Harbor")[0]["id"],
        "fact": api.facts("id", scope=HOME, subject="Ana")[0]["id"],
        "key": mutate(api, f"createKey(key: {key}) {{ key {{ id }} }}")["key"]["id"],
        "import": mutate(api, f'beginImport({at}, source: "Zanzibar") {{ id }}')["id"],
        "recall": api(f'{{ recall({at}, query: "Zanzibar", track: true) {{ id }} }}')["id"],
        "procedure": api(f'{{ procedure({at}, name: "Refund") {{ id }} }}')["id"],
        "checkpoint": checkpoint["id"],
    }


def settle(api, scope):
    """A little in another scope, to be linked or merged with what is in HOME. Returns its ids."""
    first, second = api.remember(WORDS, "Wombat lives in Hobart", scope=scope)
    one, other, *_ = api.entities("id", scope=scope)
    return {
        "memory": first["id"],
        "other memory": second["id"],
        "entity": one["id"],
        "other entity": other["id"],
    }


def cursors_of(api, ids):
    """By the operation's name: the cursor of the first item, where there is one."""
    found = {}
    for query in QUERIES:
        if ("after",) in query.leaves:
            wishes = {("scope",): HOME, ("first",): 1, ("limit",): 1}
            if ("session",) in query.leaves:
                (wishes["session",],) = query.values(("session",), ids)
            page = api(query.document, **query.variables(ids, wishes))
            found[query.name] = page["pageInfo"]["endCursor"]
    return found
