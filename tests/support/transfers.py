"""A subtree that has one of everything, and ways to move it and to look at it."""

import json
from pathlib import Path

from domain.transfer.lines import VERSION
from synaptome.export import export, replacing
from synaptome.importing.exports import send_export
from synaptome.remote import Remote
from tests.support.harness import said, together

SAMPLE = Path(__file__).parents[1] / "data" / "exports" / f"version-{VERSION}.jsonl"
METADATA = {"tool": {"args": [1, "a", None, {"k": True}]}, "empty": {}, "big": 2**64}
QUESTIONS = ["Where does Ana live?", "Why did checkout fail?", "How do we ship?", "Who has a cat?"]

_VIEW = """query ($scope: String) {
  memories(scope: $scope, reach: SUBTREE, first: 100) { nodes {
    id text kind at speaker session externalId tags metadata importance strength tier pending
    parent { id } next { id } reputation { helpful misleading momentum }
    revisions { nodes { number text } } } }
  facts(scope: $scope, reach: SUBTREE, history: true, first: 100) { nodes {
    id subject subjectId predicate object support confidence validFrom validTo learnedAt closedAt
    retractedAt asserted } }
  temporalFacts(scope: $scope, reach: SUBTREE) { nodes { id text when { start end } } }
  entities(scope: $scope, reach: SUBTREE, first: 100) { nodes { id name aliases type } }
  associations(scope: $scope, reach: SUBTREE, first: 100) { nodes {
    id kind source { id } target { id } weight tier activations fadesAt } }
  lineageStats(scope: $scope) { relation status count meanConfidence }
  sessions(scope: $scope) { nodes { id name state title messageCount createdAt closedAt } }
  summaries(scope: $scope, session: "chat") { nodes { id text } }
  procedures(scope: $scope) { nodes { id name steps learned outcomes { successes failures } } }
  entries(scope: $scope, recursive: true) { nodes { uri revision } }
  retentionPolicies(scope: $scope) { kind maxCount }
  slots(scope: $scope) { nodes { key value version expiresAt } }
  task(scope: $scope, session: "work") { id goal state version }
  scratchpad(scope: $scope, session: "work") { nodes { number text data at } }
  checkpoints(scope: $scope, session: "work") { nodes { id name entryCount } }
}"""


def mutate(api, call):
    return api(f"mutation {{ {call} }}")


def fill(api, clock):
    """Fills `shop` and `shop/ana`."""
    mutate(
        api, 'addEntityPattern(scope: "shop", pattern: "SKU-[0-9]+", type: "SKU") { __typename }'
    )
    mutate(api, 'declarePredicate(scope: "shop", name: "owner", singleValued: true) { name }')
    mutate(api, 'setRetentionPolicy(scope: "shop", kind: NOTE, rules: {maxCount: 500}) { kind }')
    _say(api)
    clock.advance(days=2)
    _work(api)
    _judge(api)
    api.maintain(scope="shop", cycle="HEAVY")
    clock.advance(hours=1)


def _say(api):
    api.remember(
        said("Ana lives in Lisbon", "2024-01-10"),
        said("Ana moved to Porto", "2025-03-01", metadata=METADATA, tags=["home\u2028town"]),
        said("Bruno works at Zentrix", "2025-04-01"),
        said("Checkout failed with a timeout error in Paymint", "2025-05-01", id="error"),
        said("We fixed the Paymint checkout timeout", "2025-05-02", id="fix", parentId="error"),
        said("We decided to replace Paymint for SKU-12", "2025-05-03", id="decision"),
        {"text": "I adopted a cat yesterday", "speaker": "Tove", "session": "chat", "id": "cat"},
        {"text": "You like jazz", "speaker": "Uma", "session": "chat", "id": "jazz"},
        together("Kestrel", "Harbor", id="one", at="2025-06-01T09:00:00+02:00"),
        together("Kestrel", "Harbor", "Windhover", id="two"),
        scope="shop",
    )
    api.remember(said("Ana likes figs", "2025-07-01"), scope="shop/ana")
    api.remember({"text": "A slip of the pen", "id": "slip"}, scope="shop")
    api.erase(scope="shop", ids=["slip"])
    api.update("one", text="noted again", change={"reason": "clearer"})
    mutate(
        api,
        'writeDocument(scope: "shop", uri: "resources/ship.md", document: {text: "# Shipping\\nWe ship on Fridays."}) { uri }',
    )
    mutate(
        api,
        'saveSummary(scope: "shop", summary: {session: "chat", text: "A cat", covers: ["cat"]}) { id }',
    )
    mutate(api, 'closeSession(scope: "shop", name: "chat") { id }')


