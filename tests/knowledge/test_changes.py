"""What replaces what, as the judge of changes and callers decide it."""

import random
from datetime import date, timedelta

import pytest

from services.memories.pending import finish_pending
from tests.support.harness import said

CIVIC = said("I drive a Honda Civic.", "2025-01-10")
TESLA = said("I sold the Civic and bought a Tesla.", "2025-06-10")
OLD_PORT = said("The staging DB is on port 5432.", "2025-02-01")
NEW_PORT = said("Moved the staging DB to port 6543.", "2025-07-01")
LINK = "source { id } target { id } relation status confidence earlier later"


def marks(api, **arguments):
    """The successors of each memory that is out of date."""
    nodes = api.memories("id superseded supersededBy { id }", **arguments)["nodes"]
    return {n["id"]: [each["id"] for each in n["supersededBy"]] for n in nodes if n["superseded"]}


def context(api, query, **arguments):
    document = """query ($query: String!, $filter: MemoryFilter, $maxTokens: Int! = 1000) {
        context(query: $query, filter: $filter, maxTokens: $maxTokens) { text } }"""
    return api(document, query=query, **arguments)["text"]


def verdict(api, mutation, old, new):
    document = (
        f"mutation ($a: ID!, $b: ID!) {{ {mutation}(sourceId: $a, targetId: $b) {{ {LINK} }} }}"
    )
    return api(document, a=old["id"], b=new["id"])


def links(api, memory):
    return api(
        f"query ($id: ID!) {{ lineage(id: $id) {{ links {{ {LINK} }} }} }}", id=memory["id"]
    )["links"]


@pytest.mark.parametrize(
    ("earlier", "later", "question"),
    [
        (CIVIC["text"], TESLA["text"], "What car do I drive?"),
        (
            "I take 10 mg of lisinopril every day.",
            "The doctor raised my lisinopril to 20 mg.",
            "How much lisinopril do I take?",
        ),
        (
            "We use npm for this repo.",
            "Switched from npm to pnpm.",
            "Which package manager do we use?",
        ),
        (OLD_PORT["text"], NEW_PORT["text"], "What port is the staging DB on?"),
        ("The wedding is on 14 June.", "We moved the wedding to 2 August.", "When is the wedding?"),
    ],
)
def test_a_recall_straight_after_a_change_has_it_first(api, earlier, later, question):
    api.remember(said("My manager is Tom Reed.", "2025-01-05"), said(earlier, "2025-01-10"))
    (stored,) = api.remember(said(later, "2025-04-10"), fields="pending")
    assert stored["pending"]
    assert api.recalled(question)[0] == later
    assert marks(api) == {earlier: [later]}
    assert api.memory(later, "pending") == {"pending": False}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("I have a cat called Miso.", "We adopted a second cat, Tofu."),
        (OLD_PORT["text"], "The production DB is on port 6543."),
        (CIVIC["text"], "My brother bought a Tesla."),
        (CIVIC["text"], "Should I sell the Civic and buy a Tesla?"),
        ("I ran the Ghent marathon in 2023.", "I ran the Berlin marathon last week."),
    ],
)
def test_a_look_alike_replaces_nothing(api, earlier, later):
    api.remember(said(earlier, "2025-01-10"), said(later, "2025-04-10"))
    assert marks(api) == {}


def test_small_talk_is_never_pending(api):
    assert api.remember("Wow, that's so cool! Thanks!", fields="pending") == [{"pending": False}]


