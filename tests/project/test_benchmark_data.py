import json
from pathlib import Path

import pytest

from benchmarks.conversations import read_conversations


def test_locomos_own_format(tmp_path):
    sample = {
        "sample_id": "invented",
        "conversation": {
            "speaker_a": "Ana",
            "session_10_date_time": "12:05 am on 2 June, 2023",
            "session_10": [
                {"speaker": "Ana", "dia_id": "D10:1", "text": "Look", "blip_caption": "a cat"}
            ],
            "session_2_date_time": "1:56 pm on 8 May, 2023",
            "session_2": [{"speaker": "Ben", "dia_id": "D2:1", "text": "Hello"}],
            "session_11_date_time": "1:00 pm on 9 June, 2023",
        },
        "qa": [
            {"question": "What?", "category": 1, "evidence": ["D2:1; D10:1", "D9:9"]},
            {"question": "A trick?", "category": 5, "evidence": ["D2:1"]},
            {"question": "Unsupported?", "category": 3, "evidence": []},
        ],
    }
    (tmp_path / "locomo10.json").write_text(json.dumps([sample]))
    (conversation,) = read_conversations(tmp_path / "locomo10.json")
    assert [(turn.text, turn.at.isoformat()) for turn in conversation.turns] == [
        ("Hello", "2023-05-08T13:56:00+00:00"),
        ("Look [photo: a cat]", "2023-06-02T00:05:00+00:00"),
    ]
    assert [(q.kind, q.evidence) for q in conversation.questions] == [
        ("multi-hop", ["D10:1", "D2:1"])
    ]


def test_a_broken_file_is_named(tmp_path):
    (tmp_path / "cut.jsonl").write_text('{"id": "a", "turns": [')
    with pytest.raises(SystemExit, match=r"cut\.jsonl"):
        read_conversations(tmp_path / "cut.jsonl")


def test_every_question_on_the_notes_has_its_evidence():
    collections = read_conversations(Path(__file__).parents[2] / "benchmarks" / "notes.jsonl")
    assert [each.id for each in collections] == ["office", "code", "documents"]
    for each in collections:
        ids = {turn.id for turn in each.turns}
        assert all(q.evidence and ids.issuperset(q.evidence) for q in each.questions)