def _work(api):
    episode = '{task: "Ship it", taskType: "release", outcome: SUCCESS, lessons: ["Tag first"], actions: [{name: "build"}, {name: "push"}]}'
    mutate(api, f'recordEpisodes(scope: "shop", episodes: [{episode * 3}]) {{ __typename }}')
    saved = mutate(
        api,
        'saveProcedure(scope: "shop", procedure: {name: "Refund", trigger: "A parcel is lost", steps: ["Pay"]}) { id }',
    )
    mutate(
        api,
        f'recordProcedureOutcome(scope: "shop/ana", id: "{saved["id"]}", outcome: FAILURE) {{ id }}',
    )
    mutate(api, 'setSlot(scope: "shop", key: "plan", value: {step: 2}) { key }')
    work = 'scope: "shop", session: "work"'
    mutate(api, f'setTask({work}, task: {{goal: "Restock", state: {{left: 3}}}}) {{ id }}')
    mutate(api, f'appendScratchpad({work}, entries: [{{text: "counted", data: [1]}}]) {{ number }}')
    mutate(api, f'createCheckpoint({work}, name: "before") {{ id }}')
    mutate(api, f'appendScratchpad({work}, entries: [{{text: "ordered"}}]) {{ number }}')


def _judge(api):
    (job,) = api.facts("id", scope="shop", subject="Bruno")
    mutate(api, f'retractFact(id: "{job["id"]}") {{ id }}')
    api.assert_fact("Kestrel", "owner", "Dara", scope="shop")
    api.assert_fact("Kestrel", "owner", "Eli", scope="shop", validFrom="2026-01-17T12:30:00Z")
    (into,), (alias,) = (api.entities("id", scope="shop", name=n) for n in ("Kestrel", "Windhover"))
    mutate(api, f'mergeEntities(ids: ["{alias["id"]}"], into: "{into["id"]}") {{ id }}')
    mutate(api, 'addLink(sourceId: "fix", relation: INFORMED, targetId: "decision") { status }')
    mutate(api, 'archive(scope: "shop", ids: ["Bruno works at Zentrix"]) { id }')
    api.feedback("HELPFUL", ["error", "fix"], scope="shop", query="Why did checkout fail?")
    api.feedback("MISLEADING", ["Ana likes figs"], scope="shop", query="Where does Ana live?")
    api.feedback("HELPFUL", ["Ana moved to Porto"], scope="shop/ana", query="Where does Ana live?")


def view(api, scope):
    reply = api.post(_VIEW, scope=scope).json()
    assert "errors" not in reply, reply["errors"]
    hits = [api.recall(each, scope=f"{scope}/ana", limit=50)["hits"] for each in QUESTIONS]
    ranked = [{h["memory"]["id"]: round(h["score"], 4) for h in each} for each in hits]
    return reply["data"] | {"hits": ranked}


def exported(api, scope, file, subtree=True, vectors=True):
    with replacing(file) as out:
        export(Remote(api.url, api.key), scope, out, subtree=subtree, vectors=vectors)
    return file


def imported(api, scope, file, dry_run=False, progress=lambda _: None, id="i1"):
    remote = Remote(api.url, api.key)
    return send_export(remote, scope, file, import_id=id, dry_run=dry_run, progress=progress)


def records(file):
    """But for the first line and the last."""
    return [json.loads(line) for line in file.read_text().splitlines()[1:-1]]


def written(file, lines):
    """An export of these records, with no checksum."""
    every = [{"format": "synaptome", "version": 1}, *lines, {"record": "end"}]
    file.write_text("".join(json.dumps(line) + "\n" for line in every))
    return file
