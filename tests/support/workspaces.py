"""Calls on sessions and working memory."""

_TYPES = {
    "after": "String",
    "entries": "[ScratchpadEntryInput!]!",
    "expires": "Boolean!",
    "first": "Int!",
    "id": "ID!",
    "idleSeconds": "Int",
    "ifVersion": "Int",
    "keepScratchpad": "Boolean!",
    "kinds": "[ScratchpadEntryKind!]",
    "maxMessages": "Int",
    "messages": "[MessageInput!]!",
    "metadata": "JSON",
    "newestFirst": "Boolean!",
    "reach": "Reach!",
    "states": "[SessionState!]",
    "task": "TaskPatch!",
    "ttlSeconds": "Int",
    "value": "JSON!",
}
_QUERIES = ("slot", "slots", "task", "scratchpad", "checkpoints", "session", "sessions")


def call(api, field, fields="", /, **arguments):
    """Only the value, when a single field is selected."""
    declared = " ".join(f"${name}: {_TYPES.get(name, 'String!')}" for name in arguments)
    passed = " ".join(f"{name}: ${name}" for name in arguments)
    head, body = (f"({declared})", f"({passed})") if arguments else ("", "")
    operation = "query" if field in _QUERIES else "mutation"
    result = api(
        f"{operation} {head} {{ {field} {body} {fields and f'{{ {fields} }}'} }}", **arguments
    )
    return result.get(fields, result) if isinstance(result, dict) else result


def listed(api, field, of, /, **arguments):
    """One field of every node, read two at a time."""
    selection = f"totalCount nodes {{ {of} }} pageInfo {{ hasNextPage endCursor }}"
    found, after = [], None
    while True:
        page = call(api, field, selection, first=2, after=after, **arguments)
        found += [node[of] for node in page["nodes"]]
        after = page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            assert page["totalCount"] == len(found)
            return found


def put(api, key, value, **arguments):
    return call(api, "setSlot", "version", key=key, value=value, **arguments)


def get(api, key, **arguments):
    return call(api, "slot", "value", key=key, **arguments)


def note(api, *entries, **arguments):
    inputs = [{"text": each} if isinstance(each, str) else each for each in entries]
    stored = call(api, "appendScratchpad", "number", entries=inputs, **arguments)
    return [entry["number"] for entry in stored]