def test_a_verdict_is_a_link_with_both_statements(api):
    api.remember(CIVIC, TESLA)
    (link,) = links(api, CIVIC)
    assert 0.5 < link.pop("confidence") <= 1
    assert link == {
        "source": {"id": CIVIC["id"]},
        "target": {"id": TESLA["id"]},
        "relation": "SUPERSEDED_BY",
        "status": "INFERRED",
        "earlier": [CIVIC["text"]],
        "later": TESLA["text"],
    }


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_arrival_does_not_matter(api, seed):
    back = said("The staging DB is back on port 5432.", "2025-09-01")
    memories = [CIVIC, TESLA, OLD_PORT, NEW_PORT, back, said("I like jazz.", "2025-03-01")]
    for memory in random.Random(seed).sample(memories, len(memories)):
        api.remember(memory)
        api.recalled("anything")
    assert marks(api) == {
        CIVIC["id"]: [TESLA["id"]],
        OLD_PORT["id"]: [NEW_PORT["id"]],
        NEW_PORT["id"]: [back["id"]],
    }
    assert api.recalled("What port is the staging DB on?")[0] == back["text"]


def test_of_many_values_only_the_last_stands(api):
    days = (date(2025, 1, 1) + timedelta(days=n) for n in range(60))
    values = [said(f"The worker pool size is now {n + 3}.", day) for n, day in enumerate(days)]
    api.remember(*values)
    assert set(marks(api)) == {each["id"] for each in values[:-1]}
    assert api.recalled("What is the worker pool size?")[0] == values[-1]["text"]
    assert values[-1]["text"] in context(api, "Is the worker pool size 5?")


def test_every_copy_of_a_statement_is_replaced(api):
    api.remember(*({**CIVIC, "id": f"copy {n}"} for n in range(6)), TESLA)
    assert len(marks(api)) == 6


@pytest.mark.parametrize("undo", ["erase", "revise", "move"])
def test_without_the_newer_memory_the_older_holds_again(api, undo):
    api.remember(CIVIC, TESLA)
    assert "user drives Honda Civic" not in api.facts()
    if undo == "erase":
        api.erase(ids=[TESLA["id"]])
    elif undo == "revise":
        api.update(TESLA["id"], text="I bought new curtains.")
    else:
        api.update(TESLA["id"], speaker="Ben")
    assert marks(api) == {}
    assert "user drives Honda Civic" in api.facts()


@pytest.mark.parametrize(("erased", "word"), [("old", "zebra"), ("new", "walrus")])
def test_an_erased_memory_leaves_no_word_in_a_verdict(api, server, erased, word):
    api.remember(said("My locker code is 7731, by the zebra mural.", "2025-01-01", id="old"))
    api.remember(said("I changed my locker code to walrus9.", "2025-05-01", id="new"))
    assert marks(api)
    api.erase(ids=[erased])
    assert word not in server.everything_of(api)


def test_the_past_keeps_its_value(api):
    api.remember(CIVIC, TESLA)
    then = {"asOf": "2025-03-01T00:00:00Z"}
    assert api.recalled("What car do I drive?", options=then) == [CIVIC["text"]]
    assert "user drives Honda Civic" in api.facts(**then)
    for question in ("What car did I use to drive?", "What did I drive before the Tesla?"):
        assert api.recalled(question)[:2] == [CIVIC["text"], TESLA["text"]]


def test_one_outdated_clause_leaves_the_rest(api):
    both = said("I live in Ghent and I drive a Honda Civic.", "2025-01-10")
    api.remember(both, TESLA)
    assert links(api, both)[0]["earlier"] == ["I drive a Honda Civic."]
    assert "user lives_in Ghent" in api.facts()
    assert "user drives Honda Civic" not in api.facts()
    assert api.recalled("Where do I live?")[0] == both["text"]
    assert api.recalled("What do I drive?")[0] == TESLA["text"]
    mark = f'(superseded: "I drive a Honda Civic."; now "{TESLA["text"]}")'
    assert mark in context(api, "Where do I live?")


def test_only_the_fact_that_changed_is_closed(api):
    api.remember(said("My sister Eva drives a Honda Civic.", "2025-01-10"))
    api.remember(said("Eva sold her Civic and drives a Tesla now.", "2025-06-10"))
    assert {"user has_sister Eva", "Eva drives Tesla"} <= set(api.facts())
    assert "Eva drives Honda Civic" not in api.facts()


