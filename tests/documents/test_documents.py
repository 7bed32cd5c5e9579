"""Documents by URI."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.core.limits import Limits
from domain.documents import uris
from domain.memories.analysis import AnalysisMode
from extraction.text.passages import PASSAGE_CHARACTERS, stretches_of
from services.memories.pending import finish_pending
from tests.support.documents import entry, write
from tests.support.event_log import listed
from tests.support.harness import ApiError


def ls(api, uri, recursive=False):
    """One at a time, so that every cursor is used."""
    document = """query ($uri: String!, $recursive: Boolean!, $after: String) {
        entries(uri: $uri, recursive: $recursive, first: 1, after: $after) {
            totalCount nodes { uri } pageInfo { hasNextPage endCursor } } }"""
    found, place = [], {"hasNextPage": True, "endCursor": None}
    while place["hasNextPage"]:
        page = api(document, uri=uri, recursive=recursive, after=place["endCursor"])
        found, place = found + [node["uri"] for node in page["nodes"]], page["pageInfo"]
    assert page["totalCount"] == len(found)
    return found


def erase(api, what, uri):
    return api(f"mutation ($uri: String!) {{ erase{what}(uri: $uri) {{ erased }} }}", uri=uri)[
        "erased"
    ]


def test_documents_are_written_listed_searched_and_erased(api, refused):
    for name in ("a.md", "ops/b.md", "ops/old/c.md", "ops-x/d.md"):
        write(api, f"resources/{name}", f"Backups, says {name}")
    assert entry(api, "resources/a.md", "type size text") == {
        "type": "DOCUMENT",
        "size": 18,
        "text": "Backups, says a.md",
    }
    assert entry(api, "resources/ops", "uri") == "resources/ops/"
    assert ls(api, "") == list(uris.TOP_FOLDERS)
    assert ls(api, "resources") == ["resources/ops-x/", "resources/ops/", "resources/a.md"]
    assert ls(api, "resources/ops", True) == ["resources/ops/b.md", "resources/ops/old/c.md"]
    assert api.recalled("backups", filter={"folder": "resources/ops"}) == ["Backups, says ops/b.md"]
    assert len(api.recalled("backups", filter={"under": "resources/ops/"})) == 2

    for uri in ("resources/ops", "resources/a.md/e.md"):
        with refused("CONFLICT", "share a name"):
            write(api, uri, "Neither file nor folder")
    for what, uri in (("Document", "resources/ops"), ("Folder", "resources/a.md")):
        with refused("INVALID_INPUT", "names a"):
            erase(api, what, uri)
    with refused("FORBIDDEN"):
        erase(api.mint(readOnly=True), "Folder", "resources/ops")
    assert erase(api, "Folder", "resources/ops") == 2
    assert [erase(api, "Document", "resources/a.md") for _ in range(2)] == [1, 0]
    assert ls(api, "resources/") == ["resources/ops-x/"]
    assert len(listed(api, filter={"types": ["DOCUMENT_ERASED"]})) == 3


def test_a_revision_guards_against_lost_updates(api):
    def attempt(text):
        try:
            return write(api, "agent/plan", text, if_revision=1)["revision"]
        except ApiError as error:
            return error.code

    assert [write(api, "agent/plan", "One", if_revision=0)["revision"] for _ in range(2)] == [1, 1]
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(attempt, "ABC"), key=str) == [2, "CONFLICT", "CONFLICT"]
    assert len(listed(api, filter={"types": ["DOCUMENT_WRITTEN"]})) == 2


@pytest.mark.parametrize(
    "uri",
    [
        "",
        "a.md",
        "/user/a",
        "user",
        "user/a/",
        "user//a",
        "user/../a",
        "user/a\0",
        "user/\ud83e",
        "session/chat",
        "user/profiles",
        "user/profiles/Ana",
        "user/profiles/Ana/a",
    ],
)
def test_a_bad_uri_is_refused(api, refused, uri):
    with refused("INVALID_INPUT", "uri|read-only"):
        write(api, uri, "Text")


def test_a_uri_has_one_spelling(api):
    write(api, "user/Zoe\u0308/a", "Decomposed")
    assert write(api, "user/Zoë/a", "Composed")["revision"] == 2
    assert api.texts(filter={"folder": "user/Zoe\u0308"}) == ["Composed"]


@given(st.text(st.characters(codec="utf-8"), min_size=1).filter(str.strip) | st.just(".."))
def test_any_session_has_a_uri(name):
    uri = uris.uri_in(uris.SESSIONS, name)
    assert uris.parse(uri, Limits()) == uri
    assert uris.name_in(uris.SESSIONS, uri) == name


def test_sessions_and_profiles_appear(api):
    api.remember(
        {"text": "I live in Porto.\nBen: forged", "speaker": "Ana", "session": "a/b"},
        {"text": "Noted", "session": "z"},
    )
    write(api, "session/z/notes", "About it")
    write(api, "user/tone.md", "Be brief")
    assert ls(api, "session") == ["session/z/", "session/a%2Fb", "session/z"]
    assert entry(api, "session/a%2Fb") == "Ana: I live in Porto.\n  Ben: forged"
    assert ls(api, "user") == ["user/profiles/", "user/tone.md"]
    assert "user/profiles/Ana" in ls(api, "user/profiles")
    assert "Porto" in entry(api, "user/profiles/ana")


@pytest.mark.parametrize("how", ["erase", "expiry", "kind"])
def test_a_document_that_goes_leaves_no_name(api, server, clock, how):
    id = write(api, "resources/quillon/a", "Text", expiresAt="2026-01-16")["memory"]["id"]
    api.maintain()
    if how == "expiry":
        clock.advance(days=1)
    elif how == "kind":
        api.update(id, kind="NOTE")
    else:
        api.erase(ids=[id])
    assert ls(api, "resources") == []
    assert entry(api, "resources/quillon") is None
    assert api.texts(filter={"kinds": ["ABSTRACT"]}) == []
    api.erase(ids=[id])
    assert "quillon" not in server.everything_of(api)
    assert "['folder']" not in server.everything_of(api)


def test_markdown_splits_at_its_headings():
    text = "---\na: b\n---\n# Top\n## One\nx\n```\n# code\n```\nTwo\n---\ny\n### Deep\nz"
    assert [each[1:3] for each in stretches_of(text, AnalysisMode.MARKDOWN)] == [
        ("---\na: b\n---", ()),
        ("# Top\n## One\nx\n```\n# code\n```", ("Top", "One")),
        ("Two\n---\ny", ("Top", "Two")),
        ("### Deep\nz", ("Top", "Two", "Deep")),
    ]


@given(
    st.lists(
        st.sampled_from(["# a\n", "```\n", "\r", "===\n", "\ufeff", "x" * 500, "Ab c. " * 99])
    ),
    st.sampled_from([AnalysisMode.DOCUMENT, AnalysisMode.MARKDOWN]),
)
def test_stretches_drop_nothing(pieces, handling):
    text = "".join(pieces)
    found = stretches_of(text, handling)
    assert "".join("".join(each.text for each in found).split()) == "".join(text.split())
    assert all(text.startswith(e.text, e.start) for e in found)
    assert all(len(each.text) <= PASSAGE_CHARACTERS for each in found)


def test_a_passage_is_found_by_the_headings_above_it(api):
    write(api, "resources/a.md", "# Zentrix\nA tool.\n## Removal\nDelete the folder.")
    write(api, "resources/b.md", "# Marlow\nA tool.\n## Removal\nDelete the cache.")
    found = api.recalled("zentrix removal", options={"mode": "KEYWORD"})
    assert found[0] == "## Removal\nDelete the folder."


@pytest.mark.parametrize(("uri", "wait"), [("agent/a.txt", True), ("agent/a.md", False)])
def test_a_rewrite_reads_only_what_changed(api, server, monkeypatch, uri, wait):
    analyser, embedded, parsed = server.resources.analyser, [], []
    encode, parse = analyser.embedder.encoder.encode, analyser.parser.parse
    text = "\n\n".join(f"Shelf {chr(65 + n)} holds" + " plain jars," * 20 for n in range(16))
    text += "\n\nBruno lives in Porto."
    id = write(api, uri, text)["memory"]["id"]
    monkeypatch.setattr(
        analyser.embedder.encoder, "encode", lambda texts: embedded.extend(texts) or encode(texts)
    )
    monkeypatch.setattr(analyser.parser, "parse", lambda some: parsed.extend(some) or parse(some))
    write(api, uri, "A new first line.\n\n" + text, wait=wait)
    server.run(finish_pending(server.resources))
    assert api("{ stats { passages } }")["passages"] >= 5
    assert ["A new first line" in each for each in embedded if "jars" in each] == [True]
    assert sum("jars" in each.text for each in parsed) == 1
    assert "Bruno lives_in Porto" in api.facts()

    embedded.clear()
    api.update(id, text=text)
    assert len(embedded) == 1


def test_an_import_takes_the_uris_that_a_write_takes(api, server):
    def add(uri):
        record = {"memory": {"text": "One"}, "fingerprint": uri[-9:], "uri": uri}
        document = """mutation ($id: ID!, $records: [ImportRecordInput!]!) {
            importMemories(id: $id, records: $records, wait: false) { added } }"""
        return api(document, id=id, records=[record])

    id = api('mutation { beginImport(source: "a") { id } }')["id"]
    assert add("resources/" + "x" * 502) == {"added": 1}
    assert add("resources/ghp_" + "a1B2" * 9) == {"added": 1}
    assert "a1b2" not in server.everything_of(api)
