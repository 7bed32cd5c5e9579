"""Conversations and their summaries, through the API."""

FIELDS = "id text keyFacts closing messageCount author memory { sources { nodes { text } } }"


def say(api, *texts, session="s", **fields):
    turns = ({"text": text, "session": session, "speaker": "Tove", **fields} for text in texts)
    return [memory["id"] for memory in api.remember(*turns)]


def summaries(api, session="s"):
    document = f"query ($s: String!) {{ summaries(session: $s) {{ nodes {{ {FIELDS} }} }} }}"
    return api(document, s=session)["nodes"][::-1]


def summarise(api, session="s"):
    document = f"mutation ($s: String!) {{ summariseSession(name: $s) {{ nodes {{ {FIELDS} }} }} }}"
    return api(document, s=session)["nodes"]
