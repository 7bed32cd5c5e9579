"""What the readers make of files. No server is needed."""

import gzip
import io
import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synaptome.importing import json_stream
from synaptome.importing.options import ImportOptions
from synaptome.importing.run import opened
from tests.support.commands import command, printed
from tests.support.hostile import examples
from tests.support.imports import CSV, JSONL, SAMPLES


def records(path, *flags, status=0):
    ran = command("import", "--print", path, *flags)
    assert ran.status == status, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


def fields(path, names, *flags, **expected):
    memories = [each["memory"] for each in records(path, *flags, **expected) if "memory" in each]
    return [tuple(map(memory.get, names.split())) for memory in memories]


def test_chatgpt_gives_the_branch_that_was_shown():
    flags = ("--me", "Ana", "--timezone", "Asia/Tokyo")
    at = "2024-03-02T08:31:00.500000+09:00"
    assert fields(SAMPLES / "chatgpt.json", "speaker role text at session", *flags) == [
        ("Ana", "USER", "I renewed my passport yesterday", at, "chatgpt:c1"),
        (None, "ASSISTANT", "It lasts ten years.", at, "chatgpt:c1"),
    ]


def test_claude_gives_the_latest_branch_without_thinking():
    assert fields(SAMPLES / "claude.json", "role text at") == [
        ("USER", "My bees swarmed", "2025-05-01T08:00:00+00:00"),
        ("ASSISTANT", "Set out a bait hive.", "2025-05-01T08:01:00+00:00"),
    ]


def test_an_export_as_downloaded(saved):
    inner, outer = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(SAMPLES / "chatgpt.json", "conversations-000.json")
        archive.write(SAMPLES / "claude.json", "conversations-001.json")
        for name in ("user.json", "uploads/notes.txt", "__MACOSX/._user.json"):
            archive.writestr(name, '{"email": "ana@example.org"}')
    with zipfile.ZipFile(outer, "w") as archive:
        archive.writestr("Conversations.zip", inner.getvalue())
    assert len(records(saved("export.zip", outer.getvalue()))) == 4
    assert "damaged" in command("import", "--print", saved("cut.zip", inner.getvalue()[:500])).err


def test_a_message_list_keeps_its_names_as_it_grows(saved):
    assert fields(SAMPLES / "messages.json", "role text") == [
        ("SYSTEM", "Answer briefly."),
        ("USER", "Will it rain in Ghent?"),
        ("ASSISTANT", '[tool call] forecast {"city": "Ghent"}'),
        ("TOOL", "drizzle"),
        ("ASSISTANT", "Yes, a drizzle."),
    ]
    messages = json.loads((SAMPLES / "messages.json").read_text())
    longer = json.dumps({"messages": messages + messages[-1:]})
    grown = records(saved("later.jsonl", f"{longer}\n{longer}\n"))
    assert grown[:5] == records(SAMPLES / "messages.json")
    assert len({each["memory"]["externalId"] for each in grown}) == 12


def test_mem0():
    assert fields(SAMPLES / "mem0.json", "speaker text tags agentId metadata", "--me", "Ana") == [
        ("Ana", "Is allergic to walnuts", ["health"], None, {"app": "kitchen", "user_id": "u42"}),
        ("Ana", "Prefers window seats", None, "travel", {"user_id": "u42"}),
    ]
    assert fields(SAMPLES / "mem0.json", "speaker at")[1] == ("u42", "2024-07-21T10:00:00-07:00")


def test_mif_in_any_order_and_only_version_two(saved):
    assert fields(SAMPLES / "mif.json", "text type") == [
        ("We chose SQLite for the kiosk", "DECISION"),
        ("Odile: Leads the kiosk project", None),
        ("Order a touch screen", "TASK"),
    ]
    document = json.loads((SAMPLES / "mif.json").read_text())
    document["knowledge_graph"] = dict(reversed(document["knowledge_graph"].items()))
    turned = records(saved("a.json", json.dumps(dict(reversed(document.items())))))
    assert sorted(turned, key=str) == sorted(records(SAMPLES / "mif.json"), key=str)
    old = saved("b.json", json.dumps(document | {"mif_version": "1.0"}))
    assert "MIF 1.0" in command("import", "--print", old).err


