"""Fills a scope with a node of every label."""

from tests.support.procedures import save, used


def fill_with_every_label(api, scope):
    (stored, _) = api.remember(
        {"text": "Bruno moved to Porto yesterday", "session": "s"},
        "Odile speaks Greek",
        scope=scope,
    )
    api.update(stored["id"], tags=["revised"])
    api.assert_fact("Ana", "likes", "tea", scope=scope)
    first, second = api.entities("id", scope=scope)[:2]
    api(
        "mutation ($ids: [ID!]!, $into: ID!) { mergeEntities(ids: $ids, into: $into) { id } }",
        ids=[first["id"]],
        into=second["id"],
    )
    api(
        'mutation ($s: String) { declarePredicate(scope: $s, name: "x", singleValued: true) { name } }',
        s=scope,
    )
    api.feedback("HELPFUL", [stored["id"]], query="where", idempotencyKey="k", scope=scope)
    api("mutation ($s: String) { setRetentionPolicy(scope: $s, rules: {}) { kind } }", s=scope)
    api(
        """mutation ($s: String) { setSlot(scope: $s, key: "k", value: 1) { key }
        appendScratchpad(scope: $s, session: "s", entries: [{text: "noted"}]) { number }
        createCheckpoint(scope: $s) { id } beginImport(scope: $s, source: "notes.csv") { id }
        writeDocument(scope: $s, uri: "resources/notes/a.txt", document: {text: "noted"}) { uri } }""",
        s=scope,
    )
    used(api, save(api, "Restart", "It hangs", scope=scope)["id"], "SUCCESS")
    return api.mint(pin=scope)
