"""Our own parsers give a result or a clear error, in time. No server is needed.

tests/knowledge/test_dates.py does the same for the dates in a text, and tests/transfer/test_import_reading.py for
files with damaged bytes.
"""

import base64
import json
import unicodedata
from contextlib import suppress
from datetime import UTC
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from domain.core.calendars import DateOrder
from domain.core.errors import InvalidInput, LimitExceeded
from domain.core.limits import Limits
from domain.core.paging import PageRequest
from domain.core.scopes import Scope, check_path
from domain.core.unicode_forms import normalised
from domain.documents import uris
from domain.memories.analysis import AnalysisMode
from domain.transfer.parsing import content_of, parse_header, parse_record
from domain.transfer.records import ContentRecord
from extraction.text.names import key_of
from extraction.text.passages import stretches_of
from extraction.text.questions import phrases_in, read_question
from extraction.text.quoted import borrowed_ranges
from extraction.text.redaction import redact
from extraction.text.terms import terms_of
from synaptome.importing.options import ImportOptions
from synaptome.importing.run import opened
from synaptome.importing.times import localised, parse_time
from tests.support import hostile
from tests.support.caps import cpu_capped
from tests.support.harness import START
from tests.support.hostile import examples
from tests.support.transfers import SAMPLE

LIMITS = Limits()
REFUSALS = (InvalidInput, LimitExceeded)
IMPORTED = sorted((Path(__file__).parents[1] / "data" / "imported").iterdir())
ODD = [each for values in hostile.VALUES.values() for each in values] + [None]


def made_of(*pieces):
    short = [each for each in hostile.TEXTS if len(each) < 30]
    piece = st.sampled_from(pieces) | st.sampled_from(pieces) | st.sampled_from(short)
    return st.lists(piece | st.text(max_size=2), max_size=12).map("".join)


def read_file(path, content):
    path.write_bytes(content.encode(errors="surrogatepass"))
    with opened([path], ImportOptions()) as run:
        return list(run.inputs()), run.report


@examples(150)
@given(made_of(*"0123456789/.-:+ TZ(),", "2025", "12", "31", "March", "pm", "GMT", "年", "e+"),
       st.sampled_from([None, *DateOrder]))  # fmt: skip
def test_a_time_in_a_file(text, order):
    try:
        moment = parse_time(text, order)
    except ValueError as error:
        assert "date" in str(error)
    else:
        assert parse_time(localised(moment, UTC).isoformat()) == localised(moment, UTC)


@examples(150)
@given(
    made_of("When ", "did ", "Ana", "'s ", "last week", "?", ". ", "a_b", "C++", "東京", "x " * 250)
)
def test_a_query(text):
    query = text.encode(errors="ignore").decode()
    question = read_question(query)
    assert all(term.split() == [term] for term in (*question.terms, *question.phrase))
    assert not set("".join(question.terms)) & set('+-&|!(){}[]^"~*?:\\/')
    assert all(key.isprintable() or key.strip() for key in phrases_in(query))


@examples(150)
@given(made_of(*"0123456789 :", "9" * 18), st.sampled_from(["list:", "other:", None]))
def test_a_cursor(text, listing):
    key = f"{listing}{text}".encode(errors="surrogatepass")
    with suppress(InvalidInput):
        cursor = base64.urlsafe_b64encode(key).decode() if listing else text
        window = PageRequest.of("list", 1, cursor, LIMITS)
        assert window.cursor(window.after) == cursor
        assert 0 <= window.timed(START)[0] < 2**63
        assert 0 <= window.number(0) < 2**63


@examples(200)
@given(st.sampled_from(["", *uris.TOP_FOLDERS, uris.PROFILES]), made_of(*"a/.%", "%2F", "%2E", "é"))
def test_a_uri_has_one_spelling(folder, rest):
    try:
        uri = uris.parse(folder + rest, LIMITS)
    except REFUSALS:
        return
    assert uris.parse(uri, LIMITS) == uri
    assert not {".", ".."} & set(uri.split("/"))
    assert all(map(uri.startswith, uris.folders_above(uri)))


@examples(150)
@given(made_of(*"ab/"), made_of(*"ab/"))
def test_a_scope_contains_only_those_below_it(one, other):
    with suppress(*REFUSALS):
        check_path(one, LIMITS)
        assert Scope.from_key(Scope("t", one).key) == Scope("t", one)
        check_path(one + other, LIMITS)
        outer, inner = Scope("t", one), Scope("t", one + other)
        assert outer.contains(inner) == (outer in [inner, *inner.ancestors])