def test_a_folder_of_notes(saved):
    saved("vault/garden.md", (SAMPLES / "garden.md").read_bytes())
    saved("vault/days/2023-11-05 walk.txt", "We walked to the weir.")
    saved("vault/log.md", "# Log\n## 1 March 2024\nSowed peas.\n## 2024-03-09: Frost\nLost them.")
    saved("vault/.obsidian/app.json", "{}")
    folder = saved("vault/quince.png", b"\x89PNG").parent
    assert [(r.get("uri"), r["memory"]["at"][:10], r["memory"]["text"]) for r in records(folder)] == [
        ("resources/vault/days/2023-11-05 walk.txt", "2023-11-05", "We walked to the weir."),
        ("resources/vault/garden.md", "2024-05-12", "# Garden\n\nThe quince needs pruning in February."),
        (None, "2024-03-01", "Sowed peas."),
        (None, "2024-03-09", "Frost\n\nLost them."),
    ]  # fmt: skip


SEMICOLONS = CSV.replace(",", ";").replace("; ", ", ")
AS_SAVED = {
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "unicode.txt": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "declared.csv": f"sep=;\n{SEMICOLONS}",
    "titled.csv": f"Notes\nExported by,Ana\n\n{CSV},,,,\n\n",
    "renamed.csv": CSV.replace("text,speaker,at", " Message ,AUTHOR,Created At (UTC)"),
    "spelled.csv": CSV.replace("2024-03-01T09:30:00", "1/3/2024 9:30")
    .replace("2024-03-14T18:00:00", "14/03/24 6:00 PM")
    .replace("2024-04-02T07:15:00", "45384.30208333"),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "lines.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-16"),
    "array.json": "[" + JSONL.replace("\n", ",\n") + "]",
    "wrapped.json": json.dumps({"count": 3, "data": list(map(json.loads, JSONL.splitlines()))}),
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_table_as_people_save_it(saved, name):
    assert records(saved(name, AS_SAVED[name])) == records(SAMPLES / "notes.csv")


@pytest.mark.parametrize("name", ["windows.csv", "lines.jsonl", "packed.csv.gz"])
def test_standard_input_is_read_like_a_file(name):
    piped = printed("import", "--print", "-", input=AS_SAVED[name])
    assert piped == printed("import", "--print", SAMPLES / "notes.csv")


def test_a_long_pipe_is_read_whole_and_revises_no_other(tmp_path):
    def ids_through_pipe(word):
        table = "id,text\n" + "".join(f"{n},{word * 300}\n" for n in range(100))
        with ThreadPoolExecutor() as pool:
            pool.submit(pipe.write_text, table)
            return set(fields(pipe, "externalId"))

    os.mkfifo(pipe := tmp_path / "pipe")
    assert len(ids_through_pipe("cat") | ids_through_pipe("dog")) == 200


def test_a_role_means_the_same_in_a_table_as_in_a_chat(saved):
    assert fields(saved("a.csv", "role,text\nmodel,Hello"), "role") == [("ASSISTANT",)]


def test_a_table():
    assert fields(SAMPLES / "notes.csv", "text speaker at tags metadata")[0] == (
        "I renewed my passport yesterday",
        "Ana",
        "2024-03-01T09:30:00+00:00",
        ["travel", "papers"],
        {"mood": "calm"},
    )


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("03.04.2025", "2025-04-03T00:00:00+02:00"),
        ("2025/4/3 9:05", "2025-04-03T09:05:00+02:00"),
        ("April 3rd, 2025 at 9:05pm", "2025-04-03T21:05:00+02:00"),
        ("Thu Apr 03 2025 09:05:00 GMT+0530 (India Standard Time)", "2025-04-03T09:05:00+05:30"),
        ("3-Apr-25", "2025-04-03T00:00:00+02:00"),
        ("2025-01-03 09:05 PST", "2025-01-03T09:05:00-08:00"),
        ("20250403", "2025-04-03T00:00:00+02:00"),
        ("1743671100000", "2025-04-03T11:05:00+02:00"),
    ],
)
def test_spellings_of_a_time(saved, written, meant):
    table = saved("a.csv", f'text,date\nHello,"{written}"')
    assert fields(table, "at", "--timezone", "Europe/Paris") == [(meant,)]