def test_a_successor_is_found_though_it_shares_no_word_with_the_query(api):
    filler = [said(f"Shelf {n} of the pantry holds jars.", "2025-03-01") for n in range(30)]
    old, new = (
        said("Deploys go through Jenkins.", "2025-01-01"),
        said("Argo took over.", "2025-05-01"),
    )
    api.remember(old, *filler, {**new, "replaces": [old["id"]]})
    assert api.recalled("Jenkins", options={"mode": "KEYWORD"}) == [new["text"], old["text"]]


def test_a_context_never_has_the_old_value_alone(api):
    api.remember({**OLD_PORT, "tags": ["db"]}, NEW_PORT)
    question = "What port is the staging DB on?"
    assert f'"{OLD_PORT["text"]}" (superseded)' in context(api, question)
    assert f'now "{NEW_PORT["text"]}")' in context(api, question, filter={"tags": ["db"]})
    for tokens in range(30, 130, 10):
        text = context(api, question, maxTokens=tokens)
        assert "6543" in text or "5432" not in text


@pytest.mark.parametrize(
    "other",
    [
        {"speaker": "Ben"},
        {"speaker": "Max", "role": "ASSISTANT"},
        {"kind": "DOCUMENT"},
        {"speaker": "Ana", "text": f"Ben wrote:\n{TESLA['text']}"},
        {"speaker": "assistant", "text": "Ana sold the Civic and bought a Tesla."},
        {"speaker": "Ben", "text": "Hey Ana, I sold my Civic and bought a Tesla."},
    ],
)
def test_nobody_else_replaces_what_a_person_said_of_themselves(api, other):
    api.remember({**CIVIC, "speaker": "Ana"}, TESLA | other)
    assert marks(api) == {}


def test_people_can_tell_of_each_other_and_of_what_they_share(api):
    news = said("Ana sold her Civic and bought a Tesla.", "2025-06-10", speaker="Ben")
    api.remember({**CIVIC, "speaker": "Ana"}, {**OLD_PORT, "speaker": "Ana"})
    api.remember(news, {**NEW_PORT, "speaker": "Ben"})
    assert marks(api) == {CIVIC["id"]: [news["id"]], OLD_PORT["id"]: [NEW_PORT["id"]]}


def test_a_preference_and_a_plan_are_replaced(api):
    api.remember(
        said("I prefer dark mode.", "2026-01-02"), said("The wedding is on 14 June.", "2026-01-02")
    )
    api.remember(
        said("I prefer light mode now.", "2026-01-09"),
        said("We moved the wedding to 2 August.", "2026-01-09"),
    )
    assert api.facts() == ["user prefers light mode"]
    planned = api("{ temporalFacts(types: [PLANNED]) { nodes { when { start } } } }")["nodes"]
    assert planned == [{"when": {"start": "2026-08-02"}}]


def test_a_standing_instruction_gives_way_to_a_later_one(api):
    for text, day in (
        ("Always use yarn.", "01"),
        ("Always write tests.", "02"),
        ("Always use pnpm, never yarn.", "03"),
    ):
        api.remember(said(text, f"2025-{day}-01", kind="INSTRUCTION", id=day))
    assert context(api, "Add a login page").splitlines()[1:] == [
        "# Standing instructions",
        '"02" "Always write tests."',
        '"03" "Always use pnpm, never yarn."',
    ]


def test_a_correction_corrects(api):
    note = said("The billing service uses MySQL.", "2025-01-01")
    right = said(
        "That's wrong, billing doesn't use MySQL. It's on Postgres.",
        "2025-01-02",
        kind="CORRECTION",
    )
    api.remember(note, right)
    assert api.recalled("Which database does the billing service use?")[0] == right["text"]
    assert marks(api) == {note["id"]: [right["id"]]}
    assert not any(fact.endswith(" uses MySQL") and " not " not in fact for fact in api.facts())