def with_an_odd_value(value, chance):
    def places(holder, path):
        keys = holder if isinstance(holder, dict) else range(len(holder))
        for key in keys:
            yield (*path, key)
            if isinstance(holder[key], dict | list):
                yield from places(holder[key], (*path, key))

    *way, last = chance.choice(list(places(value, ())))
    reduce(getitem, way, value)[last] = odd = chance.choice(ODD)
    note(f"{way} {last} = {odd!a:.100}")
    return value


@examples(300)
@given(st.randoms(use_true_random=True))
def test_an_odd_line_of_an_export(chance):
    header, *lines, _ = SAMPLE.read_bytes().splitlines()
    line = chance.choice([header, *lines])
    odd = json.dumps(with_an_odd_value(json.loads(line), chance)).encode()
    try:
        record = parse_header(odd) if line is header else parse_record(odd)
        if isinstance(record, ContentRecord):
            content_of(record)
    except InvalidInput as error:
        assert 0 < len(str(error)) < 600


@examples(200)
@given(st.randoms(use_true_random=True))
def test_an_odd_value_in_a_json_file(tmp_path, chance):
    sample = chance.choice([each for each in IMPORTED if ".json" in each.name])
    text = sample.read_text("utf-8")
    values = list(map(json.loads, text.splitlines() if sample.suffix == ".jsonl" else [text]))
    content = "\n".join(map(json.dumps, with_an_odd_value(values, chance)))
    records, report = read_file(tmp_path / sample.name, content)
    assert records or report.problems or report.left_out
    json.dumps([each.value for each in records], allow_nan=False, ensure_ascii=False).encode()


@examples(100)
@given(
    st.sampled_from(["a.csv", "a.md", "a.txt"]),
    st.sampled_from(["", "text,at,tags,metadata\n", "sep=", "---\n", "# 2025-01-01\n"]),
    made_of(
        *',;"\n\r[{#', "text", "1/2/25", "\n---\n", "tags: ", "at: ", "? [", "\n# 2025-02-03\n"
    ),
)
def test_a_table_or_a_note(tmp_path, name, start, rest):
    records, report = read_file(tmp_path / name, start + rest)
    assert records or report.problems or report.left_out or report.remarks
    json.dumps([each.value for each in records], allow_nan=False, ensure_ascii=False).encode()


MARKS = "\u0301\u0316"


@pytest.mark.parametrize(
    ("parse", "piece"),
    [
        *((parse, MARKS) for parse in (terms_of, key_of, read_question)),
        (terms_of, "\uff9e\u0f73"),
        (redact, "token="),
        *((borrowed_ranges, piece) for piece in ('"a ', "said: ", "```", " ")),
        *((lambda text: stretches_of(text, AnalysisMode.MARKDOWN), piece) for piece in ">[ "),
    ],
    ids=lambda each: getattr(each, "__name__", None) or ascii(each),
)
def test_repetition_in_a_text_is_cheap(parse, piece):
    """In quadratic time, any of these takes a minute."""
    with cpu_capped(10):
        parse("x" + piece * (300_000 // len(piece)) + "x")


_CHAT = '[{"mapping": {"a": {"message": {"author": {}, "content": {"text": "%s"}}}}}]'


@pytest.mark.parametrize(
    ("name", "form", "piece"),
    [
        *(("a.csv", "text,at\nx,x%sx", piece) for piece in ("(", MARKS, 'a","\n')),
        *(("a.json", _CHAT, piece) for piece in ("\ue200", "【1†")),
        ("a.json", '{"text": "x", "%s": 1}', "["),
        ("a.md", "# 2020 %sx", "("),
        ("a.md", "x%s", MARKS),
    ],
    ids=ascii,
)
def test_repetition_in_a_file_is_cheap(tmp_path, name, form, piece):
    with cpu_capped(10):
        records, report = read_file(tmp_path / name, form % (piece * (200_000 // len(piece))))
    assert records or report.problems or report.left_out


def test_each_quote_that_is_left_open_is_reported(tmp_path):
    records, report = read_file(tmp_path / "a.csv", 'text,at\na","\nb","\nOne,\nc","\nTwo,\n')
    assert [each.line for each in records] == [4, 6]
    assert [each.line for each in report.problems if "quote" in each.message] == [2, 3, 5]


@given(made_of(*"eﬁ한", "\u0301", "\u0316"), st.sampled_from(["NFC", "NFKC", "NFKD"]))
def test_only_a_pile_of_marks_is_normalised_in_parts(text, form):
    assert normalised(form, text) == unicodedata.normalize(form, text)