def test_an_ambiguous_date_stops_its_file_and_names_the_flag(saved):
    table = saved("a.csv", "text,date,time\nOne,2025-01-20,\nTwo,03/04/2025,17:45\n")
    ran = command("import", "--print", table)
    assert (ran.status, ran.out) == (1, "")
    assert all(word in ran.err for word in ("line 3", "03/04/2025", "--date-order"))
    assert fields(table, "at", "--date-order", "mdy")[1] == ("2025-03-04T17:45:00+00:00",)


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.csv", 'text,at\nOne,\n,2025-01-01\nx,April\n"open,\na,b,c\n"Two",\n', [3, 4, 5, 6]),
        ("a.jsonl", '{"text": "One"}\n{"text": \n7\n{"txt": "x"}\n{"text": "Two"}', [2, 3, 4]),
        ("a.json", '[\n{"text": "One"},\n{"text": []},\n{"text": "Two"},\n{"text": "cut', [3, 5]),
    ],
)
def test_bad_rows_are_named_by_line_and_cost_no_others(saved, name, content, lines):
    assert fields(saved(name, content), "text", status=1) == [("One",), ("Two",)]
    said = command("import", "--print", saved(name, content)).err.splitlines()
    assert [int(each.split(", line ")[1].partition(":")[0]) for each in said] == lines


def test_a_row_that_looks_like_a_header_is_a_row(saved):
    table = saved("a.csv", "Notes\ncontent,type,source\nOne,note,chat\nTwo,text,user\n")
    assert fields(table, "text") == [("One",), ("Two",)]


@pytest.mark.parametrize("text", ["Café", "It’s 25°C", "¿Mañana, José?", "São João não"])
def test_a_few_accents_from_windows(saved, text):
    assert fields(saved("a.csv", f"text\n{text}".encode("cp1252")), "text") == [(text,)]


def test_an_unknown_column_can_be_named(saved):
    table = saved("a.csv", "Remark\nTea, then bed\n")
    assert "--column text=" in command("import", "--print", table).err
    assert fields(table, "text", "--column", "text=remark") == [("Tea, then bed",)]


@pytest.mark.parametrize("flag", ["--timezone=Mars", "--encoding=hex", "--column=colour=x"])
def test_a_wrong_flag_is_named(flag):
    ran = command("import", "--print", SAMPLES / "notes.csv", flag)
    assert ran.status == 2 and flag.partition("=")[0].lstrip("-") in ran.err


def test_a_long_list_is_not_read_ahead():
    stream = io.StringIO(json.dumps({"conversations": [{"text": "x" * 1_000}] * 5_000}))
    assert next(json_stream.by_structure(stream)).under == "conversations"
    assert stream.tell() < 500_000


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)  # fmt: skip


@given(st.lists(VALUES, max_size=5), st.integers(1, 20), st.sampled_from([None, 1]))
@examples(60)
def test_where_a_chunk_ends_changes_nothing(values, chunk, indent):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "_CHUNK", chunk)
        items = json_stream.by_structure(io.StringIO(json.dumps(values, indent=indent)))
        assert [item.value for item in items] == values


@given(st.sampled_from(sorted(SAMPLES.iterdir())), st.data())
@examples(100)
def test_a_damaged_file_is_read_or_reported(tmp_path, sample, data):
    content = sample.read_bytes()
    start = data.draw(st.integers(0, len(content)))
    noise = data.draw(st.binary(max_size=3) | st.sampled_from([b"null", b"[]", b"{}", b'"', b"\n"]))
    path = tmp_path / sample.name
    path.write_bytes(content[:start] + noise + content[start + data.draw(st.integers(0, 30)) :])
    with opened([path], ImportOptions()) as run:
        assert list(run.inputs()) or run.report.problems or run.report.left_out


