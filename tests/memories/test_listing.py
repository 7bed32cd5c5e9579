import pytest

MEMORIES = [
    {"text": "a report", "kind": "DOCUMENT", "tags": ["x", "y"], "at": "2024-01-01T04:00:00-08:00"},
    {
        "text": "b report",
        "speaker": "Ana",
        "session": "s",
        "tags": ["x"],
        "at": "2024-01-02T00:00:00Z",
    },
    {
        "text": "c report",
        "agentId": "p",
        "runId": "r",
        "at": "2024-01-03T00:00:00Z",
        "metadata": {"team": {"name": "red", "size": 3}, "langs": ["py", "go"], "done": True},
    },
]


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ({}, "abc"),
        ({"kinds": ["DOCUMENT", "NOTE"]}, "ac"),
        ({"kinds": []}, ""),
        ({"tags": ["x", "y"]}, "a"),
        ({"anyTags": ["x", "y"]}, "ab"),
        ({"speakers": ["Ana"], "sessions": ["s"]}, "b"),
        ({"agentIds": ["p"], "runIds": ["r"]}, "c"),
        ({"since": "2024-01-01T12:00:00Z", "before": "2024-01-03T01:00:00+01:00"}, "ab"),
        ({"since": "2024-01-01T12:00:00.000001Z"}, "bc"),
        ({"metadata": {"team": {"size": 3.0}, "langs": "go"}}, "c"),
        ({"metadata": {"done": 1}}, ""),
    ],
)
def test_lists_and_recall_filter_alike(api, filter, expected):
    api.remember(*MEMORIES)
    texts = [f"{letter} report" for letter in expected]
    assert api.texts(filter=filter) == texts
    assert api.memories(filter=filter)["totalCount"] == len(texts)
    assert sorted(api.recalled("report", filter=filter)) == texts


@pytest.mark.parametrize("order", ["OLDEST_FIRST", "NEWEST_FIRST"])
def test_pages_hold_still_under_writes(api, order):
    for scope in ("a", "a/b", "c"):
        api.remember(*(f"{scope} {n}" for n in range(5)), scope=scope)
    everything = api.texts(reach="SUBTREE", order=order)
    passed = "2000-01-01T00:00:00Z" if order == "OLDEST_FIRST" else "2100-01-01T00:00:00Z"
    seen, page = [], {"pageInfo": {"hasNextPage": True, "endCursor": None}}
    while page["pageInfo"]["hasNextPage"]:
        page = api.memories(
            reach="SUBTREE", order=order, first=4, after=page["pageInfo"]["endCursor"]
        )
        seen += [node["text"] for node in page["nodes"]]
        api.remember({"text": "late", "at": passed})
    assert seen == everything
    assert len(seen) == 15


@pytest.mark.parametrize("cursor", ["", "nonsense", "é", "\ud83e", "ZXZlbnRzOjE="])
def test_a_foreign_cursor_is_refused(api, refused, cursor):
    with refused("INVALID_INPUT", "cursor"):
        api.memories(after=cursor)


def test_a_prefix_finds_a_memory_when_it_is_clear(api, refused):
    api.remember({"text": "one", "id": "abcdefgh-1x"}, {"text": "two", "id": "abcdefgh-2x"})
    assert api.memory("abcdefgh-2", "text") == {"text": "two"}
    assert api.memory("abcdefg", "text") is None
    with refused("INVALID_INPUT", "Several"):
        api.memory("abcdefgh", "text")


@pytest.mark.parametrize(
    ("prefix", "others", "found"),
    [
        ("note-162", ["note-1620", "note-1629"], None),
        ("message1", ["message10"], None),
        ("note-162", ["note-1620", "note-1621", "note-162_b"], "note-162_b"),
        ("note-162", ["note-162/b", "note-1620"], "note-162/b"),
        ("3fa9c012", ["3fa9c0123"], "3fa9c0123"),
        ("3fa9c012-4", ["3fa9c012-45ab"], "3fa9c012-45ab"),
        ("birthday", ["birthday🎂", "birthdaz"], "birthday🎂"),
    ],
)
def test_a_prefix_never_ends_inside_a_number(api, prefix, others, found):
    api.remember(*({"text": id, "id": id} for id in others))
    assert api.memory(prefix, "id") == (found and {"id": found})


def test_an_expired_memory_is_gone_from_every_read(api, clock):
    first, brief, _ = api.remember(
        {"text": "Hello", "session": "s"},
        {"text": "The door code is in Lisbon", "session": "s", "expiresAt": "2026-01-15T13:00:00Z"},
        {"text": "Goodbye", "session": "s"},
    )
    assert api.recalled("door code")[0] == "The door code is in Lisbon"
    clock.advance(hours=1)
    assert api.memory(brief["id"], "id") is None
    assert sorted(api.recalled("door code")) == ["Goodbye", "Hello"]
    assert api.texts() == ["Hello", "Goodbye"]
    assert api.memory(first["id"], "next { text }") == {"next": {"text": "Goodbye"}}
    assert api("{ stats { memories entities } }") == {"memories": 2, "entities": 0}
    assert api("{ scopes { nodes { memoryCount } } }")["nodes"] == [{"memoryCount": 2}]


def test_statistics_and_scopes(api):
    api.remember(*MEMORIES, scope="shop")
    api.remember("d", scope="shop/users/42")
    api.remember("e", scope="shop-2")
    assert api(
        '{ stats(scope: "shop", reach: SUBTREE) { memories sessions scopes passages earliest } }'
    ) == {
        "memories": 4,
        "sessions": 1,
        "scopes": 2,
        "passages": 4,
        "earliest": "2024-01-01T12:00:00+00:00",
    }
    assert api('{ scopes(scope: "shop") { nodes { path memoryCount } } }')["nodes"] == [
        {"path": "shop", "memoryCount": 3},
        {"path": "shop/users/42", "memoryCount": 1},
    ]
    assert api('{ stats(scope: "never") { memories earliest } }') == {
        "memories": 0,
        "earliest": None,
    }


def test_entities_are_found_by_name_and_from_memories(api):
    (stored,) = api.remember("The flight goes from Lisbon to Berlin.")
    names = api.memory(stored["id"], "entities { nodes { name } }")["entities"]["nodes"]
    assert names == [{"name": "Berlin"}, {"name": "Lisbon"}]
    found = api('{ entities(name: "LISBON") { nodes { memories { nodes { id } } } } }')
    assert found["nodes"] == [{"memories": {"nodes": [stored]}}]


def test_nested_fields_are_loaded_together(api, server, monkeypatch):
    api.remember(*({"text": f"Stop {n} is in Berlin", "session": "s"} for n in range(30)))
    database, queries = server.resources.database, []
    run = database.run
    monkeypatch.setattr(database, "run", lambda name, **kw: queries.append(name) or run(name, **kw))
    api.memories("next { id } revisions { totalCount } entities { nodes { name } }")
    assert len(queries) == len(set(queries))


def test_embed(api):
    document = (
        'query ($role: TextRole!) { embed(texts: ["a cat", "a kitten", "tax law"], role: $role) }'
    )
    cat, kitten, tax = vectors = api(document, role="PASSAGE")
    dot = lambda a, b: sum(x * y for x, y in zip(a, b, strict=True))  # noqa: E731
    assert len(cat) == api("{ embedder { dimensions } }")["dimensions"] == 384
    assert dot(cat, cat) == pytest.approx(1, abs=1e-4)
    assert dot(cat, kitten) > dot(cat, tax)
    assert api(document, role="QUERY") != vectors