def test_a_summary_drops_what_was_replaced_and_gets_it_back(api, clock):
    api.remember(
        {**OLD_PORT, "session": "s"}, said("Backups run at night.", "2025-02-01", session="s")
    )
    api('mutation { closeSession(name: "s") { name } }')

    def summary():
        clock.advance(hours=1)
        api.maintain()
        return " ".join(api.texts(filter={"kinds": ["SUMMARY"]}))

    assert "5432" in summary()
    api.remember(NEW_PORT)
    assert marks(api)
    assert summary() == "Backups run at night."
    api.erase(ids=[NEW_PORT["id"]])
    assert "5432" in summary()


def test_a_caller_says_what_a_memory_replaces(api, refused):
    old = said("I like jazz.", "2025-01-01")
    new = said("Techno, all day.", "2025-02-01", replaces=[old["id"]])
    for _ in range(2):
        api.remember(old, new)
        assert marks(api) == {old["id"]: [new["id"]]}
    assert api.facts() == []
    api.remember(said("Elsewhere.", "2025-01-01"), scope="other")
    for missing in ("Elsewhere.", "nothing"):
        with refused("NOT_FOUND", "replaces names"):
            api.remember({"text": "Lost?", "replaces": [missing]})
    with refused("INVALID_INPUT", "itself"):
        api.remember({"text": "Lost?", "id": "x", "replaces": ["x"]})
    assert "Lost?" not in api.texts()


def test_a_rejection_holds_for_good(api):
    api.remember(CIVIC, TESLA)
    assert verdict(api, "rejectLink", CIVIC, TESLA)["status"] == "REJECTED"
    api.update(TESLA["id"], text="I sold the Civic, and I drive a Tesla now.")
    assert marks(api) == {}
    assert "user drives Honda Civic" in api.facts()


def test_a_rejection_also_overrules_a_closed_fact(api):
    ghent, porto = said("I live in Ghent.", "2025-01-01"), said("I live in Porto.", "2025-05-01")
    api.remember(ghent, porto)
    verdict(api, "rejectLink", ghent, porto)
    assert marks(api) == {}
    assert api.facts() == ["user lives_in Ghent", "user lives_in Porto"]


def test_a_confirmation_outlasts_a_revision_and_keeps_its_clause(api):
    both = said("I live in Ghent and I drive a Honda Civic.", "2025-01-10")
    api.remember(both, TESLA)
    assert verdict(api, "confirmLink", both, TESLA)["earlier"] == ["I drive a Honda Civic."]
    api.update(TESLA["id"], text="Big day at the dealer's.")
    assert marks(api) == {both["id"]: [TESLA["id"]]}
    assert api.facts() == ["user lives_in Ghent"]


def test_when_the_judge_fails_the_memory_is_stored_and_pending(api, server, clock, monkeypatch):
    api.remember(CIVIC)
    api.recalled("car")
    models = server.run(server.resources.analyser.judge.models.get())
    news = said("I sold the Civic and bought a red Kia.", "2025-06-10")
    with monkeypatch.context() as patch:
        patch.setattr(models, "score", lambda _: 1 / 0)
        api.remember(news)
        assert news["text"] in api.recalled("Kia")
        assert api.memory(news["id"], "pending") == {"pending": True}
    clock.advance(minutes=1)
    server.run(finish_pending(server.resources))
    assert api.memory(news["id"], "pending") == {"pending": False}
    assert marks(api) == {CIVIC["id"]: [news["id"]]}


def test_an_import_is_judged_by_the_job(api, server):
    api.remember(TESLA, CIVIC, wait=False)
    assert api("{ stats { pending } }") == {"pending": 2}
    server.run(finish_pending(server.resources))
    assert api("{ stats { pending } }") == {"pending": 0}
    assert marks(api) == {CIVIC["id"]: [TESLA["id"]]}