def report_of(*paths, **options):
    with opened(paths, ImportOptions(**options)) as run:
        texts = [each.value["memory"]["text"] for each in run.inputs()]
    return texts, dict(run.report.left_out), [each.message for each in run.report.problems]


@pytest.mark.parametrize(
    "prose",
    [
        "Call the council.\nAsk about the permit.\nThe form needs name, date, description, author",
        "Fields: name, date, description, author\nThen send it off.\nIt takes a week, they say.",
    ],
)
def test_prose_with_commas_is_no_table(saved, prose):
    assert report_of(saved("notes.txt", prose)) == ([prose], {}, [])


def test_every_line_of_a_table_is_accounted_for(saved):
    table = "Spring diary\nKept by me\n```csv\ntext,date\nOne,2025-03-01\ntext,date\nTwo,2025-03-02\n```\n"
    left_out = {
        "lines above a table's header": 2,
        "lines that open or close a code block": 2,
        "repeated headers": 1,
    }
    assert report_of(saved("diary.csv", table)) == (["One", "Two"], left_out, [])


def test_what_else_is_left_out_is_counted(saved):
    saved("n/.git/config", "x")
    saved("n/journal.md", "# Mine\n## 2025-03-01\nOne\n## 2025-03-02\n")
    folder = saved("n/app.json", json.dumps({"notes": ["Two"], "drafts": ["Three"]})).parent
    texts, left_out, _ = report_of(folder)
    assert (texts, sum(left_out.values()), len(left_out)) == (["Two", "One"], 4, 4)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,date\nA,{0}/03/04\nB,{0}/03/05\n"),
        ("a.md", "# {0}/03/04\nA\n# {0}/03/05\nB\n"),
    ],
)
def test_dates_that_may_start_with_the_year_ask_for_the_order(saved, name, content):
    year = datetime.now(UTC).year - 1
    file = saved(name, content.format(year % 100))
    texts, _, (problem,) = report_of(file)
    assert (texts, "dmy, mdy or ymd" in problem) == ([], True)
    assert fields(file, "at", "--date-order", "ymd", "--timezone", "UTC")[0] == (
        f"{year}-03-04T00:00:00+00:00",
    )


def mem0_page(rows, **paging):
    results = [{"id": str(n), "memory": f"Row {n}", "userId": f"u{n % 2}"} for n in rows]
    return {"results": results, **paging}


def test_a_mem0_page_says_what_is_missing(saved):
    page = saved("a.json", json.dumps(mem0_page(range(3), count=123, next="?page=2")))
    texts, _, (problem,) = report_of(page)
    assert (len(texts), "3 of 123" in problem) == (3, True)


@pytest.mark.parametrize("joined", [json.dumps, lambda pages: "\n".join(map(json.dumps, pages))])
def test_mem0s_pages_are_read_with_their_people(saved, joined):
    pages = [mem0_page([0, 1], count=4, next="?page=2"), mem0_page([2, 3], count=4, next=None)]
    pages[1]["results"][1]["replaced_by"] = "2"
    file = saved("pages.json", joined(pages))
    assert fields(file, "text speaker") == [("Row 0", "u0"), ("Row 1", "u1"), ("Row 2", "u0")]
    assert report_of(file)[1:] == ({"memories that Mem0 had replaced or deleted": 1}, [])


def test_chatgpt_keeps_the_words_of_a_link(saved):
    text = "See \ue200url\ue202the permit page\ue202https://a.example/p\ue201 or \ue200url\ue202this\ue202turn0search1\ue201."
    message = {"author": {"role": "assistant"}, "content": {"parts": [text]}}
    file = saved("conversations.json", json.dumps([{"mapping": {"a": {"message": message}}}]))
    assert fields(file, "text") == [("See the permit page (https://a.example/p) or this.",)]
