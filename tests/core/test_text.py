import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.parser import Parser
from extraction.text.passages import PASSAGE_CHARACTERS, split_passages
from extraction.text.questions import read_question
from extraction.text.terms import terms_of
from tests.support.harness import START


@given(
    st.lists(st.tuples(st.text(min_size=1), st.integers(1, 300)), max_size=8), st.integers(50, 2000)
)
def test_passages_drop_nothing(runs, room):
    text = "".join(piece * count for piece, count in runs)
    passages = list(split_passages(text, lambda piece: len(piece) <= room))
    assert "".join("".join(passage for _, passage in passages).split()) == "".join(text.split())
    for start, passage in passages:
        assert text.startswith(passage, start)
        assert len(passage) <= min(room, PASSAGE_CHARACTERS)


def test_passages_end_with_sentences():
    passages = [passage for _, passage in split_passages("A sentence of some length. " * 100, bool)]
    assert len(passages) > 2
    assert all(passage.endswith("length.") for passage in passages)


@given(st.text(st.characters(codec="utf-8")))
def test_terms_hold_no_syntax(text):
    for term in terms_of(text):
        assert term
        assert not re.search(r'[\s"\\]', term)


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("userService", "user_service"),
        ("Łódź", "lodz"),
        ("ｆｕｌｌ", "full"),
        ("Ana's", "ana"),
        ("ran races", "race"),
    ],
)
def test_spellings_share_terms(written, asked):
    assert set(terms_of(asked)) <= set(terms_of(written))


def test_languages_named_by_a_sign_differ():
    assert len({tuple(terms_of(name)) for name in ("C", "C++", "C#")}) == 3


@pytest.mark.parametrize(
    ("query", "starts", "any_year"),
    [
        ("May we reuse port 2022?", [], False),
        ("They march on", [], True),
        ("What must be done by June?", [], True),
        ("What happened in May?", ["05-01"], True),
        ("On 3 June, 2023 or July 4th 2024", ["06-03", "07-04"], False),
    ],
)
def test_dates_in_a_question(server, query, starts, any_year):
    question = read_question(query)
    spans = question.may_be_dated and server.resources.analyser.parser.dates(query, START)
    assert [span.start.strftime("%m-%d") for span in spans or ()] == starts
    assert question.any_year is any_year


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_pipeline_without_a_parser_still_reads(tmp_path, language):
    import spacy

    spacy.blank(language).to_disk(tmp_path)
    text = "I moved to Porto on Friday, and UserService broke."
    reading = Parser(tmp_path).read(text, "Ana", datetime(2024, 3, 1, tzinfo=UTC))
    assert "UserService" in [mention.name for mention in reading.mentions]
    assert reading.claims == ()
